package app

import (
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/index"
	"errlore/search"
	"errlore/text"
	"errlore/text/clue"
)

// Limits on one search.
const (
	MaxResults    = 100
	searchTimeout = 20 * time.Second
)

// Reply answers a search.
type Reply struct {
	search.Answer
	// Partial says that the index is still being built, so more may be found later.
	Partial bool
}

// Search answers a paste. The paste is never stored or logged.
func (a *App) Search(ctx context.Context, actor auth.Actor, query search.Query) (reply Reply, err error) {
	if query.Text, err = a.admit(actor, query.Text); err != nil {
		return reply, err
	}
	if err := checkPage(query); err != nil {
		return reply, err
	}
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	query.Filter.Sources = a.withStoredNames(query.Filter.Sources)
	query.Viewer, reply.Partial = actor.Viewer(), a.partial()
	err = a.searching(func(x *search.Searcher) (err error) {
		reply.Answer, err = x.Search(ctx, query)
		return err
	})
	if err != nil {
		return reply, err
	}
	if !a.config.NoGuide {
		reply.Consult(query)
	}
	if a.health.serving.Load() {
		a.activity.searched(query, reply, !a.config.NoMisses)
	}
	return reply, nil
}

// SearchGuide answers a paste from the built-in guide alone. It needs no data folder.
func SearchGuide(query search.Query) (reply Reply, err error) {
	if query.Text, err = CheckPaste(query.Text); err != nil {
		return reply, err
	}
	return Reply{Answer: search.Unaided(query)}, checkPage(query)
}

func checkPage(query search.Query) error {
	if query.Limit < 0 || query.Limit > MaxResults || query.Offset < 0 {
		return corpus.Invalid("the limit is from 1 to %d, and the offset is not negative", MaxResults)
	}
	return nil
}

// searching runs a search on the index, or returns ErrIndexBusy.
func (a *App) searching(run func(*search.Searcher) error) error {
	return a.index.Use(func(engine index.Engine) error { return run(search.New(engine, a.store)) })
}

// consult searches on errlore's own account, so nothing is counted. The answer is empty while the index is busy.
func (a *App) consult(ctx context.Context, query search.Query) (answer search.Answer, err error) {
	err = a.searching(func(x *search.Searcher) (err error) {
		answer, err = x.Search(ctx, query)
		return err
	})
	if errors.Is(err, ErrIndexBusy) {
		return answer, nil
	}
	return answer, err
}

// Explain returns what is understood of a paste.
func (a *App) Explain(actor auth.Actor, paste string) (clue.Clues, error) {
	paste, err := a.admit(actor, paste)
	if err != nil {
		return clue.Clues{}, err
	}
	return clue.Read(paste), nil
}

func (a *App) admit(actor auth.Actor, paste string) (string, error) {
	if err := a.MayRead(actor); err != nil {
		return "", err
	}
	if err := a.CountSearch(&actor); err != nil {
		return "", err
	}
	return CheckPaste(paste)
}

// CountSearch counts a search against the actor's limit, once. A caller with costly work to do before the search calls it first.
func (a *App) CountSearch(actor *auth.Actor) (err error) {
	// The operator could read the data folder at any speed, and triage searches for each of many logs.
	if *actor != auth.Operator && !actor.Counted {
		err = a.searches.Take(actor.Client)
		actor.Counted = err == nil
	}
	return err
}

// CheckPaste returns a paste as clean text, or refuses one that is empty or too large.
func CheckPaste(paste string) (string, error) {
	if len(paste) > MaxPaste {
		return "", ErrPasteTooLarge
	}
	if paste = text.Clean(paste); strings.TrimSpace(paste) == "" {
		return "", corpus.Invalid("there is nothing to search for: give an error, a backtrace, a log or a few words")
	}
	return norm.NFC.String(paste), nil // macOS writes the accents in file names apart
}
