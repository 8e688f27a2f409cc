package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/derive"
	"errlore/search/referral"
	"errlore/text"
	"errlore/text/ascii"
	"errlore/text/version"
)

// Limits on what an admin writes.
const (
	MaxResolution = 20000
	maxTitle      = 300
	maxVersions   = 40
)

// Edit is a decision that an admin asks for.
type Edit struct {
	Thread string
	// Revision is the thread's corpus.Record.Revision when the admin read it.
	Revision int
	Action   corpus.Action
	// MessageID is the message to mark as the fix, or to split at.
	MessageID string
	// Target is the id of the other thread: the original of a duplicate, the one to merge with, or the
	// one that supersedes an obsolete fix.
	Target string
	// Text is the resolution in Markdown, or the new title.
	Text string
	// Versions are those that a fix says are affected (version.Fails) and fixed (version.FixedIn).
	Versions []version.Version
}

// Curate makes a decision. It shows in searches when this returns. If someone else has decided on the
// thread since edit.Revision, nothing changes and the error is ErrConflict.
func (a *App) Curate(ctx context.Context, actor auth.Actor, edit Edit) (corpus.Decision, error) {
	if err := actor.Need(auth.Curate); err != nil {
		return corpus.Decision{}, err
	}
	thread, err := a.store.Thread(ctx, actor.Inspector(), edit.Thread)
	if err != nil {
		return corpus.Decision{}, err
	}
	decision := newDecision(actor, edit.Action, thread.Root().Key)
	if err := a.fillDecision(ctx, actor, thread, edit, &decision); err != nil {
		return corpus.Decision{}, err
	}
	if err := a.record(ctx, thread, edit.Revision, decision); err != nil {
		return corpus.Decision{}, err
	}
	return decision, a.makeKeysSearchable(ctx, decision.Key)
}

// record stores decisions on a thread that is still at a revision, and takes it off the review queue.
func (a *App) record(ctx context.Context, thread *corpus.Thread, revision int, decisions ...corpus.Decision) error {
	return a.store.Write(ctx, func(tx *store.Tx) error {
		err := tx.CheckRevision(thread, max(revision, 0))
		for _, decision := range decisions {
			if err == nil {
				err = decide(tx, decision)
			}
			if err == nil && decision.Action != corpus.Retitle {
				err = tx.ClearDemand(thread.ID)
			}
		}
		return err
	})
}

// decide stores a decision or its undoing. If that may take a thread apart, each part stays hidden.
func decide(tx *store.Tx, decision corpus.Decision) error {
	if decision.Action == corpus.Split || decision.Action == corpus.Merge {
		if err := tx.EachFamily(decision.Keys(), func(family corpus.Family) error { return tx.Decide(derive.Hides(family)...) }); err != nil {
			return err
		}
	}
	return tx.Decide(decision)
}

func newDecision(actor auth.Actor, action corpus.Action, key string) corpus.Decision {
	return corpus.Decision{ID: corpus.HashOf(rand.Text()).String(), Action: action, Key: key, By: actor.Name, At: time.Now().UTC()}
}

func (a *App) fillDecision(ctx context.Context, actor auth.Actor, thread *corpus.Thread, edit Edit, decision *corpus.Decision) (err error) {
	switch edit.Action {
	case corpus.MarkFix, corpus.Split:
		err = pointAtMessage(thread, edit, decision)
	case corpus.WriteFix:
		decision.Text, err = checkWritten(edit.Text, "resolution", MaxResolution)
	case corpus.Retitle:
		decision.Text, err = checkWritten(ascii.Squeeze(edit.Text), "title", maxTitle)
	case corpus.Obsolete:
		if thread.Resolution.Status == corpus.Open {
			return corpus.Invalid("the thread has no fix to mark obsolete")
		}
		if edit.Target != "" {
			decision.Target, err = a.targetKey(ctx, actor, thread, edit)
		}
	case corpus.Duplicate, corpus.Merge:
		decision.Target, err = a.targetKey(ctx, actor, thread, edit)
	case corpus.Hide, corpus.Unhide:
		if edit.Action == corpus.Unhide && derive.IsWithdrawn(thread) {
			return corpus.Invalid("a known issue is hidden while it has no fix; edit it to give it one")
		}
		decision.Cover(thread.Messages)
	case corpus.Reopen:
	default:
		return corpus.Invalid("%q is not something that can be decided of a thread", edit.Action)
	}
	if err == nil && edit.Action.GivesFix() {
		decision.Versions, err = checkVersions(edit.Versions)
	}
	return err
}

