// Package ascii scans strings by classes of bytes. Every line of an archive passes through the text
// packages, and a regular expression would be ten times slower there.
package ascii

// Set is a class of bytes. Index it to test one.
type Set [256]bool

// The common classes.
var (
	Digits  = SetOf("0123456789")
	Uppers  = SetOf("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	Lowers  = SetOf("abcdefghijklmnopqrstuvwxyz")
	Letters = Uppers.With("abcdefghijklmnopqrstuvwxyz")
	Alnums  = Letters.With("0123456789")
	Hex     = Digits.With("abcdefABCDEF")
	// Word is what an identifier is made of, and Name what a file's or a host's name is.
	Word   = Alnums.With("_")
	Name   = Word.With(".-")
	Base64 = Alnums.With("+/=")
	// Blanks stand inside a line. Spaces include its end.
	Blanks = SetOf(" \t")
	Spaces = Blanks.With("\r\n")
	Solid  = AllBut(" \t\r\n")
	InLine = AllBut("\n")
	// Printable includes the space.
	Printable = between(' ', '~')
	// Wide is the bytes of the characters outside ASCII.
	Wide = between(0x80, 0xFF)
	// Link is what a link or an address runs on over.
	Link = AllBut(" \t\r\n<>\"")
)

// SetOf returns the set of the given bytes.
func SetOf(members string) *Set { return new(Set).With(members) }

func between(first, last int) *Set {
	var set Set
	for c := first; c <= last; c++ {
		set[c] = true
	}
	return &set
}

// AllBut returns the set of all other bytes.
func AllBut(others string) *Set {
	set := SetOf(others)
	for i := range set {
		set[i] = !set[i]
	}
	return set
}

// With returns a set that has some more members.
func (set *Set) With(members string) *Set {
	wider := *set
	for i := range len(members) {
		wider[members[i]] = true
	}
	return &wider
}

// At reports whether s has a byte of the set at i, which may lie outside s.
func (set *Set) At(s string, i int) bool { return uint(i) < uint(len(s)) && set[s[i]] }

// Ends reports whether s ends in a byte of the set.
func (set *Set) Ends(s string) bool { return set.At(s, len(s)-1) }

// Skip returns the end of the run of the set's bytes that starts at i.
func (set *Set) Skip(s string, i int) int {
	for i < len(s) && set[s[i]] {
		i++
	}
	return i
}

// Index returns where the first of the set's bytes from i on stands, or len(s).
func (set *Set) Index(s string, i int) int {
	for i < len(s) && !set[s[i]] {
		i++
	}
	return i
}

// SkipUpTo is Skip over at most limit bytes.
func (set *Set) SkipUpTo(s string, i, limit int) int { return set.Skip(Head(s, i+limit), i) }

// SkipBack returns the start of the run of the set's bytes that ends before i.
func (set *Set) SkipBack(s string, i int) int {
	for i > 0 && set[s[i-1]] {
		i--
	}
	return i
}

// SkipBackUpTo is SkipBack over at most limit bytes.
func (set *Set) SkipBackUpTo(s string, i, limit int) int {
	for stop := max(0, i-limit); i > stop && set[s[i-1]]; {
		i--
	}
	return i
}

// Leading returns the run of the set's bytes that s starts with.
func (set *Set) Leading(s string) string { return s[:set.Skip(s, 0)] }

// Count returns how many bytes of s are in the set.
func (set *Set) Count(s string) int {
	n := 0
	for i := range len(s) {
		if set[s[i]] {
			n++
		}
	}
	return n
}

// Only reports whether s has no byte outside the set. It may be empty.
func (set *Set) Only(s string) bool { return set.Skip(s, 0) == len(s) }

// All is Only for a string that is not empty.
func (set *Set) All(s string) bool { return s != "" && set.Only(s) }

// Any reports whether s has a byte of the set.
func (set *Set) Any(s string) bool { return set.Index(s, 0) < len(s) }
