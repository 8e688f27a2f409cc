package resolve

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/text/ascii"
	"errlore/text/clue"
	"errlore/text/lines"
	"errlore/text/platform"
)

const (
	// remedyFrom is the chance of holding a remedy below which a message is never offered.
	remedyFrom = 0.1
	// A remedy is called confirmed from the chance workedFrom, and the thread's fix, for which the
	// whole thread speaks too, from fixWorkedFrom.
	workedFrom, fixWorkedFrom = 0.75, 0.18
	// maxRemedies bounds those of one thread.
	maxRemedies = 12
)

// trust is how far a message's place in its thread speaks for its words.
type trust int

const (
	untrusted trust = iota
	// likelyFix may tell its cure as a terse account of what was done.
	likelyFix
	// markedFix is a remedy whatever it says.
	markedFix
)

// remedies returns those of the thread's candidates, in reading order.
func (s *survey) remedies(judged []Judged) []corpus.Remedy {
	judged = slices.DeleteFunc(slices.Clone(judged), func(j Judged) bool { return j.Remedy < remedyFrom })
	slices.SortStableFunc(judged, func(a, b Judged) int { return cmp.Compare(b.Remedy, a.Remedy) })
	var all []corpus.Remedy
	for _, j := range judged {
		if len(all) < maxRemedies {
			all = append(all, s.remediesIn(j)...)
		}
	}
	slices.SortStableFunc(all, func(a, b corpus.Remedy) int { return a.Position - b.Position })
	return all
}

// remediesIn returns a remedy for each excerpt of a message.
func (s *survey) remediesIn(j Judged) []corpus.Remedy {
	t, problem := &s.turns[j.Position], s.problemOf(j.Position)
	remedy := corpus.Remedy{
		MessageID: t.ID, Position: j.Position, Problem: problem, Author: t.Author, Date: t.Date, URL: t.Place().URL, License: t.License,
		Seen: s.platformAt(problem), Versions: s.versions(j.Position, s.confirmer(j.Position)), ByAsker: t.byAsker(),
		QuotesError: t.quotesAny(s.thread.ErrorsAt(problem)),
	}
	var all []corpus.Remedy
	for _, e := range t.excerpts {
		isTerseCure := t.trust == likelyFix && len(all) == 0 && t.mayTellCure(e)
		narrates := t.onlyNarrates(e, j) && !isTerseCure
		worthTrying := t.tellsWhatToDo(e) && !narrates && !t.onlyRemarks(e)
		if !worthTrying && t.trust != markedFix {
			continue
		}
		remedy = remedy.Quoting(t.quoteExcerpt(e))
		remedy.Asks = t.says(e, asksInfo)
		remedy.Status, remedy.Reason = s.outcome(j.Position, j.Worked >= workedFrom && len(all) == 0, remedy.Excerpt)
		remedy.Merit = corpus.Merit{Passage: coarse(e.peak), Message: coarse(j.Remedy), Worked: coarse(j.Worked), Fix: coarse(j.Fix)}
		all = append(all, remedy)
	}
	return all
}

// coarse drops the digits of a chance that mean nothing, and that differ between processors.
func coarse(chance float32) float32 { return float32(math.Round(float64(chance)*128) / 128) }

// outcome calls a remedy confirmed only when there is a sentence to quote for that.
func (s *survey) outcome(position int, likelyWorked bool, excerpt string) (corpus.Status, string) {
	if !likelyWorked {
		return corpus.Suggested, s.whySuggested(position)
	}
	if grounds := s.whyConfirmed(position); grounds != "" {
		return corpus.Confirmed, s.turns[position].withoutEcho(grounds, excerpt)
	}
	return corpus.Suggested, s.whySuggested(position)
}

// problemOf returns the position of the latest report of an error before a message, or else of the question.
// An error that a helper shows is an illustration, unless they complain of it.
func (s *survey) problemOf(position int) int {
	for i := position - 1; i > 0; i-- {
		t := &s.turns[i]
		complains := t.byAsker() || t.bestExcerpt().peak < worthApart || t.said.has(meToo|plea)
		if t.showsError && complains {
			return i
		}
	}
	return 0
}

// quotesAny reports whether one of the errors stands near the top of the message, however it was wrapped.
func (t *turn) quotesAny(errors []clue.Error) bool {
	const top = 2400 // bytes
	if len(errors) == 0 {
		return false
	}
	head := ascii.Squeeze(lines.Dequote(ascii.Head(t.Text, top)))
	return slices.ContainsFunc(errors, func(e clue.Error) bool { return strings.Contains(head, ascii.Squeeze(e.Text)) })
}

// platformAt returns the platform on which the problem at a position was seen.
func (s *survey) platformAt(problem int) platform.Platform {
	t := &s.turns[problem]
	if t.platform == nil {
		t.platform = new(platform.Of(s.thread.Title + "\n" + t.Evidence()))
	}
	return *t.platform
}
