package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
	"errlore/text/words"
)

// Some programs fail without a word that marks an error. Their complaint counts only if the whole text
// is written as output is, since people complain in the same words.

// isAlone reports whether the text has no error.
func (c *candidate) isAlone() bool { return len(c.contest.errors) == 0 }

func (c *candidate) isOnlyLine() bool { return len(c.contest.candidates) == 1 }

func (c *candidate) mayStandAlone() bool {
	isComplaint := c.reason || c.complains()
	if c.isOnlyLine() { // as likely a question that someone typed
		isComplaint = c.saysWhy()
	}
	isAside := c.level == noteLevel || c.excuse
	return isComplaint && !isAside && !IsRoutine(c.Text) && !words.IsPersonal(c.Text) && !isCommitSubject(c.Text) && !isSetting(c.Text)
}

// isSetting recognises markup, a line of a configuration or a script, and a commented one.
func isSetting(s string) bool {
	isMarkup := s[0] == '<' && ascii.Last(s) == '>'
	name, value := ascii.Field(s)
	isQuotedValue := ascii.Last(name) == ':' && strings.HasPrefix(value, `"`) && ascii.HasSuffix(value, `"`, `",`)
	return isMarkup || isQuotedValue || strings.Contains(name, `="`) || ascii.Contains(s, " # ", "TODO", "<--")
}

// isTechnical reports whether a line holds what programs print and people seldom write.
func (c *candidate) isTechnical() bool {
	isLabelled := strings.Contains(c.Text, ": ") && !strings.Contains(c.Text, "http")
	return isLabelled || isLogged(&c.line)
}

// style tells a program's output from a person's words, by all its lines together.
type style struct {
	// talk is the share of words that hold sentences together, and marks that of digits and symbols among the bytes.
	talk, marks float64
	// hasAlarm says that a line reports a failure as a program would.
	hasAlarm bool
	isCode   bool
	// isAddressed says that it asks a question, or ends in someone's name.
	isAddressed bool
}

// messageGrammar are the small words that programs print as often as people write them.
var messageGrammar = ascii.WordsOf(`the a an is are was were be been has have or and with following does did see`)

var machineBytes = ascii.Digits.With("_=/\\<>{}[]|#$%@:")

// mayBeOutput measures the words and marks of a text's lines, and rules out what is plainly talk.
func (t *contest) mayBeOutput(spans []trace.Span) bool {
	const mostTalk = 0.12
	if t.inLetter {
		return false
	}
	var fields, talk, size, marks int
	for _, span := range spans {
		line := t.text[span.Start:span.End]
		for field := range strings.FieldsSeq(line) {
			if !strings.Contains(field, "://") {
				fields, size, marks = fields+1, size+len(field), marks+machineBytes.Count(field)
			}
		}
		talk += countTalk(line)
	}
	t.talk, t.marks = float64(talk)/float64(max(1, fields)), float64(marks)/float64(max(1, size))
	return t.talk <= mostTalk
}

var nameBytes = ascii.Letters.With(" -.")

func (t *contest) judgeStyle() {
	code := 0
	for _, c := range t.candidates {
		if lines.IsTyped(c.Text) || lines.InCode(c.Text, len(c.Text)) || ascii.HasSuffix(c.Text, ";", "{") {
			code++
		}
		t.hasAlarm = t.hasAlarm || c.soundsAlarm()
		t.isAddressed = t.isAddressed || ascii.Last(c.Text) == '?'
	}
	last := t.candidates[len(t.candidates)-1]
	endsInName := !last.isOnlyLine() && strings.Count(last.Text, " ") < 2 && nameBytes.All(last.Text) && !last.complains()
	t.isAddressed, t.isCode = t.isAddressed || endsInName, 4*code > len(t.candidates)
}

func countTalk(s string) (n int) {
	for word := range words.Plain(s) {
		if words.Grammar.HasFold(word) && !messageGrammar.HasFold(word) {
			n++
		}
	}
	return n
}

// soundsAlarm recognises "CREATE_FAILED", "Stacktrace:" and "job 7 exited with code 1".
func (c *candidate) soundsAlarm() bool {
	isShouted := ascii.Contains(c.Text, "FAIL", "ERROR", "FATAL", "ABORT", "Backtrace", "Stacktrace", "backtrace:", "traceback:")
	isReported := c.end && !c.isProse() && machineBytes.Any(c.Text)
	return isShouted || isReported || isWrapper(c.Text)
}
