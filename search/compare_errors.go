package search

import (
	"errlore/index/sketch"
	"errlore/internal/linear"
	"errlore/search/focus"
)

// errorMatch is how well a thread holds one of the paste's errors.
type errorMatch struct {
	// words and pairs are the shares of the error's that are anywhere in the thread.
	words, pairs, pairsInQuestion float32
	// line is the likeness of the thread's closest error, which is 1 for an equal key, and key is its key.
	line  float32
	key   sketch.Hash
	equal bool
	// renamed is set when that line has the same wording with another name in it.
	renamed bool
}

// compareErrorLine compares one of the thread's errors, a key, a spelling and then its words, with each of the paste's.
func (p *paste) compareErrorLine(c *comparison, line sketch.Hashes, leading bool) {
	if len(p.errors) == 0 {
		return
	}
	c.features[threadHasError] = 1
	shared := p.sharedWith(line)
	for rank := range p.errors {
		e, match := &p.errors[rank], &c.errors[rank]
		next := e.compare(line, shared[rank])
		if next.line == 0 {
			continue
		}
		if next.line > match.line || next.equal {
			*match = next
		}
		if e.spelling == line.At(1) {
			c.raise(errorSpelling, e.Weight)
		}
		if leading {
			c.raise(leadingErrorLine, next.line*e.Weight)
		}
	}
}

// sharedWords are those that two errors both hold.
type sharedWords struct {
	count  int
	rarity float32
}

// sharedWith returns what each of the paste's errors shares with one of a thread's.
func (p *paste) sharedWith(line sketch.Hashes) (shared [maxPasteErrors]sharedWords) {
	for i := 2; i < line.Len(); i++ {
		w := p.wordAt.Get(line.At(i))
		for rank := 0; w != nil && w.errors>>rank != 0; rank++ {
			if w.errors&(1<<rank) != 0 {
				shared[rank].rarity += w.rarity
				shared[rank].count++
			}
		}
	}
	return shared
}

func (e *pasteError) compare(line sketch.Hashes, shared sharedWords) errorMatch {
	if e.key == line.At(0) {
		return errorMatch{line: 1, key: e.key, equal: true}
	}
	theirs, ours := line.Len()-2-shared.count, len(e.words)-shared.count
	return errorMatch{
		line: share(shared.rarity, e.rarity+float32(theirs)*typicalRarity/2), key: line.At(0),
		renamed: theirs > 0 && ours > 0 && shared.count >= 2*ours,
	}
}

// compareWording counts the pairs of the first error alike, however common they are. The rare words of
// "there is no package called 'frob'" are the asker's own, and the common ones say what went wrong.
func (p *paste) compareWording(c *comparison) {
	pairs := p.wording()
	each := 1 / float32(len(pairs)+1)
	for i := range pairs {
		held, asked := c.holds(&pairs[i])
		c.features[wordingInThread] += each * linear.Flag(held)
		c.features[wordingInQuestion] += each * linear.Flag(asked)
	}
}

// wording returns the pairs of the first error. Output that shows none may still be a program's message.
func (p *paste) wording() []pair {
	const longest = 40
	switch {
	case len(p.errors) > 0:
		return p.errors[0].pairs
	case p.form == focus.Letter:
		return nil
	}
	return p.pairs[:min(len(p.pairs), longest)]
}

func (p *paste) compareErrors(c *comparison) {
	var all, pairs, lines float32
	for rank := range p.errors {
		e, match := &p.errors[rank], &c.errors[rank]
		c.cover(e, match)
		// A line says more, the more it holds: "failed" is in every thread.
		weight := e.Weight * e.rarity / (e.rarity + 1)
		all += weight
		pairs += weight * match.pairs
		lines += weight * match.line
		c.raise(anyErrorPairs, weight*match.pairs*match.pairs)
		c.raise(anyErrorInQuestion, weight*nearlyAll(match.pairsInQuestion))
		c.raise(anyErrorLine, weight*match.line*match.line)
		if match.equal {
			c.raise(errorKey, weight)
		}
	}
	c.features[allErrorsPairs] = pairs / (all + 0.3)
	c.features[allErrorsLine] = lines / (all + 0.3)
}

// cover measures how much of an error is in the thread's text, whether or not it was read as an error there.
func (c *comparison) cover(e *pasteError, match *errorMatch) {
	if match.equal {
		match.words, match.pairs = 1, 1
	}
	var allWords, words, all, inThread, inQuestion float32
	for _, w := range e.words {
		if allWords += w.rarity * w.rarity; !w.ruledOut(c.Hit) {
			words += w.rarity * w.rarity
		}
	}
	for i := range e.pairs {
		weight := e.pairs[i].rarity
		all += weight
		if held, asked := c.holds(&e.pairs[i]); asked {
			inThread, inQuestion = inThread+weight, inQuestion+weight
		} else if held {
			inThread += weight
		}
	}
	match.words = max(match.words, share(words, allWords))
	match.pairs = max(match.pairs, share(inThread, all))
	match.pairsInQuestion = share(inQuestion, all)
}
