package app

import (
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/ingest"
	"errlore/internal/errtest"
)

func (s installation) hide(root letter) corpus.Decision {
	s.t.Helper()
	return s.curate(Edit{Thread: idOf(root), Action: corpus.Hide})
}

func (s installation) undo(decision corpus.Decision) {
	s.t.Helper()
	errtest.Got(s.Undo(s.t.Context(), curator, decision.ID))(s.t)
}

// restored returns a new installation that has read this one's `export --all`.
func (s installation) restored() installation {
	s.t.Helper()
	copied := s.another()
	copied.ingest(ingest.Options{Trusted: true}, s.export(true))
	return copied
}

func TestBothPartsOfASplitThreadStayHidden(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer)
		hide := s.hide(question)
		s.receive(thanks)
		s.curate(Edit{Thread: idOf(question), Action: corpus.Split, MessageID: "t@example.org"})
		equal(s.t, "public", s.shape(), "")
		equal(s.t, "public after an export", s.restored().shape(), "")
		s.curate(Edit{Thread: idOf(thanks), Action: corpus.Unhide})
		equal(s.t, "public once one part is shown", s.shape(), "t")
		s.undo(hide)
		equal(s.t, "public once the hiding is undone", s.shape(), "q a | t")
	})
}

func TestUndoingAMergeShowsNothingHidden(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, other)
		merge := s.curate(Edit{Thread: idOf(question), Action: corpus.Merge, Target: idOf(other)})
		hide := s.hide(question)
		hide.Covers, hide.Marks = nil, nil // as earlier versions stored it
		errtest.Check(s.t, s.store.Write(s.t.Context(), func(tx *store.Tx) error { return tx.Decide(hide) }))
		s.undo(merge)
		equal(s.t, "public", s.shape(), "")
	})
}

func TestAMailThatRefersToAHiddenAndAPublicThreadChangesNeither(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, other)
		s.hide(question)
		s.hide(other)
		s.curate(Edit{Thread: idOf(other), Action: corpus.Unhide})
		bridge := letter{id: "b", from: "lee", subject: "Re: " + other.subject, replyTo: "o", hour: 5, body: "Me too."}
		s.ingest(ingest.Options{}, strings.Replace(bridge.String(), "In-Reply-To:", "References: <q@example.org> <o@example.org>\nIn-Reply-To:", 1))
		equal(s.t, "public", s.shape(), "o")
		equal(s.t, "hidden", s.thread(idOf(question)).Length, 2)
	})
}

func TestANamesakeDoesNotShowAHiddenMail(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question)
		s.hide(question)
		s.receive(letter{id: "q", from: "lee", subject: "Unrelated", hour: -2, body: "An earlier mail under the same id."})
		equal(s.t, "the hidden mail is public", strings.Contains(s.export(false), "Since Monday"), false)
	})
}

func TestTheLaterOfTwoNamesakesCanBeHidden(t *testing.T) {
	onEachBackend(t, func(s installation) {
		namesake := other
		namesake.id = question.id
		s.receive(question, namesake)
		s.curate(Edit{Thread: s.top(public, quotaError).ID, Action: corpus.Hide})
		equal(s.t, "public", s.shape(), "q")
	})
}

func TestThreadsOfOneSubjectDoNotConflict(t *testing.T) {
	onEachBackend(t, func(s installation) {
		first, second := letter{id: "1", from: "pat", subject: "help", body: "One."}, letter{id: "2", from: "kim", subject: "help", body: "Two.", hour: 1}
		s.receive(first, second)
		for _, root := range []letter{first, second} {
			errtest.Got(s.Curate(s.t.Context(), curator, Edit{Thread: idOf(root), Action: corpus.Retitle, Text: "Better"}))(s.t)
			equal(s.t, "revision", s.thread(idOf(root)).Revision, 1)
		}
	})
}
