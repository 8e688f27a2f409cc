package resolve

import (
	"iter"
	"math/bits"
)

// cues is a set of things that a passage says. phrases.txt lists the wording of each.
type cues uint64

// The cues that the code itself refers to. The others matter only through their weights.
const (
	negation cues = 1 << iota
	hedge
	contrast
	worked
	works
	found
	learned
	did
	fails
	newProblem
	plea
	thanks
	bigThanks
	politeThanks
	reportThanks
	praise
	sorry
	glad
	hopeHelps
	willTry
	asksInfo
	noRepro
	looking
	redirect
	unsure
	advice
	command
	option
	instead
	example
	cause
	seems
	defect
	limit
	workaround
	upgrade
	reference
	released
	upcoming
	meToo
	trouble
	announce
	wish
	diagnose
	credit
	lately
	because
	nudge
	cure
	unchanged
	you
	self
	yes
	tried
	elsewhere // "it worked last week"
	// These come from the shape of a sentence, not from a phrase.
	question
	hoped  // "if that works"
	partly // "that worked, but"
	link
)

// cueNames is in the order of the constants, followed by the cues that have none.
var cueNames = []string{
	"negation", "hedge", "contrast", "worked", "works", "found", "learned", "did", "fails", "newproblem", "plea",
	"thanks", "bigthanks", "politethanks", "reportthanks", "praise", "sorry", "glad",
	"hopehelps", "willtry", "asksinfo", "norepro", "looking", "redirect", "unsure", "advice", "command",
	"option", "instead", "example", "cause", "seems", "defect", "limit", "workaround", "upgrade",
	"reference", "released", "upcoming", "metoo", "trouble", "announce", "wish", "diagnose", "credit",
	"lately", "because", "nudge", "cure", "unchanged", "you", "self", "yes", "tried", "elsewhere",
	"question", "hoped", "partly", "link",
	"applied", "correction", "no",
}

// Families of cues.
const (
	grammar   = negation | hedge | lately | you | self | tried
	gratitude = thanks | bigThanks | politeThanks | reportThanks
	success   = worked | found
	evasion   = question | asksInfo | diagnose | looking | redirect | unsure | noRepro | meToo | plea
	remedy    = advice | command | workaround | released | instead
	// offers are all that may put something forward.
	offers = success | remedy | cure | cause | because | nudge | did | option | example | defect | limit | upgrade | upcoming | reference | link
)

func (c cues) has(some cues) bool { return c&some != 0 }

func (c cues) count() int { return bits.OnesCount64(uint64(c)) }

// numbers yields the place in cueNames of each cue in the set.
func (c cues) numbers() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(c); rest != 0 && yield(bits.TrailingZeros64(rest)); {
			rest &= rest - 1
		}
	}
}

// names yields the name of each cue in the set.
func (c cues) names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for number := range c.numbers() {
			if !yield(cueNames[number]) {
				return
			}
		}
	}
}
