package derive_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/derive"
	"errlore/ingest"
	"errlore/ingest/file"
	"errlore/ingest/post"
	"errlore/text/clue"
)

var (
	update     = flag.Bool("update", false, "record what is derived now")
	unreleased = flag.Bool("unreleased", false, "with -update: no release has the current Rules, so its results may change")
)

// The store gives times in the local zone, which JSON would show.
func init() { time.Local = time.UTC }

const (
	goldenPath    = "testdata/derived.golden"
	updateCommand = "go test ./derive -run Golden -update"
)

// results holds a hash of what is derived from each input. A key names the input's content too, so that
// a new or edited fixture is not taken for a change of rules.
type results map[string]string

// golden is the results under one version of the rules.
type golden struct {
	rules   int
	results results
}

func TestGolden(t *testing.T) {
	now := golden{derive.Rules, deriveAll(t)}
	recorded := readGolden(t)
	if *update && *unreleased {
		recorded = now
	}
	if err := recorded.allows(now); err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(goldenPath, []byte(now.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if recorded.String() != now.String() {
		t.Fatalf("Rules or the fixtures have changed. Run: %s", updateCommand)
	}
}

func TestResultsMayChangeOnlyWithRules(t *testing.T) {
	recorded := golden{3, results{"a": "1"}}
	for name, c := range map[string]struct {
		now     golden
		allowed bool
	}{
		"a new fixture":        {golden{3, results{"a": "1", "b": "2"}}, true},
		"a change, with Rules": {golden{4, results{"a": "2"}}, true},
		"a change alone":       {golden{3, results{"a": "2"}}, false},
		"Rules lowered":        {golden{2, results{"a": "1"}}, false},
	} {
		if err := recorded.allows(c.now); (err == nil) != c.allowed {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// allows refuses other results for the same input under the same rules.
func (g golden) allows(now golden) error {
	var changed []string
	for _, key := range slices.Sorted(maps.Keys(g.results)) {
		if result, ok := now.results[key]; ok && result != g.results[key] {
			changed = append(changed, key)
		}
	}
	switch {
	case now.rules < g.rules:
		return fmt.Errorf("derive.Rules went down from %d", g.rules)
	case now.rules == g.rules && len(changed) > 0:
		return fmt.Errorf("derived results changed, and stores would keep the old ones:\n\t%s\nRaise derive.Rules and run: %s\nIf no release has Rules = %d yet, add -unreleased instead",
			strings.Join(changed, "\n\t"), updateCommand, g.rules)
	}
	return nil
}

func (g golden) String() string {
	text := fmt.Sprintf("rules\t%d\n", g.rules)
	for _, key := range slices.Sorted(maps.Keys(g.results)) {
		text += key + "\t" + g.results[key] + "\n"
	}
	return text
}

func readGolden(t *testing.T) golden {
	g := golden{results: results{}}
	for line := range strings.Lines(read(t, goldenPath)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "\t")
		g.results[key] = value
	}
	g.rules, _ = strconv.Atoi(g.results["rules"])
	delete(g.results, "rules")
	return g
}

func deriveAll(t *testing.T) results {
	all := results{}
	for _, path := range glob(t, "../corpus/sample/archive/*") {
		input := inputName(t, path)
		for aspect, values := range aspectsOf(threadsOf(t, path)) {
			all[input+" "+aspect] = hash(t, values)
		}
	}
	for _, path := range glob(t, "../text/clue/testdata/*.txt") {
		all[inputName(t, path)+" clues"] = hash(t, clue.Read(read(t, path)))
	}
	return all
}

// aspectsOf sorts what is derived, so that a failure says which part changed.
func aspectsOf(threads []corpus.Thread) map[string][]any {
	aspects := map[string][]any{}
	add := func(aspect string, values ...any) { aspects[aspect] = append(aspects[aspect], values...) }
	for _, thread := range threads {
		for _, m := range thread.Messages {
			add("threads", thread.ID, m.ID, m.ReplyTo, m.Author, m.Date.Unix(), m.Recovered)
			add("roles", m.Spans)
		}
		add("clues", thread.Findings)
		rest := thread.Record
		rest.Findings, rest.Seq = nil, 0
		add("resolutions", rest)
	}
	return aspects
}

func threadsOf(t *testing.T, path string) (threads []corpus.Thread) {
	ctx := t.Context()
	db, err := store.OpenSQLite(ctx, filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	_, err = ingest.Import(ctx, db, ingest.Options{}, func(sink post.Sink) error { return file.Read(ctx, path, sink, nil) })
	err = errors.Join(err, db.Refresh(ctx, derive.Families, func(int) {}), db.Threads(ctx, corpus.Everything, func(thread *corpus.Thread) error {
		threads = append(threads, *thread)
		return nil
	}))
	if err != nil || len(threads) == 0 {
		t.Fatalf("%s gave %d threads: %v", path, len(threads), err)
	}
	slices.SortFunc(threads, func(a, b corpus.Thread) int { return strings.Compare(a.ID, b.ID) })
	return threads
}

// lateDecimals differ between processors.
var lateDecimals = regexp.MustCompile(`(":-?\d+\.\d\d)\d+`)

func hash(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%.4x", sha256.Sum256(lateDecimals.ReplaceAll(data, []byte("$1"))))
}

func inputName(t *testing.T, path string) string {
	return filepath.Base(path) + "@" + hash(t, read(t, path))
}

func glob(t *testing.T, pattern string) []string {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
