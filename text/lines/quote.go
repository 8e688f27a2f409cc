package lines

import (
	"iter"
	"math"
	"strings"

	"errlore/text/ascii"
)

// marks says which rarer quote marks a message uses besides ">".
type marks struct {
	bars     bool // "| text"
	colons   bool // ": text"
	initials bool // Supercite's "    Pat> text"
}

const anyDepth = math.MaxInt

// markGaps has "?", which is what Pipermail makes of a no-break space.
var markGaps = ascii.Blanks.With("?\u00a0")

// Unquote takes the quote marks off a line whose message is not at hand, and counts them. A prompt or a
// table's edge goes the same way.
func Unquote(line string) (rest string, depth int) {
	depth, body := marks{bars: true}.read(line, anyDepth)
	return line[body:], depth
}

// IsQuoted reports whether a line starts with a mark that means nothing but a quote, or a prompt.
func IsQuoted(line string) bool {
	depth, _ := marks{}.read(line, 1)
	return depth > 0
}

// HasQuoteMarks reports whether any line of a text is quoted.
func HasQuoteMarks(text string) bool {
	for line := range strings.Lines(text) {
		if IsQuoted(line) {
			return true
		}
	}
	return false
}

// Quoted yields, without their marks, the lines of a message that may be quoted: those behind marks,
// and all below a copy of a header, as Outlook quotes. It is quicker and less exact than a Reader.
func Quoted(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		used, belowHeader := marksOf(text, true), false
		for raw := range strings.Lines(text) {
			depth, body := used.read(raw, anyDepth)
			line := trim(raw[body:])
			if kind, _ := readField(line); kind == subjectField {
				belowHeader = true
				continue
			}
			quoted := depth > 0 || belowHeader
			if quoted && !yield(line) {
				return
			}
		}
	}
}

// Dequote takes off a quote the marks that all its lines share, or else one level of them.
func Dequote(quote string) string {
	used, shared := marks{bars: true}, anyDepth
	for raw := range strings.Lines(quote) {
		if depth, body := used.read(raw, anyDepth); trim(raw[body:]) != "" {
			shared = min(shared, depth)
		}
	}
	var out strings.Builder
	for raw := range strings.Lines(quote) {
		_, body := used.read(raw, max(shared, 1))
		out.WriteString(raw[body:])
	}
	return out.String()
}

// read counts up to limit quote marks at the start of a line, and returns where the text after them begins.
func (m marks) read(raw string, limit int) (depth, body int) {
	for ; depth < limit; depth++ {
		end := m.markEnd(raw, body)
		if end == body {
			break
		}
		if body = end; ascii.Blanks.At(raw, body) {
			body++
		} else if strings.HasPrefix(raw[body:], "\u00a0") {
			body += len("\u00a0")
		}
	}
	return depth, body
}

// markEnd returns where the next mark after from ends, or from if text comes first.
func (m marks) markEnd(raw string, from int) int {
	i := markGaps.Skip(raw, from)
	switch c, gap := ascii.At(raw, i), i-from; {
	case c == '>' && !strings.HasPrefix(raw[i:], ">::"), // the latter is a wrapped C++ template
		c == '|' && m.bars && gap < 2 && ascii.At(raw, i+1) != '-',
		c == ':' && m.colons && gap == 0 && ascii.Spaces.At(raw, i+1):
		return i + 1
	case m.initials && gap >= 2 && ascii.HasPrefix(raw[ascii.Letters.SkipUpTo(raw, i, 12):], "> ", ">\n"):
		return ascii.Letters.Skip(raw, i) + 1
	}
	return from
}

// marksOf looks for the rarer marks.
func marksOf(text string, isReply bool) marks {
	m := marks{initials: strings.Contains(text, `>>>>> "`), bars: quotesWithBars(text, isReply)}
	if _, rest, ok := strings.Cut(ascii.Head(text, 1000), "\n: "); ok && isReply {
		m.colons = strings.HasPrefix(rest[ascii.InLine.Skip(rest, 0):], "\n: ")
	}
	return m
}

// quotesWithBars minds that a bar also draws tables and compilers' margins. It counts only where it
// follows an attribution, or in a reply, where it stands before sentences.
func quotesWithBars(text string, isReply bool) bool {
	for from, tries := 0, 0; tries < 50; tries++ {
		bar := strings.IndexByte(text[from:], '|')
		if bar < 0 {
			return false
		}
		bar += from
		from = ascii.InLine.Skip(text, bar)
		start := ascii.InLine.SkipBackUpTo(text, bar, 40)
		if strings.Trim(text[start:bar], "> ") != "" || strings.HasSuffix(text[:bar], "  ") {
			continue
		}
		above, rest := strings.TrimRight(ascii.Tail(text[:start], 100), "> \n"), trim(text[bar+1:from])
		attributed := strings.HasSuffix(above, ":") && hasWritingVerb(above[strings.LastIndexByte(above, '\n')+1:])
		opensSentence := isReply && strings.HasSuffix(text[:bar], "\n\n") && IsProse(rest) && !strings.Contains(rest, "|")
		if attributed || opensSentence {
			return true
		}
	}
	return false
}
