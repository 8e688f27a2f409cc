package lines

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/trace"
	"errlore/text/words"
)

// shape is what a line looks like by itself.
type shape uint8

const (
	plain   shape = iota // too short to tell
	prose                // a sentence, or part of one
	dense                // many symbols or digits
	machine              // a prompt, a frame, an error's prefix, a statement
)

var symbols = ascii.Digits.With("_=/\\<>{}[]()|#$%&*+@~^;:`")

// IsProse reports whether a line reads as a sentence, or part of one.
func IsProse(text string) bool { return shapeOf(text) == prose }

func shapeOf(text string) shape {
	switch text = words.TrimEmoji(text); {
	case startsLikeMachine(text):
		return machine
	case isLongSentence(text):
		return prose
	case endsLikeCode(text):
		return machine
	}
	return shapeByDensity(ascii.Head(text, 200))
}

func shapeByDensity(text string) shape {
	marks, gaps := symbols.Count(text), strings.Count(text, " ")
	switch {
	case ascii.HasPrefix(text, "http", "<http", masked) && gaps == 0:
		return plain
	case gaps >= 4 && strings.Contains(text, "    "):
		return dense
	case gaps >= 4 && marks*7 < len(text) && len(text) < gaps*11:
		return prose
	case marks >= 3 && marks*7 >= len(text) && !strings.Contains(text, "://"), marks >= 2 && len(text) > 30 && gaps < 2:
		return dense
	}
	return plain
}

// outputOpenings start the lines of builds and sessions that are neither errors nor parts of a trace.
var outputOpenings = []string{
	"** ", "* installing", "* checking", "[1] ", "[INFO", "[ERROR", "[WARN", "Warning in ", "Segmentation fault",
	"Requirement already ", "Using cached ", "Installing collected packages",
}

func startsLikeMachine(text string) bool {
	return startsLikeCode(text) || IsPrinted(text)
}

// IsPrinted reports whether a line starts as only a program's output does.
func IsPrinted(text string) bool {
	isCheck := strings.HasPrefix(text, "checking ") && strings.Contains(text, "...")
	return isCheck || ascii.HasPrefix(text, outputOpenings...) || trace.Opens(text) || trace.IsTimed(text) || startsLikeComplaint(text)
}

// isLongSentence recognises prose by its small words, however many paths, versions or calls it names.
func isLongSentence(text string) bool {
	const minLength, minSmall = 70, 4
	if len(text) < minLength {
		return false
	}
	if _, item, _ := strings.Cut(text, " "); strings.HasPrefix(item, "  ") && IsListItem(text) {
		text = strings.TrimLeft(item, " ") // a word processor indented it
	}
	capitalised := ascii.Uppers.At(text, 0) && ascii.Lowers.At(text, 1)
	opensSentence := capitalised || ascii.HasPrefix(text, "I ", "I'", "A ")
	if !opensSentence || strings.Contains(ascii.Head(text, 200), "    ") {
		return false
	}
	small, all := 0, 0
	for word := range strings.FieldsSeq(ascii.Head(text, 400)) {
		if all++; words.Small.HasFold(word) {
			small++
		}
	}
	return small >= minSmall && small*4 >= all
}

// isParagraph recognises several sentences that were typed on one line. Programs wrap theirs.
func isParagraph(text string) bool {
	const minLength = 160
	return len(text) > minLength && strings.Contains(text, ". ") && isLongSentence(text) && !ascii.Contains(text, "rror:", "xception:")
}

// startsSentence recognises "Fixed in 4d1cf981 and 2.1.3".
func startsSentence(text string) bool {
	first, rest, _ := strings.Cut(text, " ")
	if !ascii.Uppers.At(first, 0) {
		return false
	}
	twoWords := ascii.Lowers.Only(first[1:]) && ascii.Lowers.All(ascii.Before(rest, " "))
	return twoWords || isPersonal(text)
}

// asides are too common in error messages to tell who wrote one, but they end a run of output.
var asides = ascii.WordsOf("but so any")

// isPersonal reports whether a line beside output is a person's.
func isPersonal(text string) bool {
	for word := range words.Plain(ascii.Head(text, 200)) {
		if word == "I" || words.Speaker.HasFold(word) || asides.HasFold(word) {
			return true
		}
	}
	asks := strings.HasSuffix(text, "?") && strings.Count(text, "?") == 1
	signsOff := ascii.Uppers.At(text, 0) && IsClosing(text)
	return asks || signsOff || IsGreeting(text)
}
