package erased

import (
	"errlore/corpus"
	"errlore/text/lines"
)

// wholeLine is the share of a line's words that makes it the same line, since any two texts share some phrases.
const wholeLine = 0.9

// Others holds what the people who stay in a family have written. A quote of that is not the erased
// author's, even if they wrote the same.
type Others struct {
	phrases map[corpus.Hash]bool
	names   map[string]bool
	reader  lines.Reader
}

func nobody() *Others { return &Others{} }

// AddAuthor takes the name of a message's author.
func (o *Others) AddAuthor(m *corpus.Message) {
	if o.names == nil {
		o.names = map[string]bool{}
	}
	for _, name := range Forms(m.Author) {
		o.names[name.Key()] = true
	}
}

// Add takes a message's author, and what it says outside quotes. It must have lost its copies of erased messages.
func (o *Others) Add(m *corpus.Message) {
	if o.AddAuthor(m); !isKnownIssue(m) {
		o.addWords(wordsOn(m.Text, unquoted(m.Text, &o.reader)))
	}
}

// addWritten takes the subject and the words of a message whose lines have their roles.
func (o *Others) addWritten(m *corpus.Message) {
	for _, p := range passagesOf(m) {
		o.addWords(p.words())
	}
	o.phrases[subjectHash(0, m.Subject)] = true
}

func (o *Others) addWords(words []word) {
	if o.phrases == nil {
		o.phrases = map[corpus.Hash]bool{}
	}
	for start, end := range phrases(words) {
		o.phrases[hashWords(0, words[start:end])] = true
	}
}

// wrote matches whole lines.
func (o *Others) wrote(words []word) match {
	found := matchWords(words, 0, func(phrase corpus.Hash) bool { return o.phrases[phrase] })
	for start, end := range byLine(words) {
		found[start:end].set(found[start:end].share() >= wholeLine)
	}
	return found
}

// unquoted returns the lines of a text that pass for its sender's.
func unquoted(text string, reader *lines.Reader) (own []lines.Line) {
	reader.Reset()
	for _, l := range reader.Read(text, false).Voices[0].Lines {
		if !isMarked(l) {
			own = append(own, *l)
		}
	}
	return own
}
