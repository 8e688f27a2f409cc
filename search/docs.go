package search

import (
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/internal/lazy"
	"errlore/text/clue"
	"errlore/text/words"
)

// A section of documentation says outright which error its remedy is for. So the models, which guess at
// that in a conversation, only order such remedies: how far one fits is told by comparing the two errors.

// fit is how a documented remedy's error stands to the paste's.
type fit int

const (
	otherError fit = iota
	likeError
	// quotedError is a short message that the paste holds word for word, among other things.
	quotedError
	sameError
)

// worth says what each fit adds to an offer's claim, and the confidence that it earns. That is the site's
// word, as an admin's fix is, and is not fitted. The very error goes before any thread's remedy but an admin's.
var worth = [...]struct{ claim, confidence float32 }{likeError: {0, 0.3}, quotedError: {3, 0.5}, sameError: {50, 0.8}}

// Thresholds on the share of one error's words that the other holds.
const (
	mostWords, mostOfError, halfWords, thirdOfWords = 0.8, 0.65, 0.5, 0.33
	// ownMessage is the fewest words of a message that only one failure prints, and shortestPhrase of any.
	ownMessage, shortestPhrase = 6, 3
)

// withFittingDocs drops the documented remedies that are for other errors. Of a section's own, one at most fits.
func (p *paste) withFittingDocs(offers []*offer) []*offer {
	if len(offers) == 0 || offers[0].Status != corpus.Documented {
		return offers
	}
	var best *offer
	var most float32
	for _, o := range offers {
		var held float32
		if o.fit, held = p.fitOf(o); o.fit != otherError && held > most {
			best, most = o, held
		}
	}
	return slices.DeleteFunc(offers, func(o *offer) bool { return o != best })
}

// fitOf also returns the weight of the paste's words that the named error holds.
func (p *paste) fitOf(o *offer) (fit, float32) {
	m := p.compareNamed(o.Named)
	explained := p.shareOfError(m.shared)
	nearly := m.nearly && len(m.shared) >= ownMessage && explained >= mostWords
	verbatim := m.verbatim >= ownMessage && explained >= mostOfError
	found := otherError
	switch {
	case !m.leads && p.cause() >= 0 && heldOf(p.errors[p.cause()].words, m.shared) < halfWords:
		// They share only the lines that many failures print around their cause.
	case o.thread.same && explained >= halfWords, nearly, verbatim, m.verbatim >= 2*ownMessage:
		found = sameError
	case m.verbatim >= shortestPhrase:
		found = quotedError
	case m.nearly, explained >= thirdOfWords:
		found = likeError
	}
	if p.concernsOther(o) {
		found = min(found, inGeneral(o))
	}
	return found, m.weight
}

// namedMatch is what a documented error and the paste have in common.
type namedMatch struct {
	shared []*word
	weight float32
	// verbatim counts the words of the lines that the paste holds whole.
	verbatim int
	// nearly says that a line is nearly all in the paste, or has nearly all of the paste's error in it, as a
	// question in a FAQ does. leads says that this is the first line or a short one, which is quoted by itself.
	nearly, leads bool
}

func (p *paste) compareNamed(named []string) (m namedMatch) {
	for i, line := range named {
		all := p.lookUp(elided().ReplaceAllString(line, " "))
		held, longest := p.phrasesOf(all)
		whole, long := len(held) == len(all), len(held) >= ownMessage
		heldShare := share(float32(len(held)), float32(len(all)))
		holdsError := len(longest) >= shortestPhrase && p.shareOfError(longest) >= mostWords
		mostly := long && heldShare >= mostOfError
		if counts := whole || mostly || holdsError; !counts || !p.tells(line, held) {
			continue
		}
		for _, w := range held {
			if !slices.Contains(m.shared, w) {
				m.shared, m.weight = append(m.shared, w), m.weight+w.rarity
			}
		}
		if whole {
			m.verbatim += len(all)
		}
		if holdsError || heldShare >= mostWords {
			m.nearly, m.leads = true, m.leads || i == 0 || !long
		}
	}
	return m
}

