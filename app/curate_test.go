package app

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/ingest"
	"errlore/internal/errtest"
	"errlore/text/version"
)

func TestCurationShowsAtOnceAndSurvives(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(answer, thanks, other)
		s.add(forumTopic)
		s.curate(Edit{Thread: idOf(answer), Action: corpus.MarkFix, MessageID: "t@example.org"})
		s.curate(Edit{Thread: idOf(answer), Action: corpus.Retitle, Text: "Missing library"})
		s.curate(Edit{Thread: idOf(other), Action: corpus.Hide})
		forumThread := s.top(public, forumTopic.Posts[0].Text).ID
		s.curate(Edit{Thread: forumThread, Action: corpus.WriteFix, Text: "Use **two** nodes.",
			Versions: []version.Version{{Product: "Open MPI", Version: "4.1.6", Role: version.FixedIn}}})
		holds := func(s installation, after string) {
			s.t.Helper()
			found := s.top(public, gridError)
			equal(s.t, "title after "+after, found.Title, "Missing library")
			equal(s.t, "fix after "+after, string(found.Resolution.Status)+" "+found.Resolution.MessageID, "curated t@example.org")
			equal(s.t, "hidden thread after "+after, s.top(curator, quotaError).ID, "")
			equal(s.t, "written fix after "+after, s.thread(forumThread).Resolution.Excerpt, "Use **two** nodes.")
		}
		s.receive(question)
		holds(s, "a rethread")
		s.receive(question, answer, thanks, other)
		holds(s, "a second import")
		errtest.Check(s.t, s.Reindex(s.t.Context(), nil))
		holds(s, "a reindex")
		restored := s.another()
		restored.ingest(ingest.Options{Trusted: true}, s.export(true))
		holds(restored, "export --all and ingest --trusted")
		equal(s.t, "the second export", restored.export(true), s.export(true))

		untrusted := s.another()
		equal(s.t, "skipped", untrusted.ingest(ingest.Options{}, s.export(true)).Skipped, 1)
		equal(s.t, "status without --trusted", untrusted.top(public, gridError).Resolution.Status, corpus.Confirmed)
	})
}

func TestTwoAdminsConflict(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer)
		seen := s.thread(idOf(question)).Revision
		s.receive(thanks) // new mail is no conflict
		errtest.Got(s.Curate(s.t.Context(), curator, Edit{Thread: idOf(question), Revision: seen, Action: corpus.Reopen}))(s.t)
		_, err := s.Curate(s.t.Context(), curator, Edit{Thread: idOf(question), Revision: seen, Action: corpus.Hide})
		equal(s.t, "status", Status(err), http.StatusConflict)
		equal(s.t, "hidden", s.thread(idOf(question)).Hidden, false)
	})
}

func TestMergeSplitAndUndo(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer, thanks, other)
		merge := s.curate(Edit{Thread: idOf(other), Action: corpus.Merge, Target: idOf(question)})
		equal(s.t, "merged", s.shape(), "q a t o")
		equal(s.t, "redirect", s.thread(idOf(other)).ID, idOf(question))
		errtest.Got(s.Undo(s.t.Context(), curator, merge.ID))(s.t)
		equal(s.t, "the thread is found again", s.top(public, quotaError).ID, idOf(other))
		s.curate(Edit{Thread: idOf(question), Action: corpus.Split, MessageID: "a@example.org"})
		equal(s.t, "split", s.shape(), "q | a t | o")
		log := errtest.Got(s.AuditLog(s.t.Context(), curator, 0, 10))(s.t)
		equal(s.t, "log", string(log[0].Action)+" "+string(log[1].Action)+" undone by "+log[1].UndoneBy, "split merge undone by cam")
	})
}

func TestAThreadPointsToWhereItWasSolved(t *testing.T) {
	again := letter{id: "g", from: "lee", list: "devel", subject: "Library trouble", body: "Help, I get\n\n" + gridError, hour: 5}
	link := letter{id: "l", from: "sam", subject: "Re: Quota report fails", replyTo: "o", hour: 6,
		body: "See this thread for the fix:\nhttps://lists.example.org/r/q@example.org/"}
	onEachBackend(t, func(s installation) {
		s.receive(question, answer, thanks, again, other, link)
		for _, open := range []letter{again, other} {
			if pointer := s.thread(idOf(open)).Elsewhere; pointer == nil || pointer.Record.ID != idOf(question) {
				s.t.Errorf("%q points to %v", open.subject, pointer)
			}
		}
		failure := errtest.Got(s.Failure(s.t.Context(), public, errtest.Got(s.CommonErrors(s.t.Context(), public))(s.t)[0].ID))(s.t)
		equal(s.t, "the most reported error", failure.Text, gridError)
		equal(s.t, "its threads", failure.Threads[0].ID+" "+failure.Threads[1].ID, idOf(question)+" "+idOf(again))

		s.curate(Edit{Thread: idOf(question), Action: corpus.Obsolete, Target: idOf(other)})
		equal(s.t, "superseded by", s.thread(idOf(question)).Elsewhere.Record.ID, idOf(other))
	})
}

