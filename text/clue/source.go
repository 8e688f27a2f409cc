package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
)

// MaxLine is the length at which an endless line is cut into several.
const MaxLine = 4096

// source cuts a text into the lines that its programs printed.
type source struct {
	text     string
	pos, eol int  // where the next line starts, and where the physical line around it ends
	long     bool // the physical line is longer than a mailer leaves one
	requoted bool // the physical line is a whole quoted mail that lost its line breaks
	// awaitsTime says that the line above was broken before a time, which is then no prefix of this one.
	awaitsTime bool
	// stack is what is still to be read of a trace in the JSON record that stands at record.
	stack  string
	record trace.Span
}

func (s *source) Scan(l *trace.Line) bool {
	if s.stack != "" {
		var raw string
		raw, s.stack, _ = strings.Cut(s.stack, "\n")
		*l = parse(raw)
		l.Span = s.record
		return true
	}
	if s.pos >= len(s.text) {
		return false
	}
	if s.pos >= s.eol {
		s.eol = len(s.text)
		if i := strings.IndexByte(s.text[s.pos:], '\n'); i >= 0 {
			s.eol = s.pos + i + 1
		}
		s.long, s.requoted = s.eol-s.pos > lines.MaxWrap, lines.MayBeFlattenedQuote(s.text[s.pos:s.eol])
	}
	raw := s.text[s.pos:min(s.eol, s.pos+MaxLine)]
	if s.long && !strings.HasPrefix(raw, `{"`) {
		raw = lines.FirstLine(raw, s.requoted)
	}
	if *l = parse(raw); s.awaitsTime && ascii.Digits.At(unquoted(raw).Text, 0) {
		*l = unquoted(raw)
	}
	s.awaitsTime = !l.Prefixed && strings.HasSuffix(l.Text, " AT")
	l.Span = trace.Span{Start: s.pos, End: s.pos + len(raw)}
	s.pos, s.stack, s.record = l.End, stackOf(l.Text), l.Span
	if s.long {
		l.Width, l.Flowed = max(l.Width, lines.MaxWrap+1), false
	}
	return true
}

// skipTo passes over the text before the line that holds an offset, if that is still to come.
func (s *source) skipTo(offset int) {
	if offset > s.pos+MaxLine {
		s.pos = offset - MaxLine + strings.LastIndexByte(s.text[offset-MaxLine:offset], '\n') + 1
	}
}

func (*source) WasWrapped(c *trace.Cursor) bool { return wasWrapped(c, c.Text) }

// parse takes the quote marks and the envelopes off a line.
func parse(raw string) trace.Line {
	l := unquoted(raw)
	openEnvelopes(&l)
	return l
}

func unquoted(raw string) (l trace.Line) {
	end := ascii.Spaces.SkipBack(raw, len(raw))
	l.Width, l.Flowed = end, ascii.At(raw, end) == ' '
	text, depth := lines.Unquote(raw[:end])
	l.Depth = depth
	l.Text = ascii.TrimLeft(text)
	l.Indented = len(l.Text) < len(text)
	return l
}
