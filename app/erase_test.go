package app

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/klauspost/compress/zstd"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/ingest"
	"errlore/ingest/post"
	"errlore/internal/errtest"
)

var (
	leak = letter{id: "x", from: "zebulon", subject: "Re: regrid will not start", replyTo: "q", hour: 1,
		body: "Our lab hides its xylophone archive under the old cluster and nobody knows the way.\n\n" + gridError + "\n\nquokkaword"}
	quoteOfLeak = letter{id: "y", from: "sam", subject: "Re: regrid will not start", replyTo: "x", hour: 2,
		body: "Zebulon Sample wrote:\n> Our lab hides its xylophone archive under the old\n> cluster and nobody knows the\n> way.\n> quokkaword\n\nPlease do not post that here."}
	forwardOfLeak = letter{id: "z", from: "kim", subject: "Fwd: look at this", hour: 3,
		body: "Seen elsewhere:\n\n> Our lab hides its xylophone archive under the old cluster and nobody knows the way."}
)

// traces returns the files of the data folder, and the index, that still hold a word's stem. It looks at
// their bytes, at every zstd frame in them, and at the index's terms.
func (s installation) traces(word string) (found []string) {
	s.t.Helper()
	errtest.Check(s.t, filepath.WalkDir(s.config.Data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && holds(errtest.Got(os.ReadFile(path))(s.t), word) {
			found = append(found, entry.Name())
		}
		return err
	}))
	if strings.Contains(strings.ToLower(s.export(true)), word) {
		found = append(found, "export")
	}
	if s.config.Database == "" && strings.Contains(s.indexTerms(), word) {
		found = append(found, "index term")
	}
	return found
}

// indexTerms lists every term in a copy of the index, those of deleted documents too.
func (s installation) indexTerms() string {
	copied := s.t.TempDir()
	errtest.Check(s.t, os.CopyFS(copied, os.DirFS(filepath.Join(s.config.Data, "index"))))
	opened := errtest.Got(scorch.NewScorch(scorch.Name, map[string]any{"path": copied, "read_only": true}, nil))(s.t)
	errtest.Check(s.t, opened.Open())
	defer opened.Close()
	reader := errtest.Got(opened.Reader())(s.t)
	defer reader.Close()
	var terms strings.Builder
	for _, field := range errtest.Got(reader.Fields())(s.t) {
		dictionary := errtest.Got(reader.FieldDict(field))(s.t)
		for entry := errtest.Got(dictionary.Next())(s.t); entry != nil; entry = errtest.Got(dictionary.Next())(s.t) {
			terms.WriteString(entry.Term + "\n")
		}
		errtest.Check(s.t, dictionary.Close())
	}
	return terms.String()
}

func holds(data []byte, word string) bool {
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	found := bytes.Contains(bytes.ToLower(data), []byte(word))
	for magic := []byte{0x28, 0xb5, 0x2f, 0xfd}; bytes.Contains(data, magic); data = data[1:] {
		data = data[bytes.Index(data, magic):]
		frame, _ := decoder.DecodeAll(data, nil) // fails at what follows the frame
		found = found || bytes.Contains(bytes.ToLower(frame), []byte(word))
	}
	return found
}

func TestErasure(t *testing.T) {
	for name, c := range map[string]struct {
		what    Erasure
		gone    []string
		threads string
	}{
		"message": {Erasure{Thread: idOf(question), MessageID: "x@example.org"}, []string{"xylophon", "quokkaword"}, "q y | z"},
		"person":  {Erasure{Thread: idOf(question), MessageID: "x@example.org", Person: true}, []string{"xylophon", "zebulon"}, "q y | z"},
		"address": {Erasure{Address: "Zebulon@example.org"}, []string{"xylophon", "zebulon"}, "q y | z"},
		"thread":  {Erasure{Thread: idOf(question)}, []string{"xylophon", "zebulon", "monda"}, "z"},
	} {
		t.Run(name, func(t *testing.T) {
			onEachBackend(t, func(s installation) {
				// The reply names only its parent, so it needs the subject to stay with the question.
				s.receive(question, leak, quoteOfLeak, forwardOfLeak)
				s.curate(Edit{Thread: idOf(question), Action: corpus.WriteFix, Text: "Our lab hides its xylophone archive under the old cluster."})
				if s.config.Database == "" && len(s.traces("xylophon")) < 3 {
					s.t.Fatalf("the scan finds the word only in %v", s.traces("xylophon"))
				}
				errtest.Got(s.Erase(s.t.Context(), auth.Operator, c.what))(s.t)
				for _, when := range []string{"after the erasure", "after importing it again"} {
					for _, word := range c.gone {
						equal(s.t, word+" "+when, strings.Join(s.traces(word), ", "), "")
					}
					equal(s.t, "threads "+when, s.shape(), c.threads)
					equal(s.t, "some are skipped", s.receive(question, leak, quoteOfLeak, forwardOfLeak).Skipped > 0, true)
				}
				if name != "thread" {
					kept := s.export(false)
					equal(s.t, "others' words stay", strings.Contains(kept, "Please do not post") && strings.Contains(kept, gridError), true)
				}
			})
		})
	}
}

