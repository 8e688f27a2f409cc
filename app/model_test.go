package app

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/ingest"
	"errlore/internal/errtest"
)

var (
	modelPeople  = []string{"pat", "kim", "lee", "sam", "ann"}
	modelSources = []string{"users", "devel", "helpdesk"}
)

// stored names one of the two copies that a mail can have.
type stored struct {
	mail  int
	staff bool
}

// model is what a store should hold after some random steps.
type model struct {
	installation
	random  *rand.Rand
	letters []letter
	parents []int
	// sources has those that brought each copy, and hiddenBy the decisions that hide it.
	sources  map[stored]map[string]bool
	hiddenBy map[stored][]string
	erased   map[int]bool
	undoable []corpus.Decision
}

func sentence(mail int) string {
	return fmt.Sprintf("My job called token%[1]dx stops at step%[1]da when it reads file%[1]db from the disk%[1]dc again.", mail)
}

func newModel(s installation, seed uint64) *model {
	m := &model{
		installation: s, random: rand.New(rand.NewPCG(seed, 15)),
		sources: map[stored]map[string]bool{}, hiddenBy: map[stored][]string{}, erased: map[int]bool{},
	}
	for n := range 24 {
		l := letter{id: strconv.Itoa(n), from: pick(m, modelPeople), subject: fmt.Sprintf("Trouble with machine %d", n), body: sentence(n), hour: n}
		parent := -1
		if n > 2 && m.random.IntN(4) > 0 {
			parent = m.random.IntN(n)
			above := m.letters[parent]
			l.replyTo, l.subject = above.id, "Re: "+strings.TrimPrefix(above.subject, "Re: ")
			l.body = fmt.Sprintf("%s Sample wrote:\n> %s\n\n%s", strings.ToUpper(above.from[:1])+above.from[1:], sentence(parent), l.body)
		}
		m.letters, m.parents = append(m.letters, l), append(m.parents, parent)
	}
	return m
}

func pick[T any](m *model, items []T) T { return items[m.random.IntN(len(items))] }

func TestRandomStepsLoseNothingAndLeakNothing(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newModel(installation{t: t, backend: backends[seed%2]}.another(), seed)
			steps := []func() string{m.receive, m.receive, m.receive, m.decide, m.decide, m.decide, m.decide, m.undo, m.purge, m.move, m.erase}
			for n := 0; n < 40 && !t.Failed(); n++ {
				t.Log(pick(m, steps)())
				m.compare(m.installation)
			}
			if len(m.sources) > 0 {
				m.compare(m.restored())
			}
		})
	}
}

func (m *model) has(source string, staff bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(m.sources)), func(c stored) bool { return c.staff == staff && m.sources[c][source] })
}

func (m *model) bring(c stored, source string) {
	if m.sources[c] == nil {
		m.sources[c] = map[string]bool{}
	}
	m.sources[c][source] = true
}

func (m *model) withdraw(c stored, source string) {
	if delete(m.sources[c], source); len(m.sources[c]) == 0 {
		delete(m.sources, c)
		delete(m.hiddenBy, c)
	}
}

func (m *model) receive() string {
	source, staff, mails := pick(m, modelSources), m.random.IntN(5) == 0, m.random.Perm(len(m.letters))[:7]
	var mbox strings.Builder
	for _, n := range mails {
		raw := m.letters[n].String()
		if n%5 == 0 { // it also refers to another thread
			raw = strings.Replace(raw, "In-Reply-To:", fmt.Sprintf("References: <%d@example.org>\nIn-Reply-To:", n/5), 1)
		}
		mbox.WriteString(raw)
	}
	m.ingest(ingest.Options{Source: source, Staff: staff}, mbox.String())
	if staff {
		m.moveCopies(source, true)
	}
	narrowed := m.has(source, true) && !m.has(source, false)
	for _, n := range mails {
		if !m.erased[n] {
			m.bring(stored{n, staff || narrowed}, source)
		}
	}
	return fmt.Sprint("receive ", mails, " in ", source, ", staff ", staff)
}

func (m *model) moveCopies(source string, staff bool) {
	for _, c := range slices.Collect(maps.Keys(m.sources)) {
		if moved := (stored{c.mail, staff}); c != moved && m.sources[c][source] {
			m.bring(moved, source)
			m.hiddenBy[moved] = append(m.hiddenBy[moved], m.hiddenBy[c]...)
			m.withdraw(c, source)
		}
	}
}

// refused reports whether a step had nothing to act on. Any other error fails the test.
func (m *model) refused(err error) bool {
	if status := Status(err); err != nil && status != http.StatusNotFound && status != http.StatusUnprocessableEntity {
		m.t.Fatal(err)
	}
	return err != nil
}

func (m *model) move() string {
	source, to := pick(m, modelSources), pick(m, []synced.Visibility{synced.Public, synced.Public, synced.StaffOnly})
	if _, err := m.SetVisibility(m.t.Context(), auth.Operator, source, to, false); !m.refused(err) {
		m.moveCopies(source, to == synced.StaffOnly)
	}
	return fmt.Sprint("make ", source, " ", to)
}

