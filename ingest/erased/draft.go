package erased

import (
	"cmp"
	"slices"
	"strings"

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

// Add takes a conversation in reading order, with the roles of its lines. person is who is erased, if
// anyone, and titles are those that admins gave the thread.
func (all *Drafts) Add(conversation []corpus.Message, erased map[int]bool, person Names, titles []string) {
	d := &draft{}
	d.addAuthor(person)
	for _, name := range person {
		d.Phrases = append(d.Phrases, nameHash(0, name.Key()), nameHash(0, strings.Join(name, " ")))
	}
	for _, title := range titles {
		d.Ties = append(d.Ties, subjectTie(title))
	}
	var earlier Others
	var sent int64
	for i := range conversation {
		m := &conversation[i]
		sent = max(sent+1, dateAt(conversation[i:]))
		for _, tie := range ownTies(m) {
			d.Ties, all.written[tie] = append(d.Ties, tie), sent
		}
		if d.Ties = append(d.Ties, hintsOf(m)...); erased[i] {
			all.take(d, m, sent, &earlier)
		} else {
			earlier.addWritten(m)
		}
	}
	all.drafts = append(all.drafts, d)
}

// take adds an erased message to a draft, without what others had written earlier in its conversation.
func (all *Drafts) take(d *draft, m *corpus.Message, sent int64, earlier *Others) {
	d.addAuthor(Forms(m.Author))
	if all.dates[m.Date.Unix()] = true; !isScrap(m) {
		d.Since = cmp.Or(d.Since, m.Date)
	}
	for _, p := range passagesOf(m) {
		words := p.words()
		p.own = unmatchedLines(words, earlier.wrote(words))
		d.passages = append(d.passages, p)
		all.claim(p, sent)
	}
	if subject := subjectHash(0, m.Subject); subject != subjectHash(0, "") && !earlier.phrases[subject] {
		d.subjects = append(d.subjects, subject)
		all.note(uint64(subject), sent, false)
	}
}

func (d *draft) addAuthor(names Names) {
	for _, word := range slices.Concat(names...) {
		d.Authors = append(d.Authors, nameHash(0, word))
	}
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
