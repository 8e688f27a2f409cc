package bleve

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// reader reads one segment's postings as bitmaps of document numbers.
type reader struct {
	*scorch.SegmentSnapshot
	terms segment.TermDictionary
	// cache is set for Top.
	cache *segmentCache
	// dropped holds the documents that are deleted or that the caller must not see.
	dropped *roaring.Bitmap
	// err is the first error of any look-up.
	err error

	key      []byte
	list     segment.PostingsList
	iterator segment.PostingsIterator
	single   roaring.Bitmap
}

// withReaders calls use with the segments of one snapshot of the index.
func (e *Engine) withReaders(ctx context.Context, except []string, use func([]*reader) error) error {
	return e.whileOpen(ctx, func() error {
		return e.withSnapshot(func(snapshot *scorch.IndexSnapshot) error {
			readers := make([]*reader, len(snapshot.Segments()))
			for i, part := range snapshot.Segments() {
				terms, err := part.Segment().Dictionary(termsField)
				if err != nil {
					return err
				}
				readers[i] = &reader{SegmentSnapshot: part, terms: terms}
				readers[i].dropped = readers[i].union(except)
				if deleted := part.Deleted(); deleted != nil {
					readers[i].dropped.Or(deleted)
				}
			}
			err := use(readers)
			for _, r := range readers {
				if r.err != nil {
					return r.err
				}
			}
			return err
		})
	})
}

func (r *reader) size() int { return int(r.Segment().Count()) }

// postings returns the documents that hold a term, dropped ones too. The next call reuses the bitmap.
func (r *reader) postings(term string) *roaring.Bitmap {
	r.single.Clear()
	r.key = append(r.key[:0], term...)
	list, err := r.terms.PostingsList(r.key, nil, r.list)
	if err != nil {
		r.err = err
		return &r.single
	}
	if r.list = list; list.Count() == 0 {
		return &r.single
	}
	r.iterator = list.Iterator(false, false, false, r.iterator)
	actual := r.iterator.(segment.OptimizablePostingsIterator)
	if doc, only := actual.DocNum1Hit(); only {
		r.single.Add(uint32(doc))
		return &r.single
	}
	return actual.ActualBitmap()
}

func (r *reader) union(terms []string) *roaring.Bitmap {
	all := roaring.New()
	for _, term := range terms {
		all.Or(r.postings(term))
	}
	return all
}

// readWeights gathers each document's weight from the terms that hold it.
func (r *reader) readWeights() []uint8 {
	weights := make([]uint8, r.size())
	for weight := range 256 {
		for doc := range roaring.Values(r.postings(weightPrefix + string([]byte{byte(weight)}))) {
			weights[doc] = uint8(weight)
		}
	}
	return weights
}
