package ui

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"errlore/search/wording"
	"errlore/text/clue"
)

func TestLinedUpTracesKeepEveryFrameInOrder(t *testing.T) {
	frame := rapid.Map(rapid.SampledFrom([]string{"a", "b", "c", "d"}), func(name string) clue.Frame { return clue.Frame{Function: name} })
	rapid.Check(t, func(t *rapid.T) {
		ours, theirs := rapid.SliceOfN(frame, 0, maxComparedFrames).Draw(t, "ours"), rapid.SliceOfN(frame, 0, maxComparedFrames).Draw(t, "theirs")
		c := lineUp(ours, theirs)
		var left, right []clue.Frame
		for _, row := range c.Rows {
			left, right = append(left, clue.Frame{Function: row.Ours}), append(right, clue.Frame{Function: row.Theirs})
			if row.Same() {
				c.Shared--
			}
		}
		gap := func(f clue.Frame) bool { return f.Function == "" }
		if !slices.Equal(slices.DeleteFunc(left, gap), ours) || !slices.Equal(slices.DeleteFunc(right, gap), theirs) || c.Shared != 0 {
			t.Fatalf("rows %v", c.Rows)
		}
	})
}

func TestASentenceKeepsTheCaseOfAFileName(t *testing.T) {
	if got := wording.Sentence("job.out is damaged") + wording.Sentence("try again"); got != "job.out is damaged.Try again." {
		t.Errorf("got %q", got)
	}
}
