package words

import (
	_ "embed"
	"slices"

	"github.com/cespare/xxhash/v2"

	"errlore/text/ascii"
)

// everydayWords are those that at least one thread in 25 uses, in eight or more of thirteen communities.
//
//go:embed everyday.txt
var everydayWords string

var everyday = ascii.WordsOf(everydayWords)

// IsEveryday reports whether a word is one that every community uses.
func IsEveryday(word string) bool { return everyday.HasFold(word) }

// Hash stands for a term.
func Hash(term string) uint32 { return uint32(xxhash.Sum64String(term)) }

// Telling returns the hashes of the terms that say what a text is about, sorted and each once. It leaves
// out numbers and the words that every community uses, and so needs no archive to tell what is rare.
func Telling(text string) (hashes []uint32) {
	for token := range Scan(text) {
		if token.Kind == Position || len(token.Text) < 2 || ascii.Digits.Only(token.Text) || IsEveryday(token.Text) {
			continue
		}
		hashes = append(hashes, Hash(Term(token.Text)))
		for _, part := range Parts(token.Text) {
			if !everyday.Has(part) {
				hashes = append(hashes, Hash(part))
			}
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
