package erased

import (
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/text/ascii"
	"errlore/text/lines"
)

// passage is a text of a message, with the lines of it that its author wrote.
type passage struct {
	text string
	own  []lines.Line
}

// passagesOf returns a message's text and attachments.
func passagesOf(m *corpus.Message) []passage {
	passages := []passage{{m.Text, writtenLines(m)}}
	for _, file := range m.Attachments {
		passages = append(passages, passage{file.Text, appendLines(nil, file.Text, 0, corpus.Output)})
	}
	return passages
}

// writtenLines returns the lines that a message's author wrote in it.
func writtenLines(m *corpus.Message) (own []lines.Line) {
	start := 0
	for role, block := range m.Blocks() {
		// Below an attribution, an answer can pass for a new quote.
		written := role.Telling() || role == corpus.Signature || role == corpus.Legal
		if written {
			own = appendLines(own, block, start, role)
		}
		start += len(block)
	}
	if name := NameOf(m.Author); m.Recovered {
		// Its first line may greet a namesake.
		if answer := slices.IndexFunc(own, func(l lines.Line) bool { return greets(&l, name) }); answer > 0 {
			own = own[:answer]
		}
	}
	return slices.DeleteFunc(own, func(l lines.Line) bool { return l.Role == corpus.NewQuote && isMarked(&l) })
}

func appendLines(all []lines.Line, block string, start int, role corpus.Role) []lines.Line {
	for line := range strings.Lines(block) {
		all = append(all, lines.Line{Text: strings.TrimSpace(line), Body: int32(start), End: int32(start + len(line)), Role: role})
		start += len(line)
	}
	return all
}

func unmatchedLines(words []word, found match) (left []lines.Line) {
	for start, end := range byLine(words) {
		if l := words[start].line; l != nil && found[start:end].share() < wholeLine {
			left = append(left, *l)
		}
	}
	return left
}

func (p passage) words() []word { return wordsOn(p.text, p.own) }

// allWords returns the words of the whole text. Only those in the author's own lines have a line.
func (p passage) allWords() []word {
	words, own := wordsOn(p.text, []lines.Line{{End: int32(len(p.text))}}), p.own
	for i := range words {
		for len(own) > 0 && int(own[0].End) <= words[i].start {
			own = own[1:]
		}
		if words[i].line = nil; len(own) > 0 && int(own[0].Body) <= words[i].start {
			words[i].line = &own[0]
		}
	}
	return words
}

// mayBeProse leaves out what is known not to be, by its role.
func mayBeProse(l *lines.Line) bool { return l != nil && l.Role != lines.Output && l.Role.Telling() }

// anchorsIn takes only prose that is new: the same output is printed for many people. common has the places
// of the words that start a run which somebody else wrote first.
func anchorsIn(words []word, common map[int]bool) (anchors []corpus.Hash) {
	next := 0
	for start, end := range byLine(words) {
		l := words[start].line
		if !mayBeProse(l) || !isProse(l) {
			continue
		}
		for next = max(next, start); next < end && next+anchorWords <= len(words); {
			step := anchorEvery
			if !common[words[next].start] && !common[words[next+1].start] {
				anchors = append(anchors, hashWords(0, words[next:next+anchorWords]))
			} else if ascii.HasSuffix(l.Text, ".", "?", "!") {
				step = 1 // a short sentence may have one stretch that is new
			}
			next += step
		}
	}
	return anchors
}
