package sketch

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// CachedBytes bounds a cache. It holds the sketches of about 60,000 threads.
const CachedBytes = 64 << 20

// Cache keeps the sketches that were used last. The hundred of one search are half a megabyte, and long
// threads are among the candidates again and again. It is safe for concurrent use.
type Cache[K comparable] struct {
	mu       sync.Mutex
	sketches *simplelru.LRU[K, Sketch]
	size     int
}

func NewCache[K comparable]() *Cache[K] {
	sketches, _ := simplelru.NewLRU[K, Sketch](math.MaxInt, nil) // only a size below 1 is refused
	return &Cache[K]{sketches: sketches}
}

// Get returns nil for a sketch that is not there.
func (c *Cache[K]) Get(key K) Sketch {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, _ := c.sketches.Get(key)
	return s
}

// Add is given a key that will never stand for another sketch.
func (c *Cache[K]) Add(key K, s Sketch) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sketches.Contains(key) {
		return
	}
	c.sketches.Add(key, s)
	for c.size += len(s); c.size > CachedBytes; {
		_, oldest, _ := c.sketches.RemoveOldest()
		c.size -= len(oldest)
	}
}
