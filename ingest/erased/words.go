package erased

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"errlore/corpus"
	"errlore/text/ascii"
	"errlore/text/clue"
	"errlore/text/lines"
)

// phraseWords is the length of the phrases by which a quote is known however it was rewrapped.
const phraseWords = 3

// word is a run of letters and digits.
type word struct {
	text       string // in lower case
	start, end int    // in the message
	line       *lines.Line
}

func isGap(r rune) bool {
	if r <= unicode.MaxASCII {
		return !ascii.Alnums[byte(r)]
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// appendWords appends the words of a line of the text.
func appendWords(words []word, text string, line *lines.Line) []word {
	start := int(line.Body)
	for field := range strings.FieldsFuncSeq(text[start:line.End], isGap) {
		start += strings.Index(text[start:], field)
		words = append(words, word{strings.ToLower(field), start, start + len(field), line})
		start += len(field)
	}
	return words
}

// wordsOn returns the words on some lines of a text.
func wordsOn(text string, some []lines.Line) []word {
	const bytesPerWord = 6
	words := make([]word, 0, len(text)/bytesPerWord)
	for i := range some {
		words = appendWords(words, text, &some[i])
	}
	return words
}

// wordsIn takes a text for one line.
func wordsIn(text string) []word { return appendWords(nil, text, &lines.Line{End: int32(len(text))}) }

// wordsOf returns what some lines say, without what lists and mailers have added.
func wordsOf(text string, some []*lines.Line) (words []word) {
	for _, l := range some {
		if l.Role != lines.Attribution && l.Role != lines.Footer && l.Role != lines.Debris {
			words = appendWords(words, text, l)
		}
	}
	return words
}

// wordsOutsideMarkup returns the words of all lines, whatever their roles. It skips the line breaks and
// quote marks of HTML that an archive has left in the text.
func wordsOutsideMarkup(text string, all []lines.Line) []word {
	return slices.DeleteFunc(wordsOn(text, all), func(w word) bool {
		return w.start > 0 && text[w.start-1] != ' ' && slices.Contains(markup, text[w.start-1:w.end])
	})
}

var markup = []string{"<br", "<BR", "&gt", "&nbsp", "=3B"}

// byLine yields where the words of each line start and end.
func byLine(words []word) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start, end := 0, 1; end <= len(words); end++ {
			if end < len(words) && words[end].line == words[start].line {
				continue
			}
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// hashWords is a stored format: the words, with a space between.
func hashWords(seed uint64, words []word) corpus.Hash {
	var buffer [96]byte
	joined := buffer[:0]
	for i := range words {
		if i > 0 {
			joined = append(joined, ' ')
		}
		joined = append(joined, words[i].text...)
	}
	return hashText(seed, joined)
}

func hashText(seed uint64, text []byte) corpus.Hash {
	if seed == 0 {
		return corpus.Hash(xxhash.Sum64(text))
	}
	var digest xxhash.Digest
	digest.ResetWithSeed(seed)
	_, _ = digest.Write(text) // a hash takes everything
	return corpus.Hash(digest.Sum64())
}

// phrases yields where the phrases of a text start and end: its runs of words, and its lines that are too short for one.
func phrases(words []word) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start, end := range byLine(words) {
			if end-start < phraseWords && !yield(start, end) {
				return
			}
		}
		for i := 0; i+phraseWords <= len(words); i++ {
			if !yield(i, i+phraseWords) {
				return
			}
		}
	}
}

// match says which of some words are in a phrase that is known.
type match []bool

func matchWords(words []word, seed uint64, known func(corpus.Hash) bool) match {
	found := make(match, len(words))
	for start, end := range phrases(words) {
		if known(hashWords(seed, words[start:end])) {
			found[start:end].set(true)
		}
	}
	return found
}

func (m match) without(other match) match {
	for i := range m {
		m[i] = m[i] && !other[i]
	}
	return m
}

func (m match) count() (count int) {
	for _, found := range m {
		if found {
			count++
		}
	}
	return count
}

// share is the part of the words that are known.
func (m match) share() float64 { return float64(m.count()) / float64(max(1, len(m))) }

func (m match) set(found bool) {
	for i := range m {
		m[i] = found
	}
}

// isProse knows a sentence that a person wrote, behind whatever marks are left. Programs word errors as sentences too.
func isProse(l *lines.Line) bool {
	bare := strings.TrimLeftFunc(l.Text, isGap)
	first, _, _ := strings.Cut(bare, " ")
	isLogged := strings.Count(first, ":") > 1
	return lines.IsProse(bare) && !isLogged && len(clue.Read(l.Text).Errors) == 0
}

// greets knows the "Hi Pat," at which a jumbled quote of Pat has gone on to somebody's answer.
func greets(l *lines.Line, name Name) bool {
	const maxGreeting = 30
	return len(l.Text) <= maxGreeting && lines.IsGreeting(l.Text) && slices.ContainsFunc(wordsIn(l.Text), func(w word) bool { return slices.Contains(name, fold(w.text)) })
}

func isMarked(l *lines.Line) bool {
	_, more := lines.Unquote(l.Text)
	return l.Depth > 0 || more > 0
}
