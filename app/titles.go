package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/corpus/store"
)

// SourceTitle is what to call the source whose messages are stored under a name. Another process's renaming shows
// within flushEvery.
func (a *App) SourceTitle(name string) string { return cmp.Or((*a.titles.Load())[name], name) }

func (a *App) loadTitles(ctx context.Context) error {
	titles, err := a.store.SourceTitles(ctx)
	if err == nil {
		a.titles.Store(&titles)
	}
	return err
}

// withStoredNames lets a filter name a source by its title.
func (a *App) withStoredNames(sources []string) []string {
	for name, title := range *a.titles.Load() {
		if slices.Contains(sources, title) {
			sources = append(slices.Clip(sources), name)
		}
	}
	return sources
}

// RenameSource changes what a source is shown as. Its messages' keys hold its first name, so links and filters keep
// that. An empty title brings it back.
func (a *App) RenameSource(ctx context.Context, actor auth.Actor, name, title string) error {
	kept, err := a.SyncedSources(ctx, actor)
	if err != nil {
		return err
	}
	err = a.store.Write(ctx, func(tx *store.Tx) error { return a.rename(tx, kept, name, strings.TrimSpace(title)) })
	return cmp.Or(err, a.loadTitles(ctx))
}

func (a *App) rename(tx *store.Tx, kept []synced.Source, name, title string) error {
	audiences, err := tx.Audiences()
	if err != nil {
		return err
	}
	var names []string
	for audience := range audiences {
		names = append(names, audience.Source)
	}
	for _, source := range kept {
		names = append(names, source.KnownAs)
	}
	isRival := func(other string) bool {
		return other != name && slices.Contains([]string{other, a.SourceTitle(other)}, title)
	}
	switch {
	case !slices.Contains(names, name):
		return corpus.ErrNotFound
	case title == name || title == "":
		return tx.SetSourceTitle(name, "")
	case slices.ContainsFunc(names, isRival):
		return corpus.Invalid("there is already a source called %q", title)
	}
	if err := synced.CheckName(title); err != nil {
		return err
	}
	return tx.SetSourceTitle(name, title)
}
