// Package bleve is the index engine for one machine, on bleve's scorch. It uses scorch's segments,
// persistence and merging, and scores the postings itself: bleve's BM25 misjudges lengths, and its
// searchers cost far more than a walk over bitmaps.
package bleve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/blevesearch/bleve/v2/index/scorch"
	api "github.com/blevesearch/bleve_index_api"

	"errlore/index"
)

// Engine is an index in a folder. Only one process may open it.
type Engine struct {
	dir      string
	readOnly bool
	queue    *api.AnalysisQueue
	// mu is held for writing only to close or replace the index.
	mu      sync.RWMutex
	scorch  *scorch.Scorch
	writer  sync.Mutex
	cache   cache
	scorers chan *scorer
}

var (
	checkpointKey = []byte("errlore.checkpoint")
	errClosed     = errors.New("the index is closed")
)

// Open opens the index in a folder, or makes an empty one. It fails when the index is damaged;
// the remedy is to delete the folder.
func Open(dir string) (*Engine, error) { return openAs(dir, false) }

// OpenReadOnly opens an index without touching its files. Any number of processes may.
func OpenReadOnly(dir string) (*Engine, error) { return openAs(dir, true) }

func openAs(dir string, readOnly bool) (*Engine, error) {
	e := &Engine{dir: dir, readOnly: readOnly, queue: api.NewAnalysisQueue(1), scorers: newScorers()}
	if err := e.open(); err != nil {
		e.queue.Close()
		return nil, fmt.Errorf("open the index in %s: %w", dir, err)
	}
	return e, nil
}

func (e *Engine) open() error {
	if err := checkFiles(e.dir, e.readOnly); err != nil {
		return err
	}
	_, err := os.Stat(rootPath(e.dir))
	fresh := errors.Is(err, os.ErrNotExist)
	if err := surviving(e.start); err != nil {
		return err
	}
	if fresh {
		err = e.apply(nil, index.Checkpoint{})
	} else {
		// Scorch opens as empty when it cannot load a segment. Ours always hold a checkpoint.
		_, err = e.checkpoint()
	}
	if err != nil {
		return errors.Join(err, e.stop())
	}
	return nil
}

func (e *Engine) start() error {
	opened, err := scorch.NewScorch(scorch.Name, map[string]any{
		"path":                   e.dir,
		"read_only":              e.readOnly,
		"bolt_timeout":           "2s",
		"asyncErrorCallbackName": onErrorName,
		"scorchMergePlanOptions": noBackgroundMerging,
	}, e.queue)
	if err != nil {
		return err
	}
	if err := opened.Open(); err != nil {
		return err
	}
	e.scorch = opened.(*scorch.Scorch)
	return nil
}

func (e *Engine) stop() error {
	err := e.scorch.Close()
	e.scorch = nil
	e.cache.attach(nil)
	return err
}

// Close waits for the calls in progress, and closes the index.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.scorch == nil {
		return nil
	}
	defer e.queue.Close()
	if err := e.stop(); err != nil || e.readOnly {
		return err
	}
	seal(e.dir)
	return nil
}

// Reset deletes the index's files, so no deleted text stays on the disk.
func (e *Engine) Reset(context.Context) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.scorch != nil {
		if err := e.stop(); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(e.dir); err != nil {
		return err
	}
	return e.open()
}

// whileOpen keeps the index open while it is used.
func (e *Engine) whileOpen(ctx context.Context, use func() error) error {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.scorch == nil {
		return errClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return use()
}

// writing runs one write at a time, which also keeps scorch from merging segments in memory.
func (e *Engine) writing(ctx context.Context, write func() error) error {
	e.writer.Lock()
	defer e.writer.Unlock()
	return e.whileOpen(ctx, write)
}

// Apply writes the changes and the checkpoint in one atomic batch.
func (e *Engine) Apply(ctx context.Context, changes []index.Document, reached index.Checkpoint) error {
	return e.writing(ctx, func() error {
		if err := e.apply(changes, reached); err != nil {
			return err
		}
		return e.tidy(ctx)
	})
}

func (e *Engine) apply(changes []index.Document, reached index.Checkpoint) error {
	checkpoint, err := json.Marshal(reached)
	if err != nil {
		return err
	}
	batch := api.NewBatch()
	batch.SetInternal(checkpointKey, checkpoint)
	for i := range changes {
		if change := &changes[i]; change.Gone {
			batch.Delete(change.ID)
		} else {
			batch.Update(newDocument(change))
		}
	}
	return e.scorch.Batch(batch)
}

// Checkpoint returns what Apply last stored.
func (e *Engine) Checkpoint(ctx context.Context) (checkpoint index.Checkpoint, err error) {
	err = e.whileOpen(ctx, func() error {
		checkpoint, err = e.checkpoint()
		return err
	})
	return checkpoint, err
}

func (e *Engine) checkpoint() (checkpoint index.Checkpoint, err error) {
	err = e.withSnapshot(func(snapshot *scorch.IndexSnapshot) error {
		if json.Unmarshal(snapshot.Internal()[string(checkpointKey)], &checkpoint) != nil {
			return fmt.Errorf("%w: a segment or the checkpoint is lost", errDamaged)
		}
		return nil
	})
	return checkpoint, err
}

func (e *Engine) withSnapshot(use func(*scorch.IndexSnapshot) error) error {
	reader, err := e.scorch.Reader()
	if err != nil {
		return err
	}
	defer reader.Close()
	return use(reader.(*scorch.IndexSnapshot))
}
