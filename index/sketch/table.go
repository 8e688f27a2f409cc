package sketch

// Table maps hashes to values. Reranking looks up every hash of every candidate, and this is several
// times quicker there than a map, which would hash them again. The zero value is empty.
type Table[T any] struct {
	entries []entry[T]
	size    int
}

type entry[T any] struct {
	key   Hash
	used  bool
	value T
}

// Get returns the value at a key, or the zero value.
func (t *Table[T]) Get(key Hash) (value T) {
	if t.size == 0 {
		return value
	}
	return t.find(key).value
}

// Len counts the keys.
func (t *Table[T]) Len() int { return t.size }

// Put sets the value at a key.
func (t *Table[T]) Put(key Hash, value T) {
	if 4*t.size >= len(t.entries) {
		old := t.entries
		t.entries = make([]entry[T], max(4*len(old), 128))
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
	*at = entry[T]{key, true, value}
}

func (t *Table[T]) find(key Hash) *entry[T] {
	for i := int(key >> 1); ; i++ {
		if e := &t.entries[i&(len(t.entries)-1)]; !e.used || e.key == key {
			return e
		}
	}
}
