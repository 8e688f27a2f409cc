package lines

import (
	"strings"

	"errlore/text/ascii"
)

// Line is one line of a message.
type Line struct {
	Text  string // without quote marks and surrounding space
	Start int32  // offset in the message
	Body  int32  // offset after the quote marks
	End   int32  // offset after the newline
	Depth int32  // how many quote marks it stands behind
	voice int32  // who wrote it: an index into the message's voices
	Role  Role
}

func (l *Line) Blank() bool { return l.Text == "" }

// Said reports whether the line is still taken for something that its author had to say.
func (l *Line) Said() bool { return l.Text != "" && l.Role <= Output }

// width is the line's length as its mailer saw it.
func (l *Line) width() int { return int(l.End-l.Start) - 1 }

// maxMessageLines bounds the memory that a message takes. One that long is a log, so its rest is Output.
const maxMessageLines = 250_000

// splitLines appends the lines of text. What stands between Markdown fences is Output, and no quote.
func splitLines(lines []Line, text string, marks marks) []Line {
	fenceEnd, mayFence, limit := 0, true, len(lines)+maxMessageLines
	for start := 0; start < len(text); {
		end := len(text)
		if len(lines) == limit {
			return append(lines, Line{Text: "…", Start: int32(start), Body: int32(start), End: int32(end), Role: Output})
		}
		if n := strings.IndexByte(text[start:], '\n'); n >= 0 {
			end = start + n + 1
		}
		raw, depth, body := text[start:end], 0, 0
		if start >= fenceEnd {
			depth, body = marks.read(raw, anyDepth)
		}
		l := Line{Text: trim(raw[body:]), Start: int32(start), Body: int32(start + body), End: int32(end), Depth: int32(depth)}
		if mayFence && start >= fenceEnd && depth == 0 && isFence(l.Text) {
			fenceEnd = closingFence(text, end, l.Text[:3])
			mayFence = fenceEnd > 0
		}
		if start < fenceEnd {
			l.Role = Output
		}
		lines, start = append(lines, l), end
	}
	return lines
}

func isFence(text string) bool {
	if strings.HasPrefix(text, "```") {
		return !strings.Contains(strings.TrimLeft(text, "`"), "`")
	}
	return text == "~~~"
}

// IsFenceMark reports whether a line is a fence with no code on it. Tildes may as well be a compiler's underlining.
func IsFenceMark(line string) bool {
	line = trim(line)
	return isFence(line) && !strings.ContainsAny(line, "~ \t./=$(")
}

// closingFence returns the end of the line from offset on that closes a fence, or 0.
func closingFence(text string, offset int, fence string) int {
	for raw := range strings.Lines(text[offset:]) {
		offset += len(raw)
		closesAfterCode := fence == "```" && strings.HasSuffix(trim(raw), fence) && !IsQuoted(raw)
		if closesAfterCode || strings.HasPrefix(raw[ascii.Blanks.Skip(raw, 0):], fence) {
			return offset
		}
	}
	return 0
}

// trim drops the white space around a line, no-break spaces included.
func trim(s string) string {
	for {
		s = s[:ascii.Spaces.SkipBack(s, len(s))]
		s = s[ascii.Spaces.Skip(s, 0):]
		switch {
		case len(s) < 2:
			return s
		case s[:2] == "\u00a0":
			s = s[2:]
		case s[len(s)-2:] == "\u00a0":
			s = s[:len(s)-2]
		default:
			return s
		}
	}
}

// nextFilled returns the first line from i on that is not blank, or len(lines).
func nextFilled(lines []Line, i int) int {
	for i < len(lines) && lines[i].Blank() {
		i++
	}
	return i
}

// textAt returns the text of line i, or "" outside the message.
func textAt(lines []Line, i int) string {
	if i < 0 || i >= len(lines) {
		return ""
	}
	return lines[i].Text
}

// paragraphEnd returns where the paragraph that goes on at line i ends, at most limit lines later.
func paragraphEnd(lines []Line, i, limit int) int {
	end := i + 1
	for end < min(len(lines), i+limit) && !lines[end].Blank() && lines[end].Depth == lines[i].Depth {
		end++
	}
	return end
}

func setRole(lines []Line, role Role) {
	for i := range lines {
		lines[i].Role = role
	}
}

var ruleBytes = ascii.SetOf("-_=*~#+.")

// IsRule recognises a row of dashes or the like.
func IsRule(text string) bool { return len(text) >= 2 && ruleBytes.Only(text) && text != "..." }
