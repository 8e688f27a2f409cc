package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"errlore/index"
	"errlore/index/sketch"
	"errlore/internal/hashed"
	"errlore/internal/linear"
)

// These add to a thread's rank. They are rules, and not fitted.
const (
	// sameLift puts a thread that shows the same failure above one that only nearly ties with it.
	sameLift = 2
	// programLift puts a thread about the program that crashed above all the others that say "Segmentation fault".
	programLift = 12
)

func (p *paste) lifts(c *comparison) [2]Factor {
	return [...]Factor{{"rule: the same failure", c.features[sameFailure], sameLift}, {"rule: names the program", linear.Flag(p.namesProgram(c)), programLift}}
}

func (p *paste) namesProgram(c *comparison) bool {
	return p.program != nil && p.program.count <= fewThreads && !p.program.ruledOut(c.Hit)
}

// rank returns the engine's answer to a request, best first.
func (s *Searcher) rank(ctx context.Context, p *paste, request index.Request) ([]*comparison, error) {
	if len(request.Terms) == 0 {
		return nil, nil
	}
	hits, err := s.engine.Top(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("search the index: %w", err)
	}
	all := make([]*comparison, len(hits))
	backing := make([]comparison, len(hits))
	for i := range hits {
		all[i], backing[i].Hit = &backing[i], &hits[i]
		p.compare(all[i])
	}
	p.findWrappers(all)
	for _, c := range all {
		if c.same = p.same(c); c.same {
			c.features[sameFailure] = 1
			p.showing++
		}
	}
	countLinks(all)
	measureAges(all)
	p.best = bests(all)
	for _, c := range all {
		inputs := c.inputs(&p.best)
		c.rank = s.model.byForm[p.form].dot(&inputs)
		for _, lift := range p.lifts(c) {
			c.rank += float32(lift.Points())
		}
	}
	slices.SortStableFunc(all, func(a, b *comparison) int { return cmp.Compare(b.rank, a.rank) })
	return all, nil
}

// countLinks credits each thread with the links to it from other candidates, the more the closer those are to the paste.
func countLinks(all []*comparison) {
	var credit hashed.Table[sketch.Hash, float32]
	var top float32
	for _, c := range all {
		top = max(top, c.features[wordFrequency])
	}
	for _, c := range all {
		for i := range c.links.Len() {
			closeness := share(c.features[wordFrequency], top)
			credit.Put(c.links.At(i), credit.Get(c.links.At(i))+closeness*closeness*closeness)
		}
	}
	for _, c := range all {
		var sum float32
		for i := 0; credit.Len() > 0 && i < c.pages.Len(); i++ {
			sum += credit.Get(c.pages.At(i))
		}
		c.features[linkedTo] = float32(math.Log1p(2 * float64(sum)))
	}
}

// measureAges counts from the latest candidate and not from today, so that an answer does not change by itself.
func measureAges(all []*comparison) {
	var latest sketch.Hash
	for _, c := range all {
		latest = max(latest, c.day)
	}
	for _, c := range all {
		years := float64(latest-c.day) / 365
		if c.day == 0 {
			years = undatedYears
		}
		c.features[threadAge] = float32(math.Log1p(min(years, 20)))
	}
}

// undatedYears is the age that a thread with no date is taken to have.
const undatedYears = 3
