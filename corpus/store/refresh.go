package store

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"errlore/corpus"
)

// One worker takes this many families at a time, or this much of their text.
const (
	chunkFamilies = 1000
	chunkBytes    = 4 << 20
)

const maxPasses = 5

// Deriver makes the threads of each of some families.
type Deriver func([]corpus.Family) [][]*corpus.Thread

// loadedFamily is a family as one snapshot showed it.
type loadedFamily struct {
	corpus.Family
	id, revision int64
	members      []Member
}

// Stale reports whether any family's threads are out of date.
func (s *Store) Stale(ctx context.Context) (stale bool, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM families WHERE stale)`).Scan(&stale)
	return stale, err
}

// Refresh makes the threads of every stale family again, on all cores. After each commit, it calls
// progress with the number of messages done.
func (s *Store) Refresh(ctx context.Context, derive Deriver, progress func(messages int)) error {
	if err := s.gather(ctx); err != nil {
		return err
	}
	return untilUnraced(func(raced *atomic.Bool) error { return s.refreshStale(ctx, derive, progress, raced) })
}

// untilUnraced repeats a pass during which another writer changed one of its families. If that keeps
// happening, the family is left to the refresh that follows that writer's change.
func untilUnraced(pass func(raced *atomic.Bool) error) error {
	for range maxPasses {
		var raced atomic.Bool
		if err := pass(&raced); err != nil || !raced.Load() {
			return err
		}
	}
	return nil
}

func (s *Store) refreshStale(ctx context.Context, derive Deriver, progress func(int), raced *atomic.Bool) error {
	group, ctx := errgroup.WithContext(ctx)
	// One more than the cores, since one is often waiting to commit.
	group.SetLimit(min(runtime.GOMAXPROCS(0)+1, maxConnections/2))
	var reporting sync.Mutex
	for after := int64(0); ; {
		ids, err := s.nextStale(ctx, after)
		if err != nil || len(ids) == 0 {
			return cmp.Or(group.Wait(), err)
		}
		after = ids[len(ids)-1]
		group.Go(func() error {
			messages, err := s.refresh(ctx, ids, derive, raced)
			reporting.Lock()
			defer reporting.Unlock()
			progress(messages)
			return err
		})
	}
}

// RefreshKeys makes the threads around some messages again, ahead of any others that are stale.
func (s *Store) RefreshKeys(ctx context.Context, derive Deriver, keys ...string) error {
	return untilUnraced(func(raced *atomic.Bool) error {
		ids, err := collect(ctx, s, only[int64], `SELECT DISTINCT f.id FROM links l JOIN families f ON f.id = l.family
			WHERE f.stale AND l.name IN `+list(Hashes(keys...)))
		if err == nil && len(ids) > 0 {
			_, err = s.refresh(ctx, ids, derive, raced)
		}
		return err
	})
}

// Hashes hashes keys.
func Hashes(keys ...string) []corpus.Hash {
	hashes := make([]corpus.Hash, len(keys))
	for i, key := range keys {
		hashes[i] = corpus.HashOf(key)
	}
	return hashes
}

// nextStale returns one worker's share of the stale families past an id.
func (s *Store) nextStale(ctx context.Context, after int64) (ids []int64, err error) {
	type sized struct{ id, size int64 }
	families, err := collect(ctx, s, func(f *sized) []any { return []any{&f.id, &f.size} },
		`SELECT id, size FROM families WHERE stale AND id > $1 ORDER BY id LIMIT $2`, after, chunkFamilies)
	for i, total := 0, int64(0); i < len(families) && total < chunkBytes; i++ {
		ids, total = append(ids, families[i].id), total+families[i].size
	}
	return ids, err
}

// refresh derives outside any transaction, so that other writers need not wait for it.
func (s *Store) refresh(ctx context.Context, ids []int64, derive Deriver, raced *atomic.Bool) (messages int, err error) {
	families, err := view(ctx, s, func(tx *Tx) ([]*loadedFamily, error) { return tx.loadFamilies(ids) })
	if err != nil {
		return 0, err
	}
	for _, family := range families {
		messages += len(family.members)
	}
	derived := derive.encode(families)
	return messages, s.Write(ctx, func(tx *Tx) error {
		saved, err := tx.saveThreads(derived)
		if saved < len(ids) {
			raced.Store(true)
		}
		return err
	})
}

func (tx *Tx) loadFamilies(ids []int64) ([]*loadedFamily, error) {
	decisions, err := tx.familyDecisions(ids)
	if err != nil {
		return nil, err
	}
	var families []*loadedFamily
	err = tx.eachRoster(ids, func(id, revision int64, stored roster) {
		families = append(families, &loadedFamily{id: id, revision: revision, members: stored.Members})
	})
	if err != nil {
		return nil, err
	}
	for _, family := range families {
		family.Decisions = decisions[family.id]
		family.Messages = make([]corpus.Message, len(family.members))
		for i, member := range family.members {
			if family.Messages[i], err = tx.message(member.At); err != nil {
				return nil, err
			}
			family.Messages[i].Member = i
		}
	}
	return families, nil
}
