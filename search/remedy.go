package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/internal/linear"
	"errlore/text/version"
)

// MaxRemedies is the most that an answer offers.
const MaxRemedies = 3

// Thresholds on a remedy's confidence.
const (
	// SureFrom is where errlore calls a remedy the fix.
	SureFrom = 0.6
	// firstFrom is what makes a first remedy worth trying, and nextFrom a further one beside it.
	firstFrom, nextFrom = 0.08, 0.04
	// nextShare is the least that a further one may have of the confidence of the one before.
	nextShare = 0.15
	// surest caps the fitted confidence. Remedies that the model rates higher are no more often usable.
	surest = 0.75
	// curatedConfidence is that of an admin's fix for the same error. It is their word, and not fitted.
	curatedConfidence = 0.95
)

const (
	// sameThreadCost is taken off a score for each remedy already chosen from its thread, which may be the wrong one.
	sameThreadCost = 0.7
	// otherPlatformCost is taken off too. The labels hold too few such cases for the fit to learn all of it.
	otherPlatformCost = 1.5
)

// choose picks the different remedies that are likeliest to help, however unlikely that is.
func choose(offers []*offer) []*choice {
	var chosen []*choice
	for rest := slices.Clone(offers); len(rest) > 0 && len(chosen) < MaxRemedies; {
		best := slices.MaxFunc(rest, func(a, b *offer) int { return cmp.Compare(a.claim(chosen), b.claim(chosen)) })
		var agreeing []*corpus.Record
		rest = slices.DeleteFunc(rest, func(o *offer) bool {
			same := o.saysSameAs(best)
			if same && o.home != best.home && !slices.Contains(agreeing, o.home) {
				agreeing = append(agreeing, o.home)
			}
			return same
		})
		chosen = append(chosen, &choice{offer: best, turn: len(chosen), agreeing: len(agreeing), backed: best.backing(offers)})
	}
	for _, c := range chosen {
		for _, other := range chosen {
			if other != c {
				c.others += math.Exp(float64(min(other.score, topScore)))
			}
		}
	}
	return chosen
}

// claim is an offer's claim to be chosen next.
func (o *offer) claim(chosen []*choice) float32 {
	claim := o.score + worth[o.fit].claim
	if o.vouchedFor() {
		claim += 100
	}
	if o.forOtherPlatform() {
		claim -= otherPlatformCost
	}
	for _, c := range chosen {
		if c.home == o.home {
			claim -= sameThreadCost
		}
	}
	return claim
}

// vouchedFor reports whether an admin says that this is the fix for the paste's error.
func (o *offer) vouchedFor() bool {
	if o.overruled {
		return false
	}
	if o.home != o.thread.record {
		return o.thread.same && o.thread.elsewhere.ByAdmin
	}
	return o.thread.same && o.Status == corpus.Curated
}

// remedies returns the choices that are worth trying.
func (s *Searcher) remedies(chosen []*choice, why bool) (remedies []Remedy) {
	limit, needed := float32(1), float32(firstFrom)
	for _, c := range chosen {
		confidence := min(linear.Chance(s.model.certain.Score(c)), surest, limit)
		if c.fit != otherError {
			confidence = min(worth[c.fit].confidence, limit)
		}
		if c.vouchedFor() {
			confidence = curatedConfidence
		}
		if confidence < needed {
			break
		}
		remedy := c.present(confidence)
		if why {
			remedy.Why = factors(linear.Terms(remedyFeatures, c.offer), s.model.Remedies)
			remedy.WhySure = factors(linear.Terms(confidenceFeatures, c), s.model.Confidence)
		}
		remedies, limit, needed = append(remedies, remedy), confidence, max(nextFrom, nextShare*confidence)
	}
	return remedies
}

func (c *choice) present(confidence float32) Remedy {
	return Remedy{
		Remedy: c.Remedy, Record: c.home, Matched: c.paste.result(*c.thread), Confidence: math.Floor(float64(confidence)*100+1e-4) / 100,
		Answers: clip(c.home.ProblemOf(c.Remedy)), Applies: applies(c.Remedy), Agreeing: 1 + c.agreeing,
		VersionAdvice: c.paste.versionAdvice(c.thread, c.Versions, c.Status, c.Excerpt),
	}
}

// applies names a remedy's platform and versions, as in "macOS; mpich 3.3, fixed in 3.4".
func applies(remedy *corpus.Remedy) string {
	parts := []string{string(cmp.Or(remedy.Platform, remedy.Seen)), version.Summary(remedy.Versions)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// factors returns what each feature and rule added to a score, the largest first.
func factors(terms []linear.Term, weights linear.Weights, rules ...Factor) []Factor {
	all := rules
	for _, term := range terms {
		all = append(all, Factor{term.Name, term.Value, weights[term.Name]})
	}
	all = slices.DeleteFunc(all, func(f Factor) bool { return f.Points() == 0 })
	slices.SortStableFunc(all, func(a, b Factor) int { return cmp.Compare(math.Abs(b.Points()), math.Abs(a.Points())) })
	return all
}
