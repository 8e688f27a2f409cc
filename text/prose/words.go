// Package prose cuts sentences into the words and clauses that phrases are made of. Package words cuts
// any text into the terms that are searched for.
package prose

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"errlore/text/ascii"
)

// Word is a word as a hash of its lower-case letters, or the start of a clause.
type Word struct {
	Hash       uint64
	Start, End int
	// Technical marks a path, a variable, a number or an identifier, which is never part of a phrase.
	Technical bool
}

// ClauseStart is the hash that stands for the punctuation before a clause.
const ClauseStart = 0

// Words yields the words of a text. An apostrophe does not count, even one that an archive turned
// into "?", so that "doesn't", "doesn’t", "doesn?t" and "doesnt" are one word.
func Words(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for i := 0; i < len(text); {
			switch {
			case text[i] == ' ':
				i++
			case letterAt(text, i) > 0:
				next := wordAt(text, i)
				if !yield(next) {
					return
				}
				i = next.End
			case partsClauses(text, i) && !yield(Word{Hash: ClauseStart, Start: i, End: i + 1}):
				return
			default:
				i++
			}
		}
	}
}

func partsClauses(text string, i int) bool {
	switch text[i] {
	case ',', ';', ':', '(', ')', '.', '!':
		return true
	case '-':
		return i+1 < len(text) && text[i+1] == ' '
	}
	return false
}

func wordAt(text string, start int) Word {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	found := Word{Hash: offset, Start: start, Technical: ascii.HasSuffix(text[:start], "/", "$")}
	i := start
	for i < len(text) {
		c := text[i]
		if 'a' <= c && c <= 'z' {
			found.Hash = (found.Hash ^ uint64(c)) * prime
			i++
			continue
		}
		if c == ' ' {
			break
		}
		size := letterAt(text, i)
		if size == 0 {
			if skip := apostropheAt(text, i); skip > 0 {
				i += skip
				continue
			}
			if !joins(text, i) {
				break
			}
			size, found.Technical = 1, true
		}
		camel := 'A' <= c && c <= 'Z' && i > start && text[i-1] >= 'a'
		found.Technical = found.Technical || camel || c == '_' || c <= '9'
		for ; size > 0; size-- {
			found.Hash = (found.Hash ^ uint64(text[i]|0x20)) * prime
			i++
		}
	}
	found.End = i
	return found
}

// letterAt returns the size of the letter, digit or underscore at i, or 0.
func letterAt(text string, i int) int {
	if i >= len(text) {
		return 0
	}
	c := text[i]
	if c >= utf8.RuneSelf {
		if r, size := utf8.DecodeRuneInString(text[i:]); unicode.IsLetter(r) {
			return size
		}
		return 0
	}
	if ascii.Alnums[c] || c == '_' {
		return 1
	}
	return 0
}

func apostropheAt(text string, i int) int {
	size := 1
	if strings.HasPrefix(text[i:], "’") {
		size = len("’")
	} else if text[i] != '\'' && text[i] != '?' {
		return 0
	}
	if i+size < len(text) && strings.IndexByte("stmdlrv", text[i+size]) >= 0 {
		return size
	}
	return 0
}

// joins reports whether the mark at i is inside a name such as "config.log" or "lib/mpi". A capital
// after a full stop starts a sentence whose space was lost.
func joins(text string, i int) bool {
	switch text[i] {
	case '.':
		return letterAt(text, i+1) > 0 && !StartsCapitalised(text[i+1:])
	case '/', '=', '\\':
		return letterAt(text, i+1) > 0
	}
	return false
}

// StartsCapitalised reports whether text starts with a capital and then a small letter or a space.
func StartsCapitalised(text string) bool {
	isWord := ascii.Uppers.At(text, 0) && ascii.Lowers.At(text, 1)
	return isWord || strings.HasPrefix(text, "I ")
}

// Hash returns that of the first word of a text.
func Hash(name string) uint64 { return wordAt(name, 0).Hash }
