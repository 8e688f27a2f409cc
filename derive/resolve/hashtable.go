package resolve

import "math/bits"

// hashTable maps the hash of a word to a value that is not zero. Every word of an archive is looked up in
// one, and probing an array by the hash that a word already has costs a fraction of what a map does.
type hashTable[V comparable] []hashSlot[V]

type hashSlot[V comparable] struct {
	hash  uint64
	value V
}

// newHashTable makes room for a number of words.
func newHashTable[V comparable](words int) hashTable[V] {
	return make(hashTable[V], 2<<bits.Len(uint(words)))
}

// slot returns the place of a word, which is empty if the table does not have it.
func (t hashTable[V]) slot(hash uint64) *hashSlot[V] {
	var empty V
	for at := hash >> 20; ; at++ {
		if s := &t[at&uint64(len(t)-1)]; s.hash == hash || s.value == empty {
			return s
		}
	}
}

func (t hashTable[V]) get(hash uint64) V { return t.slot(hash).value }

func (t hashTable[V]) set(hash uint64, value V) { *t.slot(hash) = hashSlot[V]{hash, value} }
