package erased

import (
	"cmp"
	"slices"

	"errlore/corpus"
)

// An anchor is taken at every few words of prose, so that any copy of minCopy words holds one.
const (
	anchorWords = 5
	anchorEvery = minCopy - anchorWords + 1
)

// Drafts makes the traces of erased messages. What somebody else had written before is not their authors'
// to take away, so every message that stays should go through Compare.
type Drafts struct {
	drafts []*draft
	// written knows the messages and topics of their conversations. It dates a message so that no wrong
	// clock puts it before one that it follows.
	written map[corpus.Hash]int64
	// dates are those of the erased messages.
	dates map[int64]bool
	precedence
}

// NewDrafts returns none yet.
func NewDrafts() *Drafts {
	return &Drafts{written: map[corpus.Hash]int64{}, dates: map[int64]bool{}, precedence: precedence{uses: map[uint64]use{}}}
}

type draft struct {
	corpus.Trace
	passages []passage
	// subjects are those that the erased messages were the first in their conversation to use.
	subjects []corpus.Hash
}

// Add takes a conversation in reading order, with the roles of its lines. names are those of an erased
// person, and titles those that admins gave the thread.
func (all *Drafts) Add(conversation []corpus.Message, erased map[int]bool, names, titles []string) {
	d := newDraft(names, titles)
	var earlier Others
	var sent int64
	taken := map[corpus.Hash]bool{subjectHash(0, ""): true}
	for i := range conversation {
		m, subject := &conversation[i], subjectHash(0, conversation[i].Subject)
		sent = max(sent+1, dateAt(conversation[i:]))
		for _, tie := range ownTies(m) {
			all.written[tie] = sent
		}
		d.Ties = append(append(d.Ties, ownTies(m)...), hintsOf(m)...)
		if !erased[i] {
			for _, p := range passagesOf(m) {
				earlier.addWords(p.words())
			}
			taken[subject] = true
			continue
		}
		all.dates[m.Date.Unix()] = true
		if d.Authors = append(d.Authors, authorHashes(m.Author)...); !isScrap(m) {
			d.Since = cmp.Or(d.Since, m.Date)
		}
		for _, p := range passagesOf(m) {
			words := p.words()
			p.own = unmatchedLines(words, earlier.wrote(words))
			d.passages = append(d.passages, p)
			all.claim(p, sent)
		}
		if !taken[subject] {
			d.subjects = append(d.subjects, subject)
			all.note(uint64(subject), sent, false)
		}
	}
	all.drafts = append(all.drafts, d)
}

func newDraft(names, titles []string) *draft {
	d := &draft{}
	for _, author := range names {
		d.Phrases, d.Authors = append(d.Phrases, nameHashes(author)...), append(d.Authors, authorHashes(author)...)
	}
	for _, title := range titles {
		d.Ties = append(d.Ties, subjectTie(title))
	}
	return d
}

// dateAt dates the first of some messages. A recovered one may have only the date of the mail that quotes it.
func dateAt(messages []corpus.Message) int64 {
	if i := slices.IndexFunc(messages, func(m corpus.Message) bool { return !m.Date.IsZero() }); i >= 0 {
		return writtenAt(&messages[i])
	}
	return 0
}

// MayBeCopy reports whether a message has the id, the topic or the date of one in the drafts' conversations.
func (all *Drafts) MayBeCopy(m *corpus.Message) bool {
	return all.dates[m.Date.Unix()] || slices.ContainsFunc(ownTies(m), all.isTie)
}

func (all *Drafts) isTie(tie corpus.Hash) bool {
	_, known := all.written[tie]
	return known
}

// Compare weighs a message that stays against the drafts, and reports whether their traces may change it.
func (all *Drafts) Compare(m *corpus.Message) bool {
	ties := tiesOn(m)
	sent, member := all.written[ties[0]]
	if !member {
		sent = writtenAt(m)
	}
	return all.compare(m, sent) || isKnownIssue(m) || slices.ContainsFunc(ties, all.isTie)
}

// Traces returns a trace for each conversation.
func (all *Drafts) Traces() []corpus.Trace {
	traces := make([]corpus.Trace, len(all.drafts))
	for i, d := range all.drafts {
		t := d.Trace
		for _, p := range d.passages {
			words, common := all.original(p)
			for start, end := range phrases(words) {
				t.Phrases = append(t.Phrases, hashWords(0, words[start:end]))
			}
			t.Anchors = append(t.Anchors, anchorsIn(words, common)...)
		}
		for _, subject := range d.subjects {
			if !all.uses[uint64(subject)].borrowed {
				t.Phrases = append(t.Phrases, subject)
			}
		}
		for _, list := range []*[]corpus.Hash{&t.Ties, &t.Phrases, &t.Anchors, &t.Authors} {
			*list = slices.Clone(slices.Compact(slices.Sorted(slices.Values(*list))))
		}
		traces[i] = t
	}
	return traces
}
