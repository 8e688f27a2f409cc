package app

import (
	"context"
	"fmt"

	"errlore/corpus/store"
	"errlore/derive"
	"errlore/internal/lock"
)

// Stage is a step on the way from stored messages to a search.
type Stage string

// The stages.
const (
	Threading Stage = "threading" // counts messages
	Indexing  Stage = "indexing"  // counts threads
)

// Progress is told each time that a stage has done some more. It may be nil.
type Progress func(stage Stage, more int)

func (p Progress) of(stage Stage) func(int) {
	return func(more int) {
		if p != nil {
			p(stage, more)
		}
	}
}

// MakeSearchable makes everything that is stored searchable. If another process holds the index, it waits
// for that one to catch up or to let go.
func (a *App) MakeSearchable(ctx context.Context, progress Progress) error {
	if err := a.refresh(ctx, progress); err != nil {
		return err
	}
	return a.index.Await(ctx, progress.of(Indexing))
}

func (a *App) refresh(ctx context.Context, progress Progress) error {
	return a.refreshing.Do(ctx, func() error {
		if err := a.store.Refresh(ctx, derive.Families, progress.of(Threading)); err != nil {
			return fmt.Errorf("make threads: %w", err)
		}
		return nil
	})
}

// refreshAbandoned makes the threads that no running import is going to, as after a crash.
func (a *App) refreshAbandoned(ctx context.Context, progress Progress) error {
	if stale, err := a.store.Stale(ctx); err != nil || !stale || a.readOnly {
		return err
	}
	if noImport, err := a.importLock().IsFree(); err != nil || !noImport {
		return err
	}
	return a.refresh(ctx, progress)
}

// BeginImport tells other processes that this one will make what it imports searchable, so that they
// need not make the same threads while it does. The caller calls done when it has.
func (a *App) BeginImport(ctx context.Context) (done func() error, err error) {
	if a.readOnly {
		return nil, fmt.Errorf("%s: %w", a.config.Data, store.ErrReadOnly)
	}
	importing := a.importLock()
	return importing.Close, importing.Share(ctx)
}

func (a *App) importLock() lock.File { return lock.NewFile(a.config.Data, "import") }

// OpenIndex readies this process to search. It returns ErrIndexBusy while another has the index.
func (a *App) OpenIndex(ctx context.Context, progress Progress) error {
	if err := a.refreshAbandoned(ctx, progress); err != nil {
		return err
	}
	return a.index.CatchUp(ctx, progress.of(Indexing))
}

// Reindex builds the index again beside the live one, and swaps them.
func (a *App) Reindex(ctx context.Context, progress Progress) error {
	if err := a.store.Write(ctx, (*store.Tx).Renew); err != nil {
		return err
	}
	return a.MakeSearchable(ctx, progress)
}

// makeKeysSearchable makes a change to some messages visible, ahead of any import that is under way.
func (a *App) makeKeysSearchable(ctx context.Context, keys ...string) error {
	if err := a.store.RefreshKeys(ctx, derive.Families, keys...); err != nil {
		return err
	}
	return a.index.Await(ctx, func(int) {})
}