// phrasesOf returns those of a line's words that have the same neighbour in the paste, and the longest run of them.
func (p *paste) phrasesOf(all []*word) (held, longest []*word) {
	for start, end := 0, 1; start < len(all); start, end = end, end+1 {
		for end < len(all) && slices.ContainsFunc(p.pairs, func(each pair) bool { return each.first == all[end-1] && each.second == all[end] }) {
			end++
		}
		run := all[start:end]
		if run[0] == nil || len(run) < min(2, len(all)) {
			continue
		}
		if held = append(held, run...); len(run) > len(longest) {
			longest = run
		}
	}
	return held, longest
}

// tells reports whether it says anything that the paste holds some of a line. It must be more than "No such
// file or directory", and a few words must be from the paste's error, not from what is printed around any.
func (p *paste) tells(line string, held []*word) bool {
	errors := clue.Read(line).Errors
	isGeneric := len(errors) > 0 && errors[0].Generic
	if isGeneric || len(held) == 0 {
		return false
	}
	outside := slices.DeleteFunc(slices.Clone(held), func(w *word) bool { return w.errors != 0 })
	return p.prose() || len(held) >= ownMessage || 2*len(outside) <= len(held)
}

// missing finds what an error says is missing. Such an error is another one for each thing that it names.
var missing = lazy.Regexp(`([\w.+-]+): (?:command not found|cannot open shared object)|([\w+-]+\.h(?:pp)?): No such file|(?:No module named|cannot import name|undefined symbol:|undefined reference to|no package called|command not found:) \W?(\w+)`)

// concernsOther reports whether the paste misses something of which the section does not speak.
func (p *paste) concernsOther(o *offer) bool {
	if p.cause() < 0 {
		return false
	}
	match := missing().FindStringSubmatch(p.errors[p.cause()].Text)
	if match == nil {
		return false
	}
	return slices.ContainsFunc(p.lookUp(strings.Join(match[1:], "")), func(w *word) bool { return w != nil && w.ruledOut(o.thread.Hit) })
}

var (
	// elided is where a manual leaves out what differs from run to run.
	elided       = lazy.Regexp(`<[\w -]+>|\w*(\.\.\.|…)|\b([XYZN]+|[xyz]{3})\b`)
	placeholder  = lazy.Regexp(`<[\w -]+>|(?i)xxx|xyz|\b(lib)?(foo|some\w+)\b|\.\.\.`)
	aboutMissing = lazy.Regexp(`(?i)not ?found|shared (librar|object)|no module|undefined|no package|missing \w`)
)

// inGeneral returns the best fit of a remedy for another missing thing: it must be meant for any.
func inGeneral(o *offer) fit {
	if slices.ContainsFunc(o.Named, placeholder().MatchString) || aboutMissing().MatchString(o.home.Title) {
		return likeError
	}
	return otherError
}

// lookUp returns a line's words as the paste has them, with nil for each that it lacks.
func (p *paste) lookUp(line string) (all []*word) {
	for token := range words.Scan(line) {
		if token.Kind == words.Word {
			all = append(all, p.wordAt.Get(p.lexicon.LookUp(token.Text).Hash))
		}
	}
	return all
}

// shareOfError returns how much some words make up of one of the paste's errors, or of a paste that shows none.
func (p *paste) shareOfError(some []*word) (most float32) {
	if p.cause() < 0 {
		return heldOf(slices.DeleteFunc(slices.Clone(p.words), func(w *word) bool { return !w.whole }), some)
	}
	for i := range p.errors {
		if e := &p.errors[i]; e.telling() {
			most = max(most, heldOf(e.words, some))
		}
	}
	return most
}

// heldOf returns the share of all the words' weight that some of them have.
func heldOf(all, some []*word) float32 {
	var held, whole float32
	for _, w := range all {
		if whole += w.weight(); slices.Contains(some, w) {
			held += w.weight()
		}
	}
	return share(held, whole)
}
