package ui

import (
	"slices"

	"errlore/app"
	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/ui/figure"
)

type dashboardPage struct {
	Total    app.Tally
	Statuses []corpus.Status
	Sources  int
	// Day has the searches of all the days of the chart.
	app.Day
	Chart figure.Chart
	// Kept is known only to those who manage sources.
	Kept  []synced.Source
	Queue []app.Review
}

// Failing lists the sources whose latest sync failed or was incomplete.
func (p dashboardPage) Failing() []synced.Source {
	return slices.DeleteFunc(slices.Clone(p.Kept), func(s synced.Source) bool { return s.Error == "" })
}

func (v *visit) dashboard() error {
	const days = 30
	usage, err := v.app.Usage(v.ctx, v.actor, days)
	if err != nil {
		return err
	}
	sources, err := v.app.Sources(v.ctx, v.actor)
	if err != nil {
		return err
	}
	data := dashboardPage{Total: app.Total(sources), Statuses: corpus.Statuses, Sources: len(sources), Day: app.Sum(usage), Chart: figure.Usage(usage)}
	if data.Queue, err = v.app.ReviewQueue(v.ctx, v.actor, 0, onHomePage); err != nil {
		return err
	}
	if v.actor.Can(auth.Manage) {
		if data.Kept, err = v.app.SyncedSources(v.ctx, v.actor); err != nil {
			return err
		}
	}
	return v.render("dashboard", head{Title: "Dashboard"}, data)
}

// deeds says what each action did.
var deeds = map[corpus.Action]string{
	corpus.MarkFix: "Marked a message as the fix", corpus.WriteFix: "Wrote a resolution", corpus.Reopen: "Reopened the thread",
	corpus.Obsolete: "Marked the fix obsolete", corpus.Duplicate: "Marked as a duplicate", corpus.Merge: "Merged two threads",
	corpus.Split: "Split the thread", corpus.Retitle: "Changed the title", corpus.Hide: "Hid the thread",
	corpus.Unhide: "Showed the thread again", corpus.Restate: "Rewrote the problem, which was", corpus.Erase: "Erased",
}

func (v *visit) auditLog() error {
	entries, err := fetchPage(v, "/admin/audit", threadsPerPage, func(offset, limit int) ([]app.AuditEntry, error) {
		return v.app.AuditLog(v.ctx, v.actor, offset, limit)
	})
	if err != nil {
		return err
	}
	return v.render("audit", head{Title: "Audit log"}, entries)
}

func (v *visit) undo() error {
	if _, err := v.app.Undo(v.ctx, v.actor, v.c.Param("id")); err != nil {
		return err
	}
	return v.report(localPath(v.field("back"), "/admin/audit"), "The decision is undone.")
}

func (v *visit) hidden() error {
	threads, err := fetchPage(v, "/admin/hidden", threadsPerPage, func(offset, limit int) ([]*corpus.Record, error) {
		return v.app.Threads(v.ctx, v.actor, app.Listing{Hidden: true, Offset: offset, Limit: limit})
	})
	if err != nil {
		return err
	}
	return v.render("hidden", head{Title: "Hidden threads"}, threads)
}
