package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
)

// Usage texts, change logs, comments and the names of tests speak of errors, and report none. Their form tells them.

// isMention reports whether a line is of such a kind, or goes on from the entry above it.
func (r *errorReader) isMention(l *trace.Line) bool {
	if r.inEntry && goesOnFromEntry(l) {
		return true
	}
	r.inEntry = isOptionEntry(l.Text) || isChangeNote(l.Text)
	isCommented := strings.HasSuffix(l.Text, "*/") && !lines.HasTag(l.Text) && strings.Contains(l.Text, "/* ")
	return r.inEntry || isCommented || isPassedTest(l.Text)
}

func goesOnFromEntry(l *trace.Line) bool {
	isSetIn := l.Indented || lines.IsListItem(l.Text)
	return isSetIn && !lines.StartsMessage(l.Text) && !strings.HasPrefix(l.Text, "Error")
}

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
	isTicked := ascii.OneOf(ascii.At(s, 0), "\xe2-[#") && ascii.HasPrefix(s, "✓ ", "✔ ", "√ ", "--- PASS: ", "[       OK ]", "# Subtest: ")
	return isTicked || ascii.Shaped(s, "ok 9") || strings.HasSuffix(s, " PASSED") || strings.HasSuffix(s, "... expected failure")
}

const changes = `fix fixed fixes add added remove removed avoid handle drop prevent improve improved update updated`

var changeVerbs, imperatives = ascii.WordsOf(changes), ascii.WordsOf(changes, `use check return don't make`)

// isChangeNote recognises "- Fixed a crash on error", and an entry that ends in a link in Markdown.
func isChangeNote(s string) bool {
	isLinked := ascii.Last(s) == ')' && strings.Contains(s, "](")
	isItem := ascii.At(s, 1) == ' ' && ascii.OneOf(s[0], "-*+.") && changeVerbs.HasFold(ascii.FirstField(s[2:]))
	isFix := strings.HasPrefix(s, "Fix") && changeVerbs.HasFold(ascii.FirstField(s)) && !strings.Contains(s, ": ")
	return isLinked || isItem || isFix
}

// isCommitSubject reports whether s reads like "net/mlx5: Fix a leak on error".
func isCommitSubject(s string) bool {
	tag, rest := ascii.Field(s)
	return ascii.Last(tag) == ':' && imperatives.HasFold(ascii.FirstField(rest))
}
