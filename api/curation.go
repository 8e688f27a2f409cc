package api

import (
	"context"

	"errlore/api/wire"
	"errlore/app"
	"errlore/app/auth"
)

func (s *service) curationRoutes() {
	const tag = "Curation"
	handle(s, created(op("POST /threads/{id}/decisions", "decide", tag, auth.Curate, "Mark or write a fix, reopen, merge, split, retitle or hide")), decide)
	handle(s, op("GET /threads/{id}/decisions", "list-thread-decisions", tag, auth.Curate, "List the decisions on a thread, oldest first"), history)
	handle(s, op("GET /decisions", "list-decisions", tag, auth.Curate, "Read the audit log, newest first"), auditLog)
	handle(s, op("POST /decisions/{id}/undo", "undo", tag, auth.Curate, "Take a decision back"), undo)
	handle(s, op("GET /threads/{id}/draft", "draft-known-issue", tag, auth.Curate, "Draft a known issue from a thread, without its people, paths and hosts"), draft)
	handle(s, created(op("POST /known-issues", "publish-known-issue", tag, auth.Curate, "Publish a problem and its fix in the site's own words")), publish)
	handle(s, op("PUT /known-issues/{id}", "revise-known-issue", tag, auth.Curate, "Change a known issue's title, problem, fix and versions"), revise)
	handle(s, op("GET /review", "list-review-queue", tag, auth.Curate, "List the threads most worth a look"), reviewQueue)
	handle(s, op("GET /dashboard", "get-dashboard", tag, auth.Curate, "Count threads, searches and the share answered"), dashboard)
	handle(s, op("GET /misses", "list-misses", tag, auth.Curate, "List the error lines that found nothing"), misses)
	handle(s, op("POST /erasures", "erase", tag, auth.Manage, "Erase a message, a thread or a person, with no undo; dry_run first shows what would go"), erase)
}

func decide(ctx context.Context, c *caller, in *about[wire.Edit]) (wire.Decision, error) {
	edit := in.Body
	decision, err := c.App.Curate(ctx, c.Actor, app.Edit{
		Thread: in.ID, Revision: edit.Revision, Action: edit.Action, MessageID: edit.MessageID, Target: edit.Target, Text: edit.Text,
		Versions: wire.List(edit.Versions, wire.Version.Clue),
	})
	return wire.NewDecision(decision), err
}

type pageAbout struct {
	ID string `path:"id"`
	Paging
}

func history(ctx context.Context, c *caller, in *pageAbout) (Page[wire.Decision], error) {
	thread, err := c.App.Conversation(ctx, c.Actor, in.ID)
	if err != nil {
		return Page[wire.Decision]{}, err
	}
	decisions, err := c.App.History(ctx, c.Actor, thread)
	return pageOf(in.Paging, decisions, wire.NewDecision), err
}

func auditLog(ctx context.Context, c *caller, in *Paging) (Page[wire.Decision], error) {
	entries, err := c.App.AuditLog(ctx, c.Actor, in.Offset, in.Limit)
	return page(*in, entries, wire.NewAuditEntry), err
}

func undo(ctx context.Context, c *caller, in *byID) (wire.Decision, error) {
	decision, err := c.App.Undo(ctx, c.Actor, in.ID)
	return wire.NewDecision(decision), err
}

func draft(ctx context.Context, c *caller, in *byID) (wire.KnownIssue, error) {
	issue, err := c.App.Draft(ctx, c.Actor, in.ID)
	return wire.KnownIssue{Title: issue.Title, Problem: issue.Problem, Fix: issue.Fix, Versions: wire.List(issue.Versions, wire.NewVersion)}, err
}

// Published names the thread of a new known issue.
type Published struct {
	ID string `json:"id"`
}

func publish(ctx context.Context, c *caller, in *payload[wire.KnownIssue]) (Published, error) {
	id, err := c.App.Publish(ctx, c.Actor, knownIssue(in.Body))
	return Published{ID: id}, err
}

// Revised is a known issue's new content. Who may see it does not change.
type Revised struct {
	wire.KnownIssue
	Revision int `json:"revision" doc:"The thread's revision when you read it." example:"1"`
}

func revise(ctx context.Context, c *caller, in *about[Revised]) (Published, error) {
	_, err := c.App.Revise(ctx, c.Actor, in.ID, in.Body.Revision, knownIssue(in.Body.KnownIssue))
	return Published{ID: in.ID}, err
}

func knownIssue(issue wire.KnownIssue) app.KnownIssue {
	return app.KnownIssue{
		Title: issue.Title, Problem: issue.Problem, Fix: issue.Fix, Versions: wire.List(issue.Versions, wire.Version.Clue), Staff: issue.Staff,
	}
}

func reviewQueue(ctx context.Context, c *caller, in *Paging) (Page[wire.Review], error) {
	queue, err := c.App.ReviewQueue(ctx, c.Actor, in.Offset, in.Limit)
	return page(*in, queue, func(r app.Review) wire.Review {
		return wire.Review{Summary: wire.NewSummary(r.Record), Revision: r.Record.Revision, Hits: r.Hits, Helped: r.Helped, Unhelped: r.Unhelped}
	}), err
}

type period struct {
	Days int `query:"days" minimum:"1" maximum:"366" default:"30"`
}

func dashboard(ctx context.Context, c *caller, in *period) (board wire.Dashboard, err error) {
	days, err := c.App.Usage(ctx, c.Actor, in.Days)
	if err != nil {
		return board, err
	}
	sum := app.Sum(days)
	board.Searches, board.Answered = sum.Searches(), float64(sum.Known+sum.Similar)/float64(max(sum.Searches(), 1))
	board.Days = wire.List(days, func(d app.Day) wire.Day { return wire.Day(d) })
	board.Stats, err = c.Stats(ctx)
	return board, err
}

func misses(ctx context.Context, c *caller, in *Paging) (Page[wire.Miss], error) {
	missed, err := c.App.Misses(ctx, c.Actor)
	return pageOf(*in, missed, func(m app.Miss) wire.Miss { return wire.Miss(m) }), err
}

func erase(ctx context.Context, c *caller, in *payload[wire.Erasure]) (wire.Erased, error) {
	erased, err := c.App.Erase(ctx, c.Actor, app.Erasure(in.Body))
	return wire.NewErased(erased), err
}
