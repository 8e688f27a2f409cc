package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/corpus/store"
)

// SyncedSources lists the sources that are kept in sync, by name.
func (a *App) SyncedSources(ctx context.Context, actor auth.Actor) ([]synced.Source, error) {
	if err := actor.Need(auth.Manage); err != nil {
		return nil, err
	}
	stored, err := a.store.Sources(ctx)
	sources := make([]synced.Source, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		sources[i], err = synced.Decode(stored[i])
	}
	synced.Entitle(sources, a.SourceTitle)
	return sources, err
}

func (a *App) syncedSource(ctx context.Context, actor auth.Actor, name string) (synced.Source, error) {
	sources, err := a.SyncedSources(ctx, actor)
	if err != nil {
		return synced.Source{}, err
	}
	return synced.Find(sources, name)
}

// AddSource keeps a source, which a running server then syncs at once.
func (a *App) AddSource(ctx context.Context, actor auth.Actor, settings synced.Settings) (synced.Source, error) {
	settings = settings.Trimmed()
	sources, err := a.SyncedSources(ctx, actor)
	if err = cmp.Or(err, synced.CheckNew(actor, sources, settings)); err != nil {
		return synced.Source{}, err
	}
	added := synced.Source{Name: settings.Key(), KnownAs: settings.Key(), Title: settings.Key(), Settings: settings}
	return added, a.store.Write(ctx, func(tx *store.Tx) error {
		if err := synced.CheckFree(tx, added.Name); err != nil {
			return err
		}
		if _, err := synced.Narrow(tx, sources, added); err != nil {
			return err
		}
		return tx.PutSource(added.Name, added.Stored(), true)
	})
}

// EditSource changes a kept source's settings, but for its visibility. Its messages stay its own. After a
// change to what it reads, it reads everything again.
func (a *App) EditSource(ctx context.Context, actor auth.Actor, name string, change func(*synced.Settings)) (edited synced.Source, changed bool, err error) {
	sources, err := a.SyncedSources(ctx, actor)
	if err != nil {
		return edited, false, err
	}
	old, err := synced.Find(sources, name)
	if err != nil {
		return edited, false, err
	}
	if edited = old.Edited(change); edited.Settings == old.Settings && edited.Title == old.Title {
		return old, false, nil
	}
	others := slices.DeleteFunc(slices.Clone(sources), func(s synced.Source) bool { return s.Name == old.Name })
	if err := synced.CheckEdit(actor, others, old, edited); err != nil {
		return old, false, err
	}
	err = a.store.Write(ctx, func(tx *store.Tx) error {
		if len(old.Lists) > 0 && edited.Title != old.Title {
			if err := a.rename(tx, sources, old.KnownAs, edited.Title); err != nil {
				return err
			}
		}
		return synced.Replace(tx, others, old, edited)
	})
	if err = cmp.Or(err, a.loadTitles(ctx)); err != nil {
		return old, false, err
	}
	edited, err = a.syncedSource(ctx, actor, edited.Name)
	return edited, true, err
}

// SyncNow asks a running server to sync a source out of turn. full has it read everything again.
func (a *App) SyncNow(ctx context.Context, actor auth.Actor, name string, full bool) (source synced.Source, err error) {
	switch source, err = a.syncedSource(ctx, actor, name); {
	case err != nil:
		return source, err
	case full:
		return source, a.store.RequestSync(ctx, source.Name, store.FullRequest)
	}
	return source, a.store.RequestSync(ctx, source.Name, store.SyncRequest)
}

// Configure makes the synced sources agree with the config file's. Those added otherwise are left alone.
func (a *App) Configure(ctx context.Context, configured []synced.Settings) error {
	wanted := map[string]synced.Settings{}
	for i, settings := range configured {
		err := settings.CheckStorable()
		if _, twice := wanted[settings.Key()]; err == nil && twice {
			err = corpus.Invalid("another source is called %q too", settings.Key())
		}
		if err != nil {
			return fmt.Errorf("[[source]] number %d: %w", i+1, err)
		}
		wanted[settings.Key()] = settings
	}
	sources, err := a.SyncedSources(ctx, auth.Operator)
	if err != nil {
		return err
	}
	return a.store.Write(ctx, func(tx *store.Tx) error { return synced.Reconfigure(tx, sources, wanted) })
}
