package app

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/ingest"
	"errlore/ingest/post"
	"errlore/internal/errtest"
	"errlore/search"
	"errlore/text"
)

func TestAPasteFindsItsFix(t *testing.T) {
	onEachBackend(t, func(s installation) {
		equal(s.t, "summary", s.receive(question, answer, thanks, other), ingest.Summary{Read: 4, Stored: 4})
		reply := s.search(public, "/home/lee/bin"+gridError[1:])
		equal(s.t, "verdict", reply.Verdict, search.Known)
		fix := reply.Results[0].Record.Resolution
		equal(s.t, "status", fix.Status, corpus.Confirmed)
		equal(s.t, "fix", fix.MessageID, "a@example.org")
	})
}

func TestASecondImportChangesNothing(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer, thanks, other)
		before := errtest.Got(s.Version(s.t.Context()))(s.t)
		equal(s.t, "summary", s.receive(other, thanks, answer, question), ingest.Summary{Read: 4, Duplicate: 4})
		equal(s.t, "checkpoint", errtest.Got(s.Version(s.t.Context()))(s.t), before)
	})
}

func TestTheOrderOfImportsNeverShows(t *testing.T) {
	crossPost, namesake := answer, other
	crossPost.list, crossPost.body = "devel", answer.body+"\n_______________________________________________\ndevel mailing list"
	namesake.body, namesake.hour = "An unrelated mail from a mailer that repeats its ids.", 9
	orphan := letter{id: "r", from: "lee", subject: "Re: Quota report fails", body: "Mine fails too.", hour: 4}
	letters := []letter{question, answer, crossPost, thanks, other, namesake, orphan}
	onEachBackend(t, func(s installation) {
		equal(s.t, "summary", s.receive(letters...), ingest.Summary{Read: 7, Stored: 6, Duplicate: 1})
		equal(s.t, "threads", s.shape(), "q a t | o r | o")
		equal(s.t, "sources", fmt.Sprint(s.thread(idOf(question)).Sources), "[example-devel example-users]")
		for seed := range uint64(4) {
			shuffled := s.another()
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(letters)) {
				shuffled.receive(letters[i])
			}
			equal(s.t, "export", shuffled.export(false), s.export(false))
		}
	})
}

func TestARetiredIDLeadsToItsThread(t *testing.T) {
	onEachBackend(t, func(s installation) {
		for _, arrival := range []letter{thanks, answer, question} {
			s.receive(arrival)
		}
		for _, once := range []letter{thanks, answer} {
			equal(s.t, "thread", s.thread(idOf(once)).ID, idOf(question))
		}
		equal(s.t, "results", len(s.search(public, gridError).Results), 1)
	})
}

func TestAddressesAndSecretsAreMaskedBeforeStorage(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(letter{id: "m", from: "pat", subject: "Ask lee@example.org", body: "Mail kim@example.org or use https://pat:hunter22@example.org/x\npat@node01:~$ ls\x00"})
		exported := s.export(true)
		for _, secret := range []string{"pat@example.org", "lee@", "kim@", "hunter22"} {
			equal(s.t, secret+" is stored", strings.Contains(exported, secret), false)
		}
		equal(s.t, "the prompt is whole", strings.Contains(exported, "pat@node01:~$ ls"), true)
	})
}

func forumPost(id, text string, accepted bool) post.Post {
	return post.Post{Source: "forum", Message: corpus.Message{ID: id, Kind: corpus.Forum, Topic: "7", Position: int(id[0] - '0'), Subject: "Quota", Text: text, Accepted: accepted}}
}

func (s installation) add(batches ...post.Batch) ingest.Summary {
	s.t.Helper()
	return s.read(ingest.Options{}, func(sink post.Sink) (err error) {
		for _, batch := range batches {
			err = errors.Join(err, sink.Add("test", 1, func() (post.Batch, error) { return batch, nil }))
		}
		return err
	})
}

