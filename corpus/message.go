// Package corpus holds errlore's nouns: messages, the threads that they form, and how each thread
// was resolved. Package store keeps them. The numbers in cbor tags are the stored format: a number
// is never reused for another meaning.
package corpus

import (
	"iter"
	"slices"
	"strings"
	"time"

	"errlore/text/lines"
)

// Message is one mail, post or section of documentation, decoded and masked.
type Message struct {
	// ID is the source's own id: for mail, the Message-ID without its angle brackets.
	ID string `cbor:"1,keyasint,omitempty"`
	// Key is the message's identity in the whole corpus. Decisions attach to it.
	Key string `cbor:"2,keyasint,omitempty"`
	// Kind says what sort of message this is. Its reader sets it.
	Kind Kind `cbor:"17,keyasint,omitempty"`
	// Topic names the thread when the source states it, as forums and exports do.
	Topic string `cbor:"3,keyasint,omitempty"`
	// Position orders the messages of one Topic. Dates decide where it is equal.
	Position int    `cbor:"4,keyasint,omitempty"`
	Subject  string `cbor:"5,keyasint,omitempty"`
	Author   string `cbor:"6,keyasint,omitempty"`
	// Sender is a keyed hash of the sender's address, or empty when the source gives none.
	Sender string    `cbor:"7,keyasint,omitempty"`
	Date   time.Time `cbor:"8,keyasint,omitzero"`
	// ReplyTo is the ID of the message that this one answers.
	ReplyTo string `cbor:"9,keyasint,omitempty"`
	// References are the IDs of the message's ancestors, oldest first.
	References  []string     `cbor:"10,keyasint,omitempty"`
	Text        string       `cbor:"11,keyasint,omitempty"`
	Attachments []Attachment `cbor:"12,keyasint,omitempty"`
	// Places lists everywhere that the message was seen, sorted.
	Places []Place `cbor:"13,keyasint,omitempty"`
	// Accepted is the forum's own mark on the answer. On a ticket, it marks the resolution or the closing comment.
	Accepted bool `cbor:"14,keyasint,omitempty"`
	// Internal marks what a help desk keeps from its users. It is never public, whatever its source is.
	Internal bool `cbor:"41,keyasint,omitempty"`
	// License is the licence that the source states for the text, such as "CC BY-SA 4.0".
	License  string   `cbor:"15,keyasint,omitempty"`
	Fidelity Fidelity `cbor:"16,keyasint,omitempty"`
	// OwnSubject says that the first message of a Topic has its own Subject, and not the thread's title.
	OwnSubject bool `cbor:"24,keyasint,omitempty"`
	// Person stands in for Sender within one thread of a public export, where someone writes under two names.
	Person string `cbor:"25,keyasint,omitempty"`
	// Pin names the conversation that a mail was in, where an erasure has taken away what showed that.
	Pin string `cbor:"40,keyasint,omitempty"`
	// Origins says how the message came to each of its places, sorted. Read it with Brought.
	Origins []Origin `cbor:"18,keyasint,omitempty"`

	// Spans gives each line of Text its role. Derived.
	Spans []Span `cbor:"-"`
	// Recovered marks a message that survives only inside another's quotes. Derived.
	Recovered bool `cbor:"-"`
	// Member is the message's place in its Family, by which the store knows it again in a thread.
	Member int `cbor:"-"`
}

// Kind is the sort of place that a message was written for.
type Kind string

// The kinds of message.
const (
	// Mail never changes once it is sent, and reaches us in copies that lists and archives have altered.
	Mail Kind = "mail"
	// Forum is a post in a topic. Its author may edit or delete it.
	Forum Kind = "forum"
	// Ticket is a report or a comment in a help desk or a tracker.
	Ticket Kind = "ticket"
	// Doc is a section of documentation. Its Topic is its page, but it is a thread by itself.
	Doc Kind = "doc"
)

// Editable reports whether a message's origin may change it, so that a later copy replaces an earlier.
func (k Kind) Editable() bool { return k.Posted() || k == Doc }

// Posted reports whether a message was written into a topic, and not sent.
func (k Kind) Posted() bool { return k == Forum || k == Ticket }