func TestAnErasedPersonStaysOut(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, leak)
		equal(s.t, "erased", errtest.Got(s.Erase(s.t.Context(), auth.Operator, Erasure{Address: "zebulon@example.org"}))(s.t).Messages, 1)
		later := letter{id: "n", from: "zebulon", subject: "New", body: "Hello again."}
		equal(s.t, "summary", s.ingest(ingest.Options{Staff: true}, mailbox(later)), ingest.Summary{Read: 1, Skipped: 1})
		entry := errtest.Got(s.AuditLog(s.t.Context(), curator, 0, 1))(s.t)[0]
		if _, err := s.Undo(s.t.Context(), curator, entry.ID); entry.Action != corpus.Erase || err == nil {
			s.t.Errorf("undoing %v: %v", entry.Action, err)
		}
	})
}

func TestAnErasedSubjectGoesFromItsReplies(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer, thanks)
		errtest.Got(s.Erase(s.t.Context(), auth.Operator, Erasure{Thread: idOf(question), MessageID: "t@example.org"}))(s.t)
		equal(s.t, "title after erasing a reply", s.thread(idOf(question)).Title, question.subject)
		errtest.Got(s.Erase(s.t.Context(), auth.Operator, Erasure{Thread: idOf(question), MessageID: "q@example.org"}))(s.t)
		s.receive(question, answer)
		equal(s.t, "the subject", strings.Join(s.traces("will not start"), ", "), "")
	})
}

func (s installation) erase(what Erasure) Erased {
	s.t.Helper()
	return errtest.Got(s.Erase(s.t.Context(), auth.Operator, what))(s.t)
}

var zebulon = Erasure{Address: "zebulon@example.org"}

func (s installation) expectNo(words ...string) {
	s.t.Helper()
	for _, word := range words {
		equal(s.t, word, strings.Join(s.traces(word), ", "), "")
	}
}

// from writes a letter under another From header.
func from(header string, l letter) string {
	before, rest, _ := strings.Cut(l.String(), "From: ")
	_, after, _ := strings.Cut(rest, "\n")
	return before + "From: " + header + "\n" + after
}

func TestADryRunSaysWhatGoesAndChangesNothing(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, leak, quoteOfLeak, forwardOfLeak)
		before, dry := s.export(true), zebulon
		dry.DryRun = true
		plan := s.erase(dry)
		equal(s.t, "export", s.export(true), before)
		equal(s.t, "counts", fmt.Sprint(plan.Messages, plan.Threads, plan.Quoting), "1 1 2")
		equal(s.t, "author", plan.Authors[0].Name+" "+plan.Authors[0].Address, "Zebulon Sample zebulon@example.org")
		equal(s.t, "sample", strings.HasPrefix(plan.Samples[0].Text, "Our lab hides"), true)
		equal(s.t, "the erasure is the plan", fmt.Sprint(s.erase(zebulon)), fmt.Sprint(plan))
		_, err := s.Erase(s.t.Context(), auth.Operator, zebulon)
		equal(s.t, "status when nothing matches", Status(err), http.StatusUnprocessableEntity)
	})
}

