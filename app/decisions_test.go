package app

import (
	"fmt"
	"net/http"
	"testing"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/internal/errtest"
)

func onSQLite(t *testing.T) installation { return installation{t: t, backend: backends[0]}.another() }

// leads returns the first remedy for a paste.
func (s installation) leads(paste string) string {
	s.t.Helper()
	if remedies := s.search(public, paste).Remedies; len(remedies) > 0 {
		return remedies[0].Excerpt
	}
	return ""
}

func (s installation) refuses(edit Edit) {
	s.t.Helper()
	edit.Revision = s.thread(edit.Thread).Revision
	_, err := s.Curate(s.t.Context(), curator, edit)
	equal(s.t, "the status of "+string(edit.Action), Status(err), http.StatusUnprocessableEntity)
}

var (
	third  = letter{id: "x", from: "lee", subject: "Tape recall stalls", hour: 4, body: "It says\n\nOSError: tape robot refused cartridge label during recall"}
	fourth = letter{id: "y", from: "lou", subject: "Where are the meeting notes", hour: 5, body: "I cannot find them."}
)

func TestTheLaterOfAFixAndADuplicateMarkLeads(t *testing.T) {
	s := onSQLite(t)
	s.receive(other, third)
	s.curate(Edit{Thread: idOf(third), Action: corpus.WriteFix, Text: "Relabel the cartridge."})
	s.curate(Edit{Thread: idOf(other), Action: corpus.Duplicate, Target: idOf(third)})
	own := s.curate(Edit{Thread: idOf(other), Action: corpus.WriteFix, Text: "Write sizes in GiB."})
	equal(t, "after writing", s.leads(quotaError), own.Text)
	s.curate(Edit{Thread: idOf(other), Action: corpus.Duplicate, Target: idOf(third)})
	equal(t, "after marking it again", s.leads(quotaError), "Relabel the cartridge.")
	s.refuses(Edit{Thread: idOf(third), Action: corpus.Duplicate, Target: idOf(other)})
}

func TestAFixWrittenOnADuplicateLeadsOverTheOriginals(t *testing.T) {
	again := letter{id: "g", from: "lee", subject: "Report trouble", body: "Help, I get\n\n" + quotaError, hour: 5}
	for _, pair := range [][2]letter{{other, again}, {again, other}} {
		s, original, duplicate := onSQLite(t), idOf(pair[0]), idOf(pair[1])
		s.receive(other, again)
		s.curate(Edit{Thread: original, Action: corpus.WriteFix, Text: "Delete the scratch row of the quota table."})
		s.curate(Edit{Thread: duplicate, Action: corpus.Duplicate, Target: original})
		s.curate(Edit{Thread: duplicate, Action: corpus.WriteFix, Text: "Write GiB."})
		equal(t, "the first remedy", s.leads(quotaError), "Write GiB.")
	}
}

func TestAChainOfDuplicatesKeepsItsFix(t *testing.T) {
	s := onSQLite(t)
	s.receive(question, answer, thanks, other, third, fourth)
	fix := s.thread(idOf(question)).Resolution.Excerpt
	s.curate(Edit{Thread: idOf(other), Action: corpus.Duplicate, Target: idOf(third)})
	s.curate(Edit{Thread: idOf(third), Action: corpus.Duplicate, Target: idOf(question)})
	equal(t, "through one", s.leads(quotaError), fix)
	s.curate(Edit{Thread: idOf(question), Action: corpus.Duplicate, Target: idOf(fourth)})
	equal(t, "when the last has no fix", s.leads(quotaError), fix)
	s.curate(Edit{Thread: idOf(third), Action: corpus.Hide})
	equal(t, "through a hidden one", s.leads(quotaError), fix)
	s.curate(Edit{Thread: idOf(question), Action: corpus.Hide})
	equal(t, "when the fix is hidden", s.leads(quotaError), "")
}

