package resolve

import (
	"strings"

	"errlore/text/ascii"
)

// trimmed drops the requests for detail at either end of a run. They were put to the other asker, and whoever
// reads the remedy has nobody to answer. A run that holds nothing else is left as it is.
func (t *turn) trimmed(r run) run {
	inner := r
	for inner.first <= inner.last && t.onlyRequests(inner.first) && !t.isTakenUp(inner.first, r) {
		inner.first++
	}
	for inner.last > inner.first && t.onlyRequests(inner.last) && !t.announces(inner.last-1) {
		inner.last--
	}
	if inner.first > inner.last {
		return r
	}
	return inner
}

// onlyRequests recognises a sentence that asks for facts and hints at nothing. "Is the daemon running?" does hint.
func (t *turn) onlyRequests(i int) bool {
	p := t.passages[i]
	if !p.cues.has(question) || p.cues.has(remedy|cause|nudge|upgrade|link) {
		return false
	}
	return p.cues.has(asksInfo) || isOpenQuestion(t.textOf(p))
}

// isTakenUp reports whether the next passage of a run makes no sense without this one.
func (t *turn) isTakenUp(i int, r run) bool {
	if i == r.last {
		return false
	}
	first, _ := ascii.Field(t.textOf(t.passages[i+1]))
	return t.leansBack(i+1) || strings.EqualFold(first, "if")
}
