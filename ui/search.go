package ui

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"errlore/app"
	"errlore/corpus"
	"errlore/search"
	"errlore/search/wording"
	"errlore/text/clue"
	"errlore/text/report"
	"errlore/text/version"
)

const onHomePage = 5

type homePage struct {
	// Paste is one that was refused, so that it is not lost.
	Paste    string
	Total    app.Tally
	Sources  int
	Examples []app.SamplePaste
	Solved   []*corpus.Record
}

func (v *visit) home() error {
	sources, err := v.app.Sources(v.ctx, v.actor)
	if err != nil {
		return err
	}
	data := homePage{Total: app.Total(sources), Sources: len(sources)}
	if paste := cmp.Or(v.field("query"), v.query("q")); v.refused != nil && len(paste) <= app.MaxPaste {
		data.Paste = paste
	}
	if data.Solved, err = v.app.Threads(v.ctx, v.actor, app.Listing{Solved: true, Limit: onHomePage}); err != nil {
		return err
	}
	if v.Demo {
		data.Examples = app.SamplePastes()
	}
	return v.render("home", head{Path: "/", Description: "Paste an error, a backtrace or a job log, and find the thread where it was solved."}, data)
}

// searchByLink serves a browser's address bar. No page of ours links here.
func (v *visit) searchByLink() error {
	if v.query("q") == "" {
		return v.redirect(http.StatusSeeOther, "/")
	}
	return v.search(readSearchForm(v.query("q"), v.c.Request.URL.Query()))
}

func (v *visit) searchByForm() error {
	switch err := v.readSearch(); {
	case err != nil && v.app.MayRead(v.actor) != nil:
		return v.hold(err)
	case err != nil:
		return v.again(err, (*visit).home)
	}
	return asReader(func(v *visit) error { return v.search(readSearchForm(v.field("query"), v.c.Request.PostForm)) })(v)
}

func (v *visit) search(form searchForm) error {
	query, err := form.query()
	var reply app.Reply
	if err == nil {
		reply, err = v.app.Search(v.ctx, v.actor, query)
	}
	if err != nil {
		return v.again(err, (*visit).home)
	}
	data, err := v.resultsOf(form, reply)
	if err != nil {
		return err
	}
	// Without a copy of its own, a browser could not go back from a thread to these results.
	v.c.Header("Cache-Control", "private, no-cache")
	return v.render("results", head{Title: strings.TrimSuffix(reply.Headline, ".")}, data)
}

type resultsPage struct {
	Form  searchForm
	Reply app.Reply
	// Remedies are on the first page only.
	Remedies []remedy
	Results  []listed
	// Heading stands over the results, and Traces compares the first one's with the paste's.
	Heading string
	Traces  comparison
	// Report is a question to post about a failure, when the archive has no sure answer.
	Report            string
	Errors            []clue.Error
	Frames            clue.Trace
	Versions          []version.Version
	Sources, Statuses []facet
	// Previous and Next are page numbers, 0 at the ends.
	Previous, Next, Pages int
}

// Tone is the name of the headline's look.
func (p resultsPage) Tone() string {
	switch {
	case p.Reply.Sure():
		return "sure"
	case len(p.Reply.Remedies) > 0:
		return "tries"
	}
	return string(p.Reply.Verdict)
}

// ShowsFailure is false for a plain question.
func (p resultsPage) ShowsFailure() bool { return len(p.Errors)+len(p.Frames) > 0 }

type result struct{ search.Result }

// listed is a result, with the way to its remedy if it has one.
type listed struct {
	result
	Lead *lead
}

// lead is a link to a remedy's message.
type lead struct{ Label, Path string }

func newLead(thread *corpus.Record, remedy *corpus.Remedy) *lead {
	switch {
	case remedy == nil:
		return nil
	case remedy.Status.Solved():
		return &lead{"Go to the fix", remedyLink(thread.ID, remedy)}
	}
	return &lead{"Go to the advice", remedyLink(thread.ID, remedy)}
}

