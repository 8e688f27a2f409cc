package clue

import (
	"strings"

	"errlore/internal/lazy"
	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
	"errlore/text/words"
)

// Some programs announce an error in a heading or a banner, and print its message below.

// heading awaits a message.
type heading struct {
	line, limit int // the number of the line that should hold it, and of the last that may
	weight      weight
}

func headingAt(c *trace.Cursor, w weight) heading {
	const reach = 10 // lines, for a banner of large letters
	if isVerdict(c.Text) {
		w = doubt
	}
	return heading{line: c.Number + 1, limit: c.Number + reach, weight: w}
}

func (h heading) awaits(c *trace.Cursor) bool { return h.line == c.Number && h.line <= h.limit }

var (
	alarmWords   = ascii.WordsOf(`error errors fatal exception warning warn abort wrong`)
	headingWords = ascii.WordsOf(`in at on from called file line routine subroutine function module using id details message io input
		the a an result what went program`)
	placeLeads = ascii.WordsOf(`routine subroutine function module using file program`)
)

// isHeading reports whether an error line says at most who failed and where: "--> FOAM FATAL ERROR:",
// "FATAL CALLED FROM FILE: <stdin> LINE: 76", "* checking examples ... ERROR".
func isHeading(s string) bool {
	lacksMessage := ascii.Last(s) == ':' && alarmWords.HasFold(ascii.LastField(s[:len(s)-1])) && !givesReason(s)
	if isVerdict(s) || lacksMessage || givesOnlyCode(s) {
		return true
	}
	if len(s) > 100 {
		return false
	}
	alarm, previous := false, ""
	for word := range bareWords(s) {
		isProgram := previous == "" && ascii.Uppers.All(word)
		isAlarm := alarmWords.HasFold(word)
		if !isAlarm && !isProgram && !headingWords.HasFold(word) && !placeLeads.HasFold(previous) {
			return false
		}
		alarm, previous = alarm || isAlarm, word
	}
	_, message, _ := strings.Cut(s, ": ")
	isVersion := strings.HasPrefix(message, "(") && strings.Count(message, " ") < 2 && ascii.Digits.Any(message)
	saysMore := message != "" && !isVersion && !ascii.Contains(message, "line ", "LINE:") // "Error: map::at"
	return alarm && !saysMore && !namedCode().MatchString(s)
}

// givesOnlyCode recognises a banner's "*** GridException : gr0012".
func givesOnlyCode(s string) bool {
	tag, code, _ := strings.Cut(s, ": ")
	return strings.HasPrefix(tag, "***") && len(strings.Fields(tag)) == 2 && ascii.Alnums.All(code) && ascii.Digits.Ends(code)
}

// isVerdict recognises the result of a check. What follows is its output, and not always its error.
func isVerdict(s string) bool {
	return ascii.HasSuffix(s, " ERROR", " WARNING", " WARN") && ascii.Contains(s, " ... ", "Result: ")
}

// namesCheck reports whether a verdict names a narrow check, and not a step that fails for any reason.
func namesCheck(s string) bool {
	return isVerdict(s) && countBare(s) >= 6 && !wordingOf(s).step && !strings.Contains(s, "can be ")
}

// introducesOutput reports whether a label may stand over any output: a person's "Error:", or a driver's "Command error:".
func introducesOutput(label string) bool {
	isDrivers := ascii.Last(label) == ':' && strings.Count(label, " ") == 1 && isWrapper(label)
	return isDrivers || label == "Error:"
}

// namedCode is a constant such as "MPI_ERR_COMM".
var namedCode = lazy.Regexp(`(^|\s)[^a-z\s]*([A-Z][^a-z\s]*_|_[^a-z\s]*[A-Z])[^a-z\s]*(\s|$)`)

// opensBanner recognises the headings that hold no cue: a rule with a title, letters drawn large, and a few set phrases.
func opensBanner(s string) bool {
	if !bannerStarts[s[0]] {
		return false
	}
	isTitledRule := ascii.HasPrefix(s, "╭─", "┌─", "---", "===", "***", "###", "!!!") && ascii.Contains(s, " Error ", " ERROR ", " FATAL ")
	if isTitledRule {
		return isHeading(s)
	}
	return ascii.HasPrefix(s, "EEEEEEE  R", "* What went wrong:", "Source file: src/")
}

var bannerStarts = ascii.SetOf("\xe2-=*#!ES")

// belongsToHeading reports whether a line between a heading and its message is part of the banner.
func belongsToHeading(s string) bool {
	opensFooter := strings.HasPrefix(s, "____") || s == "--"
	isDrawn := isDecoration(s) && !opensFooter
	_, value, _ := strings.Cut(s, " : ")
	isField := ascii.Lowers[s[0]] && value != "" && !strings.Contains(value, " ") && signOf(s).weight == nothing
	return isDrawn || isField || ascii.HasPrefix(s, "Function: ", "MPI rank: ")
}

// isDecoration reports whether a line is blank, a rule, or a row of letters drawn large.
func isDecoration(s string) bool {
	for i := range len(s) {
		startsWord := ascii.Alnums[s[i]] && ascii.Alnums.At(s, i+1) && s[i] != s[i+1]
		isIdeograph := s[i] > 0xe2
		if startsWord || isIdeograph {
			return false
		}
	}
	return true
}

// mayBeHeaded reports whether the line below a heading can be its message.
func mayBeHeaded(s string) bool {
	isCode := lines.InCode(s, 0) || lines.IsTyped(s) || strings.HasPrefix(s, "--- ")
	isAside := strings.HasSuffix(s, "...") || strings.Contains(s, "[email]")
	saysEnough := countBare(s) >= 2 || strings.Count(s, " ") >= 3
	return saysEnough && !isCode && !isAside && !words.IsPersonal(s) && !trace.HasOpening(s) && !isPlace(s) && !IsRoutine(s) && !signOf(s).vetoed
}

// paragraph returns the message that starts on the cursor's line, and passes the lines that it was filled into.
func paragraph(c *trace.Cursor) string {
	text := strings.TrimLeft(c.Text, `\_/| `) // what is drawn beside it
	for n := 0; n < 3; n++ {
		next := c.Peek(1)
		rest, runsOn := unbox(next.Text), isUnfinished(c.Text) || ascii.Last(c.Text) == ','
		if !runsOn || !ascii.Lowers.At(rest, 0) || next.Depth != c.Depth || lines.HasTag(rest) || !mayContinue(c, next) {
			break
		}
		c.Next()
		c.Text = rest
		text += " " + rest
	}
	return text
}
