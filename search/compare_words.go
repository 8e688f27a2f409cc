package search

import (
	"errlore/index"
	"errlore/index/sketch"
	"errlore/internal/linear"
)

func (p *paste) compareTitle(c *comparison, title sketch.Hashes) {
	var weight, rarity, others float32
	for i := range title.Len() {
		if w := p.wordAt.Get(title.At(i)); w != nil {
			weight += w.weight()
			rarity += w.rarity
			c.features[headingInTitle] += w.headingWeight()
		} else {
			others++
		}
	}
	c.features[wordsInTitle] = weight // compareWords makes shares of these two
	c.features[titleInPaste] = share(rarity, rarity+others*typicalRarity)
}

// typicalRarity stands for the rarity of a word or frame that only the thread holds, which is not looked up.
const typicalRarity = 0.4

func (p *paste) compareWords(c *comparison) {
	var all, inThread, inQuestion, repeated, frequency, allRare, rareHeld, heading, headingHeld float32
	for _, w := range p.words {
		if w.untested() {
			continue
		}
		weight := w.weight()
		sharp := weight * w.rarity * w.rarity
		all, allRare, heading = all+weight, allRare+sharp, heading+w.headingWeight()
		if w.ruledOut(c.Hit) {
			continue
		}
		rareHeld += sharp
		c.raise(rarestWord, sharp)
		inThread += weight
		if c.question.Has(w.probe) {
			inQuestion += weight
		}
		uses := c.uses(w)
		if uses >= repeats {
			repeated += weight
		}
		frequency, headingHeld = frequency+weight*c.saturate(uses), headingHeld+w.headingWeight()
	}
	c.features[wordsInThread] = share(inThread, all)
	c.features[wordsInQuestion] = share(inQuestion, all)
	c.features[rareWords] = share(rareHeld, allRare)
	c.features[wordsRepeated] = share(repeated, all)
	c.features[wordFrequency] = share(frequency, all)
	c.features[wordsInTitle] = share(c.features[wordsInTitle], all)
	c.features[headingInTitle], c.features[headingInThread] = share(c.features[headingInTitle], heading), share(headingHeld, heading)
}

func (w *word) headingWeight() float32 { return linear.Flag(w.heading) * w.rarity }

// repeats is how often a thread must use a word to be about it.
const repeats = 3

// uses returns about how often a thread that holds a word uses it.
func (c *comparison) uses(w *word) (uses int32) {
	uses = 1
	for i, level := range index.UseLevels {
		if !c.replies.Has(w.uses[i]) {
			break
		}
		uses = level
	}
	return uses
}

// saturate is BM25's: each further use of a word counts for less, and all for less in a long thread.
func (c *comparison) saturate(uses int32) float32 {
	const typicalLength = 300
	return float32(uses) / (float32(uses) + 1.2*(0.25+0.75*float32(c.length)/typicalLength))
}

// holds reports whether a pair is in the thread, and whether it is in its question.
func (c *comparison) holds(p *pair) (inThread, inQuestion bool) {
	if p.absent || !c.Holds.HasAll(&p.needs) {
		return false, false
	}
	inQuestion = c.question.Has(p.probe)
	return inQuestion || c.replies.Has(p.probe), inQuestion
}

// comparePairs also finds the longest stretch of the paste that the thread repeats. When the paste has
// errors, only a stretch through one counts: the rest of a log is in many threads.
func (p *paste) comparePairs(c *comparison) {
	var all, inThread, inQuestion, run, longest float32
	anchored := false
	for i := range p.pairs {
		pair := &p.pairs[i]
		weight := pair.emphasis * pair.rarity
		all += weight
		held, asked := c.holds(pair)
		if !held {
			run, anchored = 0, false
			continue
		}
		if inThread += weight; asked {
			inQuestion += weight
		}
		if pair.emphasis > 0 {
			run += pair.rarity
		}
		if anchored = anchored || pair.erring || len(p.errors) == 0; anchored {
			longest = max(longest, run)
		}
	}
	c.features[pairsInThread] = share(inThread, all)
	c.features[pairsInQuestion] = share(inQuestion, all)
	c.features[longestRun] = longest / (longest + 5)
	c.features[verbatim] = nearlyAll(c.features[pairsInThread])
	c.features[verbatimInQuestion] = nearlyAll(c.features[pairsInQuestion])
}

// nearlyAll is high only for a share close to 1.
func nearlyAll(share float32) float32 {
	share *= share
	share *= share
	return share * share
}

// shares returns how much of some details or lines the thread holds, and how much its question does.
// A paste with few of them earns less than a whole share.
func (c *comparison) shares(pairs []pair) (inThread, inQuestion float32) {
	all := float32(0.5)
	for i := range pairs {
		all += pairs[i].emphasis
		if held, asked := c.holds(&pairs[i]); held {
			if inThread += pairs[i].emphasis; asked {
				inQuestion += pairs[i].emphasis
			}
		}
	}
	return inThread / all, inQuestion / all
}
