package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"errlore/corpus"
	"errlore/internal/errtest"
)

func TestAMessageComesBackAsItWasStored(t *testing.T) {
	onEachStore(t, func(f fixture) {
		stored := mail("a", 0, "Grüße\x00 'quoted' \xff")
		stored.Author, stored.Attachments = "Pat Sample", []corpus.Attachment{{Name: "job.sh", Text: "module load gridio"}}
		f.add(stored)
		again := f.database.open(f.t)
		equal(f.t, "messages", again.thread("a").Messages, []corpus.Message{stored})
		equal(f.t, "by key", errtest.Got(again.ThreadOf(f.t.Context(), public, stored.Key))(f.t).ID, idOf("a"))
		equal(f.t, "by page", errtest.Got(again.ThreadsAt(f.t.Context(), public, "http://www.lists.example.org/a/#top"))(f.t), []string{idOf("a")})
		equal(f.t, "signature", again.Secret(), f.Secret())
	})
}

func TestWhatIsNoIDFindsNothing(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.add(mail("a", 0, ""))
		for _, id := range []string{"", "it's", "\x00", idOf("absent")} {
			equal(f.t, "thread "+id, errorOf(f.Thread(f.t.Context(), public, id)), corpus.ErrNotFound)
			equal(f.t, "records beside "+id, f.titles(public, id, idOf("a")), "a")
		}
	})
}

func TestOnlyThreadsThatChangeGetANewNumber(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.add(mail("a", 0, ""), mail("b", 1, ""))
		before := f.head()
		f.add(mail("c", 2, "", "a"))
		equal(f.t, "after a reply", f.changes(before), []string{"a c"})
		equal(f.t, "from the start", f.changes(corpus.Checkpoint{}), []string{"b", "a c"})

		before = f.head()
		errtest.Check(f.t, f.UseRules(f.t.Context(), before.Rules+1, strings.Clone))
		equal(f.t, "stale under new rules", errtest.Got(f.Stale(f.t.Context()))(f.t), true)
		f.derive()
		equal(f.t, "stale afterwards", errtest.Got(f.Stale(f.t.Context()))(f.t), false)
		equal(f.t, "after rules that change nothing", f.changes(before), nil)

		f.edit("b", func(families *Families, family *Family, member Member) error {
			return families.Replace(family, member, mail("b", 1, "edited"))
		})
		equal(f.t, "after an edit", f.changes(before), []string{"b"})
		equal(f.t, "edited text", f.thread("b").Messages[0].Text, "edited")
	})
}

func TestAThreadThatIsMergedRedirects(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.add(mail("b", 1, ""), mail("c", 2, ""))
		before := f.head()
		f.add(mail("d", 3, "", "b", "c"))
		equal(f.t, "changes", f.changes(before), []string{"b c d", "gone"})
		f.add(mail("a", 0, "", "d"))
		for _, name := range []string{"a", "b", "c"} {
			equal(f.t, "thread of "+name, f.thread(name).Title, "a b c d")
		}
		equal(f.t, "listed", f.list(public, Listing{}), "a b c d")
	})
}

func TestARemovedMessageIsGoneEverywhere(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.add(mail("a", 0, "disk full"), mail("b", 1, ""))
		equal(f.t, "cached", f.titles(public, idOf("a")), "a")
		before := f.head()
		f.edit("a", (*Families).Remove)
		errtest.Check(f.t, f.Purge(f.t.Context()))
		equal(f.t, "changes", f.changes(before), []string{"gone"})
		equal(f.t, "record", f.titles(public, idOf("a")), "")
		equal(f.t, "thread", errorOf(f.Thread(f.t.Context(), public, idOf("a"))), corpus.ErrNotFound)
		equal(f.t, "by its error", errtest.Got(f.ThreadsShowing(f.t.Context(), public, corpus.HashOf("disk full"), 10))(f.t), nil)
		var left []string
		f.write(func(tx *Tx) error { return tx.EachMessage(func(m *corpus.Message) { left = append(left, m.Subject) }) })
		equal(f.t, "messages", left, []string{"b"})
	})
}

