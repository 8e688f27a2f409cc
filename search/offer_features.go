package search

import (
	"math"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/internal/linear"
	"errlore/search/focus"
	"errlore/text/version"
)

// remedyFeatures rank the remedies of the best threads. To add one, add a line and run `go run ./bench fit-answers`.
var remedyFeatures = []linear.Feature[*offer]{
	{Name: "any", Of: func(*offer) float32 { return 1 }},

	{Name: "thread: place", Of: func(o *offer) float32 { return 2 * linear.Count(o.place) }},
	{Name: "thread: behind the first", Of: func(o *offer) float32 { return o.behind / 10 }},
	{Name: "thread: lead of the first", Of: func(o *offer) float32 { return o.lead / 10 }},
	{Name: "thread: closeness", Of: func(o *offer) float32 { return o.thread.closeness }},
	{Name: "thread: remedies", Of: func(o *offer) float32 { return 2 * linear.Count(len(o.home.Remedies)) }},
	{Name: "thread: solved", Of: func(o *offer) float32 { return linear.Flag(o.home.Status().Solved()) }},
	ofThread(sameFailure), ofThread(wordFrequency), ofThread(wordsInThread), ofThread(rareWords), ofThread(rarestWord), ofThread(titleInPaste),
	ofThread(wordsInTitle), ofThread(pairsInThread), ofThread(allErrorsPairs), ofThread(leadingErrorLine), ofThread(linesInThread),
	ofThread(wordingInThread), ofThread(wordingInQuestion), ofThread(anyAlignment), ofThread(threadWords), ofThread(threadHasError), ofThread(threadAge),
	{Name: "thread: word-frequency, of the best", Of: func(o *offer) float32 {
		return share(o.thread.features[wordFrequency], o.paste.best[wordFrequency])
	}},
	{Name: "thread: share of the cause", Of: func(o *offer) float32 { return o.paste.causeHeld(o.thread.comparison) }},
	{Name: "thread: has another name in the error", Of: func(o *offer) float32 { return linear.Flag(o.paste.renames(o.thread.comparison)) }},
	{Name: "thread: its title's wording in the paste", Of: func(o *offer) float32 { return o.likeness.title }},
	{Name: "thread: its first error in the paste", Of: func(o *offer) float32 { return o.likeness.question }},

	{Name: "problem: its errors in the paste", Of: func(o *offer) float32 { return o.likeness.problem }},
	{Name: "problem: shows the error", Of: func(o *offer) float32 { return linear.Flag(o.answersIt) }},
	{Name: "problem: shows another error", Of: func(o *offer) float32 { return linear.Flag(o.answersOther) }},
	{Name: "problem: share of the paste", Of: func(o *offer) float32 { return o.problemWords }},
	{Name: "problem: share, of the thread's best", Of: func(o *offer) float32 { return share(o.problemWords, o.bestProblem) }},
	{Name: "problem: messages since", Of: func(o *offer) float32 { return 2 * linear.Count(o.Position-o.Problem) }},
	{Name: "problem: not the first", Of: func(o *offer) float32 { return linear.Flag(o.Problem > 0) }},
	{Name: "problem: on another platform", Of: func(o *offer) float32 { return linear.Flag(o.paste.platform.Differs(o.Seen)) }},
	{Name: "problem: on this platform", Of: func(o *offer) float32 { return linear.Flag(o.Seen != "" && o.Seen == o.paste.platform) }},

	{Name: "error: shows only later", Of: func(o *offer) float32 { return linear.Flag(o.precedes) }},
	{Name: "error: shows again later", Of: func(o *offer) float32 { return linear.Flag(o.recurs) }},
	{Name: "error: is quoted in the reply, in this wording", Of: func(o *offer) float32 {
		return linear.Flag(o.QuotesError) * o.thread.features[wordingInThread]
	}},
	{Name: "error: is in the same message", Of: func(o *offer) float32 { return linear.Flag(o.showsIt) }},

	{Name: "remedy: merit of its best passage", Of: func(o *offer) float32 { return linear.LogOdds(o.Merit.Passage) }},
	{Name: "remedy: merit of its message", Of: func(o *offer) float32 { return linear.LogOdds(o.Merit.Message) }},
	{Name: "remedy: is the fix", Of: func(o *offer) float32 { return o.Merit.Fix }},
	{Name: "remedy: worked", Of: func(o *offer) float32 { return linear.Flag(o.Status.Solved()) }},
	{Name: "remedy: accepted", Of: func(o *offer) float32 { return linear.Flag(o.Status == corpus.Accepted) }},
	{Name: "remedy: is the asker's", Of: func(o *offer) float32 { return linear.Flag(o.ByAsker) }},
	{Name: "remedy: is its message's second", Of: func(o *offer) float32 { return linear.Flag(o.isSecond()) }},
	{Name: "remedy: length", Of: func(o *offer) float32 { return linear.Count(len(o.Excerpt)) - 3 }},
	{Name: "remedy: ends by asking", Of: func(o *offer) float32 { return linear.Flag(strings.HasSuffix(o.Excerpt, "?")) }},
	{Name: "remedy: share of the paste", Of: func(o *offer) float32 { return root(o.pasteWords) }},
	{Name: "remedy: share of the first error", Of: func(o *offer) float32 { return o.errorWords }},
	{Name: "remedy: rarest word of the paste", Of: func(o *offer) float32 { return o.rarest }},
	{Name: "remedy: names that the paste lacks", Of: func(o *offer) float32 { return float32(math.Log1p(float64(o.otherNames))) }},
	{Name: "remedy: names that the paste shares", Of: func(o *offer) float32 { return o.sharedNames / (o.sharedNames + o.otherNames + 0.2) }},
	{Name: "remedy: its words in the paste", Of: func(o *offer) float32 { return 2 * float32(len(o.Words)-len(o.fresh)) / float32(len(o.Words)+1) }},
	{Name: "remedy: telling words", Of: func(o *offer) float32 { return linear.Count(len(o.Words)) }},
	{Name: "remedy: asks for detail", Of: func(o *offer) float32 { return linear.Flag(o.Asks) }},
	{Name: "remedy: is the asker's, unconfirmed", Of: func(o *offer) float32 { return linear.Flag(o.ByAsker && !o.Status.Solved()) }},
	{Name: "remedy: support from other threads", Of: func(o *offer) float32 { return 3 * root(o.support) }},
	{Name: "remedy: for another platform", Of: func(o *offer) float32 { return 2 * linear.Flag(o.forOtherPlatform()) }},
	{Name: "remedy: for a version long gone", Of: func(o *offer) float32 { return 2 * linear.Flag(o.outdated()) }},

	{Name: "paste: a letter", Of: func(o *offer) float32 { return linear.Flag(o.paste.form == focus.Letter) }},
	{Name: "paste: threads that show it", Of: func(o *offer) float32 { return linear.Count(o.paste.showing) }},
	{Name: "paste: only a wrapper", Of: func(o *offer) float32 { return linear.Flag(o.paste.onlyWraps()) }},
	{Name: "paste: words", Of: func(o *offer) float32 { return linear.Count(len(o.paste.words)) - 1.5 }},
}