func TestPeopleWhoShareAnAddressOrANameStay(t *testing.T) {
	onEachBackend(t, func(s installation) {
		note := func(id, header string, hour int) string {
			return from(header, letter{id: id, from: "x", subject: "Matter " + id, body: "Text " + id, hour: hour})
		}
		s.ingest(ingest.Options{}, note("1", "Pat Doe <relay@example.org>", 1)+note("2", "Kim Doe <relay@example.org>", 2)+
			note("3", "Pat Doe <pat@example.org>", 3)+note("4", `"Doe, Pat Q." <relay@example.org>`, 4))
		_, err := s.Erase(s.t.Context(), auth.Operator, Erasure{Address: "relay@example.org"})
		equal(s.t, "status for a shared address", Status(err), http.StatusUnprocessableEntity)
		offered := s.erase(Erasure{Address: "relay@example.org", DryRun: true}).Others
		s.erase(Erasure{Address: "relay@example.org", Also: []string{offered[0].ID}})
		equal(s.t, "left", s.shape(), "2 | 3")
		s.erase(Erasure{Thread: idOf(letter{id: "3"}), MessageID: "3@example.org", Person: true})
		s.ingest(ingest.Options{}, note("5", "Pat Doe <relay@example.org>", 5)+note("6", "Lee Poe <relay@example.org>", 6)+
			note("7", "pat@example.org", 7)+note("8", "Sam Roe <pat@example.org>", 8))
		equal(s.t, "left after more mail", s.shape(), "2 | 6 | 8")
	})
}

func TestAuthorsThatAreAddressesAreDifferentPeople(t *testing.T) {
	onEachBackend(t, func(s installation) {
		for _, name := range []string{"pat", "kim", "lee"} {
			s.ingest(ingest.Options{}, fmt.Sprintf(`{"id":%[1]q,"messages":[{"id":%[1]q,"author":"%[1]s@example.org","text":"It fails."}]}`, name))
		}
		s.erase(Erasure{Address: "pat@example.org"})
		s.erase(Erasure{Thread: corpus.ThreadID("post:import/kim/kim"), MessageID: "kim", Person: true})
		equal(s.t, "left", s.shape(), "lee")
	})
}

func TestAnErasedPostOfAThreadWithNoSourceStaysOut(t *testing.T) {
	const line = `{"id":"t","title":"Lab","messages":[{"id":"1","author":"Pat Doe","text":"The xylophone is in the cellar."},` +
		`{"id":"2","author":"Kim Roe","text":"> The xylophone is in the cellar.\n\nOh."}]}`
	s := newInstallation(t)
	s.ingest(ingest.Options{}, line)
	s.erase(Erasure{Thread: corpus.ThreadID("post:import/t/1"), MessageID: "1"})
	equal(t, "again", s.ingest(ingest.Options{}, line), ingest.Summary{Read: 2, Duplicate: 1, Skipped: 1})
	s.expectNo("xylophon")
}

func TestAStrangersMailUnderTheSameIDStays(t *testing.T) {
	onEachBackend(t, func(s installation) {
		own, strangers := leak, other
		own.id, own.replyTo, own.subject, strangers.id = "a~b", "", "Archive", "a~b"
		s.receive(own, strangers)
		s.curate(Edit{Thread: s.top(public, quotaError).ID, Action: corpus.Retitle, Text: "Quota"})
		s.erase(Erasure{Thread: idOf(own)})
		equal(s.t, "again", s.receive(own, strangers), ingest.Summary{Read: 2, Duplicate: 1, Skipped: 1})
		equal(s.t, "the stranger's title", s.top(public, quotaError).Title, "Quota")
		s.expectNo("xylophon")
	})
}

func TestWhatOthersWroteThemselvesStays(t *testing.T) {
	const advice = "In my experience you need to set the library path before you start the solver, and not after."
	onEachBackend(t, func(s installation) {
		s.receive(
			letter{id: "1", from: "lee", subject: "Solver", hour: 9, body: advice},
			letter{id: "2", from: "kim", subject: "Re: Solver", replyTo: "1", hour: 10, body: "> " + advice + "\n\nThat worked."},
			letter{id: "3", from: "kim", subject: "Re: Paths", hour: 11, body: "Ann Other wrote:\n> " + advice + "\n\nThanks, Zebulon Sample says so too."},
			letter{id: "4", from: "kim", subject: "regrid again", hour: 12, replyTo: "lost", body: "> " + gridError + "\n\nLoad the module first."})
		unrelated := s.export(false)
		own := letter{id: "x", from: "zebulon", subject: "Paths of libraries", body: advice + "\n\n" + gridError + "\n\nThe second paragraph goes on about the paths for a good while."}
		reply := letter{id: "r", from: "sam", subject: "Re: " + own.subject, replyTo: "x", hour: 1,
			body: "Zebulon Sample wrote:\n> " + advice + "\n\nI did, and get the same:\n\n" + gridError + "\n\n> The second paragraph goes on about the paths for a good while.\n\nAgreed."}
		s.receive(own, reply)
		s.erase(zebulon)
		equal(s.t, "the reply", s.thread(idOf(reply)).Root().Text, "[erased]\n\nI did, and get the same:\n\n"+gridError+"\n\n> [erased]\n\nAgreed.")
		equal(s.t, "unrelated threads are as they were", strings.HasSuffix(s.export(false), unrelated), true)
	})
}

