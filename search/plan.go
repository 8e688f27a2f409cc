package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"errlore/corpus"
	"errlore/index"
	"errlore/search/focus"
)

const (
	// maxResults is how far paging can reach.
	maxResults = 100
	// maxTitleTerms is how many of the paste's words are also sought in titles.
	maxTitleTerms = 16
	// maxPostings bounds the engine's work, as a multiple of the number of threads.
	maxPostings = 4
)

// plan learns how rare each of the paste's terms is, and asks for the weightiest. It counts only
// threads that the viewer may see, so that no other thread has any effect on the results.
func (s *Searcher) plan(ctx context.Context, p *paste, query Query) (index.Request, error) {
	request := index.Request{Require: query.Filter.Groups(), Except: index.Unseen(query.Viewer)}
	terms := make([]string, len(p.sought), len(p.sought)+1)
	for i, s := range p.sought {
		terms[i] = s.term
	}
	counts, err := s.engine.Count(ctx, append(terms, index.SourceField.Of(corpus.KnownIssues)), request.Except)
	if err != nil {
		return request, fmt.Errorf("count terms: %w", err)
	}
	p.learn(counts)
	p.hasKnownIssues = counts.Terms[len(terms)] > 0
	request.Terms = p.choose(counts.Documents)
	request.Limit = p.candidatesNeeded()
	p.preparePairs()
	return request, nil
}

func (p *paste) candidatesNeeded() int {
	switch {
	case p.form == focus.Letter && p.prose(): // how often a thread uses a word tells much that the engine cannot see
		return 4 * maxResults
	case len(p.traces) > 0: // the order of frames tells much that the engine cannot see
		return 2 * maxResults
	case p.prose() && !slices.ContainsFunc(p.words, func(w *word) bool { return w.count > 0 && w.rarity > 0.45 }):
		return 4 * maxResults // common words alone leave many threads tied
	}
	return maxResults
}

func (p *paste) learn(counts index.Counts) {
	for i, s := range p.sought {
		s.count = counts.Terms[i]
		s.rarity = rarity(s.count, counts.Documents)
	}
	for i := range p.errors {
		for _, w := range p.errors[i].words {
			p.errors[i].rarity += w.rarity
		}
	}
}

// preparePairs works out once what each comparison needs of them.
func (p *paste) preparePairs() {
	lists := [][]pair{p.pairs, p.details, p.lines}
	for i := range p.errors {
		lists = append(lists, p.errors[i].pairs)
	}
	for _, pairs := range lists {
		for i := range pairs {
			pairs[i].prepare()
		}
	}
}

func (p *pair) prepare() {
	p.rarity = (p.first.rarity + p.second.rarity) / 2
	for _, w := range [...]*word{p.first, p.second} {
		if p.absent = p.absent || w.count == 0; w.slot >= 0 {
			p.needs.Add(w.slot)
		}
	}
}

// rarity is the IDF of a term that some of all threads hold, scaled to about 0..1.
func rarity(holding, threads int) float32 {
	all := float64(threads + 2)
	return float32(math.Log(all/max(float64(holding), 1)) / math.Log(all))
}

func (p *paste) choose(threads int) []index.Term {
	terms := p.titleTerms()
	known := slices.DeleteFunc(slices.Clone(p.sought), func(s *sought) bool { return s.count == 0 })
	slices.SortStableFunc(known, func(a, b *sought) int { return cmp.Compare(b.weight(), a.weight()) })
	budget := max(maxPostings*threads, 50_000)
	chosen := make(map[string]bool, len(known))
	for _, s := range known {
		if len(terms) == index.MaxTerms {
			break
		}
		if s.count <= budget && !chosen[s.term] {
			chosen[s.term] = true
			budget -= s.count
			s.slot = len(terms)
			terms = append(terms, s.as(s.term, 1))
		}
	}
	return terms
}

func (p *paste) titleTerms() []index.Term {
	emphasis := float32(0.3)
	if p.prose() {
		emphasis = 0.7
	}
	known := slices.DeleteFunc(slices.Clone(p.words), func(w *word) bool { return w.count == 0 })
	slices.SortStableFunc(known, func(a, b *word) int { return cmp.Compare(b.weight(), a.weight()) })
	var terms []index.Term
	for _, w := range known[:min(len(known), maxTitleTerms)] {
		terms = append(terms, w.as(string(index.TitleField)+w.term, emphasis))
	}
	return terms
}

// as weighs a term for the engine. Rarity counts for more here than in reranking, since the first
// need is that a thread with the one rare clue is among the candidates.
func (s *sought) as(text string, emphasis float32) index.Term {
	weight := emphasis * s.weight() * float32(math.Sqrt(float64(s.rarity)))
	return index.Term{Text: text, Weight: min(1+int(300*weight), 1000)}
}