func ofThread(f feature) linear.Feature[*offer] {
	return linear.Feature[*offer]{Name: "thread: " + featureNames[f], Of: func(o *offer) float32 { return o.thread.features[f] }}
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func (o *offer) isSecond() bool {
	first := slices.IndexFunc(o.home.Remedies, func(r corpus.Remedy) bool { return r.Position == o.Position })
	return &o.home.Remedies[first] != o.Remedy
}

func (o *offer) forOtherPlatform() bool { return o.paste.platform.Differs(o.Platform) }

func (o *offer) outdated() bool { return version.Outdated(o.paste.clues.Versions, o.Versions) }

// choice is an offer that is to be shown.
type choice struct {
	*offer
	// turn counts the choices before it.
	turn int
	// agreeing counts the other threads that give the same advice.
	agreeing int
	// backed is the offer's backing.
	backed float32
	// others sums the odds of the other choices. Where those look good too, the archive knows the subject.
	others float64
}

// Past topScore, a higher score is no likelier to be right: what is then wrong is a matter of meaning,
// which words do not show.
const topScore = 0.6

// confidenceFeatures turn the score of a choice into the chance that it is usable.
var confidenceFeatures = []linear.Feature[*choice]{
	{Name: "any", Of: func(*choice) float32 { return 1 }},
	{Name: "score", Of: func(c *choice) float32 { return min(c.score, topScore) }},
	{Name: "the other choices", Of: (*choice).company},
	{Name: "backed by other threads", Of: func(c *choice) float32 { return float32(math.Log1p(float64(c.backed))) }},
	{Name: "its problem's errors in the paste", Of: func(c *choice) float32 { return c.likeness.problem }},
	{Name: "first", Of: func(c *choice) float32 { return linear.Flag(c.turn == 0) }},
	{Name: "same failure, and it worked", Of: func(c *choice) float32 { return linear.Flag(c.workedForSame()) }},
}

func (c *choice) workedForSame() bool { return c.thread.same && c.Status.Solved() }

// company counts against a remedy that stands alone. One that cured this very error needs none, and in a small archive has none.
func (c *choice) company() float32 {
	if c.workedForSame() {
		return 0
	}
	return float32(math.Log(min(c.others, 1) + 0.05))
}
