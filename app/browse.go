package app

import (
	"context"
	"slices"
	"sync"
	"time"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/corpus/store"
)

// MaxEntries is the most threads in one page of a listing that needs only their ids, as a sitemap does.
const MaxEntries = 50000

// Listing picks threads, the latest first.
type Listing = store.Listing

// Entry is a thread in a listing.
type Entry = store.Entry

// Entries lists threads by id and date alone.
func (a *App) Entries(ctx context.Context, actor auth.Actor, listing Listing) ([]Entry, error) {
	if err := a.MayRead(actor); err != nil {
		return nil, err
	}
	if listing.Limit < 1 || listing.Limit > MaxEntries || listing.Offset < 0 {
		return nil, corpus.Invalid("the limit is at least 1, and the offset is not negative")
	}
	if listing.Hidden {
		if err := actor.Need(auth.Curate); err != nil {
			return nil, err
		}
		return a.store.List(ctx, actor.Inspector(), listing)
	}
	return a.store.List(ctx, actor.Viewer(), listing)
}

// Threads lists up to MaxResults threads.
func (a *App) Threads(ctx context.Context, actor auth.Actor, listing Listing) ([]*corpus.Record, error) {
	listing.Limit = min(listing.Limit, MaxResults)
	entries, err := a.Entries(ctx, actor, listing)
	if err != nil {
		return nil, err
	}
	return a.store.Records(ctx, actor.Inspector(), mapped(entries, func(e store.Entry) string { return e.ID }))
}

// Source is a list or forum, as its threads show it.
type Source struct {
	Name    string
	Staff   bool
	Updated time.Time
	Tally
}

// Tally counts threads.
type Tally struct {
	Threads, Solved int
	// Sections counts those of Threads that are sections of documentation.
	Sections int
	ByStatus map[corpus.Status]int
}

// Conversations counts the threads that could be solved.
func (t Tally) Conversations() int { return t.Threads - t.Sections }

func (t *Tally) add(status corpus.Status, threads int) {
	if t.ByStatus == nil {
		t.ByStatus = map[corpus.Status]int{}
	}
	t.Threads += threads
	t.ByStatus[status] += threads
	if status.Solved() {
		t.Solved += threads
	} else if status.OfDocs() {
		t.Sections += threads
	}
}

// Total adds up the threads of some sources.
func Total(sources []Source) (total Tally) {
	for _, source := range sources {
		for status, threads := range source.ByStatus {
			total.add(status, threads)
		}
	}
	return total
}

// Sources lists the sources that have threads the actor may see, by name. The result is shared.
func (a *App) Sources(ctx context.Context, actor auth.Actor) ([]Source, error) {
	return a.sourceCounts.get(ctx, a, actor, func(viewer corpus.Viewer, _ []Source) ([]Source, error) {
		tallies, err := a.store.CountThreads(ctx, viewer)
		var sources []Source
		for _, t := range tallies {
			if n := len(sources); n == 0 || sources[n-1].Name != t.Source || sources[n-1].Staff != t.Staff {
				sources = append(sources, Source{Name: t.Source, Staff: t.Staff})
			}
			source := &sources[len(sources)-1]
			source.add(t.Status, t.Threads)
			source.Updated = slices.MaxFunc([]time.Time{source.Updated, t.Updated}, time.Time.Compare)
		}
		return sources, err
	})
}

// Version changes whenever any thread does, so it can stand in an ETag.
func (a *App) Version(ctx context.Context) (corpus.Checkpoint, error) { return a.store.Head(ctx) }

// memo keeps a count over all threads, for each viewer, until a thread changes.
type memo[T any] struct {
	mu     sync.Mutex
	store  string
	values map[corpus.Viewer]counted[T]
}

type counted[T any] struct {
	at    corpus.Checkpoint
	value T
}

// get counts again if it must. count is given its last result, unless that was of another store.
func (m *memo[T]) get(ctx context.Context, a *App, actor auth.Actor, count func(viewer corpus.Viewer, last T) (T, error)) (value T, err error) {
	if err := a.MayRead(actor); err != nil {
		return value, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	head, err := a.store.Head(ctx)
	if err != nil {
		return value, err
	}
	if m.store != head.Store {
		m.store, m.values = head.Store, map[corpus.Viewer]counted[T]{}
	}
	last := m.values[actor.Viewer()]
	if last.at == head {
		return last.value, nil
	}
	if value, err = count(actor.Viewer(), last.value); err == nil {
		m.values[actor.Viewer()] = counted[T]{head, value}
	}
	return value, err
}

func mapped[T, R any](items []T, convert func(T) R) []R {
	converted := make([]R, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func byID(records []*corpus.Record) map[string]*corpus.Record {
	found := make(map[string]*corpus.Record, len(records))
	for _, record := range records {
		found[record.ID] = record
	}
	return found
}
