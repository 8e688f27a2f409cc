package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/ingest/post"
	"errlore/search/guide"
	"errlore/text/ascii"
	"errlore/text/clue"
	"errlore/text/report"
	"errlore/text/shorten"
	"errlore/text/version"
)

// KnownIssue is a problem and its fix in the site's own words, with no thread behind it.
type KnownIssue struct {
	Title string
	// Problem is plain text that holds the error as users would paste it. Fix is Markdown.
	Problem, Fix string
	Versions     []version.Version
	// Staff keeps it from the public.
	Staff bool
}

// Publish stores a known issue, and returns its thread's id.
func (a *App) Publish(ctx context.Context, actor auth.Actor, issue KnownIssue) (string, error) {
	if err := actor.Need(auth.Curate); err != nil {
		return "", err
	}
	issue, err := issue.checked()
	if err != nil {
		return "", err
	}
	decision := newDecision(actor, corpus.WriteFix, "")
	decision.Key = corpus.ForAudience(issue.Staff, corpus.NewKey(corpus.KnownIssues, decision.ID))
	decision.Text, decision.Versions = issue.Fix, issue.Versions
	message := corpus.Message{ID: decision.ID, Key: decision.Key, Kind: corpus.Forum, Topic: decision.ID, Subject: issue.Title, Text: issue.Problem, Date: decision.At}
	return corpus.ThreadID(decision.Key), a.storeIssue(ctx, message, decision)
}

func (issue KnownIssue) checked() (KnownIssue, error) {
	title, titleErr := checkWritten(ascii.Squeeze(issue.Title), "title", maxTitle)
	problem, problemErr := checkWritten(issue.Problem, "problem", MaxPaste)
	fix, fixErr := checkWritten(issue.Fix, "fix", MaxResolution)
	versions, versionsErr := checkVersions(issue.Versions)
	return KnownIssue{title, problem, fix, versions, issue.Staff}, errors.Join(titleErr, problemErr, fixErr, versionsErr)
}

func (a *App) storeIssue(ctx context.Context, message corpus.Message, decisions ...corpus.Decision) error {
	batch := post.Batch{Posts: []post.Post{{Message: message, Source: corpus.KnownIssues}}, Decisions: decisions}
	_, err := a.Import(ctx, ImportOptions{Staff: corpus.IsStaff(message.Key), Trusted: true}, func(sink post.Sink) error {
		return post.AddParsed(sink, message.Subject, batch)
	})
	if err != nil {
		return err
	}
	return a.makeKeysSearchable(ctx, message.Key)
}

// Issue returns a known issue as it stands, and its revision, to be edited.
func (a *App) Issue(ctx context.Context, actor auth.Actor, threadID string) (issue KnownIssue, revision int, err error) {
	thread, err := a.issueThread(ctx, actor, threadID)
	if err != nil {
		return issue, 0, err
	}
	return KnownIssue{thread.Title, thread.Root().Text, thread.Resolution.Excerpt, thread.Resolution.Versions, thread.Staff}, thread.Revision, nil
}

func (a *App) issueThread(ctx context.Context, actor auth.Actor, threadID string) (*corpus.Thread, error) {
	if err := actor.Need(auth.Curate); err != nil {
		return nil, err
	}
	thread, err := a.store.Thread(ctx, actor.Inspector(), threadID)
	if err == nil && !thread.IsKnownIssue() {
		return nil, corpus.ErrNotFound
	}
	return thread, err
}

// Revise changes a known issue, but not who may see it. Each part that changes is a decision, which can be undone.
func (a *App) Revise(ctx context.Context, actor auth.Actor, threadID string, revision int, issue KnownIssue) (changed bool, err error) {
	thread, err := a.issueThread(ctx, actor, threadID)
	if err != nil {
		return false, err
	}
	if issue, err = issue.checked(); err != nil {
		return false, err
	}
	decisions := issue.changesTo(thread, actor)
	if err := a.record(ctx, thread, revision, decisions...); err != nil || len(decisions) == 0 {
		return false, err
	}
	return true, a.storeProblem(ctx, thread.Root(), issue.Problem)
}

