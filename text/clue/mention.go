package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
)

// Usage texts, change logs, comments and the names of tests speak of errors, and report none. Their form tells them.

// isOptionEntry recognises "-q, --quiet" and "--retry=N   try again if refused".
func isOptionEntry(s string) bool {
	if ascii.At(s, 0) != '-' || !ascii.Letters.At(strings.TrimPrefix(s[1:], "-"), 0) {
		return false
	}
	option, rest := ascii.Field(s)
	_, meaning, _ := strings.Cut(s, "  ")
	isExplained := ascii.Letters.At(ascii.TrimLeft(meaning), 0) && !strings.Contains(meaning, " -")
	isLong := rest == "" && s[1] == '-'
	isListed := isExplained || isLong || strings.Contains(s, ", --")
	return isListed && ascii.Last(option) != ':'
}

func isPassedTest(s string) bool {
	isNumbered := strings.HasPrefix(s, "ok ") && ascii.Digits.At(s, len("ok "))
	return isNumbered || ascii.HasPrefix(s, "✓ ", "✔ ", "√ ", "--- PASS: ", "[       OK ]", "# Subtest: ") || ascii.HasSuffix(s, " PASSED", "... expected failure")
}

var changeVerbs = ascii.WordsOf(`fix fixed fixes add added remove removed avoid handle drop prevent improve improved update updated`)

// isChangeNote recognises "- Fixed a crash on error", and an entry that ends in its ticket.
func isChangeNote(s string) bool {
	if strings.Contains(s, "](") && ascii.Last(s) == ')' { // a link in Markdown
		return true
	}
	mark, rest := ascii.Field(s)
	if len(mark) == 1 && ascii.OneOf(mark[0], "-*+.") {
		return changeVerbs.HasFold(ascii.FirstField(rest))
	}
	return ascii.HasPrefix(s, "Fix ", "Fixed ", "Fixes ") && !strings.Contains(s, ": ")
}

func isCommented(s string) bool {
	return strings.HasSuffix(s, "*/") && !lines.HasTag(s) && strings.Contains(s, "/* ")
}

// mentions follows a text's lines, to tell the whole entries of a usage text or a change log.
type mentions struct {
	open bool // the line above was part of an entry
}

// holds reports whether a line is a mention, or goes on from one.
func (m *mentions) holds(l *trace.Line) bool {
	isSetIn := l.Indented || lines.IsListItem(l.Text)
	if m.open && isSetIn && !lines.StartsMessage(l.Text) && !strings.HasPrefix(l.Text, "Error") {
		return true
	}
	m.open = isOptionEntry(l.Text) || isChangeNote(l.Text)
	return m.open || isPassedTest(l.Text) || isCommented(l.Text)
}
