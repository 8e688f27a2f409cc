package clue

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"errlore/internal/lazy"
	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/shorten"
	"errlore/text/words"
)

const maxKey = 200

// Key returns an error line without what changes from run to run: its words in lower case, with no
// punctuation or leading tags, paths cut to base names, and "#" for each run of masked values.
//
//	a.out: src/io.c:212: open ‘/tmp/x/in.dat’ failed at 0x7f3a, errno 13
//	open in.dat failed at # errno 13
func Key(text string) string {
	s := withoutProxies(Untag(text))
	if strings.Contains(text, ": line ") && signOf(s).weight == crash { // a shell adds the command to the signal's name
		s = ascii.Before(strings.Replace(s, "(core dumped)", "core dumped\n", 1), "\n")
	}
	key := make([]byte, 0, min(len(s), maxKey)+16)
	previous := ""
	for len(key) < maxKey {
		var word string
		if word, s = nextToken(s); word == "" {
			break
		}
		word = mask(word, previous)
		startsOrRepeats := previous == "" || previous == "#"
		needlessMask := word == "#" && startsOrRepeats
		if word == "" || needlessMask {
			continue
		}
		if len(key) > 0 {
			key = append(key, ' ')
		}
		key, previous = ascii.AppendLower(key, word), word
	}
	return shorten.Bytes(string(key), maxKey)
}

// withoutProxies drops the generated part of class names, before their "$" parts them into tokens.
func withoutProxies(s string) string {
	if !strings.Contains(s, "$") {
		return s
	}
	fields := strings.Fields(s)
	for i, field := range fields {
		fields[i] = words.WithoutGenerated(field)
	}
	return strings.Join(fields, " ")
}

// Untag drops what says who reports an error, and where: program, file, line and severity.
func Untag(s string) string {
	for range 8 {
		rest := strings.TrimLeft(s[tagLength(s):], " \t*!:")
		if len(rest) == len(s) || !ascii.Letters.Any(rest) {
			break
		}
		s = rest
	}
	return s
}

var runtimeTags = []string{
	"Caused by:", "cause:", "--->", "Unhandled Exception:", "Unhandled exception.", "FATAL UNHANDLED EXCEPTION:", "EXCEPTION handling:",
	"PHP Fatal error:", "PHP Warning:", "Uncaught ", "fatal error:", "Fatal error:", "Fatal Error:", "PETSC ERROR:", "exceptions.", "builtins.", "Failure:", "remote:", "Signal:",
}

func tagLength(s string) int {
	for _, tag := range runtimeTags {
		if strings.HasPrefix(s, tag) {
			return len(tag)
		}
	}
	if rest, ok := strings.CutPrefix(s, `Exception in thread "`); ok {
		return len(s) - len(rest) + strings.IndexByte(rest, '"') + 1
	}
	if head, _, ok := strings.Cut(s, "): "); ok && strings.HasPrefix(s, "CMake Error at ") {
		return len(head) + 1
	}
	if head, _, ok := strings.Cut(s, " panicked at "); ok && strings.HasPrefix(s, "thread ") {
		return len(head) + len(" panicked at ")
	}
	if rest, ok := strings.CutPrefix(s, "line "); ok && ascii.Digits.At(rest, 0) { // a shell's "line 14: 35047 Killed"
		return shellPositionBytes.Skip(s, len("line "))
	}
	word, rest := ascii.Field(s)
	name := strings.Trim(word, "[]:")
	marked := len(name) < len(word) || ascii.Uppers.All(name) || ascii.At(rest, 0) == ':'
	if marked && words.Severities.HasFold(name) {
		return len(word)
	}
	if ascii.Last(word) != ':' {
		return 0
	}
	if lines.IsLocation(word) || strings.HasSuffix(word, "]:") || isProgram(name, rest) {
		return len(word)
	}
	return 0
}

// isProgram reports whether the name before a colon is the reporting program's, and not the subject
// of the message, as it is in "libfoo.so: cannot open".
func isProgram(name, rest string) bool {
	if ascii.HasSuffix(name, "Error", "Exception", "error") {
		return false
	}
	next, _ := ascii.Field(rest)
	severityFollows := words.Severities.HasFold(strings.TrimSuffix(next, ":")) && ascii.Lowers.At(next, 0)
	wellKnown := ascii.HasPrefix(name, "./", "-bash", "/usr/bin/", "/bin/") || name == "bash" || name == "sh" || name == "ld" || name == "make"
	return severityFollows || wellKnown || lines.IsLocation(next) || next == "line" || next == "symbol"
}

