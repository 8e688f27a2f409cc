package resolve

import "errlore/text/prose"

// How many words a negation and a hedge reach, within their clause.
const negationReach, hedgeReach = 4, 6

// claims are the cues that a negation or a hedge can undo.
const claims = worked | works | found | released

// unreal are the cues after which a clause tells what may be, and not what was.
const unreal = hedge | diagnose | willTry | hopeHelps | advice | option | unsure

// scanner gathers the cues of one sentence.
type scanner struct {
	all                       cues
	hedgedUntil, negatedUntil int
	// asksFrom is where its question starts: the last clause, if it ends in a question mark.
	asksFrom int
}

// scan returns the cues of a sentence. A phrase inside a longer one does not count. Phrases may
// overlap, as in "your patch | patch works", unless the first denies or doubts what follows.
func (b *phrasebook) scan(terms []term, asks bool) cues {
	const binding = evasion | fails | hedge | workaround | advice | hopeHelps | willTry | limit | wish | upcoming
	s := scanner{hedgedUntil: -1, negatedUntil: -1, asksFrom: len(terms)}
	if asks {
		s.asksFrom = lastClause(terms)
	}
	for i, covered, bound := 0, 0, 0; i < len(terms); i++ {
		first := &b.starts[terms[i]]
		if s.all |= first.alone & (you | self); i < bound || terms[i] == otherWord {
			continue
		}
		if terms[i] == clauseMark {
			s.hedgedUntil, s.negatedUntil = -1, -1
		}
		length, cue := first.longest(terms[i:])
		if cue == 0 || i+length <= covered {
			continue
		}
		if takesBack := cue.has(unchanged) || cue.has(fails) && i < covered; takesBack {
			s.all &^= claims // "now it runs | runs out of memory"
		}
		s.note(cue, i)
		if covered = i + length; cue.has(binding) {
			bound = covered
		}
	}
	return s.result()
}

// lastClause returns where the last clause of more than a few words starts.
func lastClause(terms []term) int {
	const minWords = 4
	at := max(0, len(terms)-1-minWords)
	for at > 0 && terms[at] != clauseMark {
		at--
	}
	return at
}

// note adds the cues of a phrase. A claim that something works is turned round by a negation just
// before it, and is only a hope after "if" or "should", or in a question.
func (s *scanner) note(cue cues, at int) {
	if cue.has(fails) {
		cue &^= claims // "it reads nothing now" has the shape of "it reads the file now"
	}
	switch {
	case cue.has(claims) && at <= s.negatedUntil:
		cue = fails
	case cue.has(claims) && at <= s.hedgedUntil, cue.has(claims&^found) && at >= s.asksFrom && !s.all.has(gratitude):
		cue = hoped
	case cue.has(fails) && at <= s.hedgedUntil:
		cue = hedge
	case cue.has(negation):
		s.negatedUntil = at + negationReach
	case cue.has(unreal):
		s.hedgedUntil = at + hedgeReach
	case cue.has(contrast):
		s.hedgedUntil, s.negatedUntil = -1, -1
		if s.all.has(success | works) {
			cue |= partly
		}
	}
	if cue.has(fails|negation) && s.all.has(partly) {
		s.all &^= claims // "works here, but not on the cluster"
	}
	if cue.has(worked) && !s.all.has(contrast) {
		s.all &^= fails // "I tried that, and it worked"
	}
	s.all |= cue
}

func (s *scanner) result() cues {
	if s.all.has(asksInfo | diagnose | redirect | looking) {
		s.all &^= advice | command | option | workaround // "you should send a backtrace" is no remedy
	}
	if s.all.has(noRepro) && !s.all.has(gratitude|credit|lately) {
		s.all &^= worked // "which works for me"
	}
	if s.all.has(elsewhere) && !s.all.has(lately|credit) {
		s.all &^= worked | works
	}
	if s.all.has(works) && s.all.has(lately|credit) && !s.all.has(contrast|fails) {
		s.all |= worked // "with your patch, the tests pass"
	}
	return s.all
}

// cuesOf returns the cues of a short text, such as a title or a greeting.
func cuesOf(text string) cues {
	book := phrases()
	terms := append(make([]term, 0, 32), clauseMark)
	for w := range prose.Words(text) {
		if known := book.term(w.Hash); known != fillerWord {
			terms = append(terms, known)
		}
	}
	return book.scan(terms, false) | shape(text)
}
