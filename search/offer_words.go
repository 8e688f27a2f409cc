package search

import (
	"errlore/index"
	"errlore/index/sketch"
	"errlore/internal/linear"
)

// overlap is how a remedy's telling words stand to the paste.
type overlap struct {
	// pasteWords and errorWords are the shares that it holds of the paste and of the first error.
	pasteWords, errorWords, rarest float32
	// A remedy takes names from the problem that it answers. sharedNames weighs those that the paste has too,
	// and otherNames those that it lacks: advice about another file or package seldom carries over.
	sharedNames, otherNames float32
	// fresh are its words that the paste lacks: the advice itself.
	fresh []uint32
	// support is how much of that advice other threads give too.
	support float32
}

// compareAdvice compares the words of each offer with the paste's, and with those of the others.
func (p *paste) compareAdvice(all []*offer) {
	var whole, firstError, promises float32
	for _, w := range p.words {
		whole, firstError = whole+w.knownWeight(), firstError+w.knownWeight()*float32(w.errors&1)
	}
	for _, o := range all {
		o.compareWords(whole, firstError)
		promises += o.promise
	}
	for i, o := range all {
		for _, other := range all[:i] {
			if other.home != o.home {
				agreement := share(float32(common(o.fresh, other.fresh))/(o.norm()*other.norm()), promises)
				o.support, other.support = o.support+agreement*other.promise, other.support+agreement*o.promise
			}
		}
	}
}

// compareWords is given the weight of all the paste's words, and of its first error's.
func (o *offer) compareWords(whole, firstError float32) {
	o.fresh = make([]uint32, 0, len(o.Words))
	for _, h := range o.Words {
		echo, isName := o.paste.wordAt.Get(sketch.Hash(h)), o.problemHolds(sketch.Hash(h))
		if echo == nil {
			if o.fresh = append(o.fresh, h); isName {
				o.otherNames += typicalRarity * typicalRarity
			}
			continue
		}
		weight := echo.knownWeight()
		o.pasteWords += share(weight, whole)
		o.errorWords += share(weight*float32(echo.errors&1), firstError)
		if o.rarest = max(o.rarest, weight); isName {
			o.sharedNames += echo.rarity * echo.rarity
		}
	}
}

func (o *offer) problemHolds(word sketch.Hash) bool {
	switch {
	case o.Problem == o.Position: // one text tells both
		return false
	case o.Problem == 0, o.home != o.thread.record:
		return o.thread.question.Has(sketch.NewProbe(word))
	}
	return o.thread.problems.Has(sketch.NewProbe(index.InProblem(word, o.Problem)))
}

// norm counts a word more than the remedy has, so that one of two words does not agree with everything.
func (o *offer) norm() float32 { return root(float32(len(o.Words) + 1)) }

// From the cosine likeAdvice of their words, two remedies begin to agree, and from sameAdvice they say the same.
const likeAdvice, sameAdvice = 0.15, 0.45

func (o *offer) cosine(other *offer) float32 {
	return float32(common(o.Words, other.Words)) / (o.norm() * other.norm())
}

func (o *offer) saysSameAs(other *offer) bool {
	return o.Excerpt == other.Excerpt || o.cosine(other) >= sameAdvice
}

// backing sums the chances of other threads' remedies, each by how far it agrees with this one.
func (o *offer) backing(all []*offer) (sum float32) {
	for _, other := range all {
		if other.home != o.home {
			agreement := (min(o.cosine(other), sameAdvice) - likeAdvice) / (sameAdvice - likeAdvice)
			sum += max(agreement, 0) * linear.Chance(other.score)
		}
	}
	return sum
}

// common counts the hashes that two sorted lists share.
func common(a, b []uint32) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, count = a[1:], b[1:], count+1
		}
	}
	return count
}
