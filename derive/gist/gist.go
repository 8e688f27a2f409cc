// Package gist picks the lines of a thread that a paste is likeliest to match, so that a search can show
// one without reading the thread. Those are the lines that bring most new words for their length, and
// those that speak of a failure.
package gist

import (
	"cmp"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/internal/hashed"
	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/prose"
	"errlore/text/words"
)

// Limits, in bytes.
const (
	maxGist = 800
	// maxRead is how much of a thread is looked at, and maxMessageRead how much of one message.
	maxRead, maxMessageRead = 24 << 10, 6 << 10
)

// failureWorth is how many new words a line that speaks of a failure is worth.
const failureWorth = 8

// source is the text of one message.
type source struct{ messageID, text string }

// line is one that may go into the gist, as a range of its source.
type line struct {
	*source
	start, end int
	// number is its place among the thread's.
	number int
	worth  float32
}

// reader weighs each line by what it adds to those before it, and to the rest of the record.
type reader struct {
	// seen holds the hashes of words, and of whole lines.
	seen  hashed.Table[uint64, bool]
	lines []line
}

// Of returns the gist of a thread whose record is otherwise complete, in reading order.
func Of(thread *corpus.Thread) []corpus.Excerpt {
	var r reader
	r.weigh(thread.Title)
	r.weigh(thread.Opening.Text)
	for i, left := 0, maxRead; i < len(thread.Messages) && left > 0; i++ {
		text := ascii.Head(thread.Messages[i].Evidence(), maxMessageRead)
		quoted := quotedOf(&thread.Record, i)
		if mostlyQuoted := 4*len(quoted) > 3*len(text); mostlyQuoted {
			continue
		}
		r.weigh(quoted)
		for _, e := range thread.ErrorsAt(i) {
			r.weigh(e.Text)
		}
		r.read(&source{thread.Messages[i].ID, text})
		left -= len(text)
	}
	return joined(worthiest(r.lines))
}

// quotedOf returns the remedies that a record holds of the message at a position.
func quotedOf(record *corpus.Record, position int) (quoted string) {
	for i := range record.Remedies {
		if remedy := &record.Remedies[i]; remedy.Position == position {
			quoted += remedy.Excerpt + "\n"
		}
	}
	return quoted
}

func (r *reader) read(from *source) {
	const overhead = 30 // bytes, or a line of one word would always win
	for start, end := range lines.Statements(from.text) {
		if worth := r.weigh(from.text[start:end]); worth > 0 {
			r.lines = append(r.lines, line{from, start, end, len(r.lines), float32(worth) / float32(end-start+overhead)})
		}
	}
}

// weigh counts a text's telling words that are new.
func (r *reader) weigh(text string) (worth int) {
	var whole uint64
	fails := false
	for w := range prose.Words(text) {
		word := text[w.Start:w.End]
		if len(word) < 3 || ascii.Digits[word[0]] {
			continue
		}
		whole, fails = whole*31+w.Hash, fails || words.IsFailure(word)
		if r.isNew(w.Hash) && !words.IsEveryday(word) {
			worth++
		}
	}
	if fails && r.isNew(whole) {
		worth += failureWorth
	}
	return worth
}

func (r *reader) isNew(hash uint64) bool {
	if r.seen.Get(hash) {
		return false
	}
	r.seen.Put(hash, true)
	return true
}

// worthiest keeps the best lines that fit, in their order.
func worthiest(all []line) (kept []line) {
	slices.SortFunc(all, func(a, b line) int { return cmp.Or(cmp.Compare(b.worth, a.worth), a.number-b.number) })
	room := maxGist
	for _, l := range all {
		if size := l.end - l.start; size <= room {
			kept, room = append(kept, l), room-size
		}
	}
	slices.SortFunc(kept, func(a, b line) int { return a.number - b.number })
	return kept
}

// joined makes one excerpt of lines that follow each other.
func joined(kept []line) (excerpts []corpus.Excerpt) {
	for len(kept) > 0 {
		run := kept[0]
		for kept = kept[1:]; len(kept) > 0 && kept[0].source == run.source && kept[0].start == run.end; kept = kept[1:] {
			run.end = kept[0].end
		}
		text := strings.ToValidUTF8(strings.TrimSpace(run.text[run.start:run.end]), "")
		excerpts = append(excerpts, corpus.Excerpt{MessageID: run.messageID, Text: text})
	}
	return excerpts
}
