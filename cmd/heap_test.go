package cmd

import "testing"

func TestALargeHeapHasRoomToDouble(t *testing.T) {
	for live, want := range map[int64]int64{0: 224, 50: 224, 96: 224, 100: 232, 4096: 8224} {
		if got := memoryFor(live<<20) >> 20; got != want {
			t.Errorf("a heap of %d MB has a limit of %d MB, want %d", live, got, want)
		}
	}
}
