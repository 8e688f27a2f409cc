package resolve

import (
	"strings"

	"errlore/corpus"
	"errlore/text/platform"
	"errlore/text/prose"
	"errlore/text/words"
)

// turn is what one message says, and its place in the conversation.
type turn struct {
	*corpus.Message
	passages []passage
	summary
	person int // 0 is the asker
	// answers is the position of the message that it replies to, or -1.
	answers int
	echoes
	// excerpts are the parts that tell most of a remedy, the best first.
	excerpts []excerpt
	// trust is raised once the message is chosen or marked as the fix.
	trust trust
	// platform is nil until it is needed.
	platform *platform.Platform
	// showsError is set when it holds an error, and repeatsError when that is the question's.
	showsError, repeatsError bool
}

// summary adds up a message's passages.
type summary struct {
	// said holds the cues of all its sentences, and opens those of the first two.
	said, opens cues
	// verdict is worked or fails, whichever it says last, or 0.
	verdict cues
	// These count its own words, and its sentences of each kind.
	words, technical, codeLines    int
	sentences, questions, remedies int
	// concrete counts the remedies that name something, and evasions the sentences that ask, promise or give up.
	concrete, evasions int
	// These count the statements about the reader, the sentences about the author, the statements of
	// fact, and the remedies that come with no doubt.
	aboutYou, aboutSelf, facts, sure int
	// closes holds the cues of its last sentence that is more than manners.
	closes cues
}

// read finds the cues of the first passages of a message, and passes each word to see, if it is
// not nil, with its passage.
func read(message *corpus.Message, most int, see func(hash uint64, p *passage, number int)) turn {
	t := turn{Message: message, passages: split(message, most), answers: -1}
	book := phrases()
	var buffer [128]term
	for i := range t.passages {
		p := &t.passages[i]
		if p.code && see == nil {
			continue
		}
		text := t.readOf(*p)
		terms := append(buffer[:0], clauseMark)
		for w := range prose.Words(text) {
			known := otherWord
			if w.Technical {
				p.technical++
			} else {
				known = book.term(w.Hash)
			}
			if known != clauseMark {
				p.words++
			}
			if known != fillerWord {
				terms = append(terms, known)
			}
			if see != nil && known == otherWord && w.End-w.Start > 2 {
				see(w.Hash, p, i)
			}
		}
		if !p.code {
			p.cues = book.scan(terms, strings.HasSuffix(text, "?")) | shape(text)
		}
	}
	t.markSignOff()
	t.sumUp()
	return t
}

func (t *turn) sumUp() {
	t.summary = summary{}
	for _, p := range t.passages {
		t.count(p)
	}
}

// claimFixes reads "I fixed it" as an asker means it: not a release, but the end of the problem.
func (t *turn) claimFixes() {
	for i := range t.passages {
		if p := &t.passages[i]; p.cues&(released|question) == released && claimsFix(strings.ToLower(t.textOf(*p))) {
			p.cues = p.cues&^released | found
		}
	}
	t.sumUp()
}

func claimsFix(sentence string) bool {
	return strings.Contains(sentence, "fixed") && !strings.Contains(sentence, "is fixed in")
}

func shape(sentence string) (found cues) {
	if strings.HasSuffix(sentence, "?") {
		found |= question
	}
	if strings.Contains(sentence, "://") {
		found |= link
	}
	return found
}

func (t *turn) count(p passage) {
	switch {
	case p.manners:
		return
	case p.code:
		t.codeLines += 1 + strings.Count(t.textOf(p), "\n")
		if strings.Contains(t.textOf(p), "\n+++ ") { // a patch
			t.said |= workaround
			t.remedies++
		}
		return
	}
	t.words += p.words
	t.technical += p.technical
	t.said |= p.cues &^ grammar
	if t.sentences++; t.sentences <= 2 {
		t.opens = t.said
	}
	if !p.cues.has(gratitude | hopeHelps) {
		t.closes = p.cues
	}
	t.countVoice(p)
	if p.cues.has(remedy | cause | nudge) {
		t.remedies++
		t.concrete += min(p.technical, 1)
	} else if p.cues.has(evasion) {
		t.evasions++
	}
	if p.cues.has(success) {
		t.verdict = worked
	} else if p.cues.has(fails) {
		t.verdict = fails
	}
}

func (s *summary) countVoice(p passage) {
	const minFactWords = 7
	if p.cues.has(self) {
		s.aboutSelf++
	}
	if p.cues.has(question) {
		s.questions++
		return
	}
	if p.cues.has(you) {
		s.aboutYou++
	}
	if !p.cues.has(self) && p.words >= minFactWords {
		s.facts++
	}
	if p.cues.has(remedy|cause) && !p.cues.has(seems|unsure) {
		s.sure++
	}
}

// showsHow reports whether a remedy leads into commands or code.
func (t *turn) showsHow() bool {
	for i := 1; i < len(t.passages); i++ {
		if t.passages[i].code && t.adjoins(i-1, i) && t.passages[i-1].cues.has(remedy|option|example|did) && !t.passages[i-1].cues.has(evasion&^question) {
			return true
		}
	}
	return false
}

func (t *turn) textOf(p passage) string { return t.Text[p.start:p.end] }

// readOf returns as much of a passage as is read.
func (t *turn) readOf(p passage) string {
	return words.TrimEmoji(t.Text[p.start:min(p.end, p.start+p.readSize())])
}

func (t *turn) byAsker() bool { return t.person == 0 }

// sentenceWith returns the first sentence that has one of the cues.
func (t *turn) sentenceWith(some cues) string {
	for _, p := range t.passages {
		if p.cues.has(some) && !p.manners {
			return t.textOf(p)
		}
	}
	return ""
}
