package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
	"errlore/text/words"
)

// A wrapper says that a step failed, and not why. It is told by its words: it names a step and an
// outcome, and all the rest is names, numbers and filler. "Execution failed for task ':app:test'."

var (
	stepWords = ascii.WordsOf(`command commands cmd process processes subprocess child task tasks job jobs step stage rule goal recipe script hook
		build building rebuilding re-building compile compiling compilation install installing installation execute executing execution
		run running workflow pipeline worker backend wheel wheels metadata vignette vignettes safe-call solve reconciler mojo subcommand tests examples
		configure configuring lifecycle make ninja exit exited exitcode`)
	outcomeWords = ascii.WordsOf(`error errors failed failure failures fail fails exception errored exited non-zero nonzero died
		unsuccessful successfully terminated aborted stopped problem exitcode`)
	fillerWords = ascii.WordsOf(`a an the of to in on at by for from with while during when because due was is has have had been did and or
		this that least some one more following above below see look check log logs output details message information info fatal
		occurred occured encountered caught called call returned return ended finished complete completed completion it code status value result
		exiting processing generating generation preparing getting requirements project package packages shared library binary
		dependencies remote local diagnostics line lines file signal unexpectedly unexpected unhandled root system rank pid err`)
	statusWords = ascii.WordsOf(`exit exited exitcode non-zero nonzero ret`)
	nameLeads   = ascii.WordsOf(`for of project package`)
)

// wording is what the bare words of a clause say.
type wording struct {
	step, outcome, status bool
	// others weighs the words that may tell why: one for a name beside a step, and two for any other.
	others int
}

// maxOthers is how much more a clause may say if it gives an exit status, or points at another error.
const maxOthers = 6

func wordingOf(clause string) (w wording) {
	previous, afterOther := "", false
	for word := range bareWords(strings.Replace(clause, "did not ", "did ", 1)) {
		isStep, isOutcome := stepWords.HasFold(word) || lines.IsTool(word), outcomeWords.HasFold(word)
		w.step, w.outcome, w.status = w.step || isStep, w.outcome || isOutcome, w.status || statusWords.HasFold(word)
		weight := 2
		switch {
		case isStep && afterOther:
			weight = -1 // that was its name
		case isStep, isOutcome, fillerWords.HasFold(word):
			weight = 0
		case word == "not", word == "no":
			weight = maxOthers + 1
		case stepWords.HasFold(previous), nameLeads.HasFold(previous):
			weight = 1
		}
		if w.others += weight; w.others > maxOthers {
			break
		}
		previous, afterOther = word, weight == 2
	}
	return w
}

// isWrapper reports whether one clause says only that a step failed.
func isWrapper(clause string) bool {
	w := wordingOf(clause)
	pointsElsewhere := w.outcome && ascii.Contains(clause, "above", "below") && ascii.Contains(clause, "See ", "see ", "Look ", "Check ")
	if w.status || pointsElsewhere || ascii.Contains(clause, "(exit status", "(exit code") {
		return w.others <= maxOthers && !givesReason(clause)
	}
	return w.step && w.outcome && w.others <= 1 && !givesReason(clause)
}

// splitWrapper parts a line such as "Error: load failed for 'x': no symbol foo" into its wrappers and its cause.
// Either may be empty.
func splitWrapper(text string) (wrapper, cause string) {
	blanked := blankCall(blankEnclosed(ascii.Head(text, maxUnwrapped)))
	end := 0
	for start := 0; start < len(blanked); {
		stop := min(start+len(ascii.Before(blanked[start:], ": "))+1, len(blanked))
		clause := text[start:stop]
		isCall := strings.HasPrefix(clause, "call: ") && end > 0
		if isCall || isWrapper(clause) || signOf(clause).weight == echo {
			end = stop
		} else if !isLabel(blanked[start:stop]) {
			break
		}
		start = ascii.Spaces.Skip(blanked, stop)
	}
	wrapper, cause = text[:end], ascii.Trim(text[end:])
	switch {
	case end == 0:
		return "", text
	case !ascii.Letters.Any(cause), signOf(cause).weight == nothing && !isExplanation(wrapper, cause):
		return text, ""
	case isGeneric(Key(cause)):
		return "", text // "Permission denied" needs to say of what
	}
	return wrapper, cause
}

// blankCall makes one clause of the call that R names before an error: "call: f(x) error:".
func blankCall(s string) string {
	lead, rest, _ := strings.Cut(s, " call: ")
	if call, _, ok := strings.Cut(rest, " error: "); ok {
		return lead + " call__" + strings.Repeat("_", len(call)) + rest[len(call):]
	}
	return s
}

// givesReason reports whether s holds a cue that says more than that something failed.
func givesReason(s string) (found bool) {
	set := allCues()
	set.matcher.each(s, func(id, end int) {
		c := &set.cues[id]
		isReason := c.weight == doubt || c.weight == failure
		if isReason && !words.NamesFailure(c.phrase) && c.standsAt(s, end-len(c.phrase), end) {
			found = true
		}
	})
	return found
}

// isLabel reports whether a clause only says who speaks or where: "make:", "Error in f(x) :", "Caused by:".
func isLabel(clause string) bool {
	name := strings.TrimRight(clause, ": ")
	isCall := strings.HasPrefix(name, "Error in ") || strings.HasSuffix(name, "__")
	isName := !strings.Contains(name, " ") || name == "Caused by" || isCall
	return ascii.Last(clause) == ':' && isName
}

// isExplanation reports whether the words after a wrapper, which hold no cue, say why. After an exit status they are the command.
func isExplanation(wrapper, rest string) bool {
	return countBare(rest) >= 3 && !isUnderWay(rest) && !ascii.Contains(wrapper, "exit", "Command failed") && !strings.HasPrefix(rest, "call: ")
}

// precedesWhat reports whether text is C++'s notice of an uncaught exception, whose message is on the next line.
func precedesWhat(c *trace.Cursor, text string) bool {
	if !strings.Contains(text, "terminate called") {
		return false
	}
	c.Gather()
	return strings.HasPrefix(c.Peek(1).Text, "what():")
}

// namesCause reports whether s says that it is the cause of the error above.
func namesCause(s string) bool {
	return trace.IsCause(s) || strings.HasPrefix(s, "cause: ")
}

// isBareFailure reports whether text says what could not be done, and gives no reason: "Failed to create the pool".
func isBareFailure(text string) bool {
	text = Untag(text)
	if class, message, ok := strings.Cut(text, ": "); ok && words.IsException(class) {
		text = message
	}
	return ascii.HasPrefix(text, "Failed to ", "Failure to ", "failed to ") && !ascii.Contains(text, ": ", " because ", " due to ", " - ", "(")
}
