package store

import (
	"context"
	"math"
	"slices"

	"errlore/corpus"
)

// Bounds on one snapshot of a walk over all threads.
const (
	threadsPerRead = 500
	packsPerRead   = 80
)

// storedThread is a row of the change feed. Its blobs are empty when the thread is gone.
type storedThread struct {
	seq, updated   int64
	id             string
	record, layout []byte
}

// Thread returns a whole thread. An id that a merge has retired gives the thread that took it over.
func (s *Store) Thread(ctx context.Context, viewer corpus.Viewer, id string) (thread *corpus.Thread, err error) {
	if _, ok := corpus.ParseHash(id); !ok {
		return nil, corpus.ErrNotFound
	}
	err = s.Read(ctx, func(tx *Tx) error {
		var stored storedThread
		err := tx.row(`SELECT r.seq, r.record, r.layout FROM threads asked
			JOIN threads t ON t.id = CASE asked.redirect WHEN '' THEN asked.id ELSE asked.redirect END
			JOIN records r ON r.seq = t.seq WHERE asked.id = $1`, id).Scan(&stored.seq, &stored.record, &stored.layout)
		if err == nil {
			thread, err = tx.assemble(stored)
		}
		return notFound(err)
	})
	if err != nil {
		return nil, err
	}
	return seenBy(viewer, thread)
}

// ThreadOf returns the thread that holds the message with a key.
func (s *Store) ThreadOf(ctx context.Context, viewer corpus.Viewer, key string) (*corpus.Thread, error) {
	return s.threadHolding(ctx, viewer, corpus.HashOf(corpus.SharedID(key)), corpus.HashOf(key))
}

// ThreadHolding returns the thread that holds the message whose key has a hash.
func (s *Store) ThreadHolding(ctx context.Context, viewer corpus.Viewer, hash corpus.Hash) (*corpus.Thread, error) {
	return s.threadHolding(ctx, viewer, hash, hash)
}

func (s *Store) threadHolding(ctx context.Context, viewer corpus.Viewer, link, hash corpus.Hash) (*corpus.Thread, error) {
	found, err := view(ctx, s, func(tx *Tx) (*corpus.Thread, error) {
		family, err := tx.storedThreads(`WHERE t.family = (SELECT family FROM links WHERE name = $1)`, link)
		for _, stored := range family {
			thread, err := tx.assemble(stored)
			holds := thread != nil && slices.ContainsFunc(thread.Messages, func(m corpus.Message) bool { return corpus.HashOf(m.Key) == hash })
			if err != nil || holds {
				return thread, err
			}
		}
		return nil, err
	})
	if err != nil {
		return nil, err
	}
	return seenBy(viewer, found)
}

// seenBy does not tell a thread that the viewer may not see from one that is not there.
func seenBy(viewer corpus.Viewer, thread *corpus.Thread) (*corpus.Thread, error) {
	if thread == nil || !viewer.Sees(&thread.Record) {
		return nil, corpus.ErrNotFound
	}
	return thread, nil
}

// Changes calls yield, in order, for each thread whose latest change is past a sequence number,
// until it has reached the head. No transaction is open while yield runs.
func (s *Store) Changes(ctx context.Context, after int64, yield func(corpus.Change) error) error {
	return s.pages(ctx, yield, func(tx *Tx, last *storedThread) ([]storedThread, error) {
		return tx.storedThreads(`WHERE t.seq > $1 ORDER BY t.seq LIMIT $2`, max(after, last.seq), threadsPerRead)
	})
}

// Threads calls yield for every thread that the viewer may see, in an order that does not depend on
// the order of their arrival: by the date of their last message, which also keeps to nearby packs.
func (s *Store) Threads(ctx context.Context, viewer corpus.Viewer, yield func(*corpus.Thread) error) error {
	return s.pages(ctx, func(change corpus.Change) error {
		if change.Thread == nil {
			return nil
		}
		return yield(change.Thread)
	}, func(tx *Tx, last *storedThread) ([]storedThread, error) {
		return tx.storedThreads(`WHERE `+visible+` AND (t.updated, t.id) > ($3, $4) ORDER BY t.updated, t.id LIMIT $5`,
			viewer.Staff, viewer.Hidden, last.updated, last.id, threadsPerRead)
	})
}

// pages reads threads a snapshot at a time. next returns the rows that follow the last one read.
func (s *Store) pages(ctx context.Context, yield func(corpus.Change) error, next func(*Tx, *storedThread) ([]storedThread, error)) error {
	last := storedThread{updated: math.MinInt64}
	for {
		var changes []corpus.Change
		err := s.Read(ctx, func(tx *Tx) error {
			rows, err := next(tx, &last)
			for i := 0; err == nil && i < len(rows) && len(tx.packs.open) < packsPerRead; i++ {
				last = rows[i]
				changes = append(changes, corpus.Change{Seq: last.seq, ID: last.id})
				changes[i].Thread, err = tx.assemble(last)
			}
			return err
		})
		if err != nil || len(changes) == 0 {
			return err
		}
		for _, change := range changes {
			if err := yield(change); err != nil {
				return err
			}
		}
	}
}

func (tx *Tx) storedThreads(where string, args ...any) ([]storedThread, error) {
	return rowsOf(tx, func(t *storedThread) []any { return []any{&t.seq, &t.id, &t.updated, &t.record, &t.layout} },
		`SELECT t.seq, t.id, t.updated, r.record, r.layout FROM threads t LEFT JOIN records r ON r.seq = t.seq `+where, args...)
}

// assemble joins a thread's layout to its messages. It returns nil if none of them is left.
func (tx *Tx) assemble(stored storedThread) (*corpus.Thread, error) {
	if len(stored.record) == 0 {
		return nil, nil
	}
	thread := &corpus.Thread{Record: corpus.Record{Seq: stored.seq}}
	var layout []entry
	if err := decompress(stored.record, &thread.Record); err != nil {
		return nil, err
	}
	if err := decompress(stored.layout, &layout); err != nil {
		return nil, err
	}
	thread.Messages = make([]corpus.Message, 0, len(layout))
	for _, e := range layout {
		message, err := tx.placed(e)
		if err != nil {
			return nil, err
		}
		// A message removed since the layout was made has left its slot empty.
		if message.ID != "" {
			thread.Messages = append(thread.Messages, message)
		}
	}
	if len(thread.Messages) == 0 {
		return nil, nil
	}
	return thread, nil
}

func (tx *Tx) placed(e entry) (message corpus.Message, err error) {
	if e.Recovered != nil {
		message = *e.Recovered
		message.InferKind()
	} else if message, err = tx.message(e.At); err != nil {
		return message, err
	}
	if e.ID != "" && message.ID != "" {
		message.Key, message.ID = message.KeyOf(e.ID), e.ID
	}
	message.Spans, message.Recovered = e.Spans, e.Recovered != nil
	return message, nil
}
