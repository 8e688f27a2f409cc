package hashed_test

import (
	"testing"

	"pgregory.net/rapid"

	"errlore/internal/hashed"
)

func TestATableHoldsWhatAMapDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table hashed.Table[uint32, int]
		want := map[uint32]int{}
		keys := rapid.SliceOfN(rapid.Uint32(), 0, 1000).Draw(t, "keys")
		for i, key := range keys {
			table.Put(key, i)
			want[key] = i
		}
		for _, key := range keys {
			if table.Get(key) != want[key] || table.Get(key+1) != want[key+1] || table.Len() != len(want) {
				t.Fatalf("the table differs from the map at %d", key)
			}
		}
	})
}
