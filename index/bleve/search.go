package bleve

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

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

// Top scores every document that holds one of the terms, a term at a time.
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
			weights := r.cache.weights
			for doc, sum := range s.sums {
				if score := sum * uint32(weights[doc]); score >= best.scores[0] {
					best.add(leader{score: score, reader: r, doc: uint32(doc), holds: s.holdsOf(doc)})
				}
			}
		}
		hits, err = best.hits()
		return err
	})
	return hits, err
}

// scorer holds, for each document of a segment, which terms it has and the sum of their weights.
type scorer struct {
	sums []uint32
	// holds has a plane for each 64 terms, since most requests need only the first.
	holds  [len(index.TermSet{})][]uint64
	planes int
	docs   [512]uint32
	best   leaders
}

// newScorers makes one for each core. More could not run at once, and each takes up to 28 bytes a document.
func newScorers() chan *scorer {
	scorers := make(chan *scorer, runtime.GOMAXPROCS(0))
	for range cap(scorers) {
		scorers <- new(scorer)
	}
	return scorers
}

func (s *scorer) score(r *reader, request index.Request) {
	s.sums, s.planes = zeroed(s.sums, r.size()), (len(request.Terms)+63)/64
	for plane := range s.planes {
		s.holds[plane] = zeroed(s.holds[plane], r.size())
	}
	for i, term := range request.Terms {
		sums, holds, bit := s.sums, s.holds[i/64], uint64(1)<<(i%64)
		for iterator := r.postings(term.Text).ManyIterator(); ; {
			n := iterator.NextMany(s.docs[:])
			for _, doc := range s.docs[:n] {
				sums[doc] += uint32(term.Weight)
				holds[doc] |= bit
			}
			if n < len(s.docs) {
				break
			}
		}
	}
	for _, group := range request.Require {
		r.dropped.Or(roaring.Flip(r.union(group), 0, uint64(r.size())))
	}
	for doc := range roaring.Values(r.dropped) {
		s.sums[doc] = 0
	}
}

func (s *scorer) holdsOf(doc int) (set index.TermSet) {
	for plane := range s.planes {
		set[plane] = s.holds[plane][doc]
	}
	return set
}

func zeroed[T any](values []T, size int) []T {
	values = slices.Grow(values[:0], size)[:size]
	clear(values)
	return values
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
