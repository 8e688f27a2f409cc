package resolve

import (
	"slices"
	"strings"

	"errlore/internal/weburl"
	"errlore/text/ascii"
	"errlore/text/lines"
)

// tellsWhatToDo keeps out what is never a remedy, whatever its merit: a bare link, a program's
// output, and sentences that only ask, thank or report a failure.
func (t *turn) tellsWhatToDo(e excerpt) bool {
	const longestLeadIn = 5 // words, as in "Try this:" above a picture that the archive lacks
	return slices.ContainsFunc(e.runs, func(r run) bool {
		if last := t.passages[r.last]; t.endsInColon(last) && last.technical == 0 && last.words <= longestLeadIn {
			r.last--
		}
		for i := r.first; i <= r.last; i++ {
			if t.asksToRun(i) {
				i++ // the command only gathers facts
			} else if t.hasSubstance(i) {
				return true
			}
		}
		return false
	})
}

// asksToRun recognises "Please post the output of:" above a command.
func (t *turn) asksToRun(i int) bool {
	said := t.passages[i].cues
	onlyAsks := said.has(asksInfo) && !said.has(offers|self|works)
	return onlyAsks && t.adjoins(i, i+1) && t.passages[i+1].code
}

// onlyNarrates recognises an account of what someone did or saw, which cured nothing and advises nothing.
func (t *turn) onlyNarrates(e excerpt, j Judged) bool {
	const cureFrom, likely = 0.38, 0.5
	switch {
	case !t.byAsker():
		investigates := t.showsError || t.says(e, noRepro|plea|redirect)
		return investigates && j.Remedy < likely && !t.says(e, remedy|cause|cure|nudge|upgrade|success)
	case t.said.has(success | works | learned | cure):
		return e.peak < cureFrom && j.Worked < fixWorkedFrom
	}
	return j.Worked < likely
}

// mayTellCure recognises words that put something forward, and that do not go on asking.
func (t *turn) mayTellCure(e excerpt) bool {
	putsForward := t.anyIn(e, func(p passage) bool { return p.code || p.cues.has(offers|learned|works) })
	return t.says(e, success) || putsForward && !t.says(e, question|plea|willTry)
}

// onlyRemarks recognises words that neither sound like a remedy nor have the phrasing of one. Nine in ten
// such are small talk, or someone's own trouble.
func (t *turn) onlyRemarks(e excerpt) bool {
	const soundsFrom, ownSoundsFrom = 0.15, 0.25
	isPlain := !t.anyIn(e, func(p passage) bool { return p.code || p.cues.has(offers|learned) })
	return isPlain && (e.peak < soundsFrom || e.peak < ownSoundsFrom && t.says(e, self))
}

func (t *turn) says(e excerpt, some cues) bool {
	return t.anyIn(e, func(p passage) bool { return p.cues.has(some) })
}

func (t *turn) anyIn(e excerpt, holds func(passage) bool) bool {
	return slices.ContainsFunc(e.runs, func(r run) bool { return slices.ContainsFunc(t.passages[r.first:r.last+1], holds) })
}

func (t *turn) hasSubstance(i int) bool {
	const fewestWords, longestCommand = 3, 400
	p := t.passages[i]
	text := t.readOf(p)
	if p.cues.has(link) || p.code {
		for address := range weburl.In(text) {
			text = strings.Replace(text, address, "", 1)
		}
	}
	if p.code {
		isOffered := i > 0 && t.announces(i-1) && t.passages[i-1].cues.has(offers)
		isCommandSized := len(text) > fewestWords && p.end-p.start <= longestCommand
		return isCommandSized && !t.showsError && (isOffered || instructs(text))
	}
	if p.cues.has(question) {
		return p.suggests() && !isOpenQuestion(text)
	}
	// "It would help to know which release you are using" explains nothing.
	explains := p.cues.has(cause|did|upgrade) && !p.cues.has(asksInfo) && p.cues&(cause|did|fails) != fails
	if explains || p.cues.has(remedy|cure|nudge) {
		return len(strings.Fields(text)) > 1
	}
	// "I figured it out now" and "With that setting it finished" name nothing.
	reportsOwn := p.cues.has(found|learned) || t.byAsker()
	if reportsOwn && p.technical == 0 && p.words <= 3*fewestWords {
		return false
	}
	return len(strings.Fields(text)) >= fewestWords && !p.cues.has(asksInfo|plea|meToo|fails|gratitude|glad|worked|works|looking)
}

// instructs tells a command, code or terse advice from the rest that is no sentence: a log, a table, a signature.
func instructs(block string) bool {
	for line := range strings.Lines(block) {
		if line = strings.TrimSpace(line); lines.IsFenceMark(line) {
			continue
		}
		if lines.IsPrinted(line) {
			return false
		}
		isToType := lines.IsCode(line) || lines.IsTyped(line) || ascii.Contains(line, "=", "</", "/>", " --", "$ ", "`")
		if isToType || cuesOf(line).has(remedy|cause|cure|nudge|upgrade|option|reference) {
			return true
		}
	}
	return false
}

// suggests reports whether a question puts something forward, as "Have you tried the other driver?" does.
func (p passage) suggests() bool {
	guesses := p.cues.has(seems) && p.technical > 0
	proposes := p.cues.has(remedy | cause | nudge | upgrade)
	return (guesses || proposes) && !p.cues.has(asksInfo)
}

var interrogatives = ascii.WordsOf("what what's which where who how")

// isOpenQuestion recognises one that asks for facts, whatever words it has further on.
func isOpenQuestion(sentence string) bool {
	first, rest := ascii.Field(sentence)
	return interrogatives.HasFold(first) && !ascii.HasPrefix(rest, "about ", "if ", "happens if you ")
}
