package corpus

import (
	"slices"
	"time"

	"errlore/text/clue"
	"errlore/text/version"
)

// Thread is a conversation with all its text.
type Thread struct {
	Record
	// Messages are in reading order, the question first.
	Messages []Message
}

// Root returns the first message that is stored in its own right. Its key gives the thread its id.
func (t *Thread) Root() *Message {
	return &t.Messages[max(0, slices.IndexFunc(t.Messages, func(m Message) bool { return !m.Recovered }))]
}

// Position returns the place of the message with this ID, or -1.
func (t *Thread) Position(messageID string) int {
	return slices.IndexFunc(t.Messages, func(m Message) bool { return m.ID == messageID })
}

// Record is all that reranking and a search result need to know of a thread, without its text.
type Record struct {
	ID    string `cbor:"1,keyasint,omitempty"`
	Title string `cbor:"2,keyasint,omitempty"`
	// URL and Source are those of the first message.
	URL    string `cbor:"3,keyasint,omitempty"`
	Source string `cbor:"4,keyasint,omitempty"`
	// Sources lists every source that holds one of the messages, sorted.
	Sources []string  `cbor:"5,keyasint,omitempty"`
	Staff   bool      `cbor:"6,keyasint,omitempty"`
	Hidden  bool      `cbor:"7,keyasint,omitempty"`
	Started time.Time `cbor:"8,keyasint,omitzero"`
	Updated time.Time `cbor:"9,keyasint,omitzero"`
	// Length counts the messages.
	Length int `cbor:"10,keyasint,omitempty"`
	// Joined counts those of them that are part of another's Post.
	Joined int `cbor:"40,keyasint,omitempty"`
	// Opening is the start of the question, without the greeting.
	Opening    Excerpt    `cbor:"11,keyasint,omitzero"`
	Resolution Resolution `cbor:"12,keyasint,omitzero"`
	// Findings holds the clues of each message that has any, in reading order.
	Findings []Finding `cbor:"13,keyasint,omitempty"`
	// DuplicateOf is the key of a message in the thread that an admin says this one repeats.
	DuplicateOf string `cbor:"14,keyasint,omitempty"`
	// Revision counts the admins' changes to this thread. An edit states the revision that it
	// saw, so that it cannot overwrite another's unseen.
	Revision int `cbor:"15,keyasint,omitempty"`
	// License is the licence that the source states for the first message.
	License  string   `cbor:"16,keyasint,omitempty"`
	Remedies []Remedy `cbor:"17,keyasint,omitempty"`
	// Gist holds the lines that tell most of the thread, beyond those above. A search quotes the one that matches.
	Gist []Excerpt `cbor:"18,keyasint,omitempty"`
	// Doc marks a section of documentation.
	Doc bool `cbor:"30,keyasint,omitempty"`
	// Overrules is what DuplicateOf was until an admin gave this thread a fix of its own.
	Overrules string `cbor:"23,keyasint,omitempty"`
	// Seq is the sequence number of the thread's last change. The store sets it.
	Seq int64 `cbor:"-"`
}

// IsKnownIssue reports whether an admin wrote the thread, and no other has been merged with it.
func (r *Record) IsKnownIssue() bool { return r.Source == KnownIssues && r.Length == 1 }

// Errors returns the distinctive errors that the thread shows, each once, the question's first.
func (r *Record) Errors(limit int) []clue.Error {
	var found []clue.Error
	for _, finding := range r.Findings {
		for _, e := range finding.Clues.Errors {
			if len(found) == limit {
				return found
			}
			if !e.Generic && !slices.ContainsFunc(found, func(f clue.Error) bool { return f.Key == e.Key }) {
				found = append(found, e)
			}
		}
	}
	return found
}

// Excerpt is a few lines of one message.
type Excerpt struct {
	MessageID string `cbor:"1,keyasint,omitempty"`
	Text      string `cbor:"2,keyasint,omitempty"`
}

// Finding is what one message shows of a failure.
type Finding struct {
	MessageID string `cbor:"1,keyasint,omitempty"`
	// Position is the message's place in its thread; 0 is the question.
	Position int        `cbor:"2,keyasint,omitempty"`
	Clues    clue.Clues `cbor:"3,keyasint,omitzero"`
}

// Viewer is who reads. The zero value is the public.
type Viewer struct {
	Staff  bool // may read staff-only sources
	Hidden bool // may read threads that an admin has hidden
}

// Everything is the viewer from whom nothing is kept.
var Everything = Viewer{Staff: true, Hidden: true}

// Sees reports whether the viewer may read the thread.
func (v Viewer) Sees(r *Record) bool {
	passesStaff, passesHidden := v.Staff || !r.Staff, v.Hidden || !r.Hidden
	return passesStaff && passesHidden
}

// Checkpoint names a moment in one store's history. An index that holds it has every change up to Seq.
type Checkpoint struct {
	Store string `json:"store"`
	Seq   int64  `json:"seq"`
	Rules int    `json:"rules"`
}

// Change is the state of one thread after its latest change.
type Change struct {
	Seq int64
	ID  string
	// Thread is nil when the thread is gone.
	Thread *Thread
}

// Status returns the status by which the thread is ranked, filtered and counted: an obsolete fix is none.
func (r *Record) Status() Status {
	switch {
	case r.Resolution.Status.HasFix() && !r.Resolution.Obsolete:
		return r.Resolution.Status
	case r.Doc:
		return Reference
	}
	return Open
}

// Versions returns every version that the thread names.
func (r *Record) Versions() []version.Version {
	versions := slices.Clone(r.Resolution.Versions)
	for _, finding := range r.Findings {
		versions = append(versions, finding.Clues.Versions...)
	}
	return versions
}
