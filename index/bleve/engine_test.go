package bleve

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"errlore/corpus"
	"errlore/index"
	"errlore/index/enginetest"
	"errlore/internal/errtest"
)

func open(t *testing.T, dir string) *Engine {
	t.Helper()
	engine, err := Open(dir)
	errtest.Check(t, err)
	t.Cleanup(func() { errtest.Check(t, engine.Close()) })
	return engine
}

func TestContract(t *testing.T) {
	enginetest.Run(t, func(t *testing.T) index.Engine { return open(t, t.TempDir()) })
}

// add applies documents numbered from..to-1, and returns the checkpoint.
func add(t *testing.T, engine *Engine, from, to int) index.Checkpoint {
	var docs []index.Document
	for i := from; i < to; i++ {
		docs = append(docs, index.Document{ID: fmt.Sprint(i), Terms: []string{"all", fmt.Sprint("w", i)}, Weight: 1})
	}
	reached := index.Checkpoint{Checkpoint: corpus.Checkpoint{Store: "s", Seq: int64(to)}}
	errtest.Check(t, engine.Apply(t.Context(), docs, reached))
	return reached
}

func closedIndex(t *testing.T) (dir string, reached index.Checkpoint) {
	dir = t.TempDir()
	engine := open(t, dir)
	reached = add(t, engine, 0, 200)
	errtest.Check(t, engine.Close())
	return dir, reached
}

func TestDamageIsNoticed(t *testing.T) {
	damages := map[string]func(path string, content []byte) error{
		"truncated": func(path string, content []byte) error { return os.WriteFile(path, content[:len(content)/2], 0o600) },
		"emptied":   func(path string, _ []byte) error { return os.WriteFile(path, nil, 0o600) },
		"deleted":   func(path string, _ []byte) error { return os.Remove(path) },
		"flipped": func(path string, content []byte) error {
			content[len(content)/2] ^= 4
			return os.WriteFile(path, content, 0o600)
		},
	}
	for _, pattern := range []string{"*.zap", "root.bolt"} {
		for name, damage := range damages {
			t.Run(pattern+" "+name, func(t *testing.T) {
				dir, _ := closedIndex(t)
				paths, _ := filepath.Glob(filepath.Join(dir, pattern))
				content, err := os.ReadFile(paths[0])
				errtest.Check(t, err)
				errtest.Check(t, damage(paths[0], content))
				if engine, err := Open(dir); err == nil {
					engine.Close()
					t.Error("opened without an error")
				}
			})
		}
	}
}

func TestLeftoversOfACrashAreNoDamage(t *testing.T) {
	dir, want := closedIndex(t)
	errtest.Check(t, os.Remove(sealPath(dir)))
	errtest.Check(t, os.WriteFile(filepath.Join(dir, "0000000000ff.zap"), []byte("half a merge"), 0o600))
	if got, err := open(t, dir).Checkpoint(t.Context()); err != nil || got != want {
		t.Errorf("checkpoint = %v, %v; want %v", got, err, want)
	}
}

func TestCompactLeavesALargeSegmentAlone(t *testing.T) {
	dir := t.TempDir()
	engine := open(t, dir)
	compact := func(want string) {
		t.Helper()
		errtest.Check(t, engine.Compact(t.Context()))
		errtest.Check(t, engine.Close())
		files := len(segmentFiles(dir))
		engine = open(t, dir)
		sizes, err := engine.segmentSizes()
		errtest.Check(t, err)
		if fmt.Sprint(sizes) != want || files != len(sizes) {
			t.Errorf("segments = %v in %d files, want %s", sizes, files, want)
		}
	}
	for i := range 12 {
		add(t, engine, i*200, i*200+200)
	}
	compact("[2400]")
	add(t, engine, 2400, 2410)
	add(t, engine, 2410, 2430)
	compact("[30 2400]")
}

func TestSegmentsStayFewWithoutCompact(t *testing.T) {
	for size, limit := range map[int]int{1: maxTinySegments, tinySegment + 1: maxSegments} {
		engine := open(t, t.TempDir())
		for i := range 40 {
			add(t, engine, i*size, i*size+size)
		}
		if sizes, err := engine.segmentSizes(); err != nil || len(sizes) > limit {
			t.Errorf("batches of %d left %v, %v", size, sizes, err)
		}
	}
}

func TestExpungeLeavesNoTermOfADeletedDocument(t *testing.T) {
	dir := t.TempDir()
	engine, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	docs := []index.Document{{ID: "a", Terms: []string{"kept"}, Weight: 1}, {ID: "b", Terms: []string{"erased"}, Weight: 1}}
	err = errors.Join(
		engine.Apply(t.Context(), docs, index.Checkpoint{}),
		engine.Apply(t.Context(), []index.Document{{ID: "b", Gone: true}}, index.Checkpoint{}),
	)
	if err != nil {
		t.Fatal(err)
	}
	if err := engine.Expunge(t.Context()); errors.Is(err, errOldSegment) {
		t.Skip("scorch was slow to delete its files, and the caller would build the index again")
	} else if err != nil {
		t.Fatal(err)
	}
	err = engine.withReaders(t.Context(), nil, func(readers []*reader) error {
		if len(readers) != 1 || !readers[0].postings("erased").IsEmpty() || readers[0].postings("kept").IsEmpty() {
			t.Errorf("%d segments, or the wrong terms", len(readers))
		}
		return nil
	})
	if counts, failure := engine.Count(t.Context(), nil, nil); errors.Join(err, failure) != nil || counts.Documents != 1 {
		t.Errorf("%d documents: %v, %v", counts.Documents, err, failure)
	}
}