func pointAtMessage(thread *corpus.Thread, edit Edit, decision *corpus.Decision) error {
	position := thread.Position(edit.MessageID)
	if position < 0 {
		return corpus.Invalid("the thread has no message %q", edit.MessageID)
	}
	message := &thread.Messages[position]
	storedReply := !message.Recovered && message != thread.Root()
	if edit.Action == corpus.Split && !storedReply {
		return corpus.Invalid("a thread splits at one of its replies")
	}
	if edit.Action == corpus.MarkFix && !derive.CanBeFix(thread, position) {
		return corpus.Invalid("that message has no words of its own to show as the fix; mark another, or write the resolution")
	}
	decision.Key, decision.Target = message.Key, decision.Key
	return nil
}

func (a *App) targetKey(ctx context.Context, actor auth.Actor, thread *corpus.Thread, edit Edit) (string, error) {
	target, err := a.store.Thread(ctx, actor.Inspector(), edit.Target)
	switch {
	case errors.Is(err, corpus.ErrNotFound):
		return "", corpus.Invalid("there is no thread %q", edit.Target)
	case err != nil:
		return "", err
	case target.ID == thread.ID:
		return "", corpus.Invalid("that is this same thread")
	case target.Staff && !thread.Staff, edit.Action == corpus.Merge && target.Staff != thread.Staff:
		return "", corpus.Invalid("a public thread cannot take in or point to a staff-only one; publish its fix instead")
	case edit.Action == corpus.Merge && target.Hidden != thread.Hidden:
		return "", corpus.Invalid("one of the threads is hidden; hide or show both before merging them")
	case edit.Action == corpus.Merge && haveRivalFixes(thread, target):
		return "", corpus.Invalid("both threads have a verified fix, and a thread keeps only one; reopen the one whose fix should go, then merge")
	case edit.Action != corpus.Merge:
		err = a.checkNoRing(ctx, thread, target)
	}
	return target.Root().Key, err
}

func haveRivalFixes(a, b *corpus.Thread) bool {
	return a.Status() == corpus.Curated && b.Status() == corpus.Curated && a.Resolution.Excerpt != b.Resolution.Excerpt
}

func (a *App) checkNoRing(ctx context.Context, thread, target *corpus.Thread) error {
	chain, err := referral.Chain(ctx, a.store, corpus.Everything, &target.Record)
	if slices.ContainsFunc(chain, func(r *corpus.Record) bool { return r.ID == thread.ID }) {
		return corpus.Invalid("that thread already points to this one for its fix; undo that first")
	}
	return err
}

// checkWritten checks an admin's text, and masks it like any other.
func checkWritten(words, what string, limit int) (string, error) {
	words = strings.TrimSpace(text.Clean(words))
	if words == "" || len(words) > limit {
		return "", corpus.Invalid("the %s needs from 1 to %d bytes", what, limit)
	}
	return text.Mask(words), nil
}

func checkVersions(versions []version.Version) ([]version.Version, error) {
	if len(versions) > maxVersions {
		return nil, corpus.Invalid("a fix names at most %d versions", maxVersions)
	}
	var checked []version.Version
	for _, v := range versions {
		product := version.Product(text.Clean(v.Product))
		hasRole := slices.Contains([]version.Role{version.Fails, version.Works, version.FixedIn}, v.Role)
		if product == "" || strings.TrimSpace(v.Version) == "" || len(v.Product)+len(v.Version) > 100 || !hasRole {
			return nil, corpus.Invalid("a version needs a product, a number, and the role fails, works or fixed")
		}
		read, err := readNumbers(text.Clean(v.Version), v.Role)
		if err != nil {
			return nil, corpus.Invalid("%s", err)
		}
		for _, one := range read {
			one.Product = cmp.Or(one.Product, product)
			checked = append(checked, one)
		}
	}
	return checked, nil
}

// readNumbers takes one word with no dot, such as a commit's hash, as it is.
func readNumbers(numbers string, role version.Role) ([]version.Version, error) {
	if numbers = strings.TrimSpace(numbers); !strings.ContainsAny(numbers, " .,;<>+") {
		return []version.Version{{Version: numbers, Role: role}}, nil
	}
	return version.ReadList(numbers, role)
}
