package app

import (
	"context"
	"fmt"
	"slices"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/corpus/store"
)

// SetVisibility makes a kept source, or the list or forum of that name, public or staff-only: its stored
// messages, in one transaction, and those that come later. It counts the messages that change.
func (a *App) SetVisibility(ctx context.Context, actor auth.Actor, name string, to synced.Visibility, dryRun bool) (count SourceCount, err error) {
	if to != synced.Public && to != synced.StaffOnly {
		return count, corpus.Invalid("visibility is %q or %q, not %q", synced.Public, synced.StaffOnly, to)
	}
	kept, err := a.SyncedSources(ctx, actor)
	if err != nil {
		return count, err
	}
	if renamed, err := synced.Find(kept, name); err == nil && renamed.Title == name && a.checkStored(ctx, name) != nil {
		name = renamed.KnownAs
	}
	chosen := slices.DeleteFunc(slices.Clone(kept), func(s synced.Source) bool { return s.Name != name && !slices.Equal(s.Lists, []string{name}) })
	// The config file narrows a source by itself, and the operator widens one before the file may say so.
	overridesFile := to == synced.Public && actor == auth.Operator
	if i := slices.IndexFunc(chosen, func(s synced.Source) bool { return s.Configured }); i >= 0 && !overridesFile {
		return count, corpus.Invalid("the source %q comes from the config file: change its visibility there", chosen[i].Name)
	}
	if err := a.checkStored(ctx, name); err != nil && len(chosen) == 0 {
		return count, err
	}
	err = a.change(ctx, dryRun, func(tx *store.Tx) (err error) {
		if count, err = synced.Move(tx, synced.Selecting(kept, name, chosen), to, dryRun); err != nil || dryRun {
			return err
		}
		return synced.SetVisibility(tx, chosen, to)
	})
	if err != nil || dryRun {
		return count, err
	}
	return count, a.MakeSearchable(ctx, nil)
}

func (a *App) checkStored(ctx context.Context, list string) error {
	audiences, err := a.store.Audiences(ctx)
	if err == nil && !audiences[corpus.Audience{Source: list}] && !audiences[corpus.Audience{Source: list, Staff: true}] {
		return corpus.ErrNotFound
	}
	return err
}

// narrowIfPublic is narrow for a source that is being read into some lists, if the public can read one of them.
func (a *App) narrowIfPublic(ctx context.Context, source synced.Source) (count SourceCount, err error) {
	if public, err := a.anyPublic(ctx, source.Lists); err != nil || !public {
		return count, err
	}
	kept, err := a.SyncedSources(ctx, auth.Operator)
	if err != nil {
		return count, err
	}
	err = a.store.Write(ctx, func(tx *store.Tx) (err error) {
		count, err = synced.Narrow(tx, kept, source)
		return err
	})
	return count, err
}

func (a *App) anyPublic(ctx context.Context, lists []string) (bool, error) {
	audiences, err := a.store.Audiences(ctx)
	return slices.ContainsFunc(lists, func(list string) bool { return audiences[corpus.Audience{Source: list}] }), err
}

// narrowForImport comes before a staff-only import under a given name, and says what it has done.
func (a *App) narrowForImport(ctx context.Context, options ImportOptions) error {
	if !options.Staff || options.Source == "" {
		return nil
	}
	source := synced.Source{Settings: synced.Settings{Name: options.Source, Visibility: synced.StaffOnly}}
	source.Lists = []string{options.Source}
	count, err := a.narrowIfPublic(ctx, source)
	if err == nil && count.Messages > 0 && options.Report != nil {
		options.Report(ImportProblem{Where: options.Source, Cause: fmt.Errorf("its %d public messages are now staff-only too", count.Messages), Remark: true})
	}
	return err
}