func TestAMergeDropsNoWrittenFix(t *testing.T) {
	s := onSQLite(t)
	s.receive(question, answer, other, third)
	written := s.curate(Edit{Thread: idOf(other), Action: corpus.WriteFix, Text: "Write sizes in GiB."})
	s.curate(Edit{Thread: idOf(question), Action: corpus.Reopen})
	merge := s.curate(Edit{Thread: idOf(other), Action: corpus.Merge, Target: idOf(question)})
	equal(t, "the merged fix", s.thread(idOf(question)).Resolution.Excerpt, written.Text)

	s.curate(Edit{Thread: idOf(third), Action: corpus.WriteFix, Text: "Relabel the cartridge."})
	s.refuses(Edit{Thread: idOf(third), Action: corpus.Merge, Target: idOf(question)})
	errtest.Got(s.Undo(t.Context(), curator, merge.ID))(t)
	equal(t, "apart again", s.thread(idOf(question)).Status(), corpus.Open)
}

func TestAMarkedMessageBorrowsNoConfirmation(t *testing.T) {
	guess := letter{id: "g", from: "lee", subject: answer.subject, replyTo: "q", body: "You could try to reinstall regrid."}
	empty := letter{id: "e", from: "lou", subject: answer.subject, replyTo: "t", hour: 3, body: "> That worked, thanks!"}
	s := onSQLite(t)
	s.receive(question, guess, answer, thanks, empty)
	s.curate(Edit{Thread: idOf(question), Action: corpus.MarkFix, MessageID: "g@example.org"})
	equal(t, "of another message", s.thread(idOf(question)).Resolution.Confirmation.Author, "")
	s.curate(Edit{Thread: idOf(question), Action: corpus.MarkFix, MessageID: "a@example.org"})
	equal(t, "of the one that worked", s.thread(idOf(question)).Resolution.Confirmation.Author, "Pat Sample")
	s.refuses(Edit{Thread: idOf(question), Action: corpus.MarkFix, MessageID: "e@example.org"})
}

func TestADecisionOnOneThreadIsNoConflictOnItsNeighbour(t *testing.T) {
	namesake := letter{id: "n", from: "lee", subject: question.subject, hour: 9, body: "Mine stops too, but for another reason."}
	onEachBackend(t, func(s installation) {
		s.receive(question, answer, thanks, namesake)
		s.curate(Edit{Thread: idOf(question), Action: corpus.Split, MessageID: "a@example.org"})
		for _, neighbour := range []letter{namesake, answer} {
			seen := s.thread(idOf(neighbour)).Revision
			s.curate(Edit{Thread: idOf(question), Action: corpus.Reopen})
			_, err := s.Curate(s.t.Context(), curator, Edit{Thread: idOf(neighbour), Revision: seen, Action: corpus.Retitle, Text: "Another"})
			equal(s.t, "the refusal on "+neighbour.id, err, nil)
		}
	})
}

func TestAKnownIssueIsEditedAndWithdrawn(t *testing.T) {
	onEachBackend(t, func(s installation) {
		ctx := s.t.Context()
		id := errtest.Got(s.Publish(ctx, curator, KnownIssue{Title: "Quota", Problem: quotaError, Fix: "Write GiB."}))(s.t)
		edited := KnownIssue{Title: "No gridio", Problem: gridError, Fix: "Load the module."}
		errtest.Got(s.Revise(ctx, curator, id, 1, edited))(s.t)
		_, err := s.Revise(ctx, curator, id, 1, KnownIssue{Title: "Late", Problem: "Late", Fix: "Late"})
		equal(s.t, "a stale edit", err, ErrConflict)
		equal(s.t, "found by its new problem", s.top(public, gridError).Title+": "+s.leads(gridError), "No gridio: Load the module.")
		equal(s.t, "found by its old one", s.leads(quotaError), "")

		for _, entry := range errtest.Got(s.AuditLog(ctx, curator, 0, 10))(s.t) {
			errtest.Got(s.Undo(ctx, curator, entry.ID))(s.t)
		}
		equal(s.t, "public threads when it is undone", s.shape(), "")
		s.refuses(Edit{Thread: id, Action: corpus.Unhide})
		errtest.Got(s.Revise(ctx, curator, id, s.thread(id).Revision, edited))(s.t)
		equal(s.t, "with a fix again", s.leads(gridError), edited.Fix)
	})
}

