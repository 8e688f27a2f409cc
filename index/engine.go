// Package index turns threads into documents, and writes them into an engine. The engine follows the
// store by sequence number, and is only a cache of it.
package index

import (
	"context"

	"errlore/corpus"
)

// Engine is an inverted index of documents that are sets of terms. It does no analysis and knows
// nothing of threads: fields, filters and visibility are all terms. Every method may be called
// concurrently. Package enginetest checks this contract.
type Engine interface {
	// Apply makes the changes, in order, and then stores the checkpoint. When it returns, they are
	// durable and searches see them. Where several servers share an engine, it must also ignore a
	// document whose Seq is lower than that of its last change to the same ID.
	Apply(ctx context.Context, changes []Document, reached Checkpoint) error
	// Checkpoint returns what Apply last stored, or the zero value.
	Checkpoint(ctx context.Context) (Checkpoint, error)
	// Reset drops all documents and the checkpoint.
	Reset(ctx context.Context) error
	// Compact readies the engine for searching after many changes.
	Compact(ctx context.Context) error
	// Count counts documents, leaving out those that hold any of the terms in except.
	Count(ctx context.Context, terms, except []string) (Counts, error)
	// Top returns the documents with the highest scores, best first, and by ID among equals.
	Top(ctx context.Context, request Request) ([]Hit, error)
}

// Checkpoint says which changes an engine holds, and in which Format.
type Checkpoint struct {
	corpus.Checkpoint
	Format int `json:"format"`
}

// Matches reports whether two checkpoints are of one store, with the same rules and format.
func (c Checkpoint) Matches(other Checkpoint) bool {
	return c.Store == other.Store && c.Rules == other.Rules && c.Format == other.Format
}

// Document is a thread as an engine holds it.
type Document struct {
	ID  string
	Seq int64
	// Gone says to delete the document.
	Gone bool
	// Terms are distinct, valid UTF-8, free of white space, and at most 100 bytes each.
	Terms []string
	// Weight multiplies the document's score. It is at least 1.
	Weight uint8
	// Sketch is returned with each hit. It means nothing to the engine.
	Sketch []byte
}

// Counts is the number of documents in all, and the number that hold each term asked for.
type Counts struct {
	Documents int
	Terms     []int
}

// Request asks for the best documents that hold at least one of Terms. A document's score is its
// Weight times the sum of the weights of the Terms that it holds.
type Request struct {
	// Terms are distinct. There are at most MaxTerms.
	Terms []Term
	// Require lists groups of terms. A document must hold a term of every group, so an empty group
	// lets none through.
	Require [][]string
	// Except lists terms that a document must not hold.
	Except []string
	Limit  int
}

// Term is a term and its weight, from 1 to 1,000. Weights are whole numbers so that every engine
// computes the same scores.
type Term struct {
	Text   string
	Weight int
}

// MaxTerms limits the terms of a Request.
const MaxTerms = 192

// Hit is a document that answers a Request.
type Hit struct {
	ID string
	// Sketch is shared: a caller must not change it.
	Sketch []byte
	Holds  TermSet
}

// TermSet is a set of positions in Request.Terms.
type TermSet [MaxTerms / 64]uint64

// Add puts a position in the set.
func (s *TermSet) Add(i int) { s[i/64] |= 1 << (i % 64) }

// Has reports whether a position is in the set.
func (s *TermSet) Has(i int) bool { return s[uint(i)/64]&(1<<(uint(i)%64)) != 0 }

// HasAll reports whether the set holds all of another.
func (s *TermSet) HasAll(other *TermSet) bool {
	return other[0]&^s[0]|other[1]&^s[1]|other[2]&^s[2] == 0
}