// InferKind gives a Kind to a message that was stored or exported without one.
func (m *Message) InferKind() {
	switch {
	case m.Kind != "":
	case m.Topic == "" || IsMessageID(m.ID) || m.isKeyedAsMail():
		m.Kind = Mail
	default:
		m.Kind = Forum
	}
}

// isKeyedAsMail knows mail whose Message-ID lacks an "@" even after an export has given it a Topic:
// its key names only its list. So does that of an admin's known issue, which has no author.
func (m *Message) isKeyedAsMail() bool {
	key := ForAudience(false, m.Key)
	return m.Author != "" && slices.ContainsFunc(m.Places, func(p Place) bool { return key == NewKey(p.Source, m.ID) })
}

// Attachment is a file sent with a message. Only text files keep their content.
type Attachment struct {
	Name string `json:"name" cbor:"1,keyasint,omitempty"`
	Text string `json:"text,omitempty" cbor:"2,keyasint,omitempty"`
}

// Place is one source that holds a message, and the message's page there when that is known.
type Place struct {
	Source string `cbor:"1,keyasint,omitempty"`
	URL    string `cbor:"2,keyasint,omitempty"`
}

// Fidelity says how close a copy is to what its author wrote. A worse copy never replaces a better.
type Fidelity int8

// The forms in which a message reaches us, best first.
const (
	Original Fidelity = 0  // raw mail, an API reply, a dump
	Rendered Fidelity = -1 // a web page made from the original
	Abridged Fidelity = -2 // a feed entry, which may be cut short
)

// Role is what a line of a message is.
type Role = lines.Role

// The roles of a line, which package lines describes.
const (
	Own         = lines.Own
	Output      = lines.Output
	Quote       = lines.Quote
	NewQuote    = lines.NewQuote
	Attribution = lines.Attribution
	Signature   = lines.Signature
	Footer      = lines.Footer
	Legal       = lines.Legal
	Debris      = lines.Debris
)

// Span is a run of whole lines with one role. It starts where the span before it ends.
type Span struct {
	_    struct{} `cbor:",toarray"`
	End  int      // byte offset into the text, after the last line's newline
	Role Role
}

// Blocks yields the whole text, run by run. Text that no span covers is the author's own.
func (m *Message) Blocks() iter.Seq2[Role, string] {
	return func(yield func(Role, string) bool) {
		start := 0
		for _, span := range m.Spans {
			end := min(span.End, len(m.Text))
			if end > start && !yield(span.Role, m.Text[start:end]) {
				return
			}
			start = max(start, end)
		}
		if start < len(m.Text) {
			yield(Own, m.Text[start:])
		}
	}
}

// SaysAnything reports whether the message has words or output of its author's own.
func (m *Message) SaysAnything() bool {
	for role, block := range m.Blocks() {
		isAuthors := role == Own || role == Output
		if isAuthors && strings.TrimSpace(block) != "" {
			return true
		}
	}
	return false
}

// Evidence returns what the message adds to its thread: its telling lines and text attachments.
func (m *Message) Evidence() string {
	var parts []string
	for role, block := range m.Blocks() {
		if role.Telling() {
			parts = append(parts, block)
		}
	}
	for _, file := range m.Attachments {
		parts = append(parts, "\n", file.Name, "\n", file.Text)
	}
	return strings.Join(parts, "")
}

// Place returns where to read the message at its origin, preferring a place that has a page.
func (m *Message) Place() Place {
	for _, place := range m.Places {
		if place.URL != "" {
			return place
		}
	}
	if len(m.Places) == 0 {
		return Place{}
	}
	return m.Places[0]
}

// Rewrite passes all of the message's words through a function, and reports whether that changed any.
func (m *Message) Rewrite(rewrite func(string) string) (changed bool) {
	fields := []*string{&m.Subject, &m.Author, &m.Text}
	for i := range m.Attachments {
		fields = append(fields, &m.Attachments[i].Name, &m.Attachments[i].Text)
	}
	for _, field := range fields {
		before := *field
		*field = rewrite(before)
		changed = changed || *field != before
	}
	return changed
}

// Size is about how many bytes the message holds.
func (m *Message) Size() int {
	size := 200 + len(m.Text) + 60*len(m.References)
	for _, file := range m.Attachments {
		size += len(file.Name) + len(file.Text)
	}
	return size
}

// HeadingJoint stands between the headings in the title of a section of documentation.
const HeadingJoint = " › "