func TestAForumsEditsMarksAndDeletionsFollow(t *testing.T) {
	onEachBackend(t, func(s installation) {
		asked := forumPost("1", quotaError, false)
		s.add(post.Batch{Whole: true, Posts: []post.Post{asked, forumPost("2", "Spam.", false), forumPost("3", "Try G.", false)}})
		summary := s.add(post.Batch{Whole: true, Posts: []post.Post{asked, forumPost("3", "Write the size as 20G.", true)}})
		equal(s.t, "summary", summary, ingest.Summary{Read: 2, Stored: 1, Duplicate: 1})
		equal(s.t, "threads", s.shape(), "1 3")

		fromFeed := forumPost("3", "Write the…", false)
		fromFeed.Fidelity = corpus.Rendered
		s.add(post.Batch{Posts: []post.Post{fromFeed}})
		fix := s.top(public, quotaError).Resolution
		equal(s.t, "status", fix.Status, corpus.Accepted)
		equal(s.t, "remedy", fix.Excerpt, "Write the size as 20G.")

		s.add(post.Batch{Gone: []post.Gone{{Source: "forum", Topic: "7", ID: "3"}}})
		equal(s.t, "threads", s.shape(), "1")
		s.add(post.Batch{Gone: []post.Gone{{Source: "forum", Topic: "7"}}})
		equal(s.t, "results", len(s.search(public, quotaError).Results), 0)
	})
}

func TestThreadsThatNumberTheirMessagesAlikeStayApart(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.ingest(ingest.Options{}, `{"id":"s","messages":[{"id":"1","text":"One"},{"id":"2","text":"Thanks"}]}
{"id":"t","messages":[{"id":"1","text":"Two"},{"id":"2","text":"Thanks"}]}`)
		equal(s.t, "threads", s.shape(), "1 2 | 1 2")
		copied := s.another()
		copied.ingest(ingest.Options{}, s.export(false))
		equal(s.t, "export of the export", copied.export(false), s.export(false))
	})
}

func TestOneBadMessageNeverStopsAnImport(t *testing.T) {
	onEachBackend(t, func(s installation) {
		var reported []string
		options := ingest.Options{Report: func(p ingest.Problem) { reported = append(reported, p.String()) }}
		summary := s.read(options, func(sink post.Sink) error {
			sink.Ignore("logo.png", errors.New("not an archive"))
			return errors.Join(
				sink.Add("box:1", 1, func() (post.Batch, error) { return post.Batch{}, errors.New("no headers") }),
				sink.Add("box:2", 1, func() (post.Batch, error) { panic("oops") }),
				sink.Add("box:3", 1, func() (post.Batch, error) { return post.Batch{Posts: []post.Post{forumPost("1", "x", false)}}, nil }))
		})
		equal(s.t, "summary", summary, ingest.Summary{Read: 3, Stored: 1, Skipped: 2})
		equal(s.t, "reports", strings.Join(reported, "; "), "logo.png: not an archive; box:1: no headers; box:2: errlore failed to read it: oops")
	})
}

func TestThreadsAreMadeAgainUnderNewRules(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer)
		errtest.Check(s.t, s.store.UseRules(s.t.Context(), -1, text.Mask))
		errtest.Check(s.t, s.store.Refresh(s.t.Context(), func(all []corpus.Family) [][]*corpus.Thread { return make([][]*corpus.Thread, len(all)) }, func(int) {}))
		equal(s.t, "threads under the old rules", s.shape(), "")
		errtest.Check(s.t, s.index.Close())
		upgraded := s.opened(s.config)
		errtest.Check(s.t, upgraded.OpenIndex(s.t.Context(), nil))
		equal(s.t, "result", upgraded.top(public, gridError).ID, idOf(question))
	})
}

var forumTopic = post.Batch{Posts: []post.Post{forumPost("1", "RuntimeError: halo exchange timed out on communicator ring", false), forumPost("2", "Same here.", false)}}
