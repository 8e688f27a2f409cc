package ui

import (
	"slices"

	"errlore/app"
	"errlore/corpus"
	"errlore/ui/figure"
)

const threadsPerPage = 25

type sourcesPage struct {
	Sources []app.Source
	Total   app.Tally
}

func (v *visit) sources() error {
	sources, err := v.app.Sources(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.render("sources", head{Title: "Sources", Path: "/sources"}, sourcesPage{sources, app.Total(sources)})
}

type threadsPage struct {
	listPage[*corpus.Record]
	Tabs []tab
	Feed string
}

type tab struct {
	Label, Path string
	Count       int
	Current     bool
}

func (v *visit) threads() error {
	source, status := v.query("source"), corpus.Status(v.query("status"))
	tally, err := v.tallyOf(source)
	if err != nil {
		return err
	}
	all := withParameter("/threads", "source", source)
	data := threadsPage{Tabs: []tab{{"All", all, tally.Threads, status == ""}}, Feed: withParameter("/feed.atom", "source", source)}
	for _, one := range corpus.Statuses {
		if count := tally.ByStatus[one]; count > 0 {
			data.Tabs = append(data.Tabs, tab{statusName(one), withParameter(all, "status", string(one)), count, one == status})
		}
	}
	path := withParameter(all, "status", string(status))
	data.listPage, err = fetchPage(v, path, threadsPerPage, func(offset, limit int) ([]*corpus.Record, error) {
		return v.app.Threads(v.ctx, v.actor, app.Listing{Source: source, Status: status, Offset: offset, Limit: limit})
	})
	if err != nil {
		return err
	}
	about := head{Title: "All threads", Path: pagePath(path, data.Pager.Number)}
	if source != "" {
		about.Title = v.app.SourceTitle(source)
	}
	return v.render("threads", about, data)
}

// tallyOf counts the threads of one source, or of all for "".
func (v *visit) tallyOf(source string) (app.Tally, error) {
	sources, err := v.app.Sources(v.ctx, v.actor)
	if err != nil || source == "" {
		return app.Total(sources), err
	}
	sources = slices.DeleteFunc(slices.Clone(sources), func(s app.Source) bool { return s.Name != source })
	if len(sources) == 0 {
		return app.Tally{}, corpus.ErrNotFound
	}
	return app.Total(sources), nil
}

func (v *visit) commonErrors() error {
	const size = 50
	common, err := v.app.CommonErrors(v.ctx, v.actor)
	if err != nil {
		return err
	}
	data := pageAmong(common, "/errors", v.page(), size)
	return v.render("errors", head{Title: "Most reported errors", Path: pagePath("/errors", data.Pager.Number)}, data)
}

type failurePage struct {
	app.Failure
	listPage[*corpus.Record]
	Solved int
	// Capped says that more threads show the error than are counted.
	Capped   bool
	Headline string
	Remedies []remedy
	Chart    figure.Chart
}

func (v *visit) failure() error {
	const versions = 10
	failure, err := v.app.Failure(v.ctx, v.actor, v.c.Param("id"))
	if err != nil {
		return err
	}
	// One error has many spellings. The page is headed by the one that was clicked.
	clicked, err := v.threadOf(v.query("in"))
	if err != nil {
		return err
	} else if clicked != nil {
		failure.Text = failure.TextIn(&clicked.Record)
	}
	failure.Affected = slices.DeleteFunc(failure.Affected, func(c app.VersionCount) bool { return c.Product == "" })
	failure.Affected, failure.Fixed = first(failure.Affected, versions), first(failure.Fixed, versions)
	path := "/errors/" + failure.ID
	data := failurePage{
		Failure: failure, listPage: pageAmong(failure.Threads, withParameter(path, "in", v.query("in")), v.page(), threadsPerPage),
		Capped: len(failure.Threads) == app.MaxErrorThreads, Chart: figure.Reports(failure.Threads),
	}
	for _, thread := range failure.Threads {
		if thread.Status().Solved() {
			data.Solved++
		}
	}
	if data.Pager.Number == 1 {
		answer, err := v.app.AnswerTo(v.ctx, v.actor, failure)
		if err != nil {
			return err
		}
		data.Headline = answer.Headline
		if data.Remedies, err = v.remediesOf(answer); err != nil {
			return err
		}
	}
	return v.render("failure", head{Title: clip(120, failure.Text), Description: failure.Text, Path: pagePath(path, data.Pager.Number)}, data)
}
