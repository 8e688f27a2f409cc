package resolve

import (
	"cmp"
	"strings"

	"errlore/text/ascii"
	"errlore/text/prose"
	"errlore/text/shorten"
)

// maxQuote is the size of the longest quotation in a reason.
const maxQuote = 90

// confirmer returns the message that says the fix worked, or nil. The asker's word comes first.
func (s *survey) confirmer(fix int) *turn {
	var byOther, weak *turn
	for i := fix; i < len(s.turns); i++ {
		switch t := &s.turns[i]; {
		case t.byAsker() && t.said.has(success) && !t.onlyContrasts():
			return t
		case t.byAsker() && t.testimony(works) != "" && t.content():
			weak = cmp.Or(weak, t)
		case t.person != s.turns[fix].person && t.verdict == worked && t.testimony(worked) != "":
			byOther = cmp.Or(byOther, t)
		}
	}
	return cmp.Or(weak, byOther)
}

// testimony returns the first sentence with a cue in which the author tells what they saw come right.
// "It works now" does, and "this filter works for any shape" does not.
func (t *turn) testimony(cue cues) string {
	const (
		tells   = did | tried | credit | gratitude | praise | yes | learned | cure | released | lately
		doubts  = partly | fails | question | hoped | looking | willTry
		maxCurt = 6
	)
	for _, p := range t.passages {
		firstHand := p.cues.has(tells) || p.words <= maxCurt
		if p.cues.has(cue) && firstHand && !p.cues.has(doubts) && !p.manners {
			return t.textOf(p)
		}
	}
	return ""
}

// onlyContrasts recognises a case that works, told to show up the one that still does not.
func (t *turn) onlyContrasts() bool {
	return !t.said.has(found|cure|credit|did) && !t.opens.has(gratitude|praise) && t.said.has(question|plea|fails) && t.said.has(trouble|fails)
}

// whyConfirmed returns the grounds for trusting a fix, or "" if the thread holds none that can be shown.
func (s *survey) whyConfirmed(fix int) string {
	t := &s.turns[fix]
	switch by := s.confirmer(fix); {
	case by == t:
		return "the asker reported " + by.quote(worked, cure, found, works)
	case by != nil:
		return by.who() + " replied " + by.quote(worked, works, found)
	case t.testimony(worked) != "" && t.said.has(found|did|cure|meToo) && !t.byAsker():
		return t.who() + " reported " + t.quote(worked)
	}
	for i := fix; i < len(s.turns); i++ {
		if later := &s.turns[i]; later.said.has(released) && !later.byAsker() {
			return later.who() + " wrote " + later.quote(released)
		}
	}
	acted := t.said.has(did) || t.codeLines > 0
	learnedByActing := t.said.has(learned) && acted
	cured := t.said.has(cure) || learnedByActing
	if t.byAsker() && t.verdict != fails && cured {
		return "the asker reported " + t.quote(cure, works, did, learned)
	}
	return ""
}

// withoutEcho replaces a reason that would only repeat a cut piece of the excerpt above it.
func (t *turn) withoutEcho(reason, excerpt string) string {
	_, quoted, _ := strings.Cut(strings.TrimSuffix(reason, "”"), "“")
	if piece := strings.Trim(quoted, "…"); piece == quoted || !strings.Contains(ascii.Squeeze(excerpt), piece) {
		return reason
	}
	return t.who() + " reported this as the fix"
}

func (s *survey) whySuggested(fix int) string {
	offer := cmp.Or(s.turns[fix].Author, "a reply") + " suggested this"
	switch reply := s.outlooks[fix].reply; {
	case fix == 0 && s.turns[0].byAsker():
		return "the first message gives a remedy of its own; nobody said that it worked"
	case s.turns[fix].byAsker():
		return "the asker described this, but did not say that it settled the problem"
	case s.withdrawn(fix):
		return offer + "; it did not help the asker"
	case reply > 0 && s.turns[reply].content():
		return offer + "; the asker welcomed it, but did not say that it worked"
	case s.lastAsker < fix:
		return offer + "; the asker did not write again"
	}
	return offer + "; nobody said that it worked"
}

func (s *survey) whyOpen() string {
	last := &s.turns[s.lastHelper]
	switch {
	case len(s.turns) == 1:
		return noReply
	case s.isNews():
		return "the thread is news or a proposal, not a problem"
	case s.lastFailure > s.lastSuccess:
		return "the asker reported " + s.turns[s.lastFailure].quote(fails)
	case s.lastHelper == 0:
		return "nobody else has replied"
	case last.said.has(looking):
		return last.who() + " replied " + last.quote(looking) + ", and no fix followed"
	case last.said.has(asksInfo):
		return last.who() + " asked for more detail, and no fix followed"
	}
	return "no reply clearly offers a fix"
}

func (t *turn) who() string {
	if t.byAsker() {
		return "the asker"
	}
	return cmp.Or(t.Author, "someone")
}

// quote returns, in quotation marks, the words that show the first of the cues that the message has.
func (t *turn) quote(wanted ...cues) string {
	for _, cue := range wanted {
		if sentence := cmp.Or(t.testimony(cue), t.sentenceWith(cue)); sentence != "" {
			return "“" + around(ascii.Squeeze(sentence), cue) + "”"
		}
	}
	return ""
}

// around shortens a sentence without losing the phrase that gives it a cue.
func around(sentence string, cue cues) string {
	if len(sentence) <= maxQuote {
		return sentence
	}
	sentence = sentence[:min(len(sentence), maxPassageSize)]
	start := 0
	for w := range prose.Words(sentence) {
		part := shorten.Text(sentence[start:], maxQuote)
		if cuesOf(part).has(cue) {
			if start > 0 {
				return "…" + part
			}
			return part
		}
		if w.Hash != prose.ClauseStart && w.Start > start+maxQuote/3 {
			start = w.Start
		}
	}
	return shorten.Text(sentence, maxQuote)
}
