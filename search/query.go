// Package search turns a paste into an Answer. It plans a query, gets candidates from the index and ranks
// them, ranks the remedies of the best against the paste, and says how sure it is.
package search

import (
	"context"

	"errlore/corpus"
	"errlore/index"
	"errlore/search/filter"
	"errlore/search/referral"
)

// Corpus is what a search needs of the store.
type Corpus interface {
	referral.Corpus
	// Thread returns a whole thread, or corpus.ErrNotFound. It costs about a millisecond.
	Thread(ctx context.Context, viewer corpus.Viewer, id string) (*corpus.Thread, error)
}

// Searcher searches a corpus through its index. It is safe for concurrent use.
type Searcher struct {
	engine index.Engine
	corpus Corpus
	model  *Model
}

// New joins an engine to the corpus that it indexes.
func New(engine index.Engine, corpus Corpus) *Searcher { return &Searcher{engine, corpus, BuiltIn()} }

// Query is a paste and what narrows its results. Text is never query syntax.
type Query struct {
	Text   string
	Viewer corpus.Viewer
	// Exact finds only threads that hold Text as it is.
	Exact  bool
	Filter filter.Filter
	Offset int
	Limit  int
	// Why asks how each score came about.
	Why bool
	// Highlight asks which words of each excerpt the paste holds.
	Highlight bool
	// Missed says that Text is a report.MissLine, and no paste.
	Missed bool
	// Choices asks the facets to count, too, the sources and statuses that the filter leaves out.
	Choices bool
}
