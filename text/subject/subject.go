// Package subject takes the subject of a mail apart.
package subject

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"errlore/text/ascii"
	"errlore/text/lang"
)

// A tag that starts with one of these says something of the mail. Any other names the list.
var tellingTags = []string{"patch", "rfc", "ann", "solved", "resolved", "fixed", "bug", "git", "ot", "announce", "regression"}

// Subject is a subject without its marks and its list's tag.
type Subject struct {
	Title string
	// Reply says that it had a mark such as "Re:", and Forwarded that its first mark was one such as "Fwd:".
	Reply, Forwarded bool
}

// Parse takes a subject apart.
func Parse(line string) Subject {
	parsed := Subject{Title: ascii.Squeeze(line)}
	for tags := 0; ; {
		if mark, rest, ok := cutMark(parsed.Title); ok {
			parsed.Title = rest
			parsed.note(mark)
		} else if rest, ok := cutListTag(parsed.Title, tags == 0); ok {
			parsed.Title = rest
			tags++
		} else {
			return parsed
		}
	}
}

func (s *Subject) note(mark string) {
	if slices.Contains(lang.Re, mark) {
		s.Reply = true
	} else if !s.Reply {
		s.Forwarded = true
	}
}

// cutMark removes "Re:", "RE[2]:" or "Fwd :".
func cutMark(line string) (mark, rest string, ok bool) {
	end := strings.IndexAny(line[:min(len(line), 12)], ":：")
	if end < 0 {
		return "", "", false
	}
	mark = strings.ToLower(strings.TrimRight(line[:end], " []0123456789"))
	_, colon := utf8.DecodeRuneInString(line[end:])
	rest = strings.TrimLeft(line[end+colon:], " ")
	// "R: cannot load" is far more often about the language than an Italian reply.
	if mark == "r" && !strings.HasPrefix(rest, "[") {
		return "", "", false
	}
	return mark, rest, slices.Contains(lang.Re, mark) || slices.Contains(lang.Fwd, mark)
}

// cutListTag removes "[mpich-discuss]". Only the first tag is surely the list's; a later one goes
// when it looks like a list's name or a mail gateway's warning.
func cutListTag(line string, first bool) (string, bool) {
	end := strings.IndexByte(line[:min(len(line), 40)], ']')
	if end < 2 || line[0] != '[' {
		return "", false
	}
	tag := strings.ToLower(line[1:end])
	words := strings.FieldsFunc(tag, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || slices.Contains(tellingTags, words[0]) {
		return "", false
	}
	hyphenated := strings.Contains(tag, "-") && !strings.Contains(tag, " ")
	listLike := hyphenated || tag == "r" || words[0] == "ext" || words[0] == "external"
	return strings.TrimLeft(line[end+1:], " "), first || listLike
}

// Key is what the subjects of all the mails of one thread have in common. Its hashes are stored.
func (s Subject) Key() string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s.Title)
}

// Words returns the runs of letters and digits in a title or a name, in lower case.
func Words(title string) []string {
	return strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Vague reports whether unrelated people are likely to choose this same subject.
func (s Subject) Vague() bool { return len(s.Key()) < 12 }