func (m *model) purge() string {
	source := pick(m, modelSources)
	if _, err := m.RemoveSource(m.t.Context(), auth.Operator, source, Removal{Purge: true}); !m.refused(err) {
		for c := range m.sources {
			m.withdraw(c, source)
		}
	}
	return "purge " + source
}

// exported is a thread of an export.
type exported struct {
	ID            string
	Staff, Hidden bool
	Messages      []struct {
		ID, Text  string
		Recovered bool
	}
}

func (e exported) copies() (copies []stored) {
	for _, message := range e.Messages {
		if n, _ := strconv.Atoi(strings.Split(message.ID, "@")[0]); !message.Recovered {
			copies = append(copies, stored{n, e.Staff})
		}
	}
	return copies
}

func (s installation) threads(all bool) (threads []exported) {
	for line := range strings.Lines(s.export(all)) {
		var thread exported
		if errtest.Check(s.t, json.Unmarshal([]byte(line), &thread)); len(thread.Messages) > 0 {
			threads = append(threads, thread)
		}
	}
	return threads
}

func (m *model) decide() string {
	threads := m.threads(true)
	if len(threads) == 0 {
		return m.receive()
	}
	thread := pick(m, threads)
	edit := Edit{
		Thread: thread.ID, Revision: m.thread(thread.ID).Revision, MessageID: pick(m, thread.Messages).ID, Target: pick(m, threads).ID,
		Action: pick(m, []corpus.Action{corpus.Hide, corpus.Hide, corpus.Unhide, corpus.Split, corpus.Split, corpus.Merge, corpus.Duplicate, corpus.MarkFix}),
	}
	decision, err := m.Curate(m.t.Context(), curator, edit)
	if m.refused(err) {
		return fmt.Sprint("refused: ", err)
	}
	m.undoable = append(m.undoable, decision)
	for _, c := range thread.copies() {
		switch edit.Action {
		case corpus.Hide:
			m.hiddenBy[c] = append(m.hiddenBy[c], decision.ID)
		case corpus.Unhide:
			delete(m.hiddenBy, c)
		}
	}
	equal(m.t, "shown when asked", edit.Action == corpus.Unhide && m.thread(thread.ID).Hidden, false)
	return fmt.Sprint(edit.Action, thread.copies(), " at ", edit.MessageID)
}

func (m *model) undo() string {
	if len(m.undoable) == 0 {
		return "nothing to undo"
	}
	n := m.random.IntN(len(m.undoable))
	decision := m.undoable[n]
	m.undoable = slices.Delete(m.undoable, n, n+1)
	if _, err := m.Undo(m.t.Context(), curator, decision.ID); !m.refused(err) {
		for c, ids := range m.hiddenBy {
			m.hiddenBy[c] = slices.DeleteFunc(ids, func(id string) bool { return id == decision.ID })
		}
	}
	return fmt.Sprint("undo ", decision.Action, " ", decision.Key)
}

func (m *model) erase() string {
	threads := m.threads(true)
	if len(threads) == 0 {
		return m.receive()
	}
	thread := pick(m, threads)
	one := pick(m, thread.copies()).mail
	what := Erasure{Thread: thread.ID, MessageID: fmt.Sprint(one, "@example.org"), Person: m.random.IntN(3) == 0}
	m.installation.erase(what)
	for n, l := range m.letters {
		byPerson := what.Person && l.from == m.letters[one].from
		if n == one || byPerson {
			m.erased[n] = true
			delete(m.sources, stored{n, true})
			delete(m.sources, stored{n, false})
		}
	}
	return fmt.Sprint("erase ", one, ", person ", what.Person)
}

func (m *model) compare(s installation) {
	s.t.Helper()
	found := 0
	for _, thread := range s.threads(true) {
		for _, c := range thread.copies() {
			found++
			equal(s.t, fmt.Sprint(c, " is meant to be stored"), m.sources[c] != nil, true)
		}
		m.compareTexts(thread)
	}
	equal(s.t, "copies stored", found, len(m.sources))
	for _, thread := range s.threads(false) {
		for _, c := range thread.copies() {
			equal(s.t, fmt.Sprint(c, " may be public"), !c.staff && len(m.hiddenBy[c]) == 0, true)
		}
	}
	all := s.export(true)
	for n := range m.erased {
		equal(s.t, fmt.Sprint("erased mail ", n, " is left"), strings.Contains(all, fmt.Sprintf("token%dx", n)), false)
	}
}

func (m *model) compareTexts(thread exported) {
	for _, message := range thread.Messages {
		if message.Recovered {
			continue
		}
		n, _ := strconv.Atoi(strings.Split(message.ID, "@")[0])
		want := m.letters[n].body
		if m.erased[m.parents[n]] {
			want = "[erased]\n\n" + sentence(n)
		}
		equal(m.t, "text of "+message.ID, strings.TrimSpace(message.Text), want)
	}
}
