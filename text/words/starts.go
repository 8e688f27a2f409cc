package words

// Starts knows some terms by their first two bytes. It turns most other words away before they are stemmed and split.
type Starts [1024 / 64]uint64

func startOf(word string, at int) uint {
	if at+1 == len(word) {
		return uint(word[at]&31) << 5
	}
	return uint(word[at]&31)<<5 | uint(word[at+1]&31) // the same in either case
}

// Add takes note of a term.
func (s *Starts) Add(term string) {
	start := startOf(term, 0)
	s[start/64] |= 1 << (start % 64)
}

// MayHold is false when neither the Term of a word nor any of its Parts has been added. The stems of "dying", "lying"
// and "tying" alone start otherwise than they do.
func (s *Starts) MayHold(word string) bool {
	for i := range len(word) {
		if classes[word[i]] == wide { // its lower case has other bytes
			return true
		}
		if i > 0 && classes[word[i]] == lower && classes[word[i-1]]&(lower|upper) != 0 {
			continue
		}
		if start := startOf(word, i); s[start/64]&(1<<(start%64)) != 0 {
			return true
		}
	}
	return false
}
