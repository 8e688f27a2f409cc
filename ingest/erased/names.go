package erased

import (
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/text/lines"
)

// Names finds one person's name in other messages. It is for one goroutine.
type Names struct {
	forms  []Name
	reader lines.Reader
}

// NewNames takes the ways in which the name was written.
func NewNames(spellings []string) *Names {
	n := &Names{}
	for _, spelling := range spellings {
		for _, name := range Forms(spelling) {
			if len(name) > 0 && !n.Has(name) {
				n.forms = append(n.forms, name)
			}
		}
	}
	return n
}

// Has reports whether a name is the person's.
func (n *Names) Has(name Name) bool {
	return slices.ContainsFunc(n.forms, func(form Name) bool { return form.Key() == name.Key() })
}

// QuotedIn reports whether a message attributes a quote to the person.
func (n *Names) QuotedIn(m *corpus.Message) bool {
	// Most messages are not worth taking apart.
	folded := fold(m.Text)
	if !slices.ContainsFunc(n.forms, func(form Name) bool { return strings.Contains(folded, form[len(form)-1]) }) {
		return false
	}
	n.reader.Reset()
	return slices.ContainsFunc(n.reader.Read(m.Text, false).Voices[1:], func(voice lines.Voice) bool {
		return voice.Headed && n.Has(NameOf(voice.Author()))
	})
}

// Signatures returns the lines of a scrap of mail that may be its author's name, down to the one below the
// first closing. Any other message has none.
func Signatures(m *corpus.Message) (names []Name) {
	const maxWords = 4 // with titles
	if !isScrap(m) {
		return nil
	}
	closed := false
	for _, l := range unquoted(m.Text, &lines.Reader{}) {
		name := NameOf(l.Text)
		addresses := l.Start == 0 || strings.ContainsAny(l.Text, ",:?") || lines.IsGreeting(l.Text)
		if len(name) > 0 && len(name) <= maxWords && !addresses {
			names = append(names, name[max(0, len(name)-2):])
		}
		if closed && len(name) > 0 {
			break
		}
		closed = closed || lines.IsClosing(l.Text)
	}
	return names
}
