package erased

import (
	"slices"

	"errlore/corpus"
	"errlore/derive"
	"errlore/derive/roles"
	"errlore/text/lines"
)

// Filter applies some erasures to messages. It is for one goroutine.
type Filter struct {
	bans     map[corpus.Hash]bool
	byTie    map[corpus.Hash][]*trace
	byAnchor map[corpus.Hash]*trace
	reader   lines.Reader
}

// NewFilter returns the filter of some erasures.
func NewFilter(erasures ...corpus.Erasure) *Filter {
	f := &Filter{bans: map[corpus.Hash]bool{}, byTie: map[corpus.Hash][]*trace{}, byAnchor: map[corpus.Hash]*trace{}}
	for _, erasure := range erasures {
		f.add(erasure)
	}
	return f
}

func (f *Filter) add(erasure corpus.Erasure) {
	for _, ban := range erasure.Bans {
		f.bans[ban] = true
	}
	for _, stored := range erasure.Traces {
		t := &trace{stored}
		for _, tie := range t.Ties {
			f.byTie[tie] = append(f.byTie[tie], t)
		}
		for _, anchor := range t.Anchors {
			if first := f.byAnchor[anchor]; first == nil || t.precedes(first) {
				f.byAnchor[anchor] = t
			}
		}
	}
}

func (f *Filter) empty() bool { return len(f.bans) == 0 && len(f.byTie) == 0 }

func (f *Filter) hasBan(ban corpus.Hash) bool { return f.bans[ban] }

// Bans reports whether a message is erased, or is by an erased person.
func (f *Filter) Bans(m *corpus.Message) bool {
	return !f.empty() && slices.ContainsFunc(slices.Concat(CopyBans(m), ownTies(m), bansOnAuthor(m)), f.hasBan)
}

// BansAuthor is the quicker half of Bans: whether a message is by an erased person.
func (f *Filter) BansAuthor(m *corpus.Message) bool {
	return slices.ContainsFunc(bansOnAuthor(m), f.hasBan)
}

// BansQuotesOf reports whether what a message attributes to a name is an erased person's.
func (f *Filter) BansQuotesOf(name Name, m *corpus.Message) bool {
	return len(name) > 0 && slices.ContainsFunc(m.Places, func(p corpus.Place) bool { return f.bans[QuoteBan(p.Source, name)] })
}

// Learn adds to an erasure a banned message that it has not met, such as an erased person's new mail,
// so that the replies lose their quotes of it too.
func (f *Filter) Learn(m corpus.Message, into *corpus.Erasure) {
	if f.BansKey(m.Key) || f.bans[SharedIDBan(m.Key)] {
		return
	}
	read := slices.DeleteFunc(roles.Annotate([]corpus.Message{m}), func(m corpus.Message) bool { return m.Recovered })
	drafts := NewDrafts()
	drafts.Add(read, map[int]bool{0: true}, nil, nil)
	if m.ReplyTo != "" || m.Position > 0 { // the subject is somebody else's
		drafts.drafts[0].subjects = nil
	}
	f.Extend(into, corpus.Erasure{Bans: append(CopyBans(&m), IDBan(m.Key)), Traces: drafts.Traces()})
}

// Extend adds to an erasure, and to the filter.
func (f *Filter) Extend(erasure *corpus.Erasure, more corpus.Erasure) {
	f.add(more)
	erasure.Bans, erasure.Traces = append(erasure.Bans, more.Bans...), append(erasure.Traces, more.Traces...)
}

// SharedIDBan stands in for the IDBan of an erased mail whose Message-ID is somebody else's too.
func SharedIDBan(key string) corpus.Hash { return ban("met", plainKey(key)) }

// Key returns the key by which decisions know a message: its own, unless it is an erased mail.
func (f *Filter) Key(key string) string {
	if !f.bans[IDBan(key)] || !corpus.IsMessageID(key) {
		return key
	}
	return corpus.ForAudience(corpus.IsStaff(key), corpus.NewKey("", Pseudonym(key)))
}

// BansKey reports whether a key is that of an erased message.
func (f *Filter) BansKey(key string) bool { return f.bans[IDBan(key)] || f.bans[keyBan(key)] }

// Disown replaces the erased Message-IDs that a reply names, and reports whether there were any.
func (f *Filter) Disown(m *corpus.Message) (changed bool) {
	if f.empty() {
		return false
	}
	rename := func(id string) string {
		if !corpus.IsMessageID(id) || !f.bans[IDBan(m.KeyOf(id))] {
			return id
		}
		changed = true
		return Pseudonym(m.KeyOf(id))
	}
	m.ReplyTo, m.References = rename(m.ReplyTo), slices.Clone(m.References)
	for i, id := range m.References {
		m.References[i] = rename(id)
	}
	return changed
}

// tiedTo returns the traces of the conversation that a message is in.
func (f *Filter) tiedTo(m *corpus.Message) (traces []*trace) {
	// Traces of the first format are tied by the links of their family.
	ties := append(derive.Links(m), tiesOn(m)...)
	if isKnownIssue(m) {
		ties = append(ties, subjectTie(m.Subject))
	}
	for _, tie := range ties {
		traces = appendNew(traces, f.byTie[tie]...)
	}
	return traces
}

// isKnownIssue knows what may be a cleaned copy of a thread, which quotes with no marks.
func isKnownIssue(m *corpus.Message) bool { return m.Place().Source == corpus.KnownIssues }

// suggestedBy returns the traces that some words may be a quote of.
func (f *Filter) suggestedBy(words []word) (traces []*trace) {
	for i := 0; i+anchorWords <= len(words); i++ {
		if t := f.byAnchor[hashWords(0, words[i:i+anchorWords])]; t != nil {
			traces = appendNew(traces, t)
		}
	}
	return traces
}

func appendNew(traces []*trace, more ...*trace) []*trace {
	for _, t := range more {
		if !slices.Contains(traces, t) {
			traces = append(traces, t)
		}
	}
	return traces
}
