package store

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"errlore/corpus"
	"errlore/internal/errtest"
)

func TestEveryReadKeepsToWhatTheViewerMaySee(t *testing.T) {
	onEachStore(t, func(f fixture) {
		ctx, ticket := f.t.Context(), mail("staff", 1, "disk full")
		ticket.Key = corpus.ForAudience(true, ticket.Key)
		f.add(mail("public", 0, "disk full"), ticket, mail("hidden", 2, "disk full"))
		f.decide(decisionOn("hidden", corpus.Hide))
		ids := []string{idOf("hidden"), corpus.ThreadID(ticket.Key), idOf("public")}
		for viewer, want := range map[corpus.Viewer]string{
			public: "public", {Staff: true}: "staff | public", {Hidden: true}: "hidden | public", corpus.Everything: "hidden | staff | public",
		} {
			equal(f.t, "records", f.titles(viewer, ids...), want)
			equal(f.t, "list", f.list(viewer, Listing{}), want)
			showing := errtest.Got(f.ThreadsShowing(ctx, viewer, corpus.HashOf("disk full"), 10))(f.t)
			equal(f.t, "by error", f.titles(corpus.Everything, showing...), want)
			counted := len(showing) - strings.Count(want, "hidden")
			equal(f.t, "common errors", errtest.Got(f.CommonErrors(ctx, viewer, 10))(f.t)[0].Threads, counted)
			equal(f.t, "counted", f.counts(viewer)[corpus.Open], counted)
			equal(f.t, "hidden thread", errorOf(f.Thread(ctx, viewer, ids[0])) == nil, viewer.Hidden)
			equal(f.t, "staff thread by key", errorOf(f.ThreadOf(ctx, viewer, ticket.Key)) == nil, viewer.Staff)
		}
	})
}

func TestWhatAnotherProcessHidesIsNotServedFromTheCache(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.add(mail("a", 0, ""))
		equal(f.t, "before", f.titles(public, idOf("a")), "a")
		f.database.open(f.t).decide(decisionOn("a", corpus.Hide))
		equal(f.t, "after", f.titles(public, idOf("a")), "")
	})
}

func TestListings(t *testing.T) {
	onEachStore(t, func(f fixture) {
		elsewhere := mail("e", 5, "")
		elsewhere.Places[0].Source = "devel"
		f.add(mail("a", 0, "confirmed"), mail("b", 1, "accepted"), mail("c", 2, "suggested"), mail("d", 3, "", "a"), elsewhere)
		for listing, want := range map[Listing]string{
			{}: "e | a d | c | b", {Offset: 1, Limit: 2}: "a d | c", {Source: "devel"}: "e", {Status: corpus.Suggested}: "c",
			{Solved: true}: "b | a d", {Hidden: true}: "",
		} {
			equal(f.t, "listing", f.list(public, listing), want)
		}
	})
}

func (f fixture) counts(viewer corpus.Viewer) map[corpus.Status]int {
	counts := map[corpus.Status]int{}
	for _, tally := range errtest.Got(f.CountThreads(f.t.Context(), viewer))(f.t) {
		counts[tally.Status] += tally.Threads
	}
	return counts
}

func TestAThreadWhoseFixIsObsoleteIsOpen(t *testing.T) {
	onEachStore(t, func(f fixture) {
		ctx := f.t.Context()
		f.add(mail("a", 0, "disk full"), mail("b", 1, "curated", "a"))
		f.write(func(tx *Tx) error { return tx.AddDemand(Demand{Thread: idOf("a"), Hits: 1}) })
		expect := func(status corpus.Status, solved int) {
			f.t.Helper()
			equal(f.t, "counts", f.counts(public), map[corpus.Status]int{status: 1})
			equal(f.t, "listed by status", f.list(public, Listing{Status: status}), "a b")
			equal(f.t, "listed as solved", f.list(public, Listing{Solved: true}) != "", solved > 0)
			equal(f.t, "solved with its error", errtest.Got(f.CommonErrors(ctx, public, 10))(f.t)[0].Solved, solved)
			equal(f.t, "news", len(errtest.Got(f.FreshlySolved(ctx, 0, time.Now()))(f.t)), solved)
			equal(f.t, "to review", len(errtest.Got(f.ReviewQueue(ctx, public, 0, 10))(f.t)), 1-solved)
		}
		expect(corpus.Curated, 1)
		obsolete := decisionOn("a", corpus.Obsolete)
		f.decide(obsolete)
		expect(corpus.Open, 0)
		obsolete.UndoneBy = "ada"
		f.decide(obsolete)
		expect(corpus.Curated, 1)
	})
}

func TestCountsOfUseAddUp(t *testing.T) {
	onEachStore(t, func(f fixture) {
		ctx := f.t.Context()
		f.add(mail("a", 0, ""), mail("b", 1, "confirmed"))
		for range 2 {
			f.write(func(tx *Tx) error {
				errtest.Check(f.t, tx.AddDemand(Demand{Thread: idOf("a"), Hits: 4}))
				errtest.Check(f.t, tx.AddDemand(Demand{Thread: idOf("b"), Unhelped: 1}))
				errtest.Check(f.t, tx.AddMiss(Miss{Line: "old", Count: 9, Seen: firstDay.AddDate(0, 0, -1)}))
				errtest.Check(f.t, tx.AddMiss(Miss{Line: "new", Count: 1, Seen: firstDay}))
				return tx.AddSearches(Searches{Day: "2024-03-01", Verdict: "known", Count: 3})
			})
		}
		f.write(func(tx *Tx) error { return tx.ExpireMisses(firstDay, 10) })
		equal(f.t, "queue", errtest.Got(f.ReviewQueue(ctx, public, 0, 10))(f.t), []Demand{{Thread: idOf("b"), Unhelped: 2}, {Thread: idOf("a"), Hits: 8}})
		equal(f.t, "misses", errtest.Got(f.Misses(ctx, time.Time{}, 10))(f.t), []Miss{{Line: "new", Count: 2, Seen: firstDay}})
		equal(f.t, "searches", errtest.Got(f.SearchCounts(ctx, "2024-03-01"))(f.t), []Searches{{Day: "2024-03-01", Verdict: "known", Count: 6}})
	})
}

func TestTotalsFollowEveryChange(t *testing.T) {
	onEachStore(t, func(f fixture) {
		random, texts := rand.New(rand.NewPCG(1, 2)), []string{"disk full", "no route", "confirmed"}
		for day := range 40 {
			name, earlier := strconv.Itoa(day), strconv.Itoa(random.IntN(day+1))
			f.add(mail(name, day, texts[random.IntN(3)], []string{earlier}[:random.IntN(2)]...))
			switch random.IntN(8) {
			case 0:
				f.decide(decisionOn(earlier, corpus.Hide))
			case 1:
				f.edit(name, (*Families).Remove)
			}
			statuses, errors := map[corpus.Status]int{}, map[corpus.Hash]int{}
			errtest.Check(f.t, f.Threads(f.t.Context(), public, func(thread *corpus.Thread) error {
				statuses[thread.Status()]++
				errors[corpus.HashOf(thread.Messages[0].Text)]++
				return nil
			}))
			equal(f.t, "statuses", f.counts(public), statuses)
			common := map[corpus.Hash]int{}
			for _, e := range errtest.Got(f.CommonErrors(f.t.Context(), public, 10))(f.t) {
				common[e.Hash] = e.Threads
			}
			equal(f.t, "errors", common, errors)
		}
	})
}
