package search_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"errlore/corpus"
	"errlore/derive"
	"errlore/index"
	"errlore/index/bleve"
	"errlore/search"
)

// memory is a corpus in memory.
type memory struct {
	mu   sync.Mutex
	head corpus.Checkpoint
	// log holds each thread's latest change, in order.
	log []corpus.Change
	// reads counts the whole threads that were asked for.
	reads atomic.Int32
}

func (m *memory) set(id string, thread *corpus.Thread) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.head.Seq++
	m.log = slices.DeleteFunc(slices.Clone(m.log), func(c corpus.Change) bool { return c.ID == id })
	m.log = append(m.log, corpus.Change{Seq: m.head.Seq, ID: id, Thread: thread})
}

func (m *memory) Head(context.Context) (corpus.Checkpoint, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.head, nil
}

func (m *memory) changes() []corpus.Change {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.log
}

func (m *memory) Changes(_ context.Context, after int64, yield func(corpus.Change) error) error {
	for _, change := range m.changes() {
		if change.Seq <= after {
			continue
		}
		if err := yield(change); err != nil {
			return err
		}
	}
	return nil
}

func (m *memory) Records(_ context.Context, viewer corpus.Viewer, ids []string) (records []*corpus.Record, _ error) {
	for _, id := range ids {
		if thread, _ := m.find(viewer, id); thread != nil {
			records = append(records, &thread.Record)
		}
	}
	return records, nil
}

func (m *memory) Thread(_ context.Context, viewer corpus.Viewer, id string) (*corpus.Thread, error) {
	m.reads.Add(1)
	return m.find(viewer, id)
}

func (m *memory) find(viewer corpus.Viewer, id string) (*corpus.Thread, error) {
	for _, change := range m.changes() {
		if change.ID == id && change.Thread != nil && viewer.Sees(&change.Thread.Record) {
			return change.Thread, nil
		}
	}
	return nil, corpus.ErrNotFound
}

func (m *memory) ThreadOf(_ context.Context, viewer corpus.Viewer, key string) (*corpus.Thread, error) {
	for _, change := range m.changes() {
		if change.Thread != nil && change.Thread.Position(key) >= 0 && viewer.Sees(&change.Thread.Record) {
			return change.Thread, nil
		}
	}
	return nil, corpus.ErrNotFound
}

func (m *memory) ThreadsAt(_ context.Context, viewer corpus.Viewer, address string) (ids []string, _ error) {
	for _, change := range m.changes() {
		if change.Thread != nil && corpus.PageHash(change.Thread.URL) == corpus.PageHash(address) && viewer.Sees(&change.Thread.Record) {
			ids = append(ids, change.ID)
		}
	}
	return ids, nil
}

// newThread makes a thread from a file of threads.txtar. The status "-" is left as it is derived.
func newThread(name, content string) *corpus.Thread {
	fields := strings.Fields(name)
	title, body, _ := strings.Cut(content, "\n")
	date, _ := time.Parse(time.DateOnly, fields[3])
	var messages []corpus.Message
	for i, text := range strings.Split(body, "====\n") {
		id := fmt.Sprint(fields[0], "/", i)
		messages = append(messages, corpus.Message{
			ID: id, Key: id, Subject: title, Author: fmt.Sprint("Person ", i), Text: text,
			Date: date.Add(time.Duration(12+i) * time.Hour), Places: []corpus.Place{{Source: fields[2]}},
		})
	}
	thread := derive.Thread(messages)
	if thread.ID = fields[0]; fields[1] != "-" {
		thread.Resolution.Status = corpus.Status(fields[1])
	}
	return thread
}

// fixture is an index of threads.txtar.
type fixture struct {
	testing.TB
	*index.Writer
	*search.Searcher
	corpus *memory
}

func newFixture(t testing.TB) fixture {
	archive, err := txtar.ParseFile("testdata/threads.txtar")
	if err != nil {
		t.Fatal(err)
	}
	engine, err := bleve.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	m := &memory{head: corpus.Checkpoint{Store: "first", Rules: 1}}
	for _, file := range archive.Files {
		thread := newThread(file.Name, string(file.Data))
		m.set(thread.ID, thread)
	}
	f := fixture{t, index.NewWriter(engine, m), search.New(engine, m), m}
	f.catchUp()
	return f
}

// catchUp returns how many threads were indexed.
func (f fixture) catchUp() (threads int) {
	f.Helper()
	if err := f.CatchUp(f.Context(), func(done int) { threads = done }); err != nil {
		f.Fatal(err)
	}
	return threads
}

func (f fixture) thread(id string) *corpus.Thread {
	thread, _ := f.corpus.Thread(f.Context(), corpus.Everything, id)
	return thread
}

// edit changes a thread in the corpus, and not in the index.
func (f fixture) edit(id string, change func(*corpus.Thread)) {
	thread := *f.thread(id)
	change(&thread)
	f.corpus.set(id, &thread)
}

func (f fixture) search(query search.Query) search.Answer {
	f.Helper()
	reply, err := f.Search(f.Context(), query)
	if err != nil {
		f.Fatal(err)
	}
	return reply
}

// listed gives the results' ids, with "=" before those that show the same error.
func listed(results []search.Result) string {
	var ids []string
	for _, result := range results {
		ids = append(ids, map[bool]string{true: "="}[result.Same]+result.Record.ID)
	}
	return strings.Join(ids, " ")
}

func (f fixture) wantResults(query search.Query, want string) {
	f.Helper()
	if got := listed(f.search(query).Results); got != want {
		f.Errorf("%+v:\n got %q\nwant %q", query, got, want)
	}
}
