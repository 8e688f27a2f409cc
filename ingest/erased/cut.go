package erased

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"errlore/text"
	"errlore/text/lines"
)

// cut is a part of a text, in bytes.
type cut struct{ start, end int }

// withCuts puts one Mark for each run of cuts that have no word between them.
func withCuts(text string, cuts []cut) string {
	if len(cuts) == 0 {
		return text
	}
	slices.SortFunc(cuts, func(a, b cut) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	at := 0
	for i, c := range cuts {
		if between := text[at:max(at, c.start)]; i == 0 || strings.TrimFunc(between, isGap) != "" {
			out.WriteString(between + Mark)
		}
		at = max(at, len(strings.TrimSuffix(text[:c.end], "\n")))
	}
	return out.String() + text[at:]
}

// maxNameWords bounds the names that are looked for in other people's text.
const maxNameWords = 4

// cutNames cuts an erased person's full name. A nickname may be a plain word, and so may a name in code.
func (s *scrub) cutNames(read *lines.Message) {
	for n := range read.Voices {
		read.Voices[n].MarkRoles("")
	}
	for i := range read.Lines {
		if l := &read.Lines[i]; l.Role != lines.Output || strings.Contains(l.Text, text.MaskedAddress) {
			s.cuts = append(s.cuts, s.namesIn(s.source, int(l.Body), int(l.End))...)
		}
	}
}

func (s *scrub) namesIn(text string, start, end int) (cuts []cut) {
	// With a letter for each "?", a name that an archive has garbled is still whole words.
	words := wordsIn(strings.ReplaceAll(text[start:end], "?", "x"))
	for i := range words {
		first := fold(text[start+words[i].start : start+words[i].end])
		if !slices.ContainsFunc(s.traces, func(t *trace) bool { return t.mayName(first) }) {
			continue
		}
		for last := i + 1; last < min(len(words), i+maxNameWords); last++ {
			if strings.Trim(text[start+words[last-1].end:start+words[last].start], " .,-'") != "" {
				break
			}
			c := cut{start + words[i].start, start + words[last].end}
			if name := nameAt(text[c.start:c.end]); name.Full() && s.erases(name) && s.isErasedPerson(name) {
				cuts = append(cuts, c)
				break
			}
		}
	}
	return cuts
}

// nameAt returns some words as a name, if only initials or middle names stand between the first and the last.
func nameAt(words string) Name {
	parts := strings.FieldsFunc(words, func(r rune) bool { return isGap(r) && r != '?' })
	isPlainWord := func(part string) bool {
		return len(part) > 1 && unicode.IsLower(rune(part[0])) && !slices.Contains(particles, part)
	}
	if len(parts) < 2 || isInitial(parts[0]) || slices.ContainsFunc(parts[1:len(parts)-1], isPlainWord) {
		return nil
	}
	return slices.DeleteFunc(strings.FieldsFunc(fold(words), isGap), isInitial)
}

var particles = []string{"van", "von", "de", "der", "den", "di", "da", "del", "la", "le"}