func TestAKnownIssueFromAMissAnswersAllItsPastes(t *testing.T) {
	s := onSQLite(t)
	s.receive(fourth)
	s.health.serving.Store(true)
	pastes := []string{
		"OSError: tape robot jammed for user 'lee' at slot 1200 reading /home/lee/a/runs.csv",
		"Traceback (most recent call last):\n  File \"/home/kim/recall.py\", line 3, in main\n  File \"/opt/tape.py\", line 9, in fetch\n" +
			"OSError: tape robot jammed for user 'kim' at slot 7031 reading /home/kim/tides.csv",
		"OSError: tape robot jammed for user 'pat' at slot 9344 reading /home/lou/b.csv\nsrun: error: node3: task 0: Exited with exit code 1",
	}
	for _, paste := range pastes {
		s.search(public, paste)
	}
	misses := errtest.Got(s.Misses(t.Context(), curator))(t)
	equal(t, "the misses", fmt.Sprint(len(misses), misses[0].Count), "1 3")
	draft := errtest.Got(s.DraftForMiss(t.Context(), curator, misses[0].ID()))(t)
	draft.Fix = "Ask for the robot to be reset."
	id := errtest.Got(s.Publish(t.Context(), curator, draft))(t)
	for _, paste := range pastes {
		reply := s.search(public, paste)
		equal(t, "the answer to "+paste, reply.Headline, "Known error, with a fix.")
	}
	equal(t, "misses left", len(errtest.Got(s.Misses(t.Context(), curator))(t)), 0)
	s.curate(Edit{Thread: id, Action: corpus.Hide})
	equal(t, "misses once it is taken down", len(errtest.Got(s.Misses(t.Context(), curator))(t)), 1)
}

func TestTheEditsOfAProblemAreUndoneInAnyOrder(t *testing.T) {
	onEachBackend(t, func(s installation) {
		ctx, issue := s.t.Context(), KnownIssue{Title: "Ledger", Problem: "ledgerd: error: the first journal is torn", Fix: "Run `ledger mend`."}
		id := errtest.Got(s.Publish(ctx, curator, issue))(s.t)
		restate := func(problem string) string {
			issue.Problem = problem
			errtest.Got(s.Revise(ctx, curator, id, s.thread(id).Revision, issue))(s.t)
			return errtest.Got(s.AuditLog(ctx, curator, 0, 1))(s.t)[0].ID
		}
		undo := func(decision, want string) {
			errtest.Got(s.Undo(ctx, curator, decision))(s.t)
			equal(s.t, "the problem", s.thread(id).Root().Text, want)
			equal(s.t, "what its error finds", s.top(auth.Actor{}, want).ID, id)
		}
		first, second := issue.Problem, "tallyd: error: the second abacus is stuck"
		toSecond, toThird := restate(second), restate("quilld: error: the third inkwell is dry")
		equal(s.t, "an edit that changes nothing", errtest.Got(s.Revise(ctx, curator, id, s.thread(id).Revision, issue))(s.t), false)
		equal(s.t, "the decisions", s.thread(id).Revision, 3)
		for _, public := range errtest.Got(s.publicDecisions(ctx, s.thread(id).Thread))(s.t) {
			equal(s.t, "what a public folder is given", public.Action, corpus.WriteFix)
		}
		undo(toThird, second)
		toFourth := restate("sealerd: error: the fourth wafer is cracked")
		undo(toSecond, issue.Problem)
		undo(toFourth, first)
	})
}
