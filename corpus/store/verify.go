package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errlore/corpus"
)

// Inventory counts what a store holds.
type Inventory struct{ Messages, Threads int }

// Verify reads everything, and returns the first damage that it finds.
func (s *Store) Verify(ctx context.Context) (found Inventory, err error) {
	if !s.postgres {
		faults, err := collect(ctx, s, only[string], `PRAGMA integrity_check(5)`)
		if err != nil {
			return found, fmt.Errorf("%w: %w", errDamaged, err)
		}
		if !slices.Equal(faults, []string{"ok"}) {
			return found, fmt.Errorf("%w: %s", errDamaged, strings.Join(faults, "; "))
		}
	}
	for after, more := int64(0), true; more; {
		if err := s.Read(ctx, func(tx *Tx) error {
			ids, err := column[int64](tx, `SELECT id FROM families WHERE id > $1 ORDER BY id LIMIT 300`, after)
			if more = len(ids) > 0; err != nil || !more {
				return err
			}
			after = ids[len(ids)-1]
			return tx.verifyFamilies(ids, &found)
		}); err != nil {
			return found, err
		}
	}
	return found, s.Threads(ctx, corpus.Everything, func(*corpus.Thread) error {
		found.Threads++
		return nil
	})
}

func (tx *Tx) verifyFamilies(ids []int64, found *Inventory) error {
	families, err := tx.loadFamilies(ids)
	for _, family := range families {
		for i, member := range family.members {
			if corpus.HashOf(family.Messages[i].Key) != member.KeyHash {
				return fmt.Errorf("%w: slot %d of pack %d holds the wrong message", errDamaged, member.At.Slot, member.At.Pack)
			}
		}
		found.Messages += len(family.members)
	}
	return err
}
