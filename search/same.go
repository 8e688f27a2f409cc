package search

import (
	"slices"

	"errlore/index/sketch"
)

// Thresholds on how much of the paste a thread holds.
const (
	// sameWording is the share of an error's words and pairs that makes it the same message.
	// A message of longMessage pairs or more may differ in a name or two, and needs only sameLongWording.
	sameWording, sameLongWording, longMessage = 0.93, 0.85, 14
	// sameCause is the share of the errors around it that must match too.
	sameCause = 0.62
	// sameTrace is the alignment at which two traces are one crash, and otherTrace the one below which they are two.
	sameTrace  = 0.6
	otherTrace = 0.15
)

// Thresholds on how far evidence sets a failure apart.
const (
	// distinctive is a sum of rarities: about two rare words, or six common ones.
	distinctive = 1.2
	// rare is the rarity of a word that is in about one thread in two hundred.
	rare = 0.5
	// fewThreads is how many threads may show an error line that does not count as widespread.
	fewThreads = 8
	// wrappedErrors is how many different errors a line must stand beside to be a wrapper.
	wrappedErrors = 4
)

// findWrappers marks the errors that the archive shows beside many different others, and seldom alone.
// Such a line says that a step failed, and not why.
func (p *paste) findWrappers(all []*comparison) {
	for rank := range p.errors {
		e := &p.errors[rank]
		var causes []sketch.Hash
		showing := 0
		for _, c := range all {
			if !slices.Contains(c.errorKeys, e.key) {
				continue
			}
			if showing++; len(c.errorKeys) > 1 {
				cause := c.errorKeys[slices.IndexFunc(c.errorKeys, func(key sketch.Hash) bool { return key != e.key })]
				causes = append(causes, cause)
			}
		}
		slices.Sort(causes)
		different := len(slices.Compact(causes))
		e.wraps = different >= wrappedErrors && 3*different >= 2*showing
	}
}

// telling reports whether an error can make two failures the same.
func (e *pasteError) telling() bool { return !e.Generic && !e.Aside && !e.wraps }

// cause returns the rank of the first telling error, or -1.
func (p *paste) cause() int {
	return slices.IndexFunc(p.errors, func(e pasteError) bool { return e.telling() })
}

// onlyWraps reports whether the paste says that a step failed, and not why.
func (p *paste) onlyWraps() bool { return len(p.errors) > 0 && p.cause() < 0 }

// causeHeld returns how much of the cause and the errors around it a thread holds.
func (p *paste) causeHeld(c *comparison) float32 {
	if cause := p.cause(); cause >= 0 {
		return p.heldAround(c, cause)
	}
	return 0
}

// renames reports whether the thread has the wording of the paste's cause, with another name in it.
func (p *paste) renames(c *comparison) bool {
	cause := p.cause()
	return cause >= 0 && c.errors[cause].renamed
}

// sharesWording also needs the words in their order. It makes up for the asker's own name, which is rare,
// and outweighs the rest of "could not find function 'frob'".
func (p *paste) sharesWording(c *comparison) bool {
	const enough = 0.4
	return p.renames(c) && c.features[wordingInThread] >= enough
}

// same reports whether the thread shows the paste's error, on distinctive evidence. That needs the error
// itself: countless failures share a stack or a wrapper.
func (p *paste) same(c *comparison) bool {
	cause := p.cause()
	if cause < 0 {
		return p.sameCrash(c) || p.quoted(c)
	}
	// With the same stack, the message may differ in a name of the user's own.
	crashesAlike := p.sameCrash(c) && max(p.heldAround(c, cause), c.errors[cause].line) >= sameCause
	quoted := p.quoted(c) && !p.showsAnother(c, cause)
	if crashesAlike || quoted {
		return true
	}
	for rank := range p.errors {
		if p.sameError(c, rank) {
			return true
		}
	}
	return false
}

// quoted reports whether the thread holds the whole paste word for word, and that is more than a
// generic error or a stock phrase.
func (p *paste) quoted(c *comparison) bool {
	if c.features[pairsInThread] < 0.95 || c.features[longestRun] < 0.25 || len(p.pairs) < 5 {
		return false
	}
	if len(p.errors) > 0 {
		return slices.ContainsFunc(p.errors, func(e pasteError) bool { return !e.Generic && !e.wraps })
	}
	return slices.ContainsFunc(p.pairs, func(each pair) bool { return each.second.rarity >= rare && each.second.count > 0 })
}

// sameCrash needs rare frames, since every program that crashes in a callback shares its framework's.
// Only the first real trace counts: the others are wrappers, and threads that were waiting.
func (p *paste) sameCrash(c *comparison) bool {
	rank := p.firstTrace()
	if rank < 0 {
		return false
	}
	match := c.traces[rank]
	return min(match.whole, match.top) >= sameTrace && match.names >= 0.5 && match.frames >= 2 && match.evidence >= 0.7
}

// firstTrace returns the rank of the first trace that is more than a lone frame, or -1.
func (p *paste) firstTrace() int {
	return slices.IndexFunc(p.traces, func(t pasteTrace) bool { return len(t.frames) >= 2 })
}

func (p *paste) sameError(c *comparison, rank int) bool {
	e, match := &p.errors[rank], c.errors[rank]
	needed := float32(sameWording)
	if len(e.pairs) >= longMessage {
		needed = sameLongWording
	}
	if !e.telling() || min(match.pairs, match.words) < needed || p.showsAnother(c, rank) {
		return false
	}
	widespread := e.term.count > fewThreads
	shortButExact := match.equal && !widespread && e.rarity >= distinctive*0.75
	if e.rarity < distinctive && !shortButExact {
		return false
	}
	commonplace := e.rarity < 2*distinctive && e.term.count > 1
	if hasOwnTrace := c.features[threadHasTrace] > 0; p.otherCrash(c) {
		return !hasOwnTrace && !commonplace && p.heldAround(c, rank) >= sameCause
	}
	return p.heldAround(c, rank) >= sameCause
}

// showsAnother reports whether the thread has a short error's wording with another name in it. The paste's own name
// may well be elsewhere in the thread, and one time in ten a Bloom filter then wrongly has it in the error too.
func (p *paste) showsAnother(c *comparison, rank int) bool {
	return c.errors[rank].renamed && len(p.errors[rank].pairs) < longMessage
}

// otherCrash reports whether the paste has a trace of which the thread shows next to nothing.
func (p *paste) otherCrash(c *comparison) bool {
	return p.firstTrace() >= 0 && c.features[anyAlignment] < otherTrace && c.features[pairsInThread] < 0.7
}

// heldAround returns the share that the thread holds of the telling errors around one. A line such as
// "unable to load shared object" says nothing without them.
func (p *paste) heldAround(c *comparison, rank int) float32 {
	var all, held float32
	for i := range p.errors {
		other := &p.errors[i]
		isAround := i == rank || other.Near(p.errors[rank].ErrorSpan)
		if isAround && other.telling() {
			all += other.Weight * other.rarity
			held += other.Weight * other.rarity * c.errors[i].words * c.errors[i].pairs
		}
	}
	return share(held, all)
}
