package ui

import "errlore/text/clue"

// Limits on a comparison of traces.
const (
	maxComparedTraces = 8
	maxComparedFrames = 48
	maxComparedRows   = 14
)

// comparison shows the paste's trace beside a thread's, equal frames on one row.
type comparison struct {
	Rows   []frameRow
	Shared int
	// More counts the rows left out.
	More int
}

// frameRow has an empty side where only one of the traces has a frame.
type frameRow struct{ Ours, Theirs string }

// Same is for templates.
func (r frameRow) Same() bool { return r.Ours == r.Theirs }

// compareTraces picks the paste's trace that shares the most with the thread's.
func compareTraces(pasted []clue.Trace, theirs clue.Trace) (best comparison) {
	for _, ours := range first(pasted, maxComparedTraces) {
		if c := lineUp(first(ours, maxComparedFrames), first(theirs, maxComparedFrames)); c.Shared > best.Shared {
			best = c
		}
	}
	best.More, best.Rows = max(0, len(best.Rows)-maxComparedRows), first(best.Rows, maxComparedRows)
	return best
}

// lineUp follows the longest common subsequence. Frames that differ between two shared ones face each other.
func lineUp(ours, theirs clue.Trace) comparison {
	var shared [maxComparedFrames + 1][maxComparedFrames + 1]int // from each pair of depths on
	for i := len(ours) - 1; i >= 0; i-- {
		for j := len(theirs) - 1; j >= 0; j-- {
			if shared[i][j] = max(shared[i+1][j], shared[i][j+1]); ours[i] == theirs[j] {
				shared[i][j] = shared[i+1][j+1] + 1
			}
		}
	}
	face := func(i, j int) bool { return ours[i] == theirs[j] || shared[i+1][j+1] == shared[i][j] }
	c := comparison{Shared: shared[0][0]}
	for i, j := 0, 0; i < len(ours) || j < len(theirs); {
		var row frameRow
		both := i < len(ours) && j < len(theirs) && face(i, j)
		onlyOurs := !both && i < len(ours) && shared[i+1][j] == shared[i][j]
		if both || onlyOurs {
			row.Ours = ours[i].Function
			i++
		}
		if !onlyOurs {
			row.Theirs = theirs[j].Function
			j++
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}