func (issue KnownIssue) changesTo(thread *corpus.Thread, actor auth.Actor) (decisions []corpus.Decision) {
	add := func(action corpus.Action, text string, versions ...version.Version) {
		decision := newDecision(actor, action, thread.Root().Key)
		decision.Text, decision.Versions = text, versions
		decisions = append(decisions, decision)
	}
	if issue.Title != thread.Title {
		add(corpus.Retitle, issue.Title)
	}
	if former := thread.Root().Text; issue.Problem != strings.TrimSpace(former) {
		add(corpus.Restate, former)
	}
	fix, leads := thread.Resolution, thread.Status() == corpus.Curated && thread.DuplicateOf == ""
	if !leads || issue.Fix != fix.Excerpt || !slices.Equal(issue.Versions, fix.Versions) {
		add(corpus.WriteFix, issue.Fix, issue.Versions...)
	}
	return decisions
}

// storeProblem follows a decision that is already stored, so it goes on even if nobody waits for it.
func (a *App) storeProblem(ctx context.Context, old *corpus.Message, problem string) error {
	message := corpus.Message{ID: old.ID, Key: old.Key, Kind: old.Kind, Topic: old.Topic, Subject: old.Subject, Text: problem, Date: old.Date}
	return a.storeIssue(context.WithoutCancel(ctx), message)
}

// restoreProblem comes after a Restate is undone. It goes back to the text of the latest edit that still stands.
func (a *App) restoreProblem(ctx context.Context, key string) error {
	thread, err := a.store.ThreadOf(ctx, corpus.Everything, key)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(thread.Messages, func(m corpus.Message) bool { return m.Key == key })
	decisions, err := a.store.ThreadDecisions(ctx, thread)
	if err != nil || at < 0 {
		return err
	}
	problem := thread.Messages[at].Text
	for _, decision := range slices.Backward(decisions) {
		if decision.Action != corpus.Restate || decision.Key != key {
			continue
		} else if decision.UndoneBy == "" {
			break
		}
		problem = decision.Text
	}
	return a.storeProblem(ctx, &thread.Messages[at], problem)
}

// DraftForMiss starts a known issue that answers a listed miss.
func (a *App) DraftForMiss(ctx context.Context, actor auth.Actor, missID string) (KnownIssue, error) {
	misses, err := a.keptMisses(ctx, actor)
	at := slices.IndexFunc(misses, func(m Miss) bool { return m.ID() == missID })
	if at < 0 {
		return KnownIssue{}, cmp.Or(err, corpus.ErrNotFound)
	}
	return KnownIssue{Title: shorten.Text(misses[at].Line, maxTitle/3), Problem: misses[at].Line}, nil
}

// Draft starts a known issue from a thread, such as a staff-only one: its errors and its fix, without
// the people, paths and hosts in them. An admin reads and edits it before Publish.
func (a *App) Draft(ctx context.Context, actor auth.Actor, threadID string) (KnownIssue, error) {
	if err := actor.Need(auth.Curate); err != nil {
		return KnownIssue{}, err
	}
	thread, err := a.store.Thread(ctx, actor.Inspector(), threadID)
	if err != nil {
		return KnownIssue{}, err
	}
	problem := clue.Telling(thread.Messages[0].Evidence())
	if problem == "" {
		problem = thread.Opening.Text
	}
	// Anonymised as one text, so that a name which one part gives away goes from the others too.
	const divider = "\n\x00\n"
	whole := report.Anonymize(strings.Join([]string{thread.Title, problem, thread.Resolution.Excerpt, thread.Messages[0].Evidence()}, divider))
	parts := strings.Split(withoutAuthors(whole, thread), divider)
	return KnownIssue{Title: parts[0], Problem: parts[1], Fix: parts[2], Versions: thread.Resolution.Versions}, nil
}

func withoutAuthors(words string, thread *corpus.Thread) string {
	var pairs []string
	for i := range thread.Messages {
		if author := thread.Messages[i].Author; len(author) > 3 {
			pairs = append(pairs, author, "[name]")
		}
	}
	return strings.NewReplacer(pairs...).Replace(words)
}

// DraftFromGuide starts a known issue from an entry of the guide, for an admin to fit to the site.
func DraftFromGuide(name string) (KnownIssue, error) {
	entry := guide.Named(name)
	if entry == nil {
		return KnownIssue{}, corpus.ErrNotFound
	}
	return KnownIssue{Title: entry.Title, Problem: entry.Samples[0], Fix: entry.RemedyFor("")}, nil
}
