package corpus

import (
	"fmt"
	"slices"
	"time"

	"errlore/text/version"
)

// Action is a kind of decision.
type Action string

// What an admin can decide about a thread.
const (
	MarkFix   Action = "mark-fix"  // the message at Key is the fix
	WriteFix  Action = "write-fix" // Text, in Markdown, is the fix
	Reopen    Action = "reopen"    // the thread has no fix
	Obsolete  Action = "obsolete"  // the fix no longer applies; Target may supersede it
	Duplicate Action = "duplicate" // the thread repeats Target's
	Merge     Action = "merge"     // the thread and Target's are one
	Split     Action = "split"     // the message at Key and the replies to it are a thread of their own
	Retitle   Action = "retitle"   // Text is the title
	Restate   Action = "restate"   // a known issue's problem was rewritten; Text is what it was before
	Hide      Action = "hide"
	Unhide    Action = "unhide"
	Erase     Action = "erase" // only logged, with a count in Text: an erasure has no undo
)

// Decision is an admin's word on a thread. It attaches to message keys, never to thread ids, so
// that no later import or rethreading can undo it. Decisions apply in the order they were made.
type Decision struct {
	ID     string `json:"id"`
	Action Action `json:"action"`
	// Key is the message decided on; for a decision about a whole thread, its first message.
	Key string `json:"key"`
	// Target is the key of a message in the other thread, for an action that has one. For MarkFix
	// and Split it is the thread's first message, since Key may not be stored, or not stay in the thread.
	Target   string            `json:"target,omitempty"`
	Text     string            `json:"text,omitempty"`
	Versions []version.Version `json:"versions,omitempty"`
	By       string            `json:"by"`
	At       time.Time         `json:"at"`
	// Covers has the keys of all the messages that a Hide or an Unhide is about, so that it holds for
	// each of them however they are regrouped. Marks knows them even if a namesake takes their key.
	Covers []string `json:"covers,omitempty"`
	Marks  []string `json:"marks,omitempty"`
	// UndoneBy names who took the decision back. It then has no effect, but stays in the audit log.
	UndoneBy string `json:"undone_by,omitempty"`
}

// Cover makes a Hide or an Unhide hold for some more messages.
func (d *Decision) Cover(messages []Message) {
	covers, marks := slices.Clone(d.Covers), slices.Clone(d.Marks)
	for i := range messages {
		if m := &messages[i]; !m.Recovered {
			covers, marks = append(covers, m.Key), append(marks, m.Mark())
		}
	}
	slices.Sort(covers)
	slices.Sort(marks)
	d.Covers, d.Marks = slices.Compact(covers), slices.Compact(marks)
}

// Mark tells a message from others under its key, without its text.
func (m *Message) Mark() string {
	return HashOf(fmt.Sprintln(ForAudience(false, SharedID(m.Key)), m.Date.Unix(), m.Author)).String()
}

// Keys returns the keys of the messages that the decision attaches to. They must be in one family.
func (d *Decision) Keys() []string {
	keys := append([]string{d.Key}, d.Covers...)
	if d.Target != "" && !d.PointsElsewhere() {
		keys = append(keys, d.Target)
	}
	return keys
}

// Rekey changes each key that the decision names.
func (d *Decision) Rekey(to func(key string) string) {
	d.Key, d.Covers = to(d.Key), slices.Clone(d.Covers)
	if d.Target != "" {
		d.Target = to(d.Target)
	}
	for i, key := range d.Covers {
		d.Covers[i] = to(key)
	}
}

// Undoable reports whether the decision can still be taken back.
func (d Decision) Undoable() bool { return d.UndoneBy == "" && d.Action != Erase }

// AboutHiding reports whether the decision is a Hide or an Unhide.
func (d *Decision) AboutHiding() bool { return d.Action == Hide || d.Action == Unhide }

// PointsElsewhere reports whether Target is in a thread that the decision leaves as it is.
func (d *Decision) PointsElsewhere() bool { return d.Action == Duplicate || d.Action == Obsolete }

// Decided returns those of its family's decisions that bear on the thread.
func (t *Thread) Decided(decisions []Decision) []Decision {
	return slices.DeleteFunc(slices.Clone(decisions), func(d Decision) bool { return !slices.ContainsFunc(d.Keys(), t.Concerns) })
}

// Among leaves out the decisions on the other threads of its family. A thread that was split off, or that
// began as a reply, still names a message of another as its parent, and would take those for its own.
func (t *Thread) Among(family []*Thread, decisions []Decision) []Decision {
	return slices.DeleteFunc(slices.Clone(decisions), func(d Decision) bool {
		holds := func(thread *Thread) bool {
			return slices.ContainsFunc(thread.Messages, func(m Message) bool { return slices.Contains(d.Keys(), m.Key) })
		}
		return !holds(t) && slices.ContainsFunc(family, holds)
	})
}

// GivesFix reports whether the action makes something the thread's fix.
func (a Action) GivesFix() bool { return a == MarkFix || a == WriteFix }

// RevisionAfter counts the changes that its family's decisions have made to the thread: making each,
// and undoing it.
func (t *Thread) RevisionAfter(decisions []Decision) (revision int) {
	for _, decision := range t.Decided(decisions) {
		if revision++; decision.UndoneBy != "" {
			revision++
		}
	}
	return revision
}
