package ui

import (
	"strconv"

	"errlore/app"
	"errlore/app/auth"
	"errlore/text/clue"
)

type knownIssuePage struct {
	app.KnownIssue
	Write fixForm
	// ID and Revision are set for one that is being edited.
	ID       string
	Revision int
	// Drafted says that the words were taken from a thread, and Missed that they are a listed miss's.
	Drafted, Missed bool
}

func (v *visit) knownIssueForm() (err error) {
	if err := v.actor.Need(auth.Curate); err != nil {
		return err
	}
	data := knownIssuePage{ID: v.c.Param("id"), Drafted: v.query("from") != "", Missed: v.query("miss")+v.field("missed") != ""}
	switch {
	case data.ID != "":
		data.KnownIssue, data.Revision, err = v.app.Issue(v.ctx, v.actor, data.ID)
	case data.Drafted:
		data.KnownIssue, err = v.app.Draft(v.ctx, v.actor, v.query("from"))
	case v.query("miss") != "":
		data.KnownIssue, err = v.app.DraftForMiss(v.ctx, v.actor, v.query("miss"))
	case v.query("guide") != "":
		data.KnownIssue, err = app.DraftFromGuide(v.query("guide"))
	}
	if err != nil {
		return err
	}
	data.Write = newFixForm(data.Fix, data.Versions)
	if v.previewing() {
		data.KnownIssue, data.Write, v.refused = v.typedIssue()
		// A preview must not pass over what someone else decided meanwhile.
		data.Revision, _ = strconv.Atoi(v.field("revision"))
	}
	if data.ID != "" {
		return v.render("known-issue", head{Title: "Edit a known issue"}, data)
	}
	return v.render("known-issue", head{Title: "Write a known issue"}, data)
}

func (v *visit) typedIssue() (issue app.KnownIssue, form fixForm, err error) {
	issue = app.KnownIssue{Title: v.field("title"), Problem: v.field("problem"), Fix: v.field("text"), Staff: v.field("staff") != ""}
	form, issue.Versions, err = v.typedFix(clue.Read(issue.Problem).Versions)
	return issue, form, err
}

func (v *visit) publishKnownIssue() error {
	issue, _, err := v.typedIssue()
	if err != nil {
		return err
	}
	id, err := v.app.Publish(v.ctx, v.actor, issue)
	switch {
	case err != nil:
		return err
	case issue.Staff:
		return v.report(threadPath(id), "The known issue is published, and shows in the searches of people who have logged in.")
	}
	return v.report(threadPath(id), "The known issue is published, and shows in search now.")
}

func (v *visit) reviseKnownIssue() error {
	issue, _, err := v.typedIssue()
	if err != nil {
		return err
	}
	revision, _ := strconv.Atoi(v.field("revision")) // anything else is a conflict
	changed, err := v.app.Revise(v.ctx, v.actor, v.c.Param("id"), revision, issue)
	switch {
	case err != nil:
		return err
	case !changed:
		return v.report(threadPath(v.c.Param("id")), "Nothing changed: that is what it said already.")
	}
	return v.reportDecision()
}
