package trace

import (
	"slices"
	"strings"
	"time"

	"errlore/text/ascii"
	"errlore/text/date"
	"errlore/text/words"
)

// StripPrefixes drops what launchers and loggers put before a program's own words.
func (l *Line) StripPrefixes() {
	for range 8 {
		n := l.prefix()
		if n == 0 {
			l.stripGroupEdge()
			return
		}
		rest := strings.TrimPrefix(l.Text[n:], ":")
		l.Text, l.Prefixed = ascii.TrimLeft(rest), true
		l.Indented = len(rest)-len(l.Text) > 1
	}
}

// IsTimed reports whether a logger put the time before s, as in "[DEBUG][net] 2020-05-04 09:14:00 opened".
func IsTimed(s string) bool {
	mayBe := ascii.At(s, 0) == '[' || ascii.Digits.At(s, 0)
	return mayBe && (&Line{Text: s}).prefix() > 0 && date.HasClock(ascii.Head(s, 48))
}

// prefix returns the length of one prefix, and notes the process that it names.
func (l *Line) prefix() int {
	s := l.Text
	switch c := ascii.At(s, 0); {
	case c == '[':
		return l.bracketPrefix()
	case c == '=' && ascii.Shaped(s, "==9"): // Valgrind and the sanitizers
		if end := ascii.Digits.Skip(s, 2); strings.HasPrefix(s[end:], "==") {
			l.Stream = s[:end]
			return end + 2
		}
	case c == '<' && ascii.HasPrefix(s, "<stderr>", "<stdout>"):
		return len("<stderr>")
	case c == '<' && ascii.Shaped(s, "<9>"): // a kernel log level
		return 3
	case c == '#' && ascii.HasPrefix(s, "#> ", "## "): // knitr
		return 2
	case c == '#' && ascii.HasPrefix(s, "# Error", "#  Error", "# Warning", "#   "): // R output, commented out
		return 1
	case ascii.Digits[c]:
		if end := ascii.Digits.Skip(s, 0); end <= 2 && ascii.At(s, end) == '>' { // MSBuild
			return end + 1
		} else if end <= 2 && ascii.Shaped(s[end:], "(999") && ascii.At(s, ascii.Digits.Skip(s, end+1)) == ')' { // "0(6321)"
			return ascii.Digits.Skip(s, end+1) + 1
		}
		if end := ascii.Digits.Skip(s, 0); end <= 5 && ascii.At(s, end) == ':' && !ascii.Solid.At(s, end+1) {
			if l.Label != "" {
				l.Stream = l.Label
			}
			l.Label = s[:end]
			return end
		}
		return timestampPrefix(s)
	case ascii.Letters[c]:
		return l.wordPrefix()
	}
	return 0
}

var jobNameBytes = ascii.Digits.With("[],")

func (l *Line) bracketPrefix() int {
	s := l.Text
	end := strings.IndexByte(ascii.Head(s, 72), ']')
	if strings.HasPrefix(s, "[[") { // Open MPI's "[[123,1],0]"
		end = jobNameBytes.Skip(s, 0) - 1
	}
	if end < 2 || s[end] != ']' {
		return 0
	}
	inside := ascii.Trim(s[1:end])
	switch {
	case ascii.Digits.All(inside) && s[1] == ' ', ascii.Digits.All(inside) && isNumberedFrame(s[end+1:]):
		return 0
	case IsProcessTag(s), ascii.Digits.All(inside), ascii.Shaped(inside, "rank9"), ascii.Shaped(inside, "9,9"):
		l.Stream = inside
	case words.Severities.HasFold(inside), ascii.HasPrefix(inside, "Errno", "WinError", "Error "):
		return 0
	case strings.Contains(inside, " ") && !strings.ContainsAny(inside, ":@/") && !strings.Contains(inside, " at "):
		return 0
	}
	return end + 1
}

// isNumberedFrame reports whether the "[3]" before s numbers a frame, and not a rank.
func isNumberedFrame(s string) bool {
	if ascii.At(s, 0) != ' ' {
		return false
	}
	endsInAddress := ascii.Last(s) == ']' && strings.Contains(s, "[0x")
	return endsInAddress || isJuliaCall(s[1:])
}

