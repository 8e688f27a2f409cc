package store

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"errlore/corpus"
	"errlore/internal/errtest"
	"errlore/internal/services"
	"errlore/text/clue"
)

// database is an empty database of one kind.
type database struct {
	postgres bool
	address  string
}

var databases = map[string]func(*testing.T) database{
	"sqlite":   func(t *testing.T) database { return database{address: filepath.Join(t.TempDir(), "test.db")} },
	"postgres": func(t *testing.T) database { return database{postgres: true, address: services.Postgres(t)} },
}

func onEachDatabase(t *testing.T, test func(*testing.T, database)) {
	for name, create := range databases {
		t.Run(name, func(t *testing.T) { test(t, create(t)) })
	}
}

// fixture is a store under test.
type fixture struct {
	*Store
	t        *testing.T
	database database
}

func onEachStore(t *testing.T, test func(fixture)) {
	onEachDatabase(t, func(t *testing.T, d database) { test(d.open(t)) })
}

func (d database) tryOpen(t *testing.T) (*Store, error) {
	if d.postgres {
		return OpenPostgres(t.Context(), d.address)
	}
	return OpenSQLite(t.Context(), d.address)
}

// open stands for one process. It may be called again, for another.
func (d database) open(t *testing.T) fixture {
	opened := errtest.Got(d.tryOpen(t))(t)
	t.Cleanup(func() { errtest.Check(t, opened.Close()) })
	return fixture{Store: opened, t: t, database: d}
}

func errorOf[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, what string, have, want T) {
	t.Helper()
	if diff := cmp.Diff(want, have, cmpopts.EquateErrors(), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +have):\n%s", what, diff)
	}
}

var (
	public   = corpus.Viewer{}
	firstDay = time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
)

func keyOf(name string) string { return corpus.NewKey("", name+"@example.org") }

func idOf(name string) string { return corpus.ThreadID(keyOf(name)) }

// mail returns a message of some day. Its text is the error that it shows, or the status that it gives its thread.
func mail(name string, day int, text string, replyTo ...string) corpus.Message {
	m := corpus.Message{
		ID: name + "@example.org", Key: keyOf(name), Kind: corpus.Mail, Subject: name, Text: text, Date: firstDay.AddDate(0, 0, day),
		Places: []corpus.Place{{Source: "users", URL: "https://lists.example.org/" + name}},
	}
	for _, parent := range replyTo {
		m.References = append(m.References, parent+"@example.org")
	}
	return m
}

// oneThread stands in for package derive: a family is one thread, whose title lists its messages.
func oneThread(families []corpus.Family) (threads [][]*corpus.Thread) {
	for _, family := range families {
		threads = append(threads, threadOf(family))
	}
	return threads
}

func threadOf(family corpus.Family) []*corpus.Thread {
	if len(family.Messages) == 0 {
		return nil
	}
	messages := slices.SortedFunc(slices.Values(family.Messages), func(a, b corpus.Message) int { return a.Date.Compare(b.Date) })
	root := messages[0]
	thread := &corpus.Thread{Messages: messages, Record: corpus.Record{
		ID: corpus.ThreadID(root.Key), Source: root.Place().Source, Staff: corpus.IsStaff(root.Key),
		Resolution: corpus.Resolution{Status: corpus.Open},
		Findings:   []corpus.Finding{{Clues: clue.Clues{Errors: []clue.Error{{Key: root.Text}}}}},
	}}
	for _, m := range messages {
		thread.Title, thread.Updated = strings.TrimSpace(thread.Title+" "+m.Subject), m.Date
		if slices.Contains(corpus.Statuses, corpus.Status(m.Text)) {
			thread.Resolution = corpus.Resolution{Status: corpus.Status(m.Text), Date: m.Date}
		}
	}
	for _, decision := range family.Decisions {
		if decision.UndoneBy == "" {
			thread.Hidden = thread.Hidden || decision.Action == corpus.Hide
			thread.Resolution.Obsolete = thread.Resolution.Obsolete || decision.Action == corpus.Obsolete
		}
	}
	thread.Revision = thread.RevisionAfter(family.Decisions)
	return []*corpus.Thread{thread}
}

