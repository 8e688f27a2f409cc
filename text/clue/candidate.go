package clue

import (
	"slices"
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
)

// candidate is a line that may be the cause: an error, or an unmarked line near one.
type candidate struct {
	finding
	diction
	rank    int    // its index among the errors, or -1
	message string // its text without the tags
	line    trace.Line
	level   level
	signal  bool // it reports a crash
	reason  bool // it holds a known reason, such as "Permission denied"
	// above and below are the candidates on the lines next to it, if any.
	above, below *candidate
	contest      *contest
}

// contest is the candidates of one text, in their order there.
type contest struct {
	text     string
	inLetter bool
	style
	candidates []*candidate
	errors     []*candidate // by rank
}

func (c *candidate) isMarked() bool { return c.rank >= 0 }

func (c *candidate) saysWhy() bool { return c.reason || c.fault }

// contest gathers the candidates. The errors are sorted by weight.
func (r *errorReader) contest() *contest {
	const opening = 4 << 10 // bytes in which a letter shows what it is
	errors, unmarked := r.found, r.around.lines
	t := &contest{text: r.text, inLetter: isLetter(ascii.Head(r.text, opening))}
	if len(errors) == 0 && !t.mayBeOutput(unmarked) {
		return t
	}
	var counts [failure + 1]int
	for rank, f := range errors {
		if counts[f.weight]++; counts[f.weight] <= maxContenders {
			t.errors = append(t.errors, t.newCandidate(f, rank))
		}
	}
	if t.inLetter && t.errors[0].saysWhy() && !t.errors[0].Generic {
		unmarked = nil
	}
	t.candidates = append(t.unmarkedLines(unmarked), t.errors...)
	slices.SortStableFunc(t.candidates, func(a, b *candidate) int { return a.Start - b.Start })
	t.link()
	if len(errors) == 0 && slices.ContainsFunc(t.candidates, (*candidate).mayLead) {
		t.judgeStyle()
	}
	return t
}

// newCandidate reads a line. Only an error comes with its text.
func (t *contest) newCandidate(f finding, rank int) *candidate {
	const levelReach = 48 // how far into a message its level may stand
	raw := ascii.Before(ascii.Head(t.text[f.Start:f.End], MaxLine), "\n")
	c := &candidate{finding: f, rank: rank, line: parse(raw), contest: t}
	if rank < 0 {
		c.Text = withoutBullet(unbox(c.line.Text))
	}
	c.level = levelOf(ascii.Head(raw, max(0, strings.LastIndex(raw, c.line.Text))+levelReach))
	if record, ok := readRecord("", c.line.Text); ok {
		c.level = record.level
	}
	if f.weight == crash { // a generic failure has this weight too
		c.signal = signOf(f.Text).weight == crash || isShellObituary(f.Text)
	}
	c.weighWords()
	return c
}

func (c *candidate) weighWords() {
	c.message = strings.ReplaceAll(ascii.Head(Untag(c.Text), maxUnwrapped), "n’t", "n't")
	c.diction, c.reason = dictionOf(c.message), signOf(c.message).reason
	if !c.isMarked() {
		c.Generic = c.complains() && isGeneric(Key(c.Text))
	}
}

func withoutBullet(s string) string {
	if mark, rest := ascii.Field(s); rest != "" && strings.Trim(mark, "-*=#!>@•") == "" {
		return strings.TrimRight(strings.TrimSuffix(rest, " "+mark), " ")
	}
	return s
}

// unmarkedLines makes candidates of the lines that no error has taken in. A filled paragraph gives one.
func (t *contest) unmarkedLines(spans []trace.Span) (found []*candidate) {
	var last *candidate
	for _, span := range spans {
		if !t.admits(span) {
			continue
		}
		c := t.newCandidate(finding{Span: span}, -1)
		if last != nil && last.goesOnIn(c) {
			last.Text, last.End = last.Text+" "+c.Text, c.End
			last.weighWords()
		} else if c.Text != "" {
			found, last = append(found, c), c
		}
	}
	return found
}

// admits reports whether a line is part of no error. Where someone writes, it must share a paragraph with a failure.
func (t *contest) admits(line trace.Span) bool {
	admitted := !t.inLetter
	for _, e := range t.errors {
		if gap(e.Span, line) < 0 {
			return false
		}
		if !admitted && e.weight > warning {
			admitted = t.sharesParagraph(e.Span, line)
		}
	}
	return admitted
}

func (c *candidate) goesOnIn(next *candidate) bool {
	isOpen := ascii.Last(c.Text) == ',' || danglingWords.Has(ascii.LastField(c.Text))
	isFilled := isUnfinished(c.Text) && countProse(c.Text) >= 2
	isTail := c.End == next.Start && ascii.Lowers.At(next.Text, 0) && !lines.HasTag(next.Text) && len(c.Text) < maxErrorText
	runsOn := isOpen || isFilled
	return isTail && runsOn
}

// link joins the candidates between which there are at most blank lines and rules.
func (t *contest) link() {
	var above *candidate
	for _, c := range t.candidates {
		if !c.isMarked() && isDecoration(c.Text) {
			continue
		}
		if above != nil && above.End <= c.Start && isBlankOrRule(t.text[above.End:c.Start]) {
			above.below, c.above = c, above
		}
		above = c
	}
}

func isBlankOrRule(s string) bool {
	opensFooter := strings.Contains(s, "____")
	return len(s) < 2*lines.MaxWrap && !ascii.Letters.Any(s) && !opensFooter
}

func gap(a, b trace.Span) int { return max(a.Start-b.End, b.Start-a.End) }

// mayLead reports whether a line could be a program's complaint at all.
func (c *candidate) mayLead() bool {
	if c.isMarked() {
		return c.rank == 0 || c.mayPassFirst()
	}
	if c.isAlone() && !c.mayStandAlone() {
		return false
	}
	s := c.Text
	isSettings := strings.Count(s, "=") > 2 && !c.saysWhy()
	sign := signOf(s)
	isCode := lines.InCode(s, sign.start) || ascii.Last(s) == ';' || isSettings
	switch {
	case isCode, c.others == 0, !strings.Contains(s, " "), trace.HasOpening(s), sign.vetoed:
		return false
	case c.Generic && !c.isAlone():
		return false
	case c.contest.inLetter && !c.line.Prefixed:
		return c.saysWhy() && !c.isProse()
	}
	return true
}

// mayPassFirst keeps the order of lines that tell equally much, so that two runs of one failure agree on it.
func (c *candidate) mayPassFirst() bool {
	first := c.contest.errors[0]
	bothWarn := c.weight == warning && first.weight == warning && first.saysWhy()
	return !c.Generic && !bothWarn
}

func (t *contest) sharesParagraph(a, b trace.Span) bool {
	if gap(a, b) > nearBytes {
		return false
	}
	return !strings.Contains(t.text[min(a.Start, b.Start):max(a.Start, b.Start)], "\n\n")
}