func (l *Line) wordPrefix() int {
	s := l.Text
	switch {
	case ascii.At(s, 3) == ' ' && isSyslogTime(s[3:]):
		return syslogPrefix(s)
	case ascii.At(s, 3) == ' ' && ascii.At(s, 7) == ' ' && len(s) > 10 && ascii.Shaped(s[10:], " 99:99:99 9999"): // ctime
		return len(time.ANSIC)
	case ascii.At(s, 1) == '/' && ascii.OneOf(s[0], "VDIWEFA"): // logcat's "E/Tag( 123):"
		if end := strings.Index(ascii.Head(s, 48), "):"); end > 0 {
			return end + 1
		}
		if end := ascii.Name.Skip(s, 2); ascii.At(s, end) == ':' {
			return end
		}
	case ascii.Lowers[s[0]]:
		if end := ascii.Name.Skip(s, 0); ascii.At(s, end) == ':' && ascii.At(s, end+1) <= ' ' && words.IsNodeName(s[:end]) { // pdsh
			l.Stream = s[:end]
			return end
		}
	}
	return 0
}

// syslogPrefix measures "Mar 12 09:14:00 host program[123]:".
func syslogPrefix(s string) int {
	end := ascii.Solid.Skip(s, strings.IndexByte(s, ':'))
	for i, n := end, 0; n < 2; n++ {
		i = ascii.Solid.Skip(s, ascii.Spaces.Skip(s, i))
		if ascii.At(s, i-1) == ':' {
			return i
		}
	}
	return end
}

var timestampShapes = []string{"9999-99-99", "9999/99/99", "99:99:99", "99-99 99:99:99", "99/99/9999 9", "99-99-9999 9"}

var timestampBytes = ascii.Digits.With("-/:.,+TZ")

// timestampPrefix measures a leading date or time, with the columns that logcat and NSLog add to it.
func timestampPrefix(s string) int {
	if !slices.ContainsFunc(timestampShapes, func(shape string) bool { return ascii.Shaped(s, shape) }) {
		return 0
	}
	end := timestampBytes.Skip(s, 0)
	tag, after := ascii.Field(ascii.TrimLeft(s[end:]))
	if len(tag) == len("15:04") && ascii.Shaped(tag, "99:99") {
		end = len(s) - len(after)
		tag, after = ascii.Field(after)
	}
	switch {
	case date.IsZone(tag), tag == "-", tag == "AM", tag == "PM", len(tag) == 5 && ascii.OneOf(tag[0], "+-"),
		ascii.Last(tag) == ']' && ascii.Letters[tag[0]] && strings.Contains(tag, "["): // "App[12:34]"
		return len(s) - len(after)
	case ascii.Digits.All(tag):
		thread, after := ascii.Field(after)
		if colon := strings.Index(after, ": "); ascii.Digits.All(thread) && ascii.At(after, 1) == ' ' && colon > 0 && colon < 32 {
			return len(s) - len(after) + colon
		}
	}
	return end
}

// isUptime reports whether s starts with the kernel's "[ 8123.400101]".
func isUptime(s string) bool {
	return ascii.Shaped(s[ascii.Digits.Skip(s, ascii.Spaces.Skip(s, 1)):], ".999999]")
}

// isPrefix reports whether s holds nothing but timestamps, ranks and the like.
func isPrefix(s string) bool {
	if len(s) > 160 {
		return false
	}
	l := Line{Text: s + " x"}
	l.StripPrefixes()
	return l.Text == "x"
}

// IsProcessTag reports whether s starts with "[host:pid]" or UCX's "[host:pid:0:tid]".
func IsProcessTag(s string) bool {
	i := ascii.Name.Skip(s, 1)
	return ascii.Letters.At(s, 1) && ascii.Shaped(s[i:], ":999") &&
		ascii.At(s, counterBytes.Skip(s, i)) == ']'
}

var counterBytes = ascii.Digits.With(": ")

// startsWithPrefix reports whether s starts with a prefix that never stands inside a line.
func startsWithPrefix(s string) bool {
	if s[0] == '[' {
		return IsProcessTag(s) || isUptime(s)
	}
	return ascii.Shaped(s, "==999")
}

// isSyslogTime reports whether s is what follows the month in "Mar 12 09:14:00".
func isSyslogTime(s string) bool {
	return ascii.Shaped(s, " 99 99:99:99") || ascii.Shaped(s, "  9 99:99:99") || ascii.Shaped(s, " 9 99:99:99")
}
