package resolve

import (
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/text/ascii"
)

const noReply = "nobody has replied"

// noticeTags start the subjects of patches, announcements and build reports.
var noticeTags = []string{
	"[patch", "[rfc patch", "[resend patch", "[git pull", "[pull]", "[ann]", "[announce", "ann:", "announce:", "announcing ",
	"build failed in ", "build is back to ", "build became unstable",
}

// whyNoFixIsSought recognises the threads that are open whatever is said in them.
func whyNoFixIsSought(thread *corpus.Thread) string {
	switch {
	case len(thread.Messages) == 0, len(thread.Messages) == 1 && !mayTellCure(thread.Messages[0].Text):
		return noReply
	case isNotice(thread):
		return "the thread is a patch, an announcement or a robot's notice"
	}
	return ""
}

// mayTellCure spares most messages that stand alone, a quarter of all threads, from being read.
func mayTellCure(text string) bool {
	const readSize = 8 << 10
	text = text[:min(len(text), readSize)]
	stems := []string{"olved", "olution", "orkaround", "ixed", "fix is", "fix was", "Fix:", "trick", " away", "orks now", "ow it works"}
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(text, stem) })
}

func isNotice(thread *corpus.Thread) bool {
	subject := strings.ToLower(thread.Title + "\n" + thread.Messages[0].Subject)
	return slices.ContainsFunc(noticeTags, func(tag string) bool {
		at := strings.Index(subject, tag)
		return at >= 0 && !ascii.Alnums.At(subject, at-1)
	})
}

// statesNeed reports whether the opening asks or complains.
func (s *survey) statesNeed() bool {
	const needs = question | plea | wish | fails | trouble
	return (s.turns[0].said | cuesOf(s.thread.Title)).has(needs) || showsError(s.thread)
}

// isNews recognises an announcement or a proposal that no reply turned into a solved problem.
func (s *survey) isNews() bool {
	first := &s.turns[0]
	news := (first.opens | cuesOf(s.thread.Title)).has(announce) && !first.said.has(plea) && !showsError(s.thread)
	return news && !s.outlooks[0].laterHelpers.has(worked)
}

// maxBareLines is the length past which a mail that holds only output is taken for a report.
const maxBareLines = 6

// eligible reports whether a message could be the fix at all.
func (s *survey) eligible(i int) bool {
	t := &s.turns[i]
	isReport := t.codeLines > maxBareLines && !s.forum && t.remedies == 0
	noCommand := t.codeLines == 0 || isReport
	wordless := t.words == 0 && noCommand
	if wordless || isRobot(t.Message) || s.withdrawn(i) || t.offersNothing(s.forum) || s.onlyNods(i) {
		return false
	}
	// What survives only in quotes gives way to a remedy that is there in full.
	explainedLater := s.lastSuccess > i && s.turns[s.lastSuccess].explains() && !s.turns[s.lastSuccess].Recovered
	outdone := s.lastOffer > 0 || explainedLater
	if t.Recovered && outdone {
		return false
	}
	// When an archive lacks the question, the first message may be the answer.
	answers := len(s.turns) > 1 && t.ReplyTo != "" && t.said.has(remedy|success) && !t.said.has(plea)
	return i > 0 || !t.byAsker() || answers || s.solvesItself()
}

// worthTelling reports whether a reply that is not the fix sounds like a remedy all the same. Advice
// that failed here may be sound for the next person.
func (s *survey) worthTelling(i int) bool {
	return i > 0 && s.turns[i].bestExcerpt().peak >= worthApart && !isRobot(s.turns[i].Message)
}

// solvesItself reports whether the first message tells of a problem and then of its cure, and asks nothing after that.
func (s *survey) solvesItself() bool {
	first, cured := &s.turns[0], false
	complains := (first.said | cuesOf(s.thread.Title)).has(trouble|fails) || showsError(s.thread)
	if first.said.has(plea|announce) || first.verdict == fails || !complains {
		return false
	}
	for _, p := range first.passages {
		switch {
		case p.manners:
		case p.cues.has(question | wish | partly | newProblem):
			cured = false
		case p.cues.has(cure) && !p.cues.has(hoped), p.cues.has(success) && p.cues.has(did) && !p.cues.has(contrast|works|looking):
			cured = true
		}
	}
	return cured
}

// offersNothing recognises a message that only asks, promises, complains or agrees.
func (t *turn) offersNothing(forum bool) bool {
	if t.byAsker() {
		settles := t.said.has(success | works | workaround | learned | released)
		// In mail, an asker's other messages add detail to the report. On forums, they are often a terse fix.
		addsDetail := t.said.has(question) || !t.said.has(did|cause|because|remedy|gratitude|praise|sorry)
		onlyReports := addsDetail && !forum
		stillStuck := t.verdict == fails || t.said.has(plea|willTry) || onlyReports
		return !settles && stillStuck
	}
	curt := t.words < 4 && t.technical == 0
	evades := curt || t.said.has(asksInfo|looking|meToo|redirect|noRepro)
	return !t.said.has(offers) && t.codeLines == 0 && evades
}

// onlyNods recognises an asker's "that did it", which confirms a helper's fix but is not one,
// whatever else the message goes on to talk about.
func (s *survey) onlyNods(i int) bool {
	t := &s.turns[i]
	if !t.byAsker() || s.outlooks[i].helpersBefore == 0 {
		return false
	}
	const tells, minWords = found | learned | did | cause | because | cure | workaround | instead | command | upgrade | link, 6
	for j, p := range t.passages {
		afterComplaint := j > 0 && t.passages[j-1].cues.has(fails|newProblem|contrast|trouble)
		switch {
		case p.manners || p.cues.has(question|plea|fails):
		case p.code && !afterComplaint:
			return false
		case !p.code && p.cues.has(tells|worked|works) && p.technical > 0, p.cues.has(tells) && p.words >= minWords:
			return false
		case !p.code && p.words >= minWords && !p.cues.has(gratitude) && t.said.has(found),
			!p.code && p.words >= 2*minWords && !t.said.has(gratitude|praise|credit):
			return false
		}
	}
	return true
}

// withdrawn reports whether the asker answered a message with "still fails", or took back their own
// "it works", and never reported success afterwards.
func (s *survey) withdrawn(i int) bool {
	t, o := &s.turns[i], &s.outlooks[i]
	denial := o.reply
	if t.byAsker() {
		denial = o.nextAsker
	} else if denial > 0 && s.turns[denial].content() {
		denial = s.outlooks[denial].nextAsker
	}
	if i == 0 || denial == 0 || s.lastSuccess >= denial {
		return false
	}
	reply := &s.turns[denial]
	movedOn := reply.showsError && !reply.repeatsError && showsError(s.thread) && !reply.said.has(unchanged)
	return reply.opens&(fails|newProblem) == fails && !movedOn && !reply.said.has(success|works|praise)
}