func TestAnObsoleteFixIsNoFixInAnyCountOrList(t *testing.T) {
	onEachBackend(t, func(s installation) {
		ctx := s.t.Context()
		s.receive(question)
		s.curate(Edit{Thread: idOf(question), Action: corpus.WriteFix, Text: "Upgrade gridio.",
			Versions: []version.Version{{Product: "gridio", Version: "3.1", Role: version.FixedIn}}})
		expect := func(status corpus.Status, solved int) {
			s.t.Helper()
			total, common := Total(errtest.Got(s.Sources(ctx, public))(s.t)), errtest.Got(s.CommonErrors(ctx, public))(s.t)[0]
			equal(s.t, "solved in all", total.Solved, solved)
			equal(s.t, "solved with this error", common.Solved, solved)
			equal(s.t, "fixed versions", len(errtest.Got(s.Failure(ctx, public, common.ID))(s.t).Fixed), solved)
			equal(s.t, "news", len(errtest.Got(s.freshlySolved(ctx, 0))(s.t)), solved)
			equal(s.t, "listed", len(errtest.Got(s.Threads(ctx, public, Listing{Status: status, Limit: 10}))(s.t)), 1)
			equal(s.t, "status in a search", s.search(public, gridError).Facets.Statuses[0].Value, string(status))
		}
		expect(corpus.Curated, 1)
		s.curate(Edit{Thread: idOf(question), Action: corpus.Obsolete})
		expect(corpus.Open, 0)
	})
}

func TestStaffOnlyMailNeverReachesThePublic(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question)
		s.ingest(ingest.Options{Staff: true, Source: "helpdesk"}, mailbox(question, answer, thanks, other))
		equal(s.t, "public threads", s.shape(), "q")
		equal(s.t, "public status", s.top(public, gridError).Resolution.Status, corpus.Open)
		equal(s.t, "public result", s.top(public, quotaError).ID, "")
		equal(s.t, "public pointer", errtest.Got(s.Thread(s.t.Context(), public, idOf(question)))(s.t).Elsewhere, nil)
		equal(s.t, "public count", Total(errtest.Got(s.Sources(s.t.Context(), public))(s.t)).Threads, 1)
		equal(s.t, "staff count", Total(errtest.Got(s.Sources(s.t.Context(), reader))(s.t)).Threads, 3)
		ticket := s.top(reader, gridError)
		_, err := s.Thread(s.t.Context(), public, ticket.ID)
		equal(s.t, "status of the ticket", Status(err), http.StatusNotFound)
		_, err = s.Curate(s.t.Context(), curator, Edit{Thread: idOf(question), Action: corpus.Merge, Target: ticket.ID})
		equal(s.t, "status of a merge", Status(err), http.StatusUnprocessableEntity)

		draft := errtest.Got(s.Draft(s.t.Context(), curator, ticket.ID))(s.t)
		published := errtest.Got(s.Publish(s.t.Context(), curator, draft))(s.t)
		found := s.top(public, gridError)
		equal(s.t, "published", found.ID, published)
		equal(s.t, "it has the fix", strings.Contains(found.Resolution.Excerpt, "module load gridio/3"), true)
	})
}

func TestFeedbackOrdersTheQueueAndChangesNoStatus(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer, thanks, other)
		s.health.serving.Store(true)
		s.search(public, quotaError)
		s.search(public, gridError)
		s.search(public, "Traceback (most recent call last):\nOSError: tape robot jammed reading /home/lee/x.dat, ask lee@example.org")
		errtest.Check(s.t, s.Feedback(s.t.Context(), public, idOf(question), false))
		queue := errtest.Got(s.ReviewQueue(s.t.Context(), curator, 0, 10))(s.t)
		equal(s.t, "queue", strings.Join(mapped(queue, func(r Review) string { return string(r.Record.Resolution.Status) }), " "), "confirmed open")
		s.curate(Edit{Thread: idOf(question), Action: corpus.MarkFix, MessageID: "a@example.org"})
		equal(s.t, "left in the queue", len(errtest.Got(s.ReviewQueue(s.t.Context(), curator, 0, 10))(s.t)), 1)

		misses := errtest.Got(s.Misses(s.t.Context(), auth.Operator))(s.t)
		if len(misses) != 1 || !strings.Contains(misses[0].Line, "tape robot jammed") || strings.Contains(misses[0].Line, "lee") {
			s.t.Errorf("misses = %v", misses)
		}
		today := errtest.Got(s.Usage(s.t.Context(), curator, 7))(s.t)[6]
		equal(s.t, "searches today", today.Known+today.Similar+today.None, 3)
		if _, err := s.Misses(s.t.Context(), reader); !errors.Is(err, auth.ErrForbidden) {
			s.t.Errorf("a reader read the misses: %v", err)
		}
	})
}
