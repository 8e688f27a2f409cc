package clue

import (
	"regexp"
	"slices"
	"strings"

	"errlore/internal/lazy"
	"errlore/text/ascii"
	"errlore/text/trace"
)

// An envelope is what a build driver, a logger or a chat puts around a line that another program printed.

// openEnvelopes takes them off, however they nest.
func openEnvelopes(l *trace.Line) {
	l.Text = unmark(l.Text)
	for range 4 {
		l.StripPrefixes()
		n := envelopeLength(l)
		if n == 0 {
			return
		}
		rest := l.Text[n:]
		l.Text, l.Prefixed = ascii.TrimLeft(rest), true
		l.Indented = len(rest)-len(l.Text) > 1
	}
}

var fixedEnvelopes = []string{"npm error", "npm ERR!", "gyp ERR! stack", "gyp ERR!", "##[error]", "##[warning]", "==> ", "× ", "✖ ", "❌ ", "├─▶", "╰─▶", "╰─>"}

var envelopeStarts = ascii.SetOf("ng#=\xc3\xe2")

func envelopeLength(l *trace.Line) int {
	s := l.Text
	if envelopeStarts.At(s, 0) {
		for _, prefix := range fixedEnvelopes {
			if strings.HasPrefix(s, prefix) {
				return len(prefix)
			}
		}
	}
	switch c := ascii.At(s, 0); {
	case c == '#' && ascii.Contains(ascii.Head(s, 12), ".", " ERROR"), c == '(' && strings.Contains(s, "pid="):
		return matchLength(numbered(), s)
	case ascii.Digits[c] && ascii.OneOf(ascii.At(s, ascii.Digits.Skip(s, 0)), ".#"):
		return matchLength(numbered(), s)
	case ascii.Digits[c]:
		return markedLineLength(l)
	case c == ':' && ascii.HasPrefix(s, "::error ", "::error::"):
		return strings.Index(s[2:], "::") + 4
	case isKlog(s):
		return strings.Index(ascii.Head(s, 160), "] ") + 1
	case ascii.Lowers[c]:
		return serviceLength(s)
	}
	if level := ascii.Uppers.Leading(strings.TrimPrefix(s, "[")); len(level) >= len("INFO") && levelNamed(level) != unstated {
		return matchLength(stamped(), s)
	}
	return 0
}

// In these patterns, the group that matches is the envelope.
var (
	numbered = lazy.Regexp(`^(?:` + strings.Join([]string{
		`(#\d+) ERROR`, // BuildKit's step
		`((?:#\d+ )?(?:\d\.\d{3}|\d\d\.\d\d|\d{3}\.\d))(?:\s|$)`, // and the seconds since it began
		`(\d+#\d*:)`,            // a process and its thread
		`(\([^)]*pid=[^)]*\)) `, // a worker of Ray or vLLM
	}, "|") + `)`)
	// stamped is a level with a time and a place after it: "ERROR 05-01 12:00:00 [core.py:387]".
	stamped = lazy.Regexp(`^(\S+\s+(?:\d\S*\s+)??\d\d:\d\d:\d\d\S*(?:\s+\S*:\S*[\])](?:\s+-)?)?)(?:\s|$)`)
)

func matchLength(pattern *regexp.Regexp, s string) int {
	const longest = 160
	if groups := pattern.FindStringSubmatchIndex(ascii.Head(s, longest)); groups != nil {
		return slices.Max(groups[2:])
	}
	return 0
}

// markedLineLength measures the number in an excerpt of a log that points at its errors: ">> 813    text".
func markedLineLength(l *trace.Line) int {
	end := ascii.Digits.Skip(l.Text, 0)
	if l.Depth >= 2 && strings.HasPrefix(l.Text[end:], "    ") && signOf(l.Text).weight >= echo {
		return end
	}
	return 0
}

// serviceLength measures Compose's "web-1  |".
func serviceLength(s string) int {
	name := ascii.Name.Leading(s)
	isReplica := ascii.Digits.Ends(name) && ascii.OneOf(ascii.At(name, len(name)-2), "-_")
	if bar := ascii.Spaces.Skip(s, len(name)); isReplica && bar > len(name) && ascii.At(s, bar) == '|' {
		return bar + 1
	}
	return 0
}

// isKlog reports whether s starts as klog and glog do: "E0812 15:41:23.951822 1 proxier.go:1402]".
func isKlog(s string) bool {
	return ascii.Digits.At(s, 1) && ascii.OneOf(s[0], "IWEF") && ascii.Shaped(s[ascii.Digits.Skip(s, 1):], " 99:99:99.9")
}

var unescaper = strings.NewReplacer(`\[`, "[", `\]`, "]", `\_`, "_", `\*`, "*", `\<`, "<", `\>`, ">", "\\`", "`")

// unmark drops Markdown's escapes, and the marks for code or emphasis around a line. Those that span
// several lines leave one half on each.
func unmark(s string) string {
	if strings.IndexByte(s, '\\') >= 0 && strings.Contains(s, `\[`) {
		s = strings.TrimSuffix(unescaper.Replace(s), `\`)
	}
	if !ascii.OneOf(ascii.At(s, 0), "*`") && ascii.Last(s) != '*' {
		return s
	}
	for _, mark := range []string{"```", "``", "`", "**", "*"} {
		inner, opens := strings.CutPrefix(s, mark)
		inner, closes := strings.CutSuffix(inner, mark)
		if len(inner) < 3 || inner[0] == mark[0] || ascii.Last(inner) == mark[0] {
			continue
		}
		opensOnly := opens && inner[0] != ' ' && !strings.Contains(inner, mark) && mark != "`"
		closesOnly := closes && mark == "**" && ascii.OneOf(ascii.Last(inner), ".:!") && !strings.Contains(inner, mark)
		whole := opens && closes
		if whole || opensOnly || closesOnly {
			return ascii.Trim(inner)
		}
	}
	return s
}

var quotationMarks = [][2]string{{`"`, `"`}, {"“", "”"}, {"‘", "’"}, {"`", "`"}}

// unbox drops the sides of a box, or the quotation marks, around a message. Frames keep theirs.
func unbox(s string) string {
	if !boxStarts.At(s, 0) && ascii.Last(s) != '|' {
		return s
	}
	for _, marks := range quotationMarks {
		inner, opens := strings.CutPrefix(s, marks[0])
		inner, closes := strings.CutSuffix(strings.TrimRight(inner, ".,"), marks[1])
		if opens && closes && !ascii.Contains(inner, marks[0]+", ", marks[0]+": ") {
			return ascii.Trim(inner)
		}
	}
	return strings.Trim(s, "│┃║| \t")
}

var boxStarts = ascii.SetOf("\"`|\xe2")