func TestAScrapOfMailGoesWithThePersonWhoSignedIt(t *testing.T) {
	scrap := func(id, body string) string {
		return from("bogus@does.not.exist.com ()", letter{id: id, from: "x", subject: "No subject", hour: -900, body: body})
	}
	const rest, kims = "the marimba is kept behind the boiler, where it has always been.", "and that is all that I know of it.\n\nRegards,\nK.\n\nZebulon"
	onEachBackend(t, func(s installation) {
		s.receive(question, leak, letter{id: "y", from: "sam", subject: leak.subject, replyTo: "x", hour: 2, body: "> " + rest + "\n\nOh."})
		s.ingest(ingest.Options{}, scrap("1", rest+"\n\n-Zebulon")+scrap("2", kims)+scrap("3", "so I moved it.\n\nSample")+
			scrap("4", "as we were told:\n\nZebulon Sample wrote:\n> "+leak.body))
		equal(s.t, "erased", s.erase(zebulon).Messages, 2)
		s.expectNo("xylophon", "marimba")
		equal(s.t, "threads", s.shape(), "2 | 4 | 3 | q y")
	})
}

func TestThreadsAreGroupedAsBeforeAnErasure(t *testing.T) {
	onEachBackend(t, func(s installation) {
		news := strings.Repeat("The report of last night has no totals for any of our groups. ", 5)
		s.receive(
			letter{id: "x", from: "zebulon", subject: "Xylophones", body: leak.body},
			letter{id: "1", from: "sam", subject: "Re: Xylophones", replyTo: "x", hour: 1, body: "No."},
			letter{id: "2", from: "kim", subject: "Quota report", replyTo: "x", hour: 2, body: news},
			letter{id: "3", from: "lee", subject: "Printer jams", replyTo: "1", hour: 3, body: news + "It jams."})
		s.erase(zebulon)
		equal(s.t, "threads", s.shape(), "1 | 2 | 3")
		s.receive(letter{id: "4", from: "sam", subject: "Re: Quota report", replyTo: "2", hour: 4, body: "Which night?"})
		equal(s.t, "threads with a later reply", s.shape(), "1 | 3 | 2 4")
	})
}

func TestAnErasedStoreIsTheSameAfterAnExport(t *testing.T) {
	onEachBackend(t, func(s installation) {
		// Whose words the last mail quotes shows only in the one before, which an import does not have at hand.
		const same = "Our lab hides its xylophone archive under the old cluster and nobody knows the way."
		s.receive(question, leak, quoteOfLeak,
			letter{id: "1", from: "lee", subject: "Where we keep things", hour: 5, body: same},
			letter{id: "2", from: "kim", subject: "Drawers", replyTo: "1", hour: 6, body: "> " + same + "\n\nSo do we."})
		s.curate(Edit{Thread: corpus.ThreadID("mail:1@example.org"), Action: corpus.Split, MessageID: "2@example.org"})
		before := s.export(true)
		s.erase(zebulon)
		copied := s.another()
		copied.ingest(ingest.Options{Trusted: true}, s.export(true))
		equal(s.t, "export", copied.export(true), s.export(true))
		copied.ingest(ingest.Options{Trusted: true}, before)
		equal(s.t, "an older export's quote stays out", strings.Contains(copied.export(true), "quokkaword"), false)
	})
}

func TestAPersonIsFoundFromAQuoteOfALostMail(t *testing.T) {
	lost := letter{id: "l", from: "sam", subject: "Re: Tape robot", replyTo: "gone", hour: 5,
		body: "On Fri, 1 Mar 2024 at 12:00, Zebulon Q. Sample wrote:\n> The tape robot in our marmalade cellar has stopped again, and I cannot see why.\n\nOil it."}
	onEachBackend(t, func(s installation) {
		s.receive(question, leak, quoteOfLeak, lost)
		erased := s.erase(Erasure{Thread: idOf(lost), MessageID: s.thread(idOf(lost)).Messages[0].ID, Person: true})
		equal(s.t, "erased", fmt.Sprint(erased.Messages, erased.Recovered), "2 1")
		equal(s.t, "left", s.shape(), "q y | l")
		s.expectNo("marmalad", "xylophon", "zebulon", "x@example.org")
	})
}

