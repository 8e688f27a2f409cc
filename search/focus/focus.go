// Package focus says which lines of a paste are worth searching for, and how much each counts.
package focus

import (
	"cmp"
	"math"
	"slices"

	"errlore/index"
	"errlore/text/clue"
	"errlore/text/lines"
	"errlore/text/words"
)

// Passage is a line of a paste, and how much it counts.
type Passage struct {
	Start, End int
	Emphasis   float32
	// Erring marks a line that holds one of the paste's errors, and routine one that is printed when all is well.
	Erring, routine bool
	// Heading marks a letter's title.
	Heading bool
}

const (
	maxWhole   = 128 << 10 // bytes of a paste whose every line is looked at
	maxFocus   = 2500      // bytes of a paste whose words are searched
	errorReach = 5         // lines on either side of an error that may belong to it
	shortPaste = 8         // lines of a paste that is taken whole
)

// Pick picks the lines of a paste that are worth searching for, in their order. In a long log those
// are the errors, the lines around them and the top frames; the rest would only match other logs.
func Pick(text string, form Form, errors []clue.Error, traces []clue.Trace) ([]Passage, []ErrorSpan) {
	lines := Passages(text)
	spans := FindSpans(lines, text, errors)
	if len(lines) > shortPaste {
		markRoutine(lines, text, spans)
	}
	weighSpans(spans, lines, errors, len(traces) > 0)
	stressUnusual(lines)
	if form == Letter {
		stressLetter(lines, text)
	}
	for _, s := range spans {
		stressError(lines, s)
	}
	stressFrames(lines, text, traces)
	return strongest(lines), spans
}

// Read returns the clues of a paste, and its text. A huge one is cut down to what tells of its failure, or else to its start and its end.
func Read(text string) (string, clue.Clues) {
	if len(text) <= maxWhole {
		return text, clue.Read(text)
	}
	clues, telling := clue.ReadTelling(text)
	if telling != "" {
		return telling, clues
	}
	return text[:maxWhole/2] + "\n" + text[len(text)-maxWhole/2:], clues
}

// Passages cuts a text into lines, leaving out the blank ones.
func Passages(text string) []Passage {
	var all []Passage
	for start, end := range lines.Pieces(text) {
		all = append(all, Passage{Start: start, End: end})
	}
	return all
}

// stressUnusual gives some weight to every line that is not routine: the more, the fewer they are.
func stressUnusual(lines []Passage) {
	var unusual []*Passage
	for i := range lines {
		if !lines[i].routine {
			unusual = append(unusual, &lines[i])
		}
	}
	for i, line := range unusual {
		// Among many, those at the start and the end are the likeliest to matter.
		line.Emphasis = 0.5 * min(1, shortPaste/float32(len(unusual))) * (0.8 + 0.2/float32(1+min(i, len(unusual)-1-i)))
	}
	if len(unusual) == 0 {
		for i := range lines {
			lines[i].Emphasis = 0.5
		}
	}
}

// stressLetter favours the title, in which people say what they take the problem to be.
func stressLetter(lines []Passage, text string) {
	if headingSize(text) > 0 {
		lines[0].Heading, lines[0].Emphasis = true, 0.9
	}
}

func stressError(lines []Passage, s ErrorSpan) {
	for i := max(s.First-errorReach, 0); i <= min(s.last+errorReach, len(lines)-1); i++ {
		distance := max(s.First-i, i-s.last, 0)
		if distance == 0 && !s.Aside {
			lines[i].Erring = true
		}
		if distance == 0 || !lines[i].routine {
			lines[i].Emphasis = max(lines[i].Emphasis, s.Weight/float32(1+distance))
		}
	}
}

// stressFrames favours the first line that names each frame, the more the nearer it is to the fault.
func stressFrames(lines []Passage, text string, traces []clue.Trace) {
	wanted := map[string]float32{}
	for rank, trace := range traces {
		for depth, frame := range trace[:min(len(trace), index.MaxFrames)] {
			name := ""
			for token := range words.Scan(frame.Function) {
				name = token.Text
			}
			wanted[name] = max(wanted[name], TraceWeight(rank)/float32(math.Sqrt(float64(1+depth))))
		}
	}
	for i := 0; i < len(lines) && len(wanted) > 0; i++ {
		for token := range words.Scan(text[lines[i].Start:lines[i].End]) {
			if emphasis, ok := wanted[token.Text]; ok {
				lines[i].Emphasis = max(lines[i].Emphasis, emphasis)
				if i+1 < len(lines) { // a frame's file is often on the next line
					lines[i+1].Emphasis = max(lines[i+1].Emphasis, emphasis/2)
				}
				delete(wanted, token.Text)
			}
		}
	}
}

// strongest keeps the most emphatic lines that fit in maxFocus.
func strongest(lines []Passage) []Passage {
	lines = slices.DeleteFunc(lines, func(line Passage) bool { return line.Emphasis == 0 })
	slices.SortStableFunc(lines, func(a, b Passage) int { return cmp.Compare(b.Emphasis, a.Emphasis) })
	size := 0
	for i, line := range lines {
		if size += line.End - line.Start; size > maxFocus {
			lines = lines[:i]
			break
		}
	}
	slices.SortFunc(lines, func(a, b Passage) int { return a.Start - b.Start })
	return lines
}

// TraceWeight is how much the trace at a rank counts.
func TraceWeight(rank int) float32 { return 1 / float32(1+rank) }
