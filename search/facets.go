package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"errlore/search/filter"
)

func (s *Searcher) findAny(ctx context.Context, p *paste, query Query) ([]found, error) {
	if query.Exact {
		return s.findExact(ctx, p, query)
	}
	return s.find(ctx, p, query)
}

// isCapped reports whether a search may have stopped with more results to be had. Where more than a page
// of its candidates are close, so usually are some of those that it never saw.
func (p *paste) isCapped(query Query, all []found) bool {
	if query.Exact {
		return len(all) >= exactResults
	}
	overflows := p.crowded && len(all) > defaultLimit+1
	return overflows || len(all) >= maxResults
}

// lookPastFilter adds to an answer what its filter hides: the other choices, and why nothing is left.
func (s *Searcher) lookPastFilter(ctx context.Context, query Query, answer *Answer) (err error) {
	counted := &answer.Facets
	counted.Capped = answer.Capped
	facetsUnder := func(other filter.Filter) Facets {
		all, capped, failure := s.resultsUnder(ctx, query, other)
		counted.Capped, err = counted.Capped || capped, cmp.Or(err, failure)
		return facets(all)
	}
	anySource, anyStatus := query.Filter, query.Filter
	anySource.Sources, anyStatus.Statuses = nil, nil
	if query.Choices && len(query.Filter.Sources) > 0 {
		counted.Sources = withChoices(counted.Sources, facetsUnder(anySource).Sources, query.Filter.Sources)
	}
	if query.Choices && len(query.Filter.Statuses) > 0 {
		counted.Statuses = withChoices(counted.Statuses, facetsUnder(anyStatus).Statuses, query.Filter.Statuses)
	}
	if err == nil && answer.Verdict == None && query.Filter.Narrows() {
		err = s.blameFilter(ctx, query, answer)
	}
	return err
}

// resultsUnder searches again with another filter.
func (s *Searcher) resultsUnder(ctx context.Context, query Query, other filter.Filter) (all []found, capped bool, err error) {
	p := newPaste(query.Text)
	defer p.release()
	query.Filter = other
	threads, err := s.findAny(ctx, p, query)
	all = p.worthShowing(threads)
	return all, p.isCapped(query, all), err
}

// withChoices adds to the counts of the chosen values those of the others.
func withChoices[T ~string](counted, choices []Count, chosen []T) []Count {
	isChosen := func(c Count) bool { return slices.Contains(chosen, T(c.Value)) }
	counted = slices.DeleteFunc(counted, func(c Count) bool { return !isChosen(c) })
	return mostFirst(append(counted, slices.DeleteFunc(choices, isChosen)...))
}

// blameFilter says so when it is the filter that leaves nothing, and which part of it.
func (s *Searcher) blameFilter(ctx context.Context, query Query, answer *Answer) error {
	all, _, err := s.resultsUnder(ctx, query, filter.Filter{})
	all = slices.DeleteFunc(all, func(f found) bool { return !f.same && f.closeness < near })
	if err != nil || len(all) == 0 {
		return err
	}
	var unmet []string
	for _, part := range query.Filter.Parts() {
		if !slices.ContainsFunc(all, func(f found) bool { return part.Allows(f.record) }) {
			unmet = append(unmet, part.Demand)
		}
	}
	answer.Headline, answer.FilteredOut = "Your filters leave out every close thread.", true
	answer.Advice = fmt.Sprintf("Without the filters there are matches, but none %s.", cmp.Or(strings.Join(unmet, ", and none "), "passes all the filters at once"))
	return nil
}

func facets(all []found) Facets {
	var sources, statuses []Count
	for _, f := range all {
		for _, source := range f.record.Sources {
			sources = tally(sources, source)
		}
		statuses = tally(statuses, string(f.record.Status()))
	}
	return Facets{Sources: mostFirst(sources), Statuses: mostFirst(statuses)}
}

func mostFirst(counts []Count) []Count {
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Value, b.Value)) })
	return counts
}

func tally(counts []Count, value string) []Count {
	i := slices.IndexFunc(counts, func(c Count) bool { return c.Value == value })
	if i < 0 {
		return append(counts, Count{value, 1})
	}
	counts[i].Count++
	return counts
}
