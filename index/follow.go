package index

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"errlore/corpus"
	"errlore/internal/lock"
)

// Changelog is what the index needs of the store.
type Changelog interface {
	// Head returns the store's latest checkpoint.
	Head(ctx context.Context) (corpus.Checkpoint, error)
	// Changes calls yield, in order, for each thread whose latest change is past a sequence number,
	// until it has reached the head.
	Changes(ctx context.Context, after int64, yield func(corpus.Change) error) error
}

// Writer writes a corpus into an engine. It is safe for concurrent use.
type Writer struct {
	engine  Engine
	corpus  Changelog
	writing lock.Mutex
}

// NewWriter joins an engine to the corpus that it follows.
func NewWriter(engine Engine, corpus Changelog) *Writer {
	return &Writer{engine: engine, corpus: corpus, writing: lock.NewMutex()}
}

// Limits on a batch. Building a segment takes about ten times its text in memory.
const (
	batchBytes   = 6 << 20
	batchThreads = 8192
)

// Current reports whether the engine holds every change that the store has.
func (w *Writer) Current(ctx context.Context) (bool, error) {
	at, head, err := w.Position(ctx)
	return err == nil && at == head, err
}

// Position returns how far the engine and the store have got. It reads the engine first, so that another server's progress never makes it seem ahead.
func (w *Writer) Position(ctx context.Context) (at, head Checkpoint, err error) {
	if at, err = w.engine.Checkpoint(ctx); err != nil {
		return at, head, fmt.Errorf("read the index's checkpoint: %w", err)
	}
	head.Format = Format
	head.Checkpoint, err = w.corpus.Head(ctx)
	return at, head, err
}

// CatchUp brings the engine up to the store's head. It starts from nothing when the engine is of
// another store, other rules or another format, or is ahead. progress, if not nil, gets the number
// of threads that this call has indexed so far.
func (w *Writer) CatchUp(ctx context.Context, progress func(threads int)) error {
	return w.writing.Do(ctx, func() error {
		at, head, err := w.Position(ctx)
		if err != nil || at == head {
			return err
		}
		if !at.Matches(head) || at.Seq > head.Seq {
			// With no checkpoint there is nothing to drop, and another server may be filling the engine.
			if at != (Checkpoint{}) {
				if err := w.engine.Reset(ctx); err != nil {
					return fmt.Errorf("empty the index: %w", err)
				}
			}
			at.Seq = 0
		}
		return w.follow(ctx, at.Seq, head, progress)
	})
}

// Compact makes searches fast after a big catch-up. It costs in proportion to what has changed.
func (w *Writer) Compact(ctx context.Context) error {
	return w.writing.Do(ctx, func() error { return w.engine.Compact(ctx) })
}

// follow reads and tokenises one batch while the engine applies the one before.
func (w *Writer) follow(ctx context.Context, after int64, head Checkpoint, progress func(int)) error {
	reached := head
	reached.Seq = after
	batches := make(chan []Document)
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		return w.readChanges(running, after, batches)
	})
	threads := 0
	group.Go(func() error {
		for batch := range batches {
			reached.Seq = batch[len(batch)-1].Seq
			if err := w.engine.Apply(running, batch, reached); err != nil {
				return fmt.Errorf("write the index: %w", err)
			}
			if threads += len(batch); progress != nil {
				progress(threads)
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if threads > 0 && reached.Seq >= head.Seq {
		return nil
	}
	return w.engine.Apply(ctx, nil, head)
}

func (w *Writer) readChanges(ctx context.Context, after int64, batches chan<- []Document) error {
	var pending []corpus.Change
	size := 0
	flush := func() error {
		batch := documents(pending)
		pending, size = nil, 0
		select {
		case batches <- batch:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	err := w.corpus.Changes(ctx, after, func(change corpus.Change) error {
		pending = append(pending, change)
		if size += evidenceSize(change.Thread); size < batchBytes && len(pending) < batchThreads {
			return nil
		}
		return flush()
	})
	if err != nil || len(pending) == 0 {
		return err
	}
	return flush()
}

// evidenceSize estimates what a thread adds to a batch. Quotes count a little, as they take memory.
func evidenceSize(thread *corpus.Thread) (size int) {
	if thread == nil {
		return 0
	}
	for i := range thread.Messages {
		for role, block := range thread.Messages[i].Blocks() {
			if role.Telling() {
				size += len(block)
			} else {
				size += len(block) / 8
			}
		}
		for _, file := range thread.Messages[i].Attachments {
			size += len(file.Text)
		}
	}
	return size
}

var indexers = sync.Pool{New: func() any { return &indexer{Lexicon: NewLexicon()} }}

// documents tokenises on all cores.
func documents(changes []corpus.Change) []Document {
	docs := make([]Document, len(changes))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(changes)) {
		workers.Go(func() {
			x := indexers.Get().(*indexer)
			defer indexers.Put(x)
			for i := int(next.Add(1)) - 1; i < len(changes); i = int(next.Add(1)) - 1 {
				docs[i] = x.document(changes[i])
			}
		})
	}
	workers.Wait()
	return docs
}
