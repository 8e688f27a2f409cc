package clue

import (
	"math"
	"strconv"
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
)

// sign is the cue that decides what a line is.
type sign struct {
	weight weight
	start  int  // where the first cue of that weight starts
	vetoed bool // the line only speaks of errors
	reason bool // a cue says why something failed
}

// signOf looks for cues in a line.
func signOf(s string) sign {
	var starts [failure + 1]int // one past the first start of each weight
	set, reason := allCues(), false
	set.matcher.each(s, func(id, end int) {
		c := &set.cues[id]
		start := end - len(c.phrase)
		w, ok := c.weight, false
		if c.marker {
			w, start = weighMarker(s, start, end)
			ok = w != nothing
		} else {
			ok = c.standsAt(s, start, end)
		}
		if ok && c.reason {
			reason = true
		}
		isFirst := starts[w] == 0 || start < starts[w]-1
		if ok && isFirst {
			starts[w] = start + 1
		}
	})
	failsFirst := starts[failure] > 0 && starts[failure] < starts[nothing]
	if starts[nothing] > 0 && !failsFirst {
		return sign{vetoed: true}
	}
	w := decide(starts)
	if w == failure && starts[warning] > 0 && starts[warning] < starts[failure] && !strings.Contains(s, "Sanitizer") {
		return sign{weight: doubt, start: starts[warning] - 1, reason: reason}
	}
	return sign{weight: w, start: max(starts[w]-1, 0), reason: reason}
}

// decide picks the weight of a line from where its cues start.
func decide(starts [failure + 1]int) weight {
	switch {
	case starts[echo] > 0 && starts[failure] == 0, starts[echo] > 0 && starts[echo]-starts[failure] < 60:
		return echo
	case starts[warning] > 0 && starts[failure] == 0 && starts[crash] == 0:
		return warning
	}
	w := failure
	for w > nothing && starts[w] == 0 {
		w--
	}
	return w
}

func (c *cue) standsAt(s string, start, end int) bool {
	runsOnLeft := !c.openLeft && ascii.Word.At(s, start-1)
	runsOnRight := !c.openRight && ascii.Word.At(s, end)
	if runsOnLeft || runsOnRight {
		return false
	}
	if ascii.At(s, start-1) == '-' && ascii.At(s, end) == '-' && !c.openLeft { // part of a name, as in "x86_64-unknown-linux-gnu"
		return false
	}
	if c.foreign && !isSigned(s[:start]) {
		return false
	}
	if c.exact {
		return s[start:end] == c.phrase
	}
	return strings.EqualFold(s[start:end], c.phrase)
}

// isSigned reports whether what stands before a cue is a program's. The tests for prose know only English.
func isSigned(lead string) bool {
	return lead == "" || lines.HasTag(lead+"x") || ascii.HasSuffix(lead, ": ", "：", ") ")
}

var classBytes = ascii.Word.With(".$")

var dots = ascii.SetOf(".")

// weighMarker weighs "error" or "exception" at s[start:end], and returns where its word starts.
func weighMarker(s string, start, end int) (weight, int) {
	if ascii.Word.At(s, end) {
		return nothing, start
	}
	word, rest := s[start:end], s[end:]
	from := max(0, start-maxFunction)
	from += classBytes.SkipBack(s[from:], start-from)
	from = dots.Skip(s, from)
	singleColon := ascii.At(rest, 0) == ':' && ascii.At(rest, 1) != ':'
	colon := singleColon || strings.HasPrefix(rest, " : ")
	if from < start { // a class: "KeyError", "java.io.IOException", "socket.error"
		capitalised := ascii.Uppers[word[0]] && ascii.Lowers[word[1]]
		named := capitalised || ascii.OneOf(s[start-1], "._")
		thrown := ascii.Uppers[word[0]] && isThrown(s[:from], rest)
		reported := colon || thrown
		if named && reported {
			return failure, from
		}
		return nothing, start
	}
	switch {
	case ascii.OneOf(ascii.At(s, start-1), "-/\\#<"), ascii.OneOf(ascii.At(rest, 0), "-/="), ascii.At(rest, 0) == '.' && ascii.Letters.At(rest, 1): // in a path or an option
		return nothing, start
	case colon && isMeasure(rest[1:]):
		return nothing, start
	case colon, word == "ERROR", word == "EXCEPTION", ascii.At(s, start-1) == '[' && ascii.At(rest, 0) == ']', isErrorCode(rest):
		return failure, start
	case ascii.Uppers[word[0]] && saysWhere(rest), ascii.Uppers[word[0]] && ascii.HasSuffix(s[:start], "== ", "** ", "!! "), start == 0 && strings.HasPrefix(rest, "   "): // a column of levels
		return failure, start
	case len(word) == len("error") && ascii.At(rest, 0) != '(':
		return doubt, start
	}
	return nothing, start
}

// isMeasure reports whether s, after "error:", is a fraction: " 0.03%", " 1.2e-08".
func isMeasure(s string) bool {
	value := strings.TrimRight(ascii.FirstField(ascii.TrimLeft(s)), "),")
	number, err := strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
	return err == nil && math.Abs(number) < 1 && strings.Contains(value, ".")
}

var codeLeadBytes = ascii.Uppers.With("#-")

// isErrorCode reports whether s, after "error", is a compiler's code: " C2065:", "[E0382]:", " #6404:".
func isErrorCode(s string) bool {
	if !ascii.OneOf(ascii.At(s, 0), " [") {
		return false
	}
	digits := codeLeadBytes.Skip(s, 1)
	end := ascii.Digits.Skip(s, digits)
	return end > digits && ascii.HasPrefix(s[end:], ":", "]:", " :")
}

// isCalled reports whether the second word of s is a call, as in R's "in library(stats".
func isCalled(s string) bool {
	_, rest := ascii.Field(ascii.TrimLeft(s))
	word, _ := ascii.Field(rest)
	return strings.Index(word, "(") > 0
}

// isThrown reports whether an exception's name with no colon, between lead and rest, was printed by a runtime.
func isThrown(lead, rest string) bool {
	if lead == "" && ascii.HasPrefix(rest, " in ", " at ") && ascii.Last(rest) == ':' {
		return true
	}
	if rest != "" {
		return ascii.HasPrefix(rest, " (0x", " [", " was thrown", " was unhandled")
	}
	lead = ascii.Trim(lead)
	return lead == "" || ascii.OneOf(ascii.Last(lead), `:">]`)
}

// saysWhere reports whether s, after "Error", goes on as in "Error in f(x) :".
func saysWhere(s string) bool {
	if !ascii.HasPrefix(s, " in ", " at ", " while ", " during ", " on line") {
		return false
	}
	return ascii.Contains(s, ":", "`") || isCalled(s)
}
