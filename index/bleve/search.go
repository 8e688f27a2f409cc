package bleve

import (
	"cmp"
	"context"
	"slices"

	"errlore/index"
)

// Count counts the documents that hold each term.
func (e *Engine) Count(ctx context.Context, terms, except []string) (index.Counts, error) {
	counts := index.Counts{Terms: make([]int, len(terms))}
	err := e.withReaders(ctx, except, func(readers []*reader) error {
		for _, r := range readers {
			counts.Documents += r.size() - int(r.dropped.GetCardinality())
			for i, term := range terms {
				docs := r.postings(term)
				counts.Terms[i] += int(docs.GetCardinality() - docs.AndCardinality(r.dropped))
			}
		}
		return nil
	})
	return counts, err
}

// Top scores every document that holds one of the terms.
func (e *Engine) Top(ctx context.Context, request index.Request) (hits []index.Hit, err error) {
	if request.Limit <= 0 {
		return nil, nil
	}
	err = e.withReaders(ctx, request.Except, func(readers []*reader) error {
		s := <-e.scorers
		defer func() { e.scorers <- s }()
		best := s.best.restart(request.Limit)
		e.cache.attach(readers)
		for _, r := range readers {
			s.score(r, request)
			s.offer(r, best)
		}
		hits, err = best.hits()
		return err
	})
	return hits, err
}

type leader struct {
	score  uint32
	doc    uint32
	reader *reader
	holds  index.TermSet
	id     string // once name has read it
}

// leaders keeps every document that was among the best when it came, or tied with the last of them.
type leaders struct {
	// scores is a heap of the best scores, so the first is the lowest that can still be among them.
	scores []uint32
	all    []leader
}

func (l *leaders) restart(limit int) *leaders {
	l.scores, l.all = slices.Repeat([]uint32{1}, limit), l.all[:0]
	return l
}

func (l *leaders) add(next leader) {
	l.all = append(l.all, next)
	at := 0
	for child := 1; child < len(l.scores); child = 2*at + 1 {
		if child+1 < len(l.scores) && l.scores[child+1] < l.scores[child] {
			child++
		}
		if l.scores[child] >= next.score {
			break
		}
		l.scores[at], at = l.scores[child], child
	}
	l.scores[at] = next.score
}

func (l *leaders) hits() ([]index.Hit, error) {
	l.all = slices.DeleteFunc(l.all, func(each leader) bool { return each.score < l.scores[0] })
	defer clear(l.all)
	order := make([]*leader, len(l.all))
	for i := range l.all {
		order[i] = &l.all[i]
	}
	slices.SortFunc(order, func(a, b *leader) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Compare(a.name(), b.name())
	})
	hits := make([]index.Hit, min(len(order), len(l.scores)))
	for i := range hits {
		document, err := order[i].reader.document(order[i].doc)
		if err != nil {
			return nil, err
		}
		hits[i] = index.Hit{ID: document.id, Sketch: document.sketch, Holds: order[i].holds}
	}
	return hits, nil
}

// name returns the document's id, which only a tie needs. Thousands may tie, so it reads no sketch.
func (l *leader) name() string {
	if known := l.reader.cache.documents[l.doc].Load(); known != nil {
		return known.id
	}
	if l.id == "" {
		id, err := l.reader.DocID(uint64(l.doc))
		l.id, l.reader.err = string(id), cmp.Or(l.reader.err, err)
	}
	return l.id
}
