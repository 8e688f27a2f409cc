package search

import (
	"slices"

	"errlore/search/focus"
)

// Thresholds on a thread's closeness.
const (
	// near earns the verdict Similar. Below fair, a result only fills the first page, and below weak it is not shown.
	near = 0.4
	fair = 0.3
	weak = 0.08
	// faint is too little beside a thread that shows the same error.
	faint = 0.18
	// manyThreads is how many must show an error, with no advice that most agree on, for it to have many causes.
	manyThreads = 4
)

// closeness says, from 0 to 1, how much of the paste the thread holds, whatever the other threads hold.
func (p *paste) closeness(c *comparison) float32 {
	f := &c.features
	closeness := max(0.6*f[wordsInThread]*f[wordsInThread]+0.2*f[wordsInTitle]+0.2*f[pairsInThread], f[pairsInThread], f[anyAlignment])
	for rank := range p.errors {
		match := c.errors[rank]
		closeness = max(closeness, p.errors[rank].Weight*max(match.line, match.pairs*match.words))
	}
	if p.form == focus.Letter { // no thread repeats a letter, but one on its subject shares its title and half its words
		closeness = max(closeness, 0.5*f[wordsInThread]+0.25*f[titleInPaste]+0.15*f[headingInThread])
	}
	if p.sharesWording(c) || p.namesProgram(c) {
		closeness = max(closeness, near)
	}
	return min(closeness, 1)
}

// opensClose reports whether one of the first few threads is close to the paste.
func opensClose(all []found) bool {
	const few = 3
	return slices.ContainsFunc(all[:min(len(all), few)], func(f found) bool { return f.same || f.closeness >= near })
}

func (p *paste) verdict(a *Answer, all []found) Verdict {
	switch {
	case len(all) > 0 && all[0].same && !p.isDisputed(a):
		return Known
	case len(a.Remedies) > 0, opensClose(all):
		return Similar
	}
	return None
}

// headline is the one home of what errlore claims of an answer.
func (p *paste) headline(a *Answer) string {
	switch tries := len(a.Remedies) > 0; {
	case a.Sure() && a.Verdict == Known && !p.prose():
		return "Known error, with a fix."
	case a.Sure():
		return "This looks like the fix."
	case p.prose():
		return plainHeadline(a.Verdict, tries)
	case a.Verdict == None:
		return "Nothing is known about this error."
	case a.Advice != "" && !tries:
		return "This error is too common to tell its cause."
	case p.hasManyCauses(a) && tries:
		return "This error has many causes. Here are things to try."
	case p.hasManyCauses(a):
		return "This error has many causes, and no remedy stands out."
	case a.Verdict == Known && slices.ContainsFunc(a.Remedies, func(r Remedy) bool { return r.Matched.Same }):
		return "Known error, but no sure fix. Here are things to try."
	case a.Verdict == Known && tries:
		return "Known error, but no fix is known. Here are things to try from similar threads."
	case a.Verdict == Known:
		return "Known error, but no fix is known."
	case tries && a.Remedies[0].Matched.renamed:
		return "No exact match, but others met this message with another name in it. Here are things to try."
	case tries:
		return "No exact match. Here are things to try from similar threads."
	}
	return "No exact match, and no remedy that seems to fit. These threads are similar."
}

// plainHeadline is for a question or keywords, which show no error.
func plainHeadline(verdict Verdict, tries bool) string {
	switch {
	case tries:
		return "Here are things to try, from threads on this subject."
	case verdict == None:
		return "No thread seems to be about this."
	}
	return "These threads may help."
}

func (p *paste) hasManyCauses(a *Answer) bool {
	onlyWraps := p.onlyWraps() && a.Verdict != Known
	return onlyWraps || p.isDisputed(a)
}

// isDisputed reports whether many threads show the error, and cure it in different ways. The first is
// then as likely as not about another problem.
func (p *paste) isDisputed(a *Answer) bool {
	if p.showing < manyThreads || a.Sure() || len(a.Remedies) < 2 {
		return false
	}
	first, second := a.Remedies[0], a.Remedies[1]
	return first.Matched.Same && second.Matched.Same && 2*first.Agreeing < p.showing
}
