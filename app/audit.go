package app

import (
	"context"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/search/referral"
)

// AuditEntry is a decision, with the threads that it is about. They are nil when they are gone.
type AuditEntry struct {
	corpus.Decision
	Thread, Other *corpus.Record
}

// AuditLog returns a page of the admins' decisions, newest first.
func (a *App) AuditLog(ctx context.Context, actor auth.Actor, offset, limit int) ([]AuditEntry, error) {
	if err := actor.Need(auth.Curate); err != nil {
		return nil, err
	}
	decisions, err := a.store.Decisions(ctx, max(offset, 0), min(max(limit, 1), MaxResults))
	if err != nil {
		return nil, err
	}
	var entries []AuditEntry
	for _, decision := range decisions {
		if corpus.IsStaff(decision.Key) && !actor.Can(auth.Read) {
			continue
		}
		entry := AuditEntry{Decision: decision}
		if entry.Thread, err = referral.RecordOf(ctx, a.store, actor.Inspector(), decision.Key); err != nil {
			return nil, err
		}
		if decision.Target != "" && decision.Action != corpus.MarkFix {
			if entry.Other, err = referral.RecordOf(ctx, a.store, actor.Inspector(), decision.Target); err != nil {
				return nil, err
			}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// History returns the decisions on one thread, oldest first.
func (a *App) History(ctx context.Context, actor auth.Actor, thread *corpus.Thread) ([]corpus.Decision, error) {
	if err := actor.Need(auth.Curate); err != nil {
		return nil, err
	}
	return a.store.ThreadDecisions(ctx, thread)
}

// Undo takes a decision back. It stays in the audit log.
func (a *App) Undo(ctx context.Context, actor auth.Actor, id string) (decision corpus.Decision, err error) {
	if err := actor.Need(auth.Curate); err != nil {
		return decision, err
	}
	if _, ok := corpus.ParseHash(id); !ok {
		return decision, corpus.ErrNotFound
	}
	err = a.store.Write(ctx, func(tx *store.Tx) (err error) {
		switch decision, err = tx.Decision(id); {
		case err != nil:
			return err
		case corpus.IsStaff(decision.Key) && !actor.Can(auth.Read):
			return corpus.ErrNotFound
		case decision.Action == corpus.Erase:
			return corpus.Invalid("an erasure has no undo")
		case decision.UndoneBy != "":
			return ErrConflict
		}
		decision.UndoneBy = actor.Name
		return decide(tx, decision)
	})
	switch {
	case err != nil:
		return corpus.Decision{}, err
	case decision.Action == corpus.Restate:
		return decision, a.restoreProblem(context.WithoutCancel(ctx), decision.Key)
	}
	return decision, a.makeKeysSearchable(ctx, decision.Key)
}
