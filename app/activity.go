package app

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/search"
	"errlore/text/report"
)

// Limits on what is kept of use.
const (
	// MissLifetime is how long an error line that found nothing is listed after it was last asked for.
	MissLifetime    = 30 * 24 * time.Hour
	maxMisses       = 2000
	feedbackPerHour = 30
)

// activity gathers counts of use in memory, so that a search never waits for a write.
type activity struct {
	mu     sync.Mutex
	counts counts
	// verdicts counts since the process started.
	verdicts map[search.Verdict]int
}

func newActivity() *activity { return &activity{verdicts: map[search.Verdict]int{}} }

type counts struct {
	verdicts map[search.Verdict]int
	hits     map[string]int
	misses   map[string]int
}

func (a *activity) searched(query search.Query, reply Reply, keepMisses bool) {
	if query.Offset > 0 {
		return
	}
	var missed string
	foundNothing := reply.Verdict == search.None && !reply.Partial && !query.Filter.Narrows() && !query.Exact
	if keepMisses && foundNothing && len(reply.Clues.Errors) > 0 {
		missed = report.MissLine(reply.Clues.Errors[0])
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.counts.verdicts == nil {
		a.counts = counts{verdicts: map[search.Verdict]int{}, hits: map[string]int{}, misses: map[string]int{}}
	}
	a.counts.verdicts[reply.Verdict]++
	a.verdicts[reply.Verdict]++
	for _, thread := range foundThreads(reply) {
		a.counts.hits[thread]++
	}
	if missed != "" && len(a.counts.misses) < maxMisses {
		a.counts.misses[missed]++
	}
}

// foundThreads returns the ids of the threads that a search led to: the first, and that of the first remedy.
func foundThreads(reply Reply) (ids []string) {
	tooCommon := reply.Advice != ""
	if reply.Verdict != search.None && len(reply.Results) > 0 && !tooCommon {
		ids = append(ids, reply.Results[0].Record.ID)
	}
	if len(reply.Remedies) > 0 && reply.Remedies[0].Guide == "" {
		ids = append(ids, reply.Remedies[0].Record.ID)
	}
	return slices.Compact(ids)
}

// Searches counts the searches that this server has answered with a verdict.
func (a *App) Searches(verdict search.Verdict) int {
	a.activity.mu.Lock()
	defer a.activity.mu.Unlock()
	return a.activity.verdicts[verdict]
}

func (a *activity) take() counts {
	a.mu.Lock()
	defer a.mu.Unlock()
	taken := a.counts
	a.counts = counts{}
	return taken
}

// flush writes the counts gathered so far.
func (a *App) flush(ctx context.Context) error {
	taken, now := a.activity.take(), time.Now()
	if taken.verdicts == nil {
		return nil
	}
	return a.store.Write(ctx, func(tx *store.Tx) (err error) {
		for verdict, count := range taken.verdicts {
			err = errors.Join(err, tx.AddSearches(store.Searches{Day: now.UTC().Format(time.DateOnly), Verdict: string(verdict), Count: count}))
		}
		for thread, hits := range taken.hits {
			err = errors.Join(err, tx.AddDemand(store.Demand{Thread: thread, Hits: hits}))
		}
		for line, count := range taken.misses {
			err = errors.Join(err, tx.AddMiss(store.Miss{Line: line, Count: count, Seen: now}))
		}
		return err
	})
}

// expireMisses deletes old lines, or all of them when the list is switched off.
func (a *App) expireMisses(ctx context.Context) error {
	keep := maxMisses
	if a.config.NoMisses {
		keep = 0
	}
	return a.store.Write(ctx, func(tx *store.Tx) error { return tx.ExpireMisses(time.Now().Add(-MissLifetime), keep) })
}

// Feedback records that a thread's fix did or did not help. It orders the review queue, and never
// changes a status.
func (a *App) Feedback(ctx context.Context, actor auth.Actor, threadID string, helped bool) error {
	if err := a.MayRead(actor); err != nil {
		return err
	}
	if err := a.feedback.Take(actor.Client); err != nil {
		return err
	}
	thread, err := a.store.Thread(ctx, actor.Viewer(), threadID)
	if err != nil {
		return err
	}
	demand := store.Demand{Thread: thread.ID, Unhelped: 1}
	if helped {
		demand.Helped, demand.Unhelped = 1, 0
	}
	return a.store.Write(ctx, func(tx *store.Tx) error { return tx.AddDemand(demand) })
}

// Review is a thread that waits for an admin's look.
type Review struct {
	Record                 *corpus.Record
	Hits, Helped, Unhelped int
}

// ReviewQueue lists the often-found threads that are open or only suggested, and the fixes that users
// said did not help, the most asked for first. A decision on a thread takes it off the queue.
func (a *App) ReviewQueue(ctx context.Context, actor auth.Actor, offset, limit int) ([]Review, error) {
	if err := a.flushFor(ctx, actor, auth.Curate); err != nil {
		return nil, err
	}
	demands, err := a.store.ReviewQueue(ctx, actor.Viewer(), max(offset, 0), min(max(limit, 1), MaxResults))
	if err != nil {
		return nil, err
	}
	records, err := a.store.Records(ctx, actor.Viewer(), mapped(demands, func(d store.Demand) string { return d.Thread }))
	found := byID(records)
	var queue []Review
	for _, demand := range demands {
		if record := found[demand.Thread]; record != nil {
			queue = append(queue, Review{Record: record, Hits: demand.Hits, Helped: demand.Helped, Unhelped: demand.Unhelped})
		}
	}
	return queue, err
}

// Dismiss takes a thread off the review queue, undecided, until people ask for it again.
func (a *App) Dismiss(ctx context.Context, actor auth.Actor, threadID string) error {
	if err := a.flushFor(ctx, actor, auth.Curate); err != nil {
		return err
	}
	thread, err := a.store.Thread(ctx, actor.Inspector(), threadID)
	if err != nil {
		return err
	}
	return a.store.Write(ctx, func(tx *store.Tx) error { return tx.ClearDemand(thread.ID) })
}

// Miss is an error line that found nothing.
type Miss = store.Miss

// Misses lists the error lines that found nothing and would still find no fix, the most asked for first.
func (a *App) Misses(ctx context.Context, actor auth.Actor) (unanswered []Miss, err error) {
	misses, err := a.keptMisses(ctx, actor)
	for i := 0; err == nil && i < len(misses) && len(unanswered) < MaxResults; i++ {
		var answered bool
		if answered, err = a.isAnswered(ctx, misses[i]); !answered {
			unanswered = append(unanswered, misses[i])
		}
	}
	return unanswered, err
}

func (a *App) keptMisses(ctx context.Context, actor auth.Actor) ([]Miss, error) {
	if err := a.flushFor(ctx, actor, auth.Curate); err != nil || a.config.NoMisses {
		return nil, err
	}
	return a.store.Misses(ctx, time.Now().Add(-MissLifetime), maxMisses)
}

// isAnswered reports whether everyone who may search now gets a remedy for this very error.
func (a *App) isAnswered(ctx context.Context, miss Miss) (bool, error) {
	answer, err := a.consult(ctx, search.Query{Text: miss.Line, Missed: true, Viewer: corpus.Viewer{Staff: a.config.Private}, Limit: 1})
	return answer.Verdict == search.Known && len(answer.Remedies) > 0, err
}

// Day counts one day's searches by verdict.
type Day struct {
	Date                 time.Time
	Known, Similar, None int
}

// Searches counts them all.
func (d Day) Searches() int { return d.Known + d.Similar + d.None }

// Sum adds up some days.
func Sum(days []Day) (sum Day) {
	for _, day := range days {
		sum.Known, sum.Similar, sum.None = sum.Known+day.Known, sum.Similar+day.Similar, sum.None+day.None
	}
	return sum
}

// Usage returns the searches of the last days, today last.
func (a *App) Usage(ctx context.Context, actor auth.Actor, days int) ([]Day, error) {
	if err := a.flushFor(ctx, actor, auth.Curate); err != nil {
		return nil, err
	}
	start := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 1-days)
	counted, err := a.store.SearchCounts(ctx, start.Format(time.DateOnly))
	found := map[[2]string]int{}
	for _, c := range counted {
		found[[2]string{c.Day, c.Verdict}] = c.Count
	}
	usage := make([]Day, days)
	for i := range usage {
		date := start.AddDate(0, 0, i)
		count := func(verdict search.Verdict) int { return found[[2]string{date.Format(time.DateOnly), string(verdict)}] }
		usage[i] = Day{Date: date, Known: count(search.Known), Similar: count(search.Similar), None: count(search.None)}
	}
	return usage, err
}

// flushFor checks a scope, and brings the stored counts up to this moment.
func (a *App) flushFor(ctx context.Context, actor auth.Actor, scope auth.Scope) error {
	if err := actor.Need(scope); err != nil {
		return err
	}
	return a.flush(ctx)
}
