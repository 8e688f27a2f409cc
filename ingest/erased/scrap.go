package erased

import (
	"strings"

	"errlore/corpus"
	"errlore/text/lines"
)

// isScrap knows the rest of a mail that an archive has broken off, as Pipermail does at a line that starts
// with "From ". It gets a header that is made up, date and all, and may lie in any volume.
func isScrap(m *corpus.Message) bool {
	untitled := m.Subject == "" || strings.EqualFold(m.Subject, "no subject")
	return m.Kind == corpus.Mail && untitled && m.ReplyTo == "" && !HasAuthor(m)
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