func (f fixture) write(change func(*Tx) error) {
	f.t.Helper()
	errtest.Check(f.t, f.Write(f.t.Context(), change))
}

func (f fixture) exec(query string, args ...any) {
	f.t.Helper()
	errtest.Got(f.db.ExecContext(f.t.Context(), query, args...))(f.t)
}

func adding(m corpus.Message) func(*Tx) error {
	links := Hashes(m.Key)
	for _, id := range m.References {
		links = append(links, corpus.HashOf(m.KeyOf(id)))
	}
	return func(tx *Tx) error {
		families, err := tx.Families(links)
		if err != nil {
			return err
		}
		families.Add(families.Join(links...), links[0], m, m.Digest())
		return families.Save()
	}
}

// add stores messages, and makes their threads.
func (f fixture) add(messages ...corpus.Message) {
	f.t.Helper()
	for _, m := range messages {
		f.write(adding(m))
	}
	f.derive()
}

// edit changes the family of a stored message, and makes its threads.
func (f fixture) edit(name string, change func(*Families, *Family, Member) error) {
	f.t.Helper()
	key := corpus.HashOf(keyOf(name))
	f.write(func(tx *Tx) error {
		families := errtest.Got(tx.Families([]corpus.Hash{key}))(f.t)
		errtest.Check(f.t, change(families, families.Find(key), families.Find(key).WithKey(key)[0]))
		return families.Save()
	})
	f.derive()
}

func (f fixture) derive() {
	f.t.Helper()
	errtest.Check(f.t, f.Refresh(f.t.Context(), oneThread, func(int) {}))
}

func decisionOn(name string, action corpus.Action) corpus.Decision {
	return corpus.Decision{ID: name + "/" + string(action), Action: action, Key: keyOf(name), By: "ada", At: firstDay}
}

func (f fixture) decide(decision corpus.Decision) {
	f.t.Helper()
	f.write(func(tx *Tx) error { return tx.Decide(decision) })
	errtest.Check(f.t, f.RefreshKeys(f.t.Context(), oneThread, decision.Key))
}

func (f fixture) head() corpus.Checkpoint { return errtest.Got(f.Head(f.t.Context()))(f.t) }

func (f fixture) thread(name string) *corpus.Thread {
	f.t.Helper()
	return errtest.Got(f.Thread(f.t.Context(), corpus.Everything, idOf(name)))(f.t)
}

// titles writes the threads that a viewer gets for some ids, as "a b | c".
func (f fixture) titles(viewer corpus.Viewer, ids ...string) string {
	f.t.Helper()
	var titles []string
	for _, record := range errtest.Got(f.Records(f.t.Context(), viewer, ids))(f.t) {
		titles = append(titles, record.Title)
	}
	return strings.Join(titles, " | ")
}

func (f fixture) list(viewer corpus.Viewer, listing Listing) string {
	f.t.Helper()
	if listing.Limit == 0 {
		listing.Limit = 100
	}
	var ids []string
	for _, entry := range errtest.Got(f.List(f.t.Context(), viewer, listing))(f.t) {
		ids = append(ids, entry.ID)
	}
	return f.titles(corpus.Everything, ids...)
}

// changes returns the title of each thread that has changed since a checkpoint, or "gone".
func (f fixture) changes(since corpus.Checkpoint) (titles []string) {
	f.t.Helper()
	errtest.Check(f.t, f.Changes(f.t.Context(), since.Seq, func(change corpus.Change) error {
		if change.Thread == nil {
			titles = append(titles, "gone")
		} else {
			titles = append(titles, change.Thread.Title)
		}
		return nil
	}))
	return titles
}