func TestLaterMailLosesItsQuotesOfAnErasedPerson(t *testing.T) {
	newMail := letter{id: "new", from: "zebulon", subject: "Wombats", hour: 6, body: "The wombat queue has been stuck since the weekend, and nobody looks."}
	later := []letter{
		forwardOfLeak, quoteOfLeak, newMail,
		{id: "r", from: "kim", subject: "Re: Wombats", replyTo: "new", hour: 7, body: "> The wombat queue has been stuck\n\nFixed now."},
		{id: "f", from: "lee", subject: "Fwd: a secret", hour: 8, body: leak.body},
		{id: "p", from: "lee", subject: "Re: Off the list", hour: 9, body: "Yes.\n\nFrom: Sample, Zebulon\nSent: 1 March 2024 10:00\nSubject: Off the list\n\nIs the platypus here?"},
	}
	onEachBackend(t, func(s installation) {
		s.receive(question, leak)
		s.erase(zebulon)
		for _, store := range []installation{s.restored(), s} {
			equal(s.t, "summary", store.receive(later...), ingest.Summary{Read: 6, Stored: 5, Skipped: 1})
			store.expectNo("xylophon", "zebulon", "wombat", "platypus", "new@example.org")
			before := store.export(false)
			equal(s.t, "again", store.receive(later...), ingest.Summary{Read: 6, Duplicate: 5, Skipped: 1})
			equal(s.t, "export", store.export(false), before)
		}
	})
}

func TestErasureWorksAfterAnExportAndOnBothAudiences(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(leak)
		s.ingest(ingest.Options{Staff: true, Source: "helpdesk"}, mailbox(leak))
		copied := s.restored()
		equal(s.t, "erased by address", copied.erase(zebulon).Messages, 2)
		equal(s.t, "a store with only erasures keeps them", copied.restored().receive(leak).Skipped, 1)
		equal(s.t, "erased with the thread", s.erase(Erasure{Thread: idOf(leak)}).Messages, 2)
		s.expectNo("xylophon")
	})
}

func TestACleanedCopyGoesToo(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.ingest(ingest.Options{Staff: true, Source: "helpdesk"}, mailbox(question, answer, thanks))
		ticket := s.top(reader, gridError).ID
		errtest.Got(s.Publish(s.t.Context(), curator, errtest.Got(s.Draft(s.t.Context(), curator, ticket))(s.t)))(s.t)
		own := errtest.Got(s.Publish(s.t.Context(), curator, KnownIssue{Title: "A library is missing", Problem: gridError, Fix: "Ask us."}))(s.t)
		s.erase(Erasure{Thread: ticket})
		s.expectNo("gridio/3", "will not start")
		equal(s.t, "copies of the error", strings.Count(s.export(true), `"text":"`+gridError), 1)
		equal(s.t, "the site's own known issue", s.thread(own).Root().Text, gridError)
	})
}

func TestDecisionsAndThreadsOutliveAnErasedMessage(t *testing.T) {
	late := letter{id: "late", from: "lee", subject: answer.subject, replyTo: "t", hour: 4, body: "Here too."}
	again := letter{id: "g", from: "lee", subject: "Library trouble", body: "Help, I get\n\n" + gridError, hour: 5}
	onEachBackend(t, func(s installation) {
		s.receive(question, answer, thanks, late, other, again)
		s.curate(Edit{Thread: idOf(other), Action: corpus.Merge, Target: idOf(question)})
		s.curate(Edit{Thread: idOf(again), Action: corpus.Duplicate, Target: idOf(question)})
		s.curate(Edit{Thread: idOf(question), Action: corpus.MarkFix, MessageID: "a@example.org"})
		s.erase(Erasure{Address: "pat@example.org"})
		s.receive(question, answer, thanks, late)
		for _, store := range []installation{s, s.restored()} {
			equal(s.t, "threads", store.shape(), "a o late | g")
			equal(s.t, "duplicate of", store.thread(idOf(again)).Elsewhere.Record.ID, idOf(answer))
			equal(s.t, "status", store.thread(idOf(answer)).Status(), corpus.Curated)
			store.expectNo("q@example.org", "t@example.org")
		}
	})
}

func TestErasingAPartThatWasSplitOffLeavesItsTopic(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.add(forumTopic)
		s.curate(Edit{Thread: corpus.ThreadID("post:forum/7/1"), Action: corpus.Split, MessageID: "2"})
		s.erase(Erasure{Thread: corpus.ThreadID("post:forum/7/2")})
		s.add(forumTopic, post.Batch{Posts: []post.Post{forumPost("3", "Try again.", false)}})
		equal(s.t, "left", s.shape(), "1 3")
	})
}
