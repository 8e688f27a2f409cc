package clue

import (
	"strings"

	"errlore/internal/lazy"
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

// weighMarker weighs "error" or "exception" at s[start:end], and returns where its word starts.
func weighMarker(s string, start, end int) (weight, int) {
	if ascii.Word.At(s, end) {
		return nothing, start
	}
	word, rest := s[start:end], s[end:]
	from := max(0, start-maxFunction)
	from += classBytes.SkipBack(s[from:], start-from)
	from = start - len(strings.TrimLeft(s[from:start], "."))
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
	switch near := ascii.Head(rest, 32); {
	case ascii.OneOf(ascii.At(s, start-1), "-/\\#<"), ascii.OneOf(ascii.At(rest, 0), "-/="), ascii.At(rest, 0) == '.' && ascii.Letters.At(rest, 1): // in a path or an option
		return nothing, start
	case colon && measure().MatchString(near):
		return nothing, start
	case colon, word == "ERROR", word == "EXCEPTION", ascii.At(s, start-1) == '[' && ascii.At(rest, 0) == ']', errorCode().MatchString(near):
		return failure, start
	case ascii.Uppers[word[0]] && whereabouts().MatchString(ascii.Head(rest, maxErrorText)), ascii.Uppers[word[0]] && ascii.HasSuffix(s[:start], "== ", "** ", "!! "), start == 0 && strings.HasPrefix(rest, "   "): // a column of levels
		return failure, start
	case len(word) == len("error") && ascii.At(rest, 0) != '(':
		return doubt, start
	}
	return nothing, start
}

// What may follow the word "error".
var (
	// measure is a fraction: ": 0.03%", ": 1.2e-08".
	measure = lazy.Regexp(`^: +-?(0\.\d+|\d\.\d+[eE]-\d+)([%), ]|$)`)
	// errorCode is a compiler's: " C2065:", "[E0382]:", " #6404:".
	errorCode = lazy.Regexp(`^[ \[][A-Z#-]*\d+[\] ]?:`)
	// whereabouts leads to a message or names a call: " at line 3:", " in library(stats".
	whereabouts = lazy.Regexp("^ (in|at|while|during|on line) ( *[^ (]+\\(|.*[:`])")
)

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
