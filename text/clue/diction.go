package clue

import (
	"iter"
	"strings"

	"errlore/text/ascii"
)

// Whatever the program, a cause is told in few kinds of word, and so are the lines that only look like one.

var (
	// faultWords say what is wrong. They are too common in prose to mark an error by themselves.
	faultWords = ascii.WordsOf(`not no nothing neither nor never
		missing syntax unterminated defunct nonexistent nonexisting lacks absent empty
		invalid illegal bad wrong incorrect improper malformed corrupt corrupted damaged broken truncated premature garbage stray
		incomplete inconsistent incompatible insufficient inaccessible impossible ambiguous duplicate duplicated already twice
		mismatch mismatched differ differs different conflict conflicts conflicting clash overlap overlaps cycle cyclic circular
		unknown unmet unbound unset expected expecting must requires required needs needed only because
		too exceed exceeds exceeded exhausted outside beyond than overflow underflow negative zero null nil nan singular diverged
		denied refused refusing rejected forbidden prohibited violates violated violation expired timeout busy locked insecure
		obsolete outdated stale lost`)
	// vagueWords tell nothing in "unknown error" and "not starting".
	vagueWords = ascii.WordsOf(`not unexpected unknown unspecified unrecoverable`)
	// givenUp are what a program is "not" doing once it has failed.
	givenUp = ascii.WordsOf(`starting continuing proceeding restarting`)
	// guessWords start the part of a line that only guesses or advises.
	guessWords = ascii.WordsOf(`maybe perhaps please`)
	// excuseWords say that the program goes on.
	excuseWords = ascii.WordsOf(`skipping skipped ignoring ignored ignore continuing falling fallback defaulting assuming retrying trying disabling
		deprecated deprecation optional harmless successfully succeeded passed ok`)
	// adviceWords start a line that says what to do next.
	adviceWords = ascii.WordsOf(`please see try use run rerun re-run check consult consider contact refer visit ensure verify remember
		perhaps maybe alternatively if to for hint tip help note usage solution suggestion action advice learn`)
	// endWords say that something ended badly.
	endWords = ascii.WordsOf(`error errors err fail fails failed failing failure failures fatal exception problem problems trouble
		abort aborted aborting exiting quitting stopping terminating terminated abnormal abnormally crashed died unable cannot can't couldn't`)
	// causeLabels name what follows them as the cause.
	causeLabels = ascii.WordsOf(`reason cause caused because why message description details detail problem stderr information`)
)

// diction is what kinds of word a line holds.
type diction struct {
	fault, excuse, end bool
	// others counts the words that are neither filler nor about steps and their outcomes.
	others int
}

func dictionOf(s string) (d diction) {
	previous, hadFault := "", false // hadFault leaves out a vague word just before
	for word := range spokenWords(s) {
		if guessWords.HasFold(word) && previous != "" {
			break
		}
		switch {
		case saysEnd(previous, word):
			d.end, d.fault = true, hadFault
		case excuseWords.HasFold(word):
			d.excuse = d.excuse || !strings.EqualFold(previous, "while")
		case saysFault(previous, word):
			d.fault = true
		case !fillerWords.HasFold(word) && !stepWords.HasFold(word) && !outcomeWords.HasFold(word):
			d.others++
		}
		if previous = word; !vagueWords.HasFold(word) {
			hadFault = d.fault
		}
	}
	return d
}

func saysEnd(previous, word string) bool {
	isAttempt := word == "not" && ascii.HasPrefix(previous, "could", "Could", "can", "Can")
	givesUp := strings.EqualFold(previous, "not") && givenUp.Has(word)
	return isAttempt || givesUp || endWords.HasFold(word)
}

func saysFault(previous, word string) bool {
	isNoneOf := word == "of" && strings.EqualFold(previous, "none") // alone, "none" is a setting's value
	return faultWords.HasFold(word) || isUndone(word) || isNoneOf || strings.HasSuffix(word, "n't")
}

var (
	spokenBytes = ascii.Letters.With("'")
	nameGlue    = ascii.Word.With(`/\-=`)
)

// spokenWords yields the words of s that are no part of a path, an option or a name.
func spokenWords(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := ascii.Letters.Index(s, 0); start < len(s); {
			end := spokenBytes.Skip(s, start)
			isArgument := ascii.At(s, start-1) == '(' && ascii.Word.At(s, start-2)
			isName := isArgument || nameGlue.At(s, start-1) || nameGlue.At(s, end)
			if !isName && !yield(strings.TrimRight(s[start:end], "'")) {
				return
			}
			start = ascii.Letters.Index(s, end)
		}
	}
}

// isUndone recognises "unsorted" and "unreadable".
func isUndone(word string) bool {
	isUn := len(word) > 6 && ascii.HasPrefix(word, "un", "Un") && ascii.HasSuffix(word, "ed", "ble")
	return isUn && !harmlessUn.HasFold(word)
}

var harmlessUn = ascii.WordsOf(`unpacked uninstalled unhandled unchanged unlimited unsigned unfinished unified unloaded unlocked
	unselected unoptimized unconfigured uncompressed unstable untitled unnamed`)

// isUnderWay recognises "Waiting for the job", but not "Missing key".
func isUnderWay(s string) bool {
	first := ascii.FirstField(s)
	return strings.HasSuffix(first, "ing") && !faultWords.HasFold(first) && !endWords.HasFold(first)
}

func (d diction) complains() bool { return d.fault || d.end }

// isAdvice reports whether a line only says what to do, or where to look next.
func isAdvice(text string) bool {
	return ascii.HasPrefix(Untag(text), "To see ", "Re-run ", "Rerun ", "Run with ", "For more ", "See ", "Help ", "[Help ", "-> [Help ", "After correcting ")
}

// soundsLikeAdvice is a wider guess than isAdvice, for a line without its tags. The advice may stand behind a program's name.
func soundsLikeAdvice(text string) bool {
	text = text[ascii.Letters.Index(text, 0):]
	first, rest := ascii.Field(text)
	if name, labelled := strings.CutSuffix(first, ":"); labelled && !adviceWords.HasFold(name) {
		text = rest
		first, rest = ascii.Field(text)
	}
	isNoun := endWords.HasFold(ascii.Letters.Leading(rest)) // "Read error", "Check failed"
	isOrder := adviceWords.HasFold(strings.TrimRight(first, ":,")) && !isNoun
	return isOrder || ascii.HasPrefix(text, "Make sure", "You can", "You may", "You might", "Did you", "This may", "This is ", "This usually", "Sorry")
}

// endsOnAttempt reports whether the last thing that a line says is what was tried: "FATAL: could not load the rules".
func endsOnAttempt(text string) bool {
	for {
		colon := strings.LastIndex(text, ": ")
		if d := dictionOf(text[colon+1:]); d.fault || d.end || d.others >= 2 || colon < 0 {
			return d.end && !d.fault
		}
		text = text[:colon]
	}
}
