package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
	"errlore/text/words"
)

// People write about errors in the words that programs report them in. These tests tell the two apart.

var errorNouns = ascii.WordsOf(`error errors message messages msg exception failure traceback fails failed crashes`)

// isBareComplaint reports whether s reads like "Could not open display" or "MPI_Init failed (rc=3)".
func isBareComplaint(s string, cue int) bool {
	if ascii.Last(s) == '?' || len(s) > 200 || !strings.Contains(s, " ") {
		return false
	}
	if cue == 0 {
		return ascii.Uppers[s[0]] && !ascii.Contains(s, ", but ", " you ")
	}
	first, _ := ascii.Field(s)
	if lead := s[:cue]; strings.HasSuffix(lead, ": ") && strings.Count(lead, " ") == 2 && ascii.Lowers[s[0]] { // "samtools sort: "
		return !words.Common.HasFold(first)
	}
	hasReason := ascii.Uppers[s[0]] && strings.Contains(s[cue:], ": ")
	isTechnical := hasReason || ascii.Contains(first, "_", "()")
	return isTechnical && strings.Count(s[:cue], " ") <= 3 && countProse(s) <= 1
}

// opensReport reports whether s starts as only a program's complaint does: "Error opening the stream", "Error! No disk".
func opensReport(s string) bool {
	first, rest := ascii.Field(s)
	namesAction := first == "Error" && strings.HasSuffix(ascii.FirstField(rest), "ing") && !ascii.HasPrefix(rest, "handling", "reporting", "checking", "logging")
	isExclaimed := first == "Error!" && rest != ""
	isNumbered := strings.EqualFold(first, "error") && ascii.Digits.All(ascii.FirstField(rest)) && strings.Contains(rest, ": ")
	isOutcome := ascii.Uppers[s[0]] && ascii.HasSuffix(s, " failed.", " failed!") && countProse(s) == 0
	isWorded := namesAction || isExclaimed || isNumbered || isOutcome
	return isWorded && !isLetter(s)
}

// announces reports whether s says that an error follows: "it fails with this message:".
func announces(s string) bool {
	if ascii.Last(s) != ':' {
		return false
	}
	tail := s[max(0, len(s)-32):]
	for word := range words.Plain(tail) {
		if errorNouns.HasFold(word) {
			endsSentence := ascii.Lowers[s[0]] && !strings.Contains(s, ": ")
			return endsSentence || words.ReadAsSentence(s)
		}
	}
	return false
}

// isMessage reports whether a line with no cue could be what a program said.
func isMessage(s string) bool {
	first, _ := ascii.Field(s)
	return ascii.Letters[s[0]] && strings.Count(s, " ") >= 2 && !ascii.OneOf(ascii.Last(s), ":?,") && !words.IsPersonal(s) && !lines.InCode(s, len(s)) &&
		!trace.HasOpening(s) && !ascii.HasPrefix(s, "In file included", "On ") && !strings.HasSuffix(first, "ing") && !words.Grammar.HasFold(first) && !ascii.Contains(s, "$ ", "# ", "> ", "...")
}

var (
	letterWords = ascii.WordsOf(`hi hello hey dear regards cheers wrote`)
	// courtesies are what programs say too: "we can conclude", "Thank you."
	courtesies = ascii.WordsOf(`we thank sorry`)
)

// isLetter reports whether someone greets or speaks in a text. Programs say "you" too.
func isLetter(text string) bool {
	for word := range words.Plain(text) {
		speaks := words.Speaker.HasFold(word) && !courtesies.HasFold(word)
		if speaks || letterWords.HasFold(word) || word == "I" {
			return true
		}
	}
	return false
}

func countProse(s string) int {
	n := 0
	for word := range words.Plain(s) {
		if words.Grammar.HasFold(word) {
			n++
		}
	}
	return n
}
