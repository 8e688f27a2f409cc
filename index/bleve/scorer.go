package bleve

import (
	"runtime"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"errlore/index"
)

// scorer scores the documents of one segment. It adds up the rare terms, a term at a time. The common ones
// have most of the postings and little of the weight, so it looks them up only for a document that they
// could lift among the best.
type scorer struct {
	// sums and holds have, for each document, the weight of its rare terms and which those are. holds has a
	// plane for each 64 terms, since most requests need only the first.
	sums   []uint32
	holds  [len(index.TermSet{})][]uint64
	planes int
	common []commonTerm
	docs   [512]uint32
	best   leaders
}

// commonFrom makes a term common when one document in so many holds it.
const commonFrom = 8

type commonTerm struct {
	position int
	weight   uint32
	// docs has a bit for each document.
	docs []uint64
}

// in is 1 if a document holds the term, and else 0.
func (t *commonTerm) in(doc int) uint32 { return uint32(t.docs[doc/64] >> (doc % 64) & 1) }

// newScorers makes one for each core. More could not run at once, and each takes up to 52 bytes a document.
func newScorers() chan *scorer {
	scorers := make(chan *scorer, runtime.GOMAXPROCS(0))
	for range cap(scorers) {
		scorers <- new(scorer)
	}
	return scorers
}

func (s *scorer) score(r *reader, request index.Request) {
	s.sums, s.planes, s.common = zeroed(s.sums, r.size()), (len(request.Terms)+63)/64, s.common[:0]
	for plane := range s.planes {
		s.holds[plane] = zeroed(s.holds[plane], r.size())
	}
	for position, term := range request.Terms {
		if docs := r.postings(term.Text); int(docs.GetCardinality())*commonFrom > r.size() {
			s.putOff(docs, position, uint32(term.Weight))
		} else {
			s.add(docs, position, uint32(term.Weight))
		}
	}
	for _, group := range request.Require {
		r.dropped.Or(roaring.Flip(r.union(group), 0, uint64(r.size())))
	}
}

func (s *scorer) add(docs *roaring.Bitmap, position int, weight uint32) {
	sums, holds, bit := s.sums, s.holds[position/64], uint64(1)<<(position%64)
	for iterator := docs.ManyIterator(); ; {
		n := iterator.NextMany(s.docs[:])
		for _, doc := range s.docs[:n] {
			sums[doc] += weight
			holds[doc] |= bit
		}
		if n < len(s.docs) {
			return
		}
	}
}

func (s *scorer) putOff(docs *roaring.Bitmap, position int, weight uint32) {
	s.common = slices.Grow(s.common, 1)[:len(s.common)+1]
	term := &s.common[len(s.common)-1] // it may have the room that an earlier search used
	term.position, term.weight, term.docs = position, weight, zeroed(term.docs, len(s.sums)/64+1)
	docs.WriteDenseTo(term.docs)
}

// offer gives the leaders each document that is now among them.
func (s *scorer) offer(r *reader, best *leaders) {
	var allCommon uint32
	for i := range s.common {
		allCommon += s.common[i].weight
	}
	weights, needed := r.cache.weights[:len(s.sums)], best.scores[0]
	for doc, sum := range s.sums {
		if (sum+allCommon)*uint32(weights[doc]) < needed {
			continue
		}
		for i := range s.common {
			sum += s.common[i].in(doc) * s.common[i].weight
		}
		if score := sum * uint32(weights[doc]); score >= needed && !r.dropped.ContainsInt(doc) {
			best.add(leader{score: score, reader: r, doc: uint32(doc), holds: s.holdsOf(doc)})
			needed = best.scores[0]
		}
	}
}

func (s *scorer) holdsOf(doc int) (set index.TermSet) {
	for plane := range s.planes {
		set[plane] = s.holds[plane][doc]
	}
	for i := range s.common {
		if s.common[i].in(doc) == 1 {
			set.Add(s.common[i].position)
		}
	}
	return set
}

func zeroed[T any](values []T, size int) []T {
	values = slices.Grow(values[:0], size)[:size]
	clear(values)
	return values
}