// nextToken splits off the next word, number or path. Quote marks of every kind separate tokens, and
// so does the "?" that an archive made of them.
func nextToken(s string) (token, rest string) {
	start := -1
	for i := 0; i < len(s); {
		c, size := s[i], 1
		endsDrive := c == ':' && ascii.OneOf(ascii.At(s, i+1), `/\`)
		inside := pathBytes[c] || endsDrive
		if c >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(s[i:])
			inside = unicode.IsLetter(r) && r != 'â' // "â" starts a curly quote read as Latin-1
		}
		if inside && start < 0 {
			start = i
		} else if !inside && start >= 0 {
			return s[start:i], s[i:]
		}
		i += size
	}
	if start < 0 {
		return "", ""
	}
	return s[start:], ""
}

var (
	// A number after one of these is a code, and part of the message.
	codeWords = ascii.WordsOf(`signal errno error code status err rc errorcode severe winerror returned return ret http hresult`)
	hostWords = ascii.WordsOf(`node host hostname server peer`)
)

// mask returns what stands for a token in a key.
func mask(token, previous string) string {
	token = words.WithoutGenerated(ascii.Before(token, "+0x"))
	if strings.ContainsAny(token, `/\`) && !isSlashedName(token) {
		token = words.BaseName(strings.TrimRight(token, `/\.`))
	}
	token = strings.TrimRight(strings.TrimLeft(token, ".-+~"), ".-~")
	if !ascii.Digits.Any(token) {
		if isTemporary(token) {
			return "#"
		}
		return token
	}
	switch {
	case codeWords.HasFold(previous) && mayBeCode(token):
		return token
	case isValue(token), words.IsNodeName(token), hostWords.HasFold(previous), isTemporary(token):
		return "#"
	}
	return maskCounters(token)
}

// isSlashedName tells a module or a pair of words, as in "gcc/9" and "input/output", from a path.
func isSlashedName(token string) bool {
	head, tail, _ := strings.Cut(token, "/")
	isVersion := ascii.Digits.At(tail, 0) && ascii.Name.All(tail)
	isName := isVersion || ascii.Letters.All(tail)
	return ascii.Letters.All(head) && isName && !words.IsFileName(tail)
}

var valueBytes = ascii.Hex.With(".-+xT_")

// isValue reports whether a token is a number, address, hash, UUID, IP address, date, size or duration.
func isValue(token string) bool {
	if ascii.Digits[token[0]] {
		unit := ascii.Letters.SkipBack(token, len(token))
		isMeasure := len(token)-unit <= 3 && valueBytes.All(token[:unit])
		return isMeasure || words.IsHash(token)
	}
	isThread := token[0] == 'T' && ascii.Digits.All(token[1:])
	return isThread || words.IsHash(token)
}

// isTemporary reports whether a name was made up by mkstemp, R or a compiler.
func isTemporary(name string) bool {
	stem := ascii.Before(name, ".")
	switch {
	case strings.HasPrefix(stem, "Rtmp"):
		return len(stem) == 10
	case strings.HasPrefix(stem, "tmp") && len(stem) >= 9:
		return ascii.Digits.Any(stem) || ascii.Uppers.Any(stem)
	case strings.HasPrefix(stem, "cc"):
		return len(stem) == 8 && ascii.HasSuffix(name, ".o", ".s") && ascii.Uppers.Any(stem)
	}
	return len(stem) >= 12 && strings.HasPrefix(stem, "file") && ascii.Hex.All(stem[4:])
}

var counters = lazy.Regexp(`\d{4,}|([A-Za-z]-)\d{2,}$`)

// maskCounters masks the long numbers in a generated name, such as "job_48213.out", and
// keeps codes such as "CS0246".
func maskCounters(token string) string {
	mayHoldOne := ascii.Digits.Count(token) >= 4 || strings.Contains(token, "-")
	if !mayHoldOne || !ascii.Lowers.Any(token) {
		return token
	}
	return counters().ReplaceAllString(token, "${1}#")
}

var shellPositionBytes = ascii.Digits.With(": ")

var pathBytes = ascii.Name.With(`/\~+`)

// mayBeCode accepts a short number, or an HRESULT.
func mayBeCode(token string) bool {
	isHResult := strings.HasPrefix(token, "0x8") && len(token) == 10
	return isHResult || len(token) <= 4
}
