// Package hashed maps keys that are hashes already. Every word of an archive and every hash of a search's
// candidates is looked up in such a table, at a fraction of the cost of a map, which would hash them again.
package hashed

// Table maps hashes to values. The zero value is empty.
type Table[K ~uint32 | ~uint64, V any] struct {
	entries []entry[K, V]
	size    int
}

type entry[K, V any] struct {
	key   K
	used  bool
	value V
}

// Len counts the keys.
func (t *Table[K, V]) Len() int { return t.size }

// Get returns the value at a key, or the zero value.
func (t *Table[K, V]) Get(key K) (value V) {
	if t.size == 0 {
		return value
	}
	return t.find(key).value
}

// Put sets the value at a key.
func (t *Table[K, V]) Put(key K, value V) {
	if 3*t.size >= len(t.entries) {
		old := t.entries
		t.entries = make([]entry[K, V], max(2*len(old), 256))
		for _, e := range old {
			if e.used {
				*t.find(e.key) = e
			}
		}
	}
	at := t.find(key)
	if !at.used {
		t.size++
	}
	*at = entry[K, V]{key, true, value}
}

// find starts above the lowest bits, which a quick hash mixes least.
func (t *Table[K, V]) find(key K) *entry[K, V] {
	for i := int(key >> 12); ; i++ {
		if e := &t.entries[i&(len(t.entries)-1)]; !e.used || e.key == key {
			return e
		}
	}
}
