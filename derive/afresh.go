package derive

import (
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/text/lines"
	"errlore/text/subject"
)

// minQuestion is the least text, in bytes, with which anyone opens a new subject.
const minQuestion = 200

// A subject with one of these words goes on from another, or says nothing of its own.
var continuingWords = []string{"was", "solved", "resolved", "fixed", "solution", "digest", "subject", "thanks", "workaround"}

// startsAfresh recognises someone who pressed Reply only to get the list's address, and then wrote of
// something else under a new subject. Left in the old thread, their error would be shown its fix.
func startsAfresh(m, earlier *corpus.Message) bool {
	if m.Subject == earlier.Subject || len(m.Text) < minQuestion {
		return false
	}
	own := subject.Parse(m.Subject)
	words, others := subject.Words(own.Title), subject.Words(subject.Parse(earlier.Subject).Title)
	if own.Reply || len(words) == 0 || len(others) == 0 || slices.Contains(others, "digest") {
		return false
	}
	related := slices.ContainsFunc(words, func(word string) bool {
		shared := len(word) > 3 && slices.Contains(others, word)
		return shared || slices.Contains(continuingWords, word)
	})
	return !related && !slices.Equal(words, others) && !quotesMail(m.Text, earlier.Text)
}

// quotesMail tells a quote from an R prompt by an attribution, or by finding the line in the other mail.
func quotesMail(text, other string) bool {
	return lines.HasAttribution(text) || slices.ContainsFunc(quotedLines(text), func(line string) bool { return strings.Contains(other, line) })
}
