package erased

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"errlore/corpus"
	"errlore/text/ascii"
	"errlore/text/lines"
)

// minBorrowed is how many words in a row two people do not write by chance.
const minBorrowed = 12

// precedence finds who was first to write a stretch of words. It sees every stored message, so it goes by
// quick hashes that are never stored: one for each run of anchorWords words.
type precedence struct {
	uses    map[uint64]use
	scratch []uint64
	reader  lines.Reader
}

// use is the first use of some words in an erased message.
type use struct {
	when int64
	// borrowed says that a message which stays had them earlier.
	borrowed bool
	// prose says that they may become an anchor, by which a copy is found in another conversation.
	prose bool
}

func (p *precedence) note(hash uint64, when int64, prose bool) {
	first, known := p.uses[hash]
	if !known || when < first.when {
		first.when = when
	}
	first.prose = first.prose || prose
	p.uses[hash] = first
}

// claim notes a passage's own lines with the words around them, which show a scrap of a rewrapped quote for what it is.
func (p *precedence) claim(in passage, when int64) {
	runs := p.runsOf(in.text)
	words, next := in.allWords(), 0
	for i, w := range words {
		if w.line == nil {
			continue
		}
		for next = max(next, i-minBorrowed); next < min(len(runs), i+minBorrowed); next++ {
			p.note(runs[next], when, mayBeProse(words[next].line))
		}
	}
}

// compare notes what a message had first, and reports whether it may hold a copy of erased prose.
func (p *precedence) compare(m *corpus.Message, sent int64) (mayCopy bool) {
	p.lend(uint64(subjectHash(0, m.Subject)), sent)
	shares, mayCopy := p.shares(m.Text)
	if !shares {
		return false
	}
	var own strings.Builder
	for _, l := range unquoted(m.Text, &p.reader) {
		own.WriteString(m.Text[l.Body:l.End])
	}
	for _, hash := range p.runsOf(own.String()) {
		p.lend(hash, sent)
	}
	return mayCopy
}

func (p *precedence) lend(hash uint64, sent int64) {
	if first, known := p.uses[hash]; known && sent < first.when {
		first.borrowed = true
		p.uses[hash] = first
	}
}

// shares reports whether a text has minCopy words in a row of the erased ones, and whether those may be their
// authors' own prose. Any such stretch has one of every anchorEvery runs, so it looks closer only at those.
func (p *precedence) shares(text string) (words, prose bool) {
	runs := p.runsOf(text)
	isKnown := func(i int) bool { _, known := p.uses[runs[i]]; return known }
	for i := 0; i < len(runs) && !prose; i += anchorEvery {
		if !isKnown(i) {
			continue
		}
		start := i
		for start > 0 && isKnown(start-1) {
			start--
		}
		for i < len(runs) && isKnown(i) {
			i++
		}
		if i-start >= anchorEvery {
			words, prose = true, slices.ContainsFunc(runs[start:i], func(run uint64) bool { return p.uses[run].prose && !p.uses[run].borrowed })
		}
	}
	return words, prose
}

// original returns the words of a passage without the lines that are borrowed, and the places of those that
// start a borrowed run.
func (p *precedence) original(in passage) (_ []word, common map[int]bool) {
	common, runs := map[int]bool{}, p.runsOf(in.text)
	words := in.allWords()
	borrowed, start := make(match, len(words)), 0
	for i := range len(runs) + 1 {
		if i < len(runs) && p.uses[runs[i]].borrowed {
			common[words[i].start] = true
			continue
		}
		if end := i + anchorWords - 1; end-start >= minBorrowed {
			borrowed[start:end].set(true)
		}
		start = i + 1
	}
	in.own = unmatchedLines(words, borrowed)
	return in.words(), common
}

// runsOf returns a hash for each word of a text that has anchorWords-1 more after it. The next call overwrites them.
func (p *precedence) runsOf(text string) []uint64 {
	const turn = 11
	p.scratch = appendWordHashes(p.scratch[:0], text)
	runs := p.scratch[:max(0, len(p.scratch)-anchorWords+1)]
	for i := range runs {
		for _, word := range p.scratch[i+1 : i+anchorWords] {
			runs[i] = bits.RotateLeft64(runs[i], turn) ^ word
		}
	}
	return runs
}

func appendWordHashes(words []uint64, text string) []uint64 {
	const spread = 0x9E3779B97F4A7C15
	var word uint64
	for _, r := range text {
		switch {
		case r <= unicode.MaxASCII && ascii.Alnums[byte(r)]:
			word = (word + uint64(r|' ')) * spread
		case r > unicode.MaxASCII && !isGap(r):
			word = (word + uint64(unicode.ToLower(r))) * spread
		case word != 0:
			words, word = append(words, word), 0
		}
	}
	if word != 0 {
		return append(words, word)
	}
	return words
}
