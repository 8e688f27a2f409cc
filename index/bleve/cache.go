package bleve

import (
	"bytes"
	"sync"
	"sync/atomic"

	"errlore/index/sketch"
)

// cache keeps what has been read of the segments that were last searched. A segment never changes.
type cache struct {
	mu        sync.Mutex
	bySegment map[uint64]*segmentCache
}

type segmentCache struct {
	weights   []uint8
	documents []atomic.Pointer[stored]
	// size counts the bytes of the documents' sketches.
	size atomic.Int64
}

// stored is what a hit returns of a document.
type stored struct {
	id     string
	sketch sketch.Sketch
}

// attach gives each reader its segment's cache. It forgets the other segments, and all sketches once they are too many.
func (c *cache) attach(readers []*reader) {
	c.mu.Lock()
	defer c.mu.Unlock()
	current := make(map[uint64]*segmentCache, len(readers))
	var size int64
	for _, r := range readers {
		if r.cache = c.bySegment[r.Id()]; r.cache == nil {
			r.cache = newSegmentCache(r.readWeights())
		}
		if size += r.cache.size.Load(); r.err == nil {
			current[r.Id()] = r.cache
		}
	}
	if c.bySegment = current; size > sketch.CachedBytes {
		for id, full := range current {
			current[id] = newSegmentCache(full.weights)
		}
	}
}

func newSegmentCache(weights []uint8) *segmentCache {
	return &segmentCache{weights: weights, documents: make([]atomic.Pointer[stored], len(weights))}
}

func (r *reader) document(doc uint32) (*stored, error) {
	if known := r.cache.documents[doc].Load(); known != nil {
		return known, nil
	}
	read := &stored{}
	err := r.VisitDocument(uint64(doc), func(field string, _ byte, value []byte, _ []uint64) bool {
		switch field {
		case idField:
			read.id = string(value)
		case sketchField:
			read.sketch = bytes.Clone(value)
		}
		return true
	})
	if err == nil {
		r.cache.documents[doc].Store(read)
		r.cache.size.Add(int64(len(read.sketch)))
	}
	return read, err
}
