package resolve

import (
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"

	"errlore/internal/hashed"
	"errlore/text/prose"
)

//go:embed phrases.txt
var phraseFile string

// phrasebook finds every cue of a sentence in one pass over its words.
type phrasebook struct {
	// terms numbers the words that phrases use.
	terms hashed.Table[uint64, term]
	// starts holds, by term, the first step of each phrase that the term can start.
	starts []start
}

func (b *phrasebook) term(hash uint64) term { return b.terms.Get(hash) }

type term uint16

const (
	otherWord term = iota
	fillerWord
	clauseMark
)

// maxTerms is how many words the phrases may use.
const maxTerms = 2048

// termSet has a bit for each term.
type termSet [maxTerms / 64]uint64

func (s *termSet) add(t term)      { s[t/64] |= 1 << (t % 64) }
func (s *termSet) has(t term) bool { return s[t/64]&(1<<(t%64)) != 0 }

// start is the phrases that begin with one term.
type start struct {
	steps []*step
	// alone holds the cues of the term by itself, and seconds the terms that can make a longer phrase of it.
	alone   cues
	seconds termSet
}

// step is one word of a phrase.
type step struct {
	choices termSet
	// next lists the steps that may follow; there are several when words are optional.
	next []*step
	// cue is set when the phrase may end here.
	cue cues
}

var phrases = sync.OnceValue(func() *phrasebook {
	book := &phrasebook{starts: make([]start, clauseMark+1)}
	book.terms.Put(prose.ClauseStart, clauseMark)
	lists := map[string]string{}
	for line := range strings.Lines(phraseFile) {
		line = strings.TrimSpace(line)
		if name, list, ok := strings.Cut(line, " = "); ok {
			lists[name] = list
		} else if name, list, ok := strings.Cut(line, ": "); ok && line[0] != '#' {
			for phrase := range strings.SplitSeq(list, ", ") {
				book.add(name, phrase, lists)
			}
		}
	}
	return book
})

func (b *phrasebook) add(name, phrase string, lists map[string]string) {
	if name == "filler" {
		b.terms.Put(prose.Hash(phrase), fillerWord)
		return
	}
	cue := cues(1) << slices.Index(cueNames, name)
	var next []*step
	for _, field := range slices.Backward(strings.Fields(phrase)) {
		current := &step{next: next, cue: cue}
		b.addChoices(&current.choices, strings.Trim(field, "[]"), lists)
		if field[0] == '[' {
			next = append([]*step{current}, next...)
		} else {
			next, cue = []*step{current}, 0
		}
	}
	for _, first := range next {
		for t := range b.starts {
			if first.choices.has(term(t)) {
				b.starts[t].add(first)
			}
		}
	}
}

func (s *start) add(first *step) {
	s.steps, s.alone = append(s.steps, first), s.alone|first.cue
	for _, second := range first.next {
		for i, bits := range &second.choices {
			s.seconds[i] |= bits
		}
	}
}

func (b *phrasebook) addChoices(choices *termSet, field string, lists map[string]string) {
	for choice := range strings.SplitSeq(field, "|") {
		switch choice[0] {
		case '@':
			b.addChoices(choices, lists[choice], lists)
		case '^':
			choices.add(clauseMark)
		case '_':
			for i := range choices {
				choices[i] = math.MaxUint64
			}
			choices[0] &^= 1 << clauseMark
		default:
			hash := prose.Hash(choice)
			if b.term(hash) == otherWord {
				b.terms.Put(hash, term(len(b.starts)))
				b.starts = append(b.starts, start{})
			}
			choices.add(b.term(hash))
		}
	}
}

// longest returns the length and the cues of the longest phrases that the terms start with.
func (s *start) longest(terms []term) (length int, cue cues) {
	if len(terms) < 2 || !s.seconds.has(terms[1]) {
		return 1, s.alone
	}
	for _, taken := range s.steps {
		n, c := taken.follow(terms)
		if n > length {
			length, cue = n, c
		} else if n == length {
			cue |= c
		}
	}
	return length, cue
}

func (s *step) follow(terms []term) (length int, cue cues) {
	if s.cue != 0 {
		length, cue = 1, s.cue
	}
	if len(terms) < 2 {
		return length, cue
	}
	for _, next := range s.next {
		if next.choices.has(terms[1]) {
			if n, c := next.follow(terms[1:]); n > 0 && n+1 > length {
				length, cue = n+1, c
			}
		}
	}
	return length, cue
}
