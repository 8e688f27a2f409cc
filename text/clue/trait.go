package clue

import (
	"slices"
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/words"
)

// The longer tests of the table in score.go.

// isSigned reports whether a line starts with a place in a file, or with a program's name in lower case.
func (c *candidate) isSigned() bool {
	name, tagged := strings.CutSuffix(ascii.FirstField(c.Text), ":")
	isProgram := tagged && lines.HasTag(c.Text) && ascii.Lowers.At(name, 0) && !words.Common.Has(name) && countProse(c.Text) <= 2
	isSigned := isProgram || c.isLocated()
	return isSigned && ascii.Last(c.Text) != '?'
}

func (c *candidate) isLocated() bool {
	first, rest := ascii.Field(c.Text)
	return lines.IsLocation(first) || lines.IsLocation(ascii.FirstField(rest))
}

// isProse reports whether a line is worded as people write.
func (c *candidate) isProse() bool {
	s, isSetOff := c.Text, c.line.Prefixed || c.line.Indented
	startsSentence := words.Grammar.HasFold(ascii.FirstField(s)) || ascii.HasPrefix(s, "i ", `"`) || ascii.HasPrefix(c.line.Text, "*")
	isMidSentence := !isSetOff && ascii.Lowers[s[0]] && c.above != nil && isUnfinished(c.above.Text) && countProse(c.above.Text) > 0 && !lines.HasTag(s)
	isWordy := !isSetOff && countProse(s) > 2
	return startsSentence || isMidSentence || isWordy || words.IsPersonal(s) || ascii.Contains(s, "?", " you ", " i ") || ascii.Last(s) == ':'
}

func (c *candidate) isWarning() bool {
	return c.level == warningLevel || c.weight == warning || ascii.Contains(ascii.Head(c.Text, 120), "warning:", "Warning:", "WARNING:")
}

func (c *candidate) isException() bool { return words.IsException(ascii.Before(c.message, ":")) }

func (c *candidate) isProgress() bool {
	looksRoutine := isUnderWay(c.Text) || ascii.HasSuffix(c.Text, "...", "…") || IsRoutine(c.Text) || strings.HasPrefix(c.line.Text, "-- ")
	return looksRoutine && !c.isMarked() && !lines.HasTag(c.Text)
}

func (c *candidate) namesSomething() bool { return strings.ContainsAny(c.message, "'\"`‘/_") }

func (c *candidate) endsInFailed() bool {
	return !c.saysWhy() && ascii.HasSuffix(c.Text, " failed", " failed.", " failed!")
}

// isAlarm reports whether a line says that something failed, and not why.
func (c *candidate) isAlarm() bool {
	isFailure := c.weight >= echo || c.end || c.level == errorLevel
	isTelling := c.saysWhy() || c.isException() || c.isLocated()
	isVague := c.Generic || !isTelling
	return isFailure && isVague && !c.excuse
}

// isBelowHeading reports whether the line above announces this one.
func (c *candidate) isBelowHeading() bool {
	if c.above == nil {
		return false
	}
	opensList := ascii.Last(c.above.Text) == ':' && c.above.complains()
	return opensList || c.above.isAlarm() || c.above.isCauseLabel()
}

// isCauseLabel recognises "Exception Message:" and "--- stderr".
func (c *candidate) isCauseLabel() bool {
	return strings.Count(c.Text, " ") < 3 && causeLabels.HasFold(strings.Trim(ascii.LastField(c.Text), ":-# "))
}

func (c *candidate) isLabelledCause() bool {
	isLabelled := causeLabels.HasFold(ascii.Letters.Leading(c.Text)) && ascii.Contains(ascii.Head(c.Text, 16), ":", "ecause ")
	isBelowLabel := c.above != nil && c.above.isCauseLabel()
	return isLabelled || isBelowLabel
}

// explainsFirst reports whether a line says why, near a first error that does not.
func (c *candidate) explainsFirst() bool {
	if c.isAlone() || c.rank == 0 {
		return false
	}
	first := c.contest.errors[0]
	return c.saysWhy() && first.isAlarm() && !first.signal && gap(c.Span, first.Span) <= nearBytes
}

// leadsUpToFirst reports whether a line says why, just above a first error that only says what could not be done.
func (c *candidate) leadsUpToFirst() bool {
	next := c.below
	if next == nil || next.rank != 0 || !c.saysWhy() {
		return false
	}
	return !next.reason && !next.signal && !next.isLocated() && !next.isException()
}

// isFragment recognises the tail of a line that a mailer broke.
func (c *candidate) isFragment() bool {
	startsLow := ascii.Lowers.At(c.Text, 0) || c.Text[0] == '('
	isWeak := c.weight < echo || c.weight == doubt
	return startsLow && isWeak && c.above != nil && !c.line.Prefixed && !c.line.Indented && !lines.HasTag(c.Text) && wasFull(&c.above.line, c.Text)
}

func (c *candidate) isFar() bool {
	errors := c.contest.errors
	if len(errors) == 0 {
		return false
	}
	isNear := func(e *candidate) bool { return e.weight >= echo && gap(c.Span, e.Span) <= nearBytes/2 }
	if c.isMarked() {
		return !errors[0].Generic && gap(c.Span, errors[0].Span) > nearBytes
	}
	return !slices.ContainsFunc(errors, isNear)
}

// followsCause reports whether an earlier error has said why. Most of what comes after it is its consequence.
func (c *candidate) followsCause() bool {
	return slices.ContainsFunc(c.contest.errors, func(e *candidate) bool {
		hasMessage := e.others >= 2 || e.namesSomething()
		isSpecific := e.isException() && hasMessage && !isBareFailure(e.Text)
		isCause := e.saysWhy() || e.isLocated() || isSpecific
		isSure := e.weight >= doubt && !e.Generic && !e.excuse && !e.isWarning()
		return e.Start < c.Start && e.chain != c.chain && isSure && isCause
	})
}

func (c *candidate) followsCrash() bool {
	errors := c.contest.errors
	return len(errors) > 0 && errors[0].signal && errors[0].Start < c.Start
}

// wrapsFirst reports whether the first error is the root of this one's chain.
func (c *candidate) wrapsFirst() bool { return c.rank > 0 && c.chain == c.contest.errors[0].chain }

// isAboveTraceback recognises what a program logs on catching the exception that follows.
func (c *candidate) isAboveTraceback() bool {
	next := ascii.Before(ascii.Head(c.contest.text[c.End:], 200), "\n")
	return strings.Contains(next, "Traceback (") && !c.isException()
}
