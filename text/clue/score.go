package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
)

// A failing run says what failed, often many times, and once why. Every candidate gets the points of
// the traits that it has, and the one with the most is listed first. The points are set by hand, in steps
// of five: 5 breaks a tie, 10 is a hint, and 20 outweighs a line's marks.

// nearBytes is how far apart two lines may be and still tell of one failure.
const nearBytes = 600

type trait struct {
	name   string
	points int
	holds  func(*candidate) bool
}

var traits = []trait{
	// How it is marked.
	{"failure", 20, func(c *candidate) bool { return c.weight >= crash && !c.signal }},
	{"crash", 45, func(c *candidate) bool { return c.signal }},
	{"doubt", 10, func(c *candidate) bool { return c.weight == doubt }},
	{"echo", 20, func(c *candidate) bool { return c.weight == echo }},
	{"warning", 5, func(c *candidate) bool { return c.weight == warning }},
	{"first by weight", 15, func(c *candidate) bool { return c.rank == 0 }},
	{"generic", -20, func(c *candidate) bool { return c.Generic }},
	{"logged as a note", -10, func(c *candidate) bool { return c.level == noteLevel }},
	{"logged as a warning", -15, (*candidate).isWarning},
	{"located", 5, (*candidate).isLocated},

	// What it says.
	{"says why", 20, (*candidate).saysWhy},
	{"known reason", 10, func(c *candidate) bool { return c.reason }},
	{"ends on an attempt", -5, func(c *candidate) bool { return !c.reason && !c.isLocated() && endsOnAttempt(c.message) }},
	{"ends in failed", -15, (*candidate).endsInFailed},
	{"labelled as the cause", 20, (*candidate).isLabelledCause},
	{"names something", 10, (*candidate).namesSomething},
	{"says little", -5, func(c *candidate) bool { return c.others < 2 }},
	{"says nothing", -10, func(c *candidate) bool { return c.others == 0 && !c.saysWhy() }},
	{"a banner", -15, func(c *candidate) bool { return ascii.HasPrefix(c.Text, "***", "---", "===", "!!!") && !c.saysWhy() }},
	{"someone speaks", -15, func(c *candidate) bool { return c.contest.inLetter && c.weight <= doubt && isLetter(c.Text) }},
	{"ends in a colon", -10, func(c *candidate) bool { return ascii.Last(c.Text) == ':' }},
	{"advice", -30, func(c *candidate) bool { return soundsLikeAdvice(c.message) }},
	{"goes on anyway", -20, func(c *candidate) bool { return c.excuse }},
	{"routine", -20, (*candidate).isProgress},
	{"no complaint", -25, func(c *candidate) bool { return !c.isMarked() && !c.reason && !c.complains() }},
	{"a link", -10, func(c *candidate) bool { return strings.Contains(c.Text, "://") && !c.saysWhy() }},
	{"columns", -10, func(c *candidate) bool { return !c.isMarked() && strings.Contains(c.Text, "    ") && !c.saysWhy() }},
	{"signed", 15, func(c *candidate) bool { return !c.isMarked() && c.isSigned() }},

	// Where it stands.
	{"below a heading", 10, func(c *candidate) bool { return c.rank != 0 && c.isBelowHeading() }},
	{"indented below it", 10, func(c *candidate) bool { return c.rank != 0 && c.isBelowHeading() && c.line.Indented }},
	{"just above an outcome", 5, func(c *candidate) bool { return c.below != nil && c.below.isAlarm() && !c.isAlarm() }},
	{"above the first", 10, (*candidate).leadsUpToFirst},
	{"explains the first", 5, (*candidate).explainsFirst},
	{"unmarked in a letter", -25, func(c *candidate) bool { return c.contest.inLetter && !c.isMarked() }},
	{"later in a letter", -10, func(c *candidate) bool { return c.contest.inLetter && c.rank > 0 }},
	{"a fragment", -15, (*candidate).isFragment},
	{"far from the first", -15, (*candidate).isFar},
	{"after a cause", -15, (*candidate).followsCause},
	{"after a crash", -20, (*candidate).followsCrash},
	{"wraps the first", -25, (*candidate).wrapsFirst},
	{"above a traceback", -20, (*candidate).isAboveTraceback},

	// In a text with no error, a line needs more than 0 points.
	{"alone", -35, (*candidate).isAlone},
	{"alone, prose", -20, func(c *candidate) bool { return c.isAlone() && c.isProse() }},
	{"alone, some talk", -15, func(c *candidate) bool { return c.contest.talk > 0.04 }},
	{"alone, some marks", 10, func(c *candidate) bool { return c.contest.marks > 0.025 }},
	{"alone, in code", -25, func(c *candidate) bool { return c.contest.isCode }},
	{"alone, one line with no known reason", -25, func(c *candidate) bool { return c.isAlone() && c.isOnlyLine() && !c.reason && !c.isSigned() }},
	{"alone, in a list", -20, func(c *candidate) bool { return c.isAlone() && lines.IsListItem(c.line.Text) && !c.isBelowHeading() }},
	{"alone, addressed", -20, func(c *candidate) bool { return c.contest.isAddressed }},
	{"alone, a path or a quote", 15, func(c *candidate) bool { return c.isAlone() && ascii.Contains(" "+c.Text, " /", " '", " ‘", " ./") }},
	{"alone, an alarm", 10, func(c *candidate) bool { return c.contest.hasAlarm }},
	{"alone, signed", 10, func(c *candidate) bool { return c.isAlone() && c.isSigned() }},
	{"alone, known reason", 15, func(c *candidate) bool { return c.isAlone() && c.reason }},
	{"alone, ends badly", 10, func(c *candidate) bool { return c.isAlone() && c.end }},
	{"alone, set in", -15, func(c *candidate) bool { return c.isAlone() && c.line.Indented && !c.isBelowHeading() }},
	{"alone, behind a mark", -15, func(c *candidate) bool { return c.isAlone() && ascii.HasPrefix(c.line.Text, "#", "* ", "- ", "-- ") }},
	{"alone, technical", 10, func(c *candidate) bool { return c.isAlone() && c.isTechnical() }},
}

func (c *candidate) score() (points int) {
	for _, t := range traits {
		if t.holds(c) {
			points += t.points
		}
	}
	return points
}

// winner returns the candidate with the most points, or nil if there is none. Of equals, a specific first error wins, or else the earliest.
func (t *contest) winner() (best *candidate) {
	if len(t.candidates) == 1 && len(t.errors) == 1 {
		return t.errors[0]
	}
	most := 0
	for _, c := range t.candidates {
		if !c.mayLead() {
			continue
		}
		points := c.score()
		keepsPlace := points == most && c.rank == 0 && !c.Generic
		if best == nil || points > most || keepsPlace {
			best, most = c, points
		}
	}
	if len(t.errors) == 0 && most <= 0 {
		return nil
	}
	return best
}
