package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"errlore/corpus"
)

// ErrConflict says that someone else has changed a thread since it was read.
var ErrConflict = errors.New("someone else has changed this thread since you opened it")

// CheckRevision returns ErrConflict unless a thread is still at a corpus.Record.Revision.
func (tx *Tx) CheckRevision(thread *corpus.Thread, revision int) error {
	decisions, err := tx.decisionsAround(thread)
	if err == nil && thread.RevisionAfter(decisions) != revision {
		return ErrConflict
	}
	return err
}

// Decide stores decisions, or changes to them. They take effect at the next refresh.
func (tx *Tx) Decide(decisions ...corpus.Decision) error {
	for _, decision := range decisions {
		if err := tx.decide(decision); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) decide(decision corpus.Decision) error {
	links := linksTo(decision.Keys())
	families, err := tx.Families(links)
	if err != nil {
		return err
	}
	families.Join(links...).changed = true
	if err := families.Save(); err != nil {
		return err
	}
	return tx.Log(decision)
}

// Log writes an entry of the audit log.
func (tx *Tx) Log(decision corpus.Decision) error {
	return tx.exec(`INSERT INTO decisions VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE
		SET name = excluded.name, made = excluded.made, body = excluded.body`,
		decision.ID, corpus.HashOf(decision.Key), decision.At.UnixMicro(), string(must(json.Marshal(decision))))
}

// DropDecision takes a decision out of the audit log, and its effect with it.
func (tx *Tx) DropDecision(decision corpus.Decision) error {
	if err := tx.decide(decision); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM decisions WHERE id = $1`, decision.ID)
}

// Decisions returns all the decisions on threads, oldest first.
func (tx *Tx) Decisions() ([]corpus.Decision, error) {
	all, err := tx.decisions(`ORDER BY made, id`)
	return slices.DeleteFunc(all, func(d corpus.Decision) bool { return d.Action == corpus.Erase }), err
}

// Decision returns the decision with an id.
func (tx *Tx) Decision(id string) (corpus.Decision, error) {
	return first(tx.decisions(`WHERE id = $1`, id))
}

// Decisions returns a page of the audit log, newest first.
func (s *Store) Decisions(ctx context.Context, offset, limit int) ([]corpus.Decision, error) {
	return view(ctx, s, func(tx *Tx) ([]corpus.Decision, error) {
		return tx.decisions(`ORDER BY made DESC, id DESC LIMIT $1 OFFSET $2`, limit, offset)
	})
}

// ThreadDecisions returns the decisions that bear on a thread, oldest first.
func (s *Store) ThreadDecisions(ctx context.Context, thread *corpus.Thread) ([]corpus.Decision, error) {
	if thread.Revision == 0 {
		return nil, nil
	}
	decisions, err := view(ctx, s, func(tx *Tx) ([]corpus.Decision, error) { return tx.decisionsAround(thread) })
	return thread.Decided(decisions), err
}

// decisionsAround returns the decisions of a thread's family, but for those on its other threads.
func (tx *Tx) decisionsAround(thread *corpus.Thread) ([]corpus.Decision, error) {
	decisions, err := tx.decisions(`WHERE name IN (SELECT l.name FROM links l JOIN threads t ON t.family = l.family
		WHERE t.id = $1) ORDER BY made, id`, thread.ID)
	if err != nil || len(decisions) == 0 {
		return nil, err
	}
	rows, err := tx.storedThreads(`WHERE t.id <> $1 AND t.family = (SELECT family FROM threads WHERE id = $1)`, thread.ID)
	var others []*corpus.Thread
	for _, row := range rows {
		other, err := tx.assemble(row)
		if err != nil {
			return nil, err
		}
		if other != nil {
			others = append(others, other)
		}
	}
	return thread.Among(others, decisions), err
}

func (tx *Tx) decisions(where string, args ...any) ([]corpus.Decision, error) {
	bodies, err := column[[]byte](tx, `SELECT body FROM decisions `+where, args...)
	decisions := make([]corpus.Decision, len(bodies))
	for i, body := range bodies {
		err = errors.Join(err, json.Unmarshal(body, &decisions[i]))
	}
	return decisions, err
}

func (tx *Tx) familyDecisions(ids []int64) (map[int64][]corpus.Decision, error) {
	decisions := map[int64][]corpus.Decision{}
	return decisions, tx.each(func(rows *sql.Rows) error {
		var family int64
		var body []byte
		var decision corpus.Decision
		if err := rows.Scan(&family, &body); err != nil {
			return err
		}
		err := json.Unmarshal(body, &decision)
		decisions[family] = append(decisions[family], decision)
		return err
	}, `SELECT l.family, d.body FROM decisions d JOIN links l ON l.name = d.name WHERE l.family IN `+list(ids)+` ORDER BY d.made, d.id`)
}
