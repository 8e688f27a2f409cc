package fixes

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"errlore/bench/labels"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/derive"
	"errlore/ingest"
	"errlore/ingest/file"
	"errlore/ingest/post"
)

// Load imports files as errlore does, and returns the threads around the messages that are wanted.
func Load(ctx context.Context, wanted func(*corpus.Message) bool, paths ...string) ([]*corpus.Thread, error) {
	var readers []func(post.Sink) error
	for _, path := range paths {
		readers = append(readers, func(sink post.Sink) error { return file.Read(ctx, path, sink, nil) })
	}
	return LoadFrom(ctx, wanted, readers...)
}

// LoadFrom is Load for what some readers find.
func LoadFrom(ctx context.Context, wanted func(*corpus.Message) bool, readers ...func(post.Sink) error) (threads []*corpus.Thread, err error) {
	dir, err := os.MkdirTemp("", "errlore-fixes")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	scratch, err := store.OpenSQLite(ctx, filepath.Join(dir, "store.db"))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	for _, read := range readers {
		if _, err := ingest.Import(ctx, scratch, ingest.Options{}, read); err != nil {
			return nil, err
		}
	}
	var keeping sync.Mutex
	err = scratch.Refresh(ctx, func(families []corpus.Family) [][]*corpus.Thread {
		for _, family := range families {
			if slices.ContainsFunc(family.Messages, func(m corpus.Message) bool { return wanted(&m) }) {
				derived := derive.Family(family)
				keeping.Lock()
				threads = append(threads, derived...)
				keeping.Unlock()
			}
		}
		return make([][]*corpus.Thread, len(families))
	}, func(int) {})
	slices.SortFunc(threads, func(a, b *corpus.Thread) int { return cmp.Compare(a.ID, b.ID) })
	return threads, err
}

// Labelled wants the messages that labels name as their thread's.
func Labelled(fixes []labels.Fix) func(*corpus.Message) bool {
	named := map[string]bool{}
	for _, label := range fixes {
		named[label.Message] = true
	}
	return func(m *corpus.Message) bool { return named[labels.Digest(m.ID)] }
}

// HideMarks takes the forums' own marks off threads, and makes examples of those that had one and
// at least two replies to choose from.
func HideMarks(set string, threads []*corpus.Thread) []Example {
	var examples []Example
	for _, thread := range threads {
		example := Example{Thread: thread, Set: set}
		for i := range thread.Messages {
			if m := &thread.Messages[i]; m.Accepted {
				m.Accepted, example.Fixes = false, append(example.Fixes, labels.Digest(m.ID))
			}
		}
		if len(example.Fixes) > 0 && len(thread.Messages) > 2 {
			examples = append(examples, example)
		}
	}
	return examples
}
