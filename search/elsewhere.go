package search

import (
	"context"
	"slices"

	"errlore/corpus"
	"errlore/search/referral"
)

// refer finds, for each of some threads, the other thread that it says holds its fix.
func (s *Searcher) refer(ctx context.Context, viewer corpus.Viewer, threads []found) (err error) {
	for i := 0; i < len(threads) && err == nil; i++ {
		if f := &threads[i]; !f.referred {
			f.referred = true
			f.elsewhere, err = referral.From(ctx, s.corpus, viewer, f.record)
		}
	}
	return err
}

// solvedAmong refers a thread with no fix to the first of some others that shows its error and has one.
func solvedAmong(record *corpus.Record, others []Result) *referral.Referral {
	best := slices.IndexFunc(others, func(r Result) bool { return r.Same && r.Record.Status().Solved() })
	if best < 0 || record.Status() != corpus.Open {
		return nil
	}
	return &referral.Referral{Record: others[best].Record, Why: "the same error was solved in another thread"}
}

// markOverruled notes the offers of each thread over whose fix an admin has since put another: by marking
// the thread a duplicate, or by giving a fix of its own to its duplicate.
func markOverruled(offers []*offer) {
	for _, later := range offers {
		if !later.vouchedFor() {
			continue
		}
		loser := later.thread.record.ID
		if later.home == later.thread.record {
			loser = corpus.ThreadID(later.home.Overrules)
		}
		for _, o := range offers {
			o.overruled = o.overruled || o.home.ID == loser
		}
	}
}
