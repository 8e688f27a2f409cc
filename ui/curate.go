package ui

import (
	"slices"
	"strconv"
	"strings"

	"errlore/app"
	"errlore/app/auth"
	"errlore/corpus"
)

type curatePage struct {
	app.Thread
	Fix     *fix
	Write   fixForm
	History []corpus.Decision
}

func (v *visit) curateForm() error {
	if err := v.actor.Need(auth.Curate); err != nil {
		return err
	}
	thread, err := v.app.Thread(v.ctx, v.actor, v.c.Param("id"))
	if err != nil {
		return err
	}
	history, err := v.app.History(v.ctx, v.actor, thread.Thread)
	if err != nil {
		return err
	}
	slices.Reverse(history)
	fix := fixIn(thread.Thread)
	data := curatePage{Thread: thread, Fix: fix, Write: newFixForm(draftOf(fix), thread.Resolution.Versions), History: history}
	if v.previewing() {
		data.Write, _, v.refused = v.typedFix(thread.Versions())
	}
	return v.render("curate", head{Title: "Curate: " + thread.Title}, data)
}

// draftOf leaves out licensed text, which would lose its attribution as the site's own words.
func draftOf(current *fix) string {
	switch {
	case current == nil || current.License != "":
		return ""
	case current.Markdown:
		return current.Excerpt
	}
	return current.Remedy.AsMarkdown()
}

func (v *visit) curate() error {
	if err := v.decide(); err != nil {
		return err
	}
	return v.reportDecision()
}

const decided = "Saved. It shows in search now, and can be undone in the audit log."

// reportDecision leads to the thread, whose id a merge may have retired, and says what a decision has done.
func (v *visit) reportDecision() error {
	const undo = " It can be undone in the audit log."
	thread, err := v.app.Conversation(v.ctx, v.actor, v.c.Param("id"))
	switch {
	case err != nil:
		return err
	case thread.Hidden:
		return v.report(threadPath(thread.ID), "Saved. The thread is hidden, so it shows in no search."+undo)
	case corpus.Action(v.field("action")) == corpus.Merge && thread.Status() == corpus.Curated:
		return v.report(threadPath(thread.ID), "Saved. The threads are one, and keep the verified fix."+undo)
	}
	return v.report(threadPath(thread.ID), decided)
}

// decide makes the decision that the posted form asks for.
func (v *visit) decide() (err error) {
	if err := v.actor.Need(auth.Curate); err != nil {
		return err
	}
	edit := app.Edit{Thread: v.c.Param("id"), Action: corpus.Action(v.field("action")), Text: v.field("text"), Target: threadIn(v.field("target"))}
	if edit.Revision, err = strconv.Atoi(v.field("revision")); err != nil {
		return app.ErrConflict
	}
	thread, err := v.app.Conversation(v.ctx, v.actor, edit.Thread)
	if err != nil {
		return err
	}
	if _, edit.Versions, err = v.typedFix(thread.Versions()); err != nil {
		return err
	}
	if name := v.field("m"); name != "" {
		_, m, err := v.messageNamed(edit.Thread, name)
		if err != nil {
			return err
		}
		edit.MessageID = m.ID
	}
	_, err = v.app.Curate(v.ctx, v.actor, edit)
	return err
}

func (v *visit) messageNamed(threadID, name string) (*corpus.Thread, *corpus.Message, error) {
	thread, err := v.app.Conversation(v.ctx, v.actor, threadID)
	if err != nil {
		return nil, nil, err
	}
	position := positionOf(thread, name)
	if position < 0 {
		return nil, nil, corpus.Invalid("that message is no longer in this thread")
	}
	return thread, &thread.Messages[position], nil
}

// threadIn takes a thread's id, or a link to one of its pages.
func threadIn(typed string) string {
	if at := strings.LastIndex(typed, "/threads/"); at >= 0 {
		typed = typed[at+len("/threads/"):]
	}
	if end := strings.IndexAny(typed, "/?#"); end > 0 && !strings.Contains(typed, "://") {
		typed = typed[:end]
	}
	return strings.TrimSpace(typed)
}
