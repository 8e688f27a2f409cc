package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"errlore/app/auth"
	"errlore/app/erase"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/ingest/erased"
)

// Erasure names what to erase: a thread; one of its messages; with Person, that message's author; or
// the person with an Address.
type Erasure struct {
	Thread, MessageID string
	Person            bool
	Address           string
	// Also has the ids of authors, from a dry run, who are that person too.
	Also []string
	// DryRun only says what would go.
	DryRun bool
}

type (
	// Erased says what an erasure takes.
	Erased = erase.Summary
	// ErasedAuthor is one name under one address.
	ErasedAuthor = erase.Author
	// ErasedSample is the start of one message that goes.
	ErasedSample = erase.Sample
)

// Erase removes messages from the database's files, the index's files, other people's quotes and the
// audit log, and keeps them from being imported again. It has no undo.
func (a *App) Erase(ctx context.Context, actor auth.Actor, what Erasure) (summary Erased, err error) {
	if err := actor.Need(auth.Manage); err != nil {
		return summary, err
	}
	request, err := a.erasure(ctx, actor, what)
	if err != nil {
		return summary, err
	}
	// Planning within the transaction leaves no room for mail to arrive unseen.
	err = a.change(ctx, what.DryRun, func(tx *store.Tx) error {
		plan, err := erase.NewPlan(tx, request)
		if err != nil {
			return err
		}
		switch summary = plan.Summary; {
		case summary.Messages == 0 && !summary.Undecided:
			return corpus.Invalid("no stored message matches; check the address, or start from one of the person's messages")
		case what.DryRun:
			return nil
		case summary.Undecided:
			return corpus.Invalid("that fits several people; see them in a dry run, and say which to erase")
		}
		return applyErasure(tx, actor, plan)
	})
	if err != nil || what.DryRun {
		return summary, err
	}
	// What is begun must end, even if the admin's browser has stopped waiting.
	ctx = context.WithoutCancel(ctx)
	err = a.MakeSearchable(ctx, nil)
	if failure := a.store.Purge(ctx); failure != nil {
		err = errors.Join(err, fmt.Errorf("clear the database's files: %w", failure))
	}
	return summary, err
}

func applyErasure(tx *store.Tx, actor auth.Actor, plan *erase.Plan) error {
	if err := plan.Apply(tx); err != nil {
		return err
	}
	entry := newDecision(actor, corpus.Erase, "")
	if entry.Text = fmt.Sprintf("%d messages", plan.Messages); entry.Text == "1 messages" {
		entry.Text = "1 message"
	}
	// Deleted terms stay in an index's files until they are written anew.
	return errors.Join(tx.Log(entry), tx.RenewAfterErasure())
}

func (a *App) erasure(ctx context.Context, actor auth.Actor, what Erasure) (request erase.Request, err error) {
	request.Address, request.Also = strings.TrimSpace(what.Address), what.Also
	switch {
	case (what.Thread == "") == (request.Address == ""):
		return request, corpus.Invalid("give either a thread or an e-mail address")
	case what.Thread == "" && !strings.Contains(request.Address, "@"):
		return request, corpus.Invalid("%q is not an e-mail address", request.Address)
	case what.Thread == "":
		return request, nil
	case len(what.Also) > 0 && !what.Person:
		return request, corpus.Invalid("further authors go only with a person")
	}
	if request.Within, err = a.store.Thread(ctx, actor.Inspector(), what.Thread); err != nil {
		return request, err
	}
	messages, position := request.Within.Messages, request.Within.Position(what.MessageID)
	switch {
	case what.MessageID == "" && !what.Person:
		request.Messages, request.Whole = messages, true
	case position < 0:
		return request, corpus.Invalid("the thread has no message %q", what.MessageID)
	case !what.Person:
		request.Messages = messages[position : position+1]
	case !erased.HasAuthor(&messages[position]):
		return request, corpus.Invalid("that message does not say who wrote it")
	default:
		request.AuthorOf = &messages[position]
	}
	return request, nil
}
