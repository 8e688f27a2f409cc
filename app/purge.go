package app

import (
	"context"

	"errlore/app/auth"
	"errlore/app/origin"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/corpus/store"
)

// SourceCount counts the messages that a change to a source is about.
type SourceCount = origin.Count

// Removal says how to remove a source.
type Removal struct {
	// Purge also deletes the messages that no other source has brought.
	Purge bool
	// DryRun only counts them.
	DryRun bool
}

// RemoveSource stops syncing a source. The operator may also purge, by its name, what files and
// addresses that are not kept have brought to a list or forum, if no kept source goes by that name.
func (a *App) RemoveSource(ctx context.Context, actor auth.Actor, name string, how Removal) (count SourceCount, err error) {
	sources, err := a.SyncedSources(ctx, actor)
	if err != nil {
		return count, err
	}
	purgesByName := how.Purge && actor == auth.Operator
	source, unknown := synced.Find(sources, name)
	kept := unknown == nil
	selects := synced.Selecting(sources, name, nil)
	switch {
	case !kept && !purgesByName:
		return count, unknown
	case source.Configured && actor != auth.Operator:
		return count, corpus.Invalid("this source comes from the config file: remove it there")
	case kept:
		selects = synced.Selecting(sources, "", []synced.Source{source})
	}
	err = a.change(ctx, how.DryRun, func(tx *store.Tx) (err error) {
		if how.Purge {
			count, err = synced.Purge(tx, selects, how.DryRun)
		}
		switch {
		case err == nil && !kept && count == SourceCount{}:
			return unknown
		case err != nil || !kept || how.DryRun:
			return err
		}
		return tx.RemoveSource(source.Name)
	})
	if err != nil || how.DryRun || !how.Purge {
		return count, err
	}
	return count, a.MakeSearchable(ctx, nil)
}

// change runs a transaction: on a snapshot for a dry run, which therefore cannot write.
func (a *App) change(ctx context.Context, dryRun bool, run func(*store.Tx) error) error {
	if dryRun {
		return a.store.Read(ctx, run)
	}
	return a.store.Write(ctx, run)
}
