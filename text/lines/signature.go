package lines

import (
	"slices"
	"strings"
	"unicode"

	"errlore/text/ascii"
	"errlore/text/lang"
)

const MaxSignature = 14 // lines that are not blank

// markClosings finds the signatures and legal notices among the lines of one voice. Both stand at the
// end of a stretch: before a quote, a footer or the end.
func markClosings(lines []*Line, author string) {
	start := 0
	for i := range lines {
		if i+1 < len(lines) && lines[i+1].Start == lines[i].End && lines[i+1].Role <= Output {
			continue
		}
		stretch := lines[start : i+1]
		stretch = stretch[:markLegal(stretch)]
		for _, l := range signatureOf(stretch, author) {
			if l.Role <= Output {
				l.Role = Signature
			}
		}
		start = i + 1
	}
}

// markLegal marks the disclaimers among the last paragraphs, and returns where they start.
func markLegal(lines []*Line) int {
	const maxOthers, maxLines = 2, 30
	isRule := func(paragraph []*Line) bool { return len(paragraph) == 1 && IsRule(paragraph[0].Text) }
	first := len(lines)
	for end, others := len(lines), 0; end > 0 && others < maxOthers; {
		start := end
		for start > 0 && end-start < maxLines && !lines[start-1].Blank() {
			if start < end && IsRule(lines[start].Text) {
				break
			}
			start--
		}
		if start == end || isRule(lines[start:end]) {
			end--
			continue
		}
		if from := legalStart(lines[start:end]); from < 0 {
			others++
		} else {
			for _, l := range lines[start+from : end] {
				l.Role = Legal
			}
			if others == 0 {
				first = start + from
			}
		}
		end = start
	}
	return first
}

// legalStart returns the line at which a paragraph turns into a disclaimer, or -1.
func legalStart(paragraph []*Line) int {
	const minLength = 100
	if last := len(paragraph) - 1; isCutNotice(paragraph[last].Text) {
		return last
	}
	if paragraph[len(paragraph)-1].End-paragraph[0].Start < minLength {
		return -1
	}
	var joined strings.Builder
	first := -1
	for i, l := range paragraph {
		if first < 0 && len(l.Text) > 40 && l.Role == Own && ascii.Contains(l.Text, "mail", "MAIL", "essage", "onfiden", "CONFIDEN", "ommunication", "ransmission", "egistered", "harit", "DISCLAIMER") {
			first = i
		}
		if first >= 0 {
			joined.WriteString(ascii.Head(l.Text, 2000))
			joined.WriteByte(' ')
		}
	}
	if first < 0 {
		return -1
	}
	text, stems := strings.ToLower(joined.String()), 0
	for _, stem := range lang.Legal {
		if strings.Contains(text, stem) {
			stems++
		}
	}
	if stems < 3 || ascii.Contains(text, " i ", "error:") {
		return -1
	}
	if first == 1 && IsRule(paragraph[0].Text) {
		return 0
	}
	return first
}

// isCutNotice recognises the one line that some list servers leave of a disclaimer.
func isCutNotice(text string) bool {
	return strings.HasSuffix(text, "}}") && strings.Contains(text, "...{{dropped")
}

// signatureOf returns the lines of a stretch that are its signature.
func signatureOf(lines []*Line, author string) []*Line {
	return slices.Concat(delimitedSignature(lines), cardsIn(lines, author), lines[deviceNotesStart(lines):])
}

// delimitedSignature returns what follows "-- ", which PGP turns into "- -- ". People also paste their output below it, so a long
// rest is a signature only up to its first blank line.
func delimitedSignature(lines []*Line) []*Line {
	for i, l := range lines {
		isDelimiter := l.Text == "--" || l.Text == "- --"
		if !isDelimiter || l.Role != Own {
			continue
		}
		end, filled, firstGap := i+1, 0, 0
		for ; end < len(lines) && filled <= MaxSignature && !endsSignature(lines[end]); end++ {
			if !lines[end].Blank() {
				filled++
			} else if filled > 0 && firstGap == 0 {
				firstGap = end
			}
		}
		if l.Text == "--" && l.End-l.Body < int32(len("-- \n")) && !isCard(lines[i+1:end]) {
			continue // without its space, it is often just a separator
		}
		if end == len(lines) {
			return lines[i:]
		}
		if firstGap == 0 && filled >= 2 && endsSignature(lines[end]) {
			firstGap = end
		}
		standsApart := i == 0 || lines[i-1].Blank()
		if standsApart && firstGap > 0 && firstGap-i <= MaxSignature/2 && fitsOnCard(lines[firstGap-1]) && shapeOf(lines[i+1].Text) < dense {
			return lines[i:firstGap]
		}
	}
	return nil
}

// isCard reports whether the lines start with a name or a motto, and hold nothing about software.
func isCard(lines []*Line) bool {
	first := slices.IndexFunc(lines, func(l *Line) bool { return !l.Blank() })
	if first < 0 || slices.ContainsFunc(lines, func(l *Line) bool { return namesVersion(l.Text) }) {
		return false
	}
	return fitsOnCard(lines[first]) || ascii.HasPrefix(lines[first].Text, `"`) || hasAddress(lines[first].Text)
}

// namesVersion looks for "version" or "2.6", but not the "251.605" of a telephone number.
func namesVersion(text string) bool {
	for i := 1; i+1 < len(text); i++ {
		if text[i] == '.' && ascii.Digits[text[i-1]] && ascii.Digits[text[i+1]] && i-ascii.Digits.SkipBackUpTo(text, i, 3) < 3 && ascii.Digits.Skip(text, i+1)-i < 4 {
			return !ascii.Contains(text, "+", "://", "Tel", "tel", "hone")
		}
	}
	return strings.Contains(text, "ersion")
}

func endsSignature(l *Line) bool {
	isOutput := startsLikeMachine(l.Text) && !ascii.HasPrefix(l.Text, "*", "/") // these also draw boxes
	return l.Role == Output || isOutput || ascii.HasPrefix(l.Text, "PS", "P.S", "p.s") || ascii.Contains(l.Text, "rror:", "failed")
}

// IsGreeting reports whether a line starts with "Hello" or the like.
func IsGreeting(text string) bool { return opensWith(text, lang.Greetings) }

// IsClosing reports whether a line is "Best regards," or the like.
func IsClosing(text string) bool {
	return len(text) <= 30 && opensWith(text, lang.Closings) && strings.Count(text, " ") <= 3
}

// opensWith reports whether a line's first words are one of some phrases, in any case.
func opensWith(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		if text == "" || text[0]|0x20 != phrase[0] {
			return false
		}
		return strings.EqualFold(ascii.Head(text, len(phrase)), phrase) && firstWord(text[len(phrase):]) == ""
	})
}

func firstWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
}