func TestARevisionChangesMessagesAndThreadsAsOne(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.add(mail("a", 0, ""), mail("b", 1, "", "a"), mail("c", 2, "", "a"), mail("d", 3, ""))
		f.write(func(tx *Tx) error {
			err := tx.Revise([]string{keyOf("a"), keyOf("c")}, func(family corpus.Family) ([]corpus.Message, error) {
				renamed := family.Messages[2]
				renamed.Subject += "2"
				return []corpus.Message{{Member: 1}, renamed}, nil
			})
			return errors.Join(err, tx.Refresh(oneThread))
		})
		equal(f.t, "threads", f.list(public, Listing{}), "d | a c2")
		equal(f.t, "stale", errtest.Got(f.Stale(f.t.Context()))(f.t), false)
	})
}

func TestAWriteThatFailsLeavesNothing(t *testing.T) {
	onEachStore(t, func(f fixture) {
		failure := errors.New("no")
		err := f.Write(f.t.Context(), func(tx *Tx) error { return errors.Join(adding(mail("a", 0, ""))(tx), failure) })
		equal(f.t, "error", err, failure)
		ended, cancel := context.WithCancel(f.t.Context())
		cancel()
		equal(f.t, "error once cancelled", f.Write(ended, adding(mail("b", 1, ""))), context.Canceled)
		f.add(mail("c", 2, ""))
		equal(f.t, "contents", errtest.Got(f.Verify(f.t.Context()))(f.t), Inventory{Messages: 1, Threads: 1})
	})
}

func TestAFamilyThatChangesWhileItIsDerivedIsDerivedAgain(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.write(adding(mail("a", 0, "")))
		reply := sync.OnceValue(func() error { return f.Write(f.t.Context(), adding(mail("b", 1, "", "a"))) })
		errtest.Check(f.t, f.Refresh(f.t.Context(), func(families []corpus.Family) [][]*corpus.Thread {
			_ = reply() // checked below
			return oneThread(families)
		}, func(int) {}))
		errtest.Check(f.t, reply())
		equal(f.t, "thread", f.thread("a").Title, "a b")
	})
}

func TestProcessesThatWriteAtOnceLoseNothing(t *testing.T) {
	onEachStore(t, func(f fixture) {
		var writers errgroup.Group
		processes := []fixture{f, f.database.open(f.t)}
		for i := range 12 {
			process := processes[i%2]
			writers.Go(func() error {
				reply := mail(fmt.Sprint("m", i), i, "", fmt.Sprint("root", i%3))
				return errors.Join(process.Write(f.t.Context(), adding(reply)), process.Refresh(f.t.Context(), oneThread, func(int) {}))
			})
		}
		errtest.Check(f.t, writers.Wait())
		f.derive()
		equal(f.t, "threads", f.list(public, Listing{}), "m2 m5 m8 m11 | m1 m4 m7 m10 | m0 m3 m6 m9")
	})
}

func TestAWalkCoversMoreThreadsThanOneSnapshot(t *testing.T) {
	onEachStore(t, func(f fixture) {
		const threads = threadsPerRead + 20
		f.write(func(tx *Tx) (err error) {
			for i := range threads {
				err = errors.Join(err, adding(mail(fmt.Sprint(i), i%7, ""))(tx))
			}
			return err
		})
		f.derive()
		equal(f.t, "changes", len(f.changes(corpus.Checkpoint{})), threads)
		equal(f.t, "contents", errtest.Got(f.Verify(f.t.Context()))(f.t), Inventory{Messages: threads, Threads: threads})
	})
}

func TestADecisionOnAnOldRevisionConflicts(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.add(mail("a", 0, ""))
		at := func(revision int, action corpus.Action) error {
			thread := f.thread("a")
			return f.Write(f.t.Context(), func(tx *Tx) error {
				return errors.Join(tx.CheckRevision(thread, revision), tx.Decide(decisionOn("a", action)))
			})
		}
		equal(f.t, "first", at(0, corpus.Hide), nil)
		equal(f.t, "second, unaware of the first", at(0, corpus.Reopen), ErrConflict)
		equal(f.t, "second, aware of it", at(1, corpus.Retitle), nil)
		f.derive()
		want := []corpus.Decision{decisionOn("a", corpus.Hide), decisionOn("a", corpus.Retitle)}
		equal(f.t, "history", errtest.Got(f.ThreadDecisions(f.t.Context(), f.thread("a")))(f.t), want)
		equal(f.t, "second page of the log", errtest.Got(f.Decisions(f.t.Context(), 1, 1))(f.t), want[:1])
	})
}