// leadOf prefers the remedy that the answer itself offers from the result's thread.
func leadOf(found search.Result, offered []search.Remedy) *lead {
	if at := slices.IndexFunc(offered, func(r search.Remedy) bool { return r.Guide == "" && r.Matched.Record.ID == found.Record.ID }); at >= 0 {
		return newLead(offered[at].Record, offered[at].Remedy)
	}
	if other := found.Elsewhere; other != nil && other.Record.Fix() != nil {
		return newLead(other.Record, other.Record.Fix())
	}
	return newLead(found.Record, found.Remedy())
}

// IsOutput reports whether the excerpt is a program's words, and not a person's.
func (r result) IsOutput() bool {
	line, _, _ := strings.Cut(r.Match.Text, "\n")
	showsFailure := len(r.Evidence.Errors)+len(r.Evidence.Frames) > 0 || clue.IsError(line) || clue.IsFrame(line)
	return r.Match != r.Record.Opening && showsFailure
}

// OnlyFrames reports whether the excerpt says nothing that a comparison of the traces does not.
func (r result) OnlyFrames() bool {
	return len(r.Evidence.Frames) > 0 && strings.HasPrefix(strings.Join(r.Evidence.Frames, "\n"), r.Match.Text)
}

// tellingErrors returns the first few errors, without the generic lines that echo the first.
func tellingErrors(errors []clue.Error) (telling []clue.Error) {
	for i, e := range errors {
		echo := i > 0 && e.Generic
		if len(telling) < 3 && !echo {
			telling = append(telling, e)
		}
	}
	return telling
}

func (v *visit) resultsOf(form searchForm, reply app.Reply) (data resultsPage, err error) {
	data = resultsPage{
		Form: form, Reply: reply, Errors: tellingErrors(reply.Clues.Errors), Versions: first(reply.Clues.Versions, 12),
		Pages: pagesFor(reply.Total, resultsPerPage), Heading: wording.Threads(reply.Verdict, len(reply.Remedies) > 0),
		Sources: facetsOf(reply.Facets.Sources, form.Sources), Statuses: facetsOf(reply.Facets.Statuses, form.Statuses),
	}
	slices.SortStableFunc(data.Statuses, func(a, b facet) int { return b.Status().Strength() - a.Status().Strength() })
	if len(reply.Clues.Traces) > 0 {
		data.Frames = first(reply.Clues.Traces[0], 6)
	}
	for _, found := range reply.Results {
		data.Results = append(data.Results, listed{result{found}, leadOf(found, reply.Remedies)})
	}
	if form.Page < data.Pages {
		data.Next = form.Page + 1
	}
	if data.Previous = form.Page - 1; data.Previous > 0 {
		return data, nil
	}
	if reply.Verdict != search.None && len(reply.Results) > 0 {
		data.Traces = compareTraces(reply.Clues.Traces, reply.Results[0].Evidence.Trace)
	}
	if data.ShowsFailure() && !reply.Sure() && !reply.FilteredOut {
		data.Report = report.Draft(form.Paste)
	}
	data.Remedies, err = v.remediesOf(reply.Answer)
	return data, err
}

// facet is a filter's checkbox.
type facet struct {
	search.Count
	Chosen bool
}

// Status is the facet's value, where that is a status.
func (f facet) Status() corpus.Status { return corpus.Status(f.Value) }

// facetsOf keeps a chosen value that found nothing, so that it can be taken off again.
func facetsOf(counts []search.Count, chosen []string) []facet {
	var facets []facet
	for _, count := range counts {
		facets = append(facets, facet{count, slices.Contains(chosen, count.Value)})
	}
	for _, value := range first(chosen, app.MaxResults) {
		if !slices.ContainsFunc(facets, func(f facet) bool { return f.Value == value }) {
			facets = append(facets, facet{search.Count{Value: value}, true})
		}
	}
	return facets
}
