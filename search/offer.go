package search

import (
	"cmp"
	"slices"

	"errlore/corpus"
	"errlore/index"
	"errlore/index/sketch"
	"errlore/text/clue"
)

// Limits on the work for one answer.
const (
	// offeringThreads is how many of the best threads are searched for remedies.
	offeringThreads = 20
	// maxOffers is how many of their remedies are scored. Twice as many of both help no more often.
	maxOffers = 24
)

// widestGap is the gap in rank past which a wider one says no more.
const widestGap = 25

// offer is a remedy, measured against a paste.
type offer struct {
	*corpus.Remedy
	paste *paste
	// thread is the one that matched, and place is its position in the ranking. home holds the remedy: it
	// is that thread, or the one that it refers to.
	thread *found
	place  int
	home   *corpus.Record
	// behind is how far the thread's rank is below the first's.
	behind float32
	// lead is the mean of behind over all offers: how far the first thread stands out.
	lead float32
	// promise is how good it looks before it is scored.
	promise float32
	tie
	overlap
	likeness likeness
	score    float32
	// overruled is set when an admin has since put another fix over it.
	overruled bool
	// fit is set for a remedy from documentation.
	fit fit
}

// tie is how a remedy stands to the place where its thread shows the paste's error.
type tie struct {
	// answersIt is set when the problem that it answers shows that error, and answersOther when that shows another.
	answersIt, answersOther bool
	// precedes is set when the error shows only later, and recurs when it shows again later.
	precedes, recurs, showsIt bool
	// problemWords is the share of the paste that the problem holds, and bestProblem the thread's highest.
	problemWords, bestProblem float32
}

// offers returns the remedies of the best threads, best first.
func (s *Searcher) offers(p *paste, threads []found) []*offer {
	var all []*offer
	for i := range threads[:min(len(threads), offeringThreads)] {
		// In a small archive, a thread can come first and share next to nothing with the paste.
		if threads[i].same || threads[i].closeness >= weak {
			all = append(all, p.offersOf(&threads[i], i, threads[0].rank)...)
		}
	}
	slices.SortStableFunc(all, func(a, b *offer) int { return cmp.Compare(b.promise, a.promise) })
	all = all[:min(len(all), maxOffers)]
	p.compareAdvice(all)
	p.compareProblems(all)
	measureLead(all)
	markOverruled(all)
	for _, o := range all {
		o.score = s.model.remedy.Score(o)
	}
	slices.SortStableFunc(all, func(a, b *offer) int { return cmp.Compare(b.score, a.score) })
	return all
}

func measureLead(all []*offer) {
	var sum float32
	for _, o := range all {
		sum += o.behind
	}
	for _, o := range all {
		o.lead = sum / float32(len(all))
	}
}

// offersOf returns a thread's own remedies, and the fix of the thread that it refers to.
func (p *paste) offersOf(thread *found, place int, topRank float32) (all []*offer) {
	blank := offer{paste: p, thread: thread, place: place, behind: min(max(topRank-thread.rank, 0), widestGap), home: thread.record}
	shown := p.positionsShowing(thread)
	var bestProblem float32
	for i := range thread.record.Remedies {
		o := blank
		o.Remedy = &thread.record.Remedies[i]
		o.tie = p.tieOf(thread, o.Remedy, shown)
		bestProblem, all = max(bestProblem, o.problemWords), append(all, &o)
	}
	all = p.withFittingDocs(all)
	if other := thread.elsewhere; other != nil && other.Record.Fix() != nil {
		o := blank
		o.home, o.Remedy = other.Record, other.Record.Fix()
		o.tie = tie{answersIt: len(shown) > 0, problemWords: thread.features[wordsInQuestion]}
		all = append(all, &o)
	}
	for _, o := range all {
		o.bestProblem = max(bestProblem, thread.features[wordsInQuestion])
		closeness := (o.problemWords + 0.1) / (o.bestProblem + 0.1)
		o.promise = closeness * (o.Merit.Message + o.Merit.Fix/2) / float32(place+2)
	}
	return all
}

// positionsShowing returns the positions of the thread's messages that show one of the paste's errors or its trace.
func (p *paste) positionsShowing(thread *found) (positions []int) {
	keys := p.matchedKeys(thread.comparison)
	if len(keys) == 0 && thread.features[anyAlignment] < sameTrace {
		return nil
	}
	for _, finding := range thread.record.Findings {
		shows := slices.ContainsFunc(finding.Clues.Errors, func(e clue.Error) bool { return slices.Contains(keys, sketch.HashOf(e.Key)) })
		for _, trace := range finding.Clues.Traces {
			if !shows && thread.features[anyAlignment] >= sameTrace {
				aligned, _ := p.alignNamed(trace)
				shows = aligned >= sameTrace
			}
		}
		if shows {
			positions = append(positions, finding.Position)
		}
	}
	return positions
}

func (p *paste) tieOf(thread *found, remedy *corpus.Remedy, shown []int) tie {
	t := tie{
		answersIt: slices.Contains(shown, remedy.Problem), showsIt: slices.Contains(shown, remedy.Position),
		problemWords: p.shareAt(thread.comparison, remedy.Problem),
	}
	if len(shown) > 0 {
		t.precedes = remedy.Position < shown[0]
		t.recurs = !t.precedes && remedy.Position < shown[len(shown)-1]
	}
	t.answersOther = !t.answersIt && len(thread.record.ErrorsAt(remedy.Problem)) > 0
	return t
}

// shareAt returns how much of the paste the problem at a position holds.
func (p *paste) shareAt(c *comparison, position int) float32 {
	if position == 0 {
		return c.features[wordsInQuestion]
	}
	var all, held float32
	for _, w := range p.words {
		if w.untested() {
			continue
		}
		if all += w.weight(); !w.ruledOut(c.Hit) && c.problems.Has(sketch.NewProbe(index.InProblem(w.probe.Hash, position))) {
			held += w.weight()
		}
	}
	return share(held, all)
}
