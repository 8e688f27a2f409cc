package ui

import (
	"errors"
	"slices"
	"time"

	"errlore/app"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/ui/figure"
)

const sourcesPath = "/admin/sources"

// syncPage lists the kept sources, and the others, which files and pushes have brought.
type syncPage struct {
	Kept   []keptSource
	Others []app.Source
	New    sourceForm
	// Preview is of the source that is being added.
	Preview *sourcePreview
}

type keptSource struct {
	synced.Source
	Form sourceForm
}

// sourceForm is a source's settings as a form shows them. ID sets its labels apart from the other forms'.
type sourceForm struct {
	ID int
	synced.Settings
	HasMessages bool
}

type interval struct {
	Length time.Duration
	Label  string
}

// Intervals are the usual ones, and the source's own.
func (f sourceForm) Intervals() []interval {
	offered := []interval{{15 * time.Minute, "15 minutes"}, {time.Hour, "hour"}, {6 * time.Hour, "6 hours"}, {24 * time.Hour, "day"}}
	if !slices.ContainsFunc(offered, func(i interval) bool { return i.Length == f.Every() }) {
		offered = append(offered, interval{f.Every(), f.Every().String()})
	}
	return offered
}

type sourcePreview struct {
	app.Preview
	Trouble synced.Trouble
	Error   string
}

func (v *visit) syncedSources() error { return v.syncedSourcesWith(nil) }

func (v *visit) syncedSourcesWith(preview *sourcePreview) error {
	kept, err := v.app.SyncedSources(v.ctx, v.actor)
	if err != nil {
		return err
	}
	stored, err := v.app.Sources(v.ctx, v.actor)
	if err != nil {
		return err
	}
	data := syncPage{Preview: preview}
	for i, source := range kept {
		form := sourceForm{ID: i + 1, Settings: source.Settings, HasMessages: len(source.Lists) > 0}
		if form.HasMessages {
			form.Name = source.Title
		}
		data.Kept = append(data.Kept, keptSource{source, form})
	}
	for _, source := range stored {
		if _, err := synced.Find(kept, source.Name); err != nil {
			data.Others = append(data.Others, source)
		}
	}
	return v.render("sync", head{Title: "Sources"}, data)
}

// Each of these answers the form itself, unless it fails.
var sourceChanges = map[string]handler{
	"preview": (*visit).previewSource, "add": (*visit).addSource, "edit": (*visit).editSource, "sync": (*visit).syncSource,
	"reread": (*visit).syncSource, "visibility": (*visit).setVisibility, "rename": (*visit).renameSource, "remove": (*visit).removeSource,
}

func (v *visit) changeSources() error {
	err := errNoAction
	if change := sourceChanges[v.field("action")]; change != nil {
		err = change(v)
	}
	if errors.Is(err, corpus.ErrNotFound) {
		return corpus.Invalid("there is no source called %q any more", v.field("source"))
	}
	return err
}

func (v *visit) typedSource() (synced.Settings, error) {
	interval, err := time.ParseDuration(v.field("interval"))
	if err != nil {
		return synced.Settings{}, corpus.Invalid("choose how often to sync")
	}
	settings := synced.Settings{URL: v.field("url"), Name: v.field("name"), Interval: interval}
	if !synced.IsURL(settings.URL) {
		return settings, corpus.Invalid("give a web address, which starts with https:// or http://")
	}
	if v.field("staff") != "" {
		settings.Visibility = synced.StaffOnly
	}
	return settings.OfKind(v.field("kind"))
}

func (v *visit) previewSource() error {
	settings, err := v.typedSource()
	if err != nil {
		return err
	}
	preview, err := v.app.PreviewSource(v.ctx, v.actor, settings)
	shown := &sourcePreview{Preview: preview}
	if unread, ok := errors.AsType[*app.UnreadError](err); ok {
		shown.Trouble, shown.Error = unread.Trouble, unread.Error()
	} else if err != nil {
		return err
	}
	v.sent.unfinished = true
	return v.syncedSourcesWith(shown)
}

func (v *visit) addSource() error {
	settings, err := v.typedSource()
	if err != nil {
		return err
	}
	added, err := v.app.AddSource(v.ctx, v.actor, settings)
	if err != nil {
		return err
	}
	if added.Settings.Staff() {
		return v.report(sourcesPath, "The source is added as staff-only, and is due to be read now.")
	}
	return v.report(sourcesPath, "The source is added, and is due to be read now.")
}

func (v *visit) editSource() error {
	typed, err := v.typedSource()
	if err != nil {
		return err
	}
	edited, changed, err := v.app.EditSource(v.ctx, v.actor, v.field("source"), func(s *synced.Settings) {
		s.URL, s.Name, s.Interval = typed.URL, typed.Name, typed.Interval
		if v.c.Request.PostForm.Has("kind") {
			s.Reader = typed.Reader
		}
	})
	switch {
	case err != nil:
		return err
	case !changed:
		return v.report(sourcesPath, "Nothing changed: those were its settings already.")
	}
	return v.report(sourcesPath, edited.Title+" is changed, and is due to be read now. Its stored messages stay.")
}

func (v *visit) renameSource() error {
	before := v.title()
	if err := v.app.RenameSource(v.ctx, v.actor, v.field("source"), v.field("name")); err != nil {
		return err
	}
	if v.title() == before {
		return v.report(sourcesPath, "Nothing changed: that was its name already.")
	}
	return v.report(sourcesPath, before+" is now called "+v.title()+". Links to it stay as they are.")
}

func (v *visit) syncSource() error {
	full := v.field("action") == "reread"
	source, err := v.app.SyncNow(v.ctx, v.actor, v.field("source"), full)
	if err != nil {
		return err
	}
	said := source.Title + " is queued to be read"
	if full {
		said += " again from the start"
	}
	if source.Running {
		said += ", once the sync under way has ended"
	}
	return v.report(sourcesPath, said+".")
}

// sourcePlanPage shows how many messages a change is about. Effect is what they would do.
type sourcePlanPage struct {
	app.SourceCount
	Name, Effect string
}

// title is what the source that the form is about is called.
func (v *visit) title() string { return v.app.SourceTitle(v.field("source")) }

func (v *visit) showPlan(count app.SourceCount, effect string) error {
	return v.render("source-plan", head{Title: "What would change"}, sourcePlanPage{count, v.title(), effect})
}

func (v *visit) setVisibility() error {
	to, dryRun := synced.Visibility(v.field("visibility")), v.field("sure") == ""
	count, err := v.app.SetVisibility(v.ctx, v.actor, v.field("source"), to, dryRun)
	switch {
	case err != nil:
		return err
	case dryRun:
		return v.showPlan(count, "become "+to.Adjective())
	}
	return v.report(sourcesPath, v.title()+" is now "+to.Adjective()+": "+figure.Plural(count.Messages, "message")+" changed.")
}

func (v *visit) removeSource() error {
	purge := v.field("purge") != ""
	how := app.Removal{Purge: purge, DryRun: purge && v.field("sure") == ""}
	count, err := v.app.RemoveSource(v.ctx, v.actor, v.field("source"), how)
	switch {
	case err != nil:
		return err
	case how.DryRun:
		return v.showPlan(count, "be deleted")
	case purge:
		return v.report(sourcesPath, v.title()+" is removed, and "+figure.Plural(count.Messages, "message")+" deleted.")
	}
	return v.report(sourcesPath, v.title()+" is no longer synced. Its messages stay.")
}
