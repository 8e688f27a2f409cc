package clue

import (
	"slices"

	"errlore/text/trace"
)

const (
	// nearLines is how far from an error, or from the end, its cause is looked for.
	nearLines = 16
	// maxContenders is how many errors of one weight may contend for the first place.
	maxContenders = 8
)

// surroundings remembers the unmarked lines around errors, and the last lines of the text.
type surroundings struct {
	lines []trace.Span
	kept  int // the lines before this index stay; the others only while they are recent
	owed  int // how many of the next lines stay
}

func (s *surroundings) pass(line trace.Span) {
	s.lines = append(s.lines, line)
	if s.owed > 0 {
		s.owed, s.kept = s.owed-1, len(s.lines)
	} else if len(s.lines)-s.kept > nearLines {
		s.lines = slices.Delete(s.lines, s.kept, s.kept+1)
	}
}

// keep holds on to the lines just passed, and to as many of the next.
func (s *surroundings) keep() { s.kept, s.owed = len(s.lines), nearLines }
