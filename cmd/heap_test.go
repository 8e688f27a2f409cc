package cmd

import "testing"

func TestOnlyASmallHeapGrowsMoreThanUsual(t *testing.T) {
	for live, want := range map[uint64]int{0: 500, 1 << 20: 500, 50 << 20: 300, 100 << 20: 100, 4 << 30: 100} {
		if got := growthFrom(live); got != want {
			t.Errorf("a heap of %d MB grows by %d%%, want %d%%", live>>20, got, want)
		}
	}
}
