package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"errlore/app/synced"
	"errlore/corpus/store"
	"errlore/ingest/crawl"
	"errlore/ingest/post"
	"errlore/text"
)

const (
	// heartbeat is how often a sync renews its lease and shows its progress.
	heartbeat = 2 * time.Second
	// firstRetry is how soon a failed source is tried again. It doubles, up to the source's interval.
	firstRetry = time.Minute
	maxSkipped = 100
)

// syncRun is one sync of one source, under a lease.
type syncRun struct {
	app      *App
	lease    *store.SourceLease
	settings synced.Settings
	options  SyncOptions

	mu     sync.Mutex
	status synced.Status
}

// note changes the status while the sync runs.
func (r *syncRun) note(change func(*synced.Status)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.status)
}

func (r *syncRun) encoded() (status string) {
	r.note(func(s *synced.Status) { status = s.Stored() })
	return status
}

func (r *syncRun) run(outer context.Context) (ImportSummary, error) {
	r.status.Started, r.status.Progress = time.Now().UTC().Truncate(time.Second), ImportSummary{}
	ctx, cancel := context.WithCancelCause(outer)
	var beating sync.WaitGroup
	beating.Go(func() {
		every(ctx, heartbeat, func() {
			if err := r.lease.Renew(ctx, r.encoded()); errors.Is(err, store.ErrLeaseLost) {
				cancel(err)
			}
		})
	})
	known := len(r.status.Lists)
	summary, err := r.read(ctx)
	if r.settings.Staff() && len(r.status.Lists) > known {
		// Only now is it known which lists the address may have given public messages before.
		_, failure := r.app.narrowIfPublic(ctx, synced.Source{Name: r.lease.Name, Settings: r.settings, Status: synced.Status{Lists: r.status.Lists}})
		err = cmp.Or(err, failure)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	cancel(nil)
	beating.Wait()
	last, done := context.WithTimeout(context.WithoutCancel(outer), flushEvery)
	defer done()
	next := r.conclude(err, outer.Err() != nil)
	return summary, cmp.Or(err, r.lease.Release(last, r.encoded(), next))
}

// conclude notes how the sync ended, and returns when the next is due.
func (r *syncRun) conclude(err error, interrupted bool) time.Time {
	now := time.Now().UTC().Truncate(time.Second)
	r.status.Pace = nil
	switch {
	case err == nil:
		r.status.Trouble = synced.Trouble{}
		r.status.Succeeded, r.status.Error, r.status.Failures, r.status.Owed = now, "", 0, 0
		return now.Add(r.settings.Every())
	case interrupted:
		return now
	}
	r.status.Error, r.status.Failures, r.status.Owed = synced.Readable(err), r.status.Failures+1, 0
	r.status.Trouble = synced.TroubleOf(err)
	if incomplete, ok := errors.AsType[*crawl.IncompleteError](err); ok {
		r.status.Owed = incomplete.Owed
	}
	return now.Add(min(r.settings.Every(), firstRetry<<min(r.status.Failures-1, 20)))
}

func (r *syncRun) read(ctx context.Context) (ImportSummary, error) {
	options, err := r.settings.CrawlOptions()
	if err != nil {
		return ImportSummary{}, err
	}
	options.Full, options.Paced = r.options.Full, r.paced
	options.Recognized = func(reader string) { r.note(func(s *synced.Status) { s.Reader = reader }) }
	options.Unavailable = func(pages int) { r.note(func(s *synced.Status) { s.Unavailable = pages }) }
	importing := ImportOptions{
		Source: r.settings.Name, Via: r.settings.Via(), Staff: options.Staff, Public: options.Public,
		Guard: r.lease.Extend, Report: r.report, Progress: r.progress,
		SaveState: func(state []byte) error { return r.lease.Checkpoint(ctx, state) },
	}
	return r.app.Import(ctx, importing, func(sink post.Sink) (err error) {
		// A page that finds a fault in its parser fails its own source, and not the server.
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("errlore failed to read the site: %v", fault)
			}
		}()
		return crawl.Read(ctx, cmp.Or(r.options.address, r.settings.URL), r.lease.State, options, listingSink{sink, r})
	})
}

func (r *syncRun) report(problem ImportProblem) {
	skipped := synced.Skipped{Where: text.Clean(problem.Where), Cause: synced.Readable(problem.Cause)}
	r.note(func(s *synced.Status) {
		s.Skipped = append(slices.DeleteFunc(s.Skipped, func(old synced.Skipped) bool { return old.Where == skipped.Where }), skipped)
		s.Skipped = s.Skipped[max(0, len(s.Skipped)-maxSkipped):]
	})
	if r.options.Report != nil {
		r.options.Report(problem)
	}
}

func (r *syncRun) progress(summary ImportSummary) {
	r.note(func(s *synced.Status) { s.Progress = summary })
	if r.options.Progress != nil {
		r.options.Progress(summary)
	}
}

func (r *syncRun) paced(pace SyncPace) {
	r.note(func(s *synced.Status) { s.Pace = &pace })
	if r.options.Paced != nil {
		r.options.Paced(pace)
	}
}

// listingSink notes the names under which a source's messages are stored, for a later purge.
type listingSink struct {
	post.Sink
	run *syncRun
}

func (l listingSink) Add(where string, size int, parse func() (post.Batch, error)) error {
	return l.Sink.Add(where, size, func() (post.Batch, error) {
		batch, err := parse()
		l.run.note(func(s *synced.Status) {
			for i := range batch.Posts {
				if list := cmp.Or(l.run.settings.Name, batch.Posts[i].Source); !slices.Contains(s.Lists, list) {
					s.Lists = append(s.Lists, list)
				}
			}
		})
		return batch, err
	})
}
