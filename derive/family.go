// Package derive makes everything that follows from stored messages and decisions: threads, line
// roles, clues and resolutions. It is pure, and its result does not depend on the order of its input.
package derive

import (
	"slices"

	"errlore/corpus"
)

// Rules is the version of everything that this package and those below it derive. Raise it with any
// change to their results: a store made under other rules is then derived and indexed again.
const Rules = 5

// Families returns, for each family, the threads that its messages form. Many at once are derived faster.
func Families(families []corpus.Family) [][]*corpus.Thread {
	threads := make([][]*corpus.Thread, len(families))
	forests, standing := make([]*forest, len(families)), make([][]corpus.Decision, len(families))
	for i, family := range families {
		forests[i], standing[i] = grouped(family)
		for _, conversation := range forests[i].conversations() {
			threads[i] = append(threads[i], &corpus.Thread{Messages: conversation})
		}
	}
	read(slices.Concat(threads...))
	for i, forest := range forests {
		for _, thread := range threads[i] {
			thread.Revision = thread.RevisionAfter(thread.Among(threads[i], families[i].Decisions))
			forest.curate(thread, standing[i])
			thread.Hidden = len(forest.hiders(thread, standing[i])) > 0 || IsWithdrawn(thread)
		}
	}
	return threads
}

// Family is Families for one.
func Family(family corpus.Family) []*corpus.Thread { return Families([]corpus.Family{family})[0] }

// Conversations returns the messages of each of those threads, without reading them.
func Conversations(family corpus.Family) [][]corpus.Message {
	family.Messages = slices.Clone(family.Messages)
	forest, _ := grouped(family)
	return forest.conversations()
}

// grouped sorts a family's messages into conversations. It also returns the decisions that are not undone.
func grouped(family corpus.Family) (*forest, []corpus.Decision) {
	standing := slices.DeleteFunc(slices.Clone(family.Decisions), func(d corpus.Decision) bool { return d.UndoneBy != "" })
	forest := newForest(family.Messages)
	forest.markHidden(standing)
	forest.joinByHeaders()
	forest.joinBySubject()
	forest.regroup(standing)
	return forest, standing
}
