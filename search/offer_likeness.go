package search

import (
	"slices"

	"errlore/internal/linear"
	"errlore/text/clue"
)

// maxProblemErrors is how many of a problem's errors are read.
const maxProblemErrors = 4

// likeness measures the other way round from the ranking: how much of the other asker's trouble the paste holds.
// A thread may show the paste's error in passing, and be about another one.
type likeness struct {
	// title is for the thread's title, question for its first error, and problem for the errors that the remedy answers.
	title, question, problem float32
}

// compareProblems gives each offer its likeness, and reads no problem twice.
func (p *paste) compareProblems(all []*offer) {
	for i, o := range all {
		sameProblem := func(other *offer) bool { return other.home == o.home && other.Problem == o.Problem }
		if twin := slices.IndexFunc(all[:i], sameProblem); twin >= 0 {
			o.likeness = all[twin].likeness
			continue
		}
		o.likeness = likeness{
			title:    p.lineHeld(o.home.Title),
			question: p.errorsHeld(o.home.ErrorsAt(0), 1),
			problem:  p.errorsHeld(o.home.ErrorsAt(o.Problem), maxProblemErrors),
		}
	}
}

// errorsHeld returns the mean of lineHeld over the first few errors.
func (p *paste) errorsHeld(errors []clue.Error, most int) (mean float32) {
	errors = errors[:min(len(errors), most)]
	for _, e := range errors {
		mean += p.lineHeld(e.Text) / float32(len(errors))
	}
	return mean
}

// lineHeld returns the share of a line's pairs of words that the paste holds. A short line earns less than a whole share.
func (p *paste) lineHeld(line string) float32 {
	stems := p.lexicon.Line(line)
	var held float32
	for i := 1; i < len(stems); i++ {
		held += linear.Flag(p.seen.Get(stems[i-1].Hash.Then(stems[i].Hash)))
	}
	return share(held, float32(len(stems)))
}
