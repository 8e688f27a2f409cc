package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
	"errlore/text/words"
)

// judge weighs one line, and returns the part of it that is the error. A line that is known to come
// from a program needs less of a sign.
func judge(s string, fromProgram bool) (string, weight) {
	return judgeSigned(s, signOf(s), fromProgram)
}

func judgeSigned(s string, sign sign, fromProgram bool) (string, weight) {
	if sign.weight == crash && strings.Contains(s[:sign.start], "stop reason = ") { // lldb
		return s[sign.start:], crash
	}
	if sign.weight == nothing || lines.InCode(s, sign.start) {
		return "", nothing
	}
	lead := s[:sign.start]
	if check := strings.LastIndex(lead, "..."); check > 0 && sign.weight >= crash && strings.HasPrefix(strings.TrimLeft(s, "* "), "checking ") {
		if text, w := judge(ascii.Trim(s[check+3:]), fromProgram); strings.Contains(text, " ") {
			return text, w
		}
	}
	tagged := lines.HasTag(s)
	if !tagged && words.ReadAsSentence(lead) {
		return embedded(s, sign)
	}
	if announces(s) && !ascii.Uppers[s[sign.start]] && !tagged && !fromProgram {
		return "", nothing
	}
	switch sign.weight {
	case doubt:
		if opensReport(s) {
			return s, doubt
		}
		mayBeProgram := tagged || soundsLikeProgram(s, sign.start, fromProgram)
		if !mayBeProgram || words.IsPersonal(s) || isCommitSubject(s) {
			return "", nothing
		}
	case failure, crash, warning:
		if !tagged && !strings.Contains(s[sign.start:], ":") && words.IsPersonal(s) {
			return "", nothing
		}
	}
	return s, sign.weight
}

// embedded finds an error that a sentence quotes: `it stops with "Error: no such key" again`.
func embedded(s string, sign sign) (string, weight) {
	lead, rest := s[:sign.start], s[sign.start:]
	for _, mark := range []string{`"`, "`"} {
		if open := strings.LastIndex(lead, mark); strings.Count(lead, mark)%2 == 1 && !words.ReadAsSentence(lead[open:]) {
			if quoted := lead[open+1:] + ascii.Before(rest, mark); strings.Count(quoted, " ") >= 2 {
				return judge(ascii.Trim(quoted), true)
			}
		}
	}
	wrapsCause := sign.weight == echo && strings.Contains(rest, ": ")
	if sign.weight < crash && !wrapsCause {
		return "", nothing
	}
	if colon := strings.LastIndex(lead, ": "); colon >= 0 && !words.ReadAsSentence(lead[colon:]) {
		return judge(ascii.Trim(s[colon+2:]), true)
	}
	word, message := ascii.Field(strings.Replace(rest, " : ", ": ", 1))
	switch {
	case ascii.Last(word) != ':' || !strings.Contains(message, " ") || words.IsPersonal(message):
		return "", nothing
	case strings.EqualFold(word, "error:") || strings.EqualFold(word, "exception:"):
		if text, w := judge(strings.Trim(message, `"`), true); w != nothing {
			return text, w
		}
		return strings.Trim(message, `"`), doubt
	}
	return rest, sign.weight
}

// helpBlock reads the first sentence of a notice that Open MPI frames with rules of 74 dashes.
func helpBlock(c *trace.Cursor) (string, weight) {
	rule := c.Previous.Text
	if !opensHelpBlock(c, rule) {
		return "", nothing
	}
	more := 0
	for c.Gather(); more < 3 && isUnfinished(c.LineAt(more).Text) && ascii.Alnums.At(c.Peek(more+1).Text, 0) && c.Peek(more+1).Stream == c.Stream; {
		more++
	}
	text := c.Joined(more)
	sign := signOf(text)
	saysNothing := sign.weight == nothing && !ascii.Contains(text, "MPI", "mpirun", "mpiexec", "ORTE", "PRTE", "OpenFabrics")
	if saysNothing || words.IsPersonal(text) {
		return "", nothing
	}
	c.Advance(more)
	if end := strings.Index(text, ". "); end > 30 {
		text = text[:end+1]
	}
	if sign.weight == echo {
		return text, echo
	}
	return text, failure
}

// rejudge weighs a message again, now that the lines which continue its first have been added.
func rejudge(first, whole string, w weight) (string, weight) {
	if record, ok := readRecord("", whole); ok && record.level > noteLevel {
		return record.judge()
	}
	if introducesOutput(first) && signOf(strings.TrimPrefix(whole, first)).weight == nothing {
		return whole, doubt
	}
	return whole, reweigh(whole, w)
}

// reweigh gives an unwrapped message the weight of a cue that its first line did not hold whole.
func reweigh(whole string, first weight) weight {
	switch w := signOf(whole).weight; {
	case first == doubt && w != warning && w != nothing, first == warning && w == doubt, w == echo && len(whole) < 2*lines.MaxWrap:
		return w
	}
	return first
}

// isUnfinished reports whether s is a full line of a filled paragraph, in the middle of a sentence.
func isUnfinished(s string) bool { return len(s) > 48 && !ascii.OneOf(ascii.Last(s), ".:!") }

// soundsLikeProgram judges a line that has no tag, and only a weak cue.
func soundsLikeProgram(s string, cue int, fromProgram bool) bool {
	if countProse(s) > 3 || strings.Contains(s, " your ") {
		return false
	}
	return fromProgram || isBareComplaint(s, cue)
}

func opensHelpBlock(c *trace.Cursor, rule string) bool {
	if len(rule) != 74 || strings.Count(rule, "-") != 74 || !ascii.Letters[c.Text[0]] || c.Prefixed != c.Previous.Prefixed {
		return false
	}
	return !lines.HasTag(c.Text) || strings.HasPrefix(c.Text, "WARNING")
}
