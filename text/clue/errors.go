package clue

import (
	"cmp"
	"slices"
	"strings"

	"errlore/text/ascii"
	"errlore/text/trace"
	"errlore/text/words"
)

const (
	maxErrors     = 8
	maxErrorText  = 300
	maxUnwrapped  = 1500 // bytes of an error that are put together from its lines
	maxCandidates = 2000 // distinct lines of one weight that are compared
)

// finding is an error line, with what decides its place in the list.
type finding struct {
	Error
	trace.Span
	weight weight
	chain  int // where the exception that it is a cause of starts, or its own start
}

// errorReader collects the error lines of a text.
type errorReader struct {
	text      string
	found     []finding
	around    surroundings
	seen      map[string]int // the chain of each error, by its text and by its key
	counts    [failure + 1]int
	chain     int
	end       int // the last byte of the last error or frame
	announced int // the number of the line that may hold an error which prose has just announced
	heading   heading
	inEntry   bool           // the line above was part of an entry in a usage text or a change log
	framesEnd map[string]int // where the last frame of each stream ended
	// wrapperEdges are where the stacks of wrappers may end or start.
	wrapperEdges []int
}

// read looks at the cursor's line, which is no frame, and reports whether it is an error.
func (r *errorReader) read(c *trace.Cursor, traces *trace.Reader) bool {
	if c.Text = unbox(c.Text); c.Text == "" {
		r.passBlank(c)
		return false
	}
	if r.isMention(&c.Line) {
		return false
	}
	if r.heading.awaits(c) && belongsToHeading(c.Text) {
		r.heading.line++
		return false
	}
	start, isCause := c.Start, trace.AnnouncesCause(c.Previous.Text)
	text, w := r.laidOut(c)
	if w == nothing {
		if text, w = r.worded(c, traces); w == nothing {
			r.noteAnnouncement(c)
			r.around.pass(trace.Span{Start: start, End: c.End})
			return false
		}
		whole := text
		if r.end < c.Previous.Start || r.end == 0 {
			whole, start = withBeginning(c, text)
		}
		if whole = unwrap(c, whole); whole != text {
			text, w = rejudge(text, whole, w)
		}
	}
	r.end = c.End - 1
	r.addParts(c, text, w, trace.Span{Start: start, End: c.End}, isCause || namesCause(text))
	return true
}

func (r *errorReader) passBlank(c *trace.Cursor) {
	r.inEntry = false
	if r.announced == c.Number {
		r.announced++
	}
	if r.heading.awaits(c) {
		r.heading.line++
	} else if c.Prefixed && strings.Contains(r.text[c.Start:c.End], "[ABORT]") {
		r.heading = headingAt(c, failure)
	}
}

func (r *errorReader) noteAnnouncement(c *trace.Cursor) {
	switch {
	case opensBanner(c.Text):
		r.heading = headingAt(c, failure)
	case r.heading.awaits(c) && ascii.Last(c.Text) == ':':
		r.heading.line++
	case announces(c.Text):
		r.announced = c.Number + 1
	}
}

// laidOut reads an error that its layout gives away, whatever its words.
func (r *errorReader) laidOut(c *trace.Cursor) (string, weight) {
	if text := powerShell(c); text != "" {
		return text, failure
	}
	if r.heading.awaits(c) && mayBeHeaded(c.Text) && signOf(c.Text).weight <= doubt && ascii.Last(c.Text) != ':' {
		return paragraph(c), r.heading.weight
	}
	return helpBlock(c)
}

// worded reads an error by its cues, and by the level that a logger gave it.
func (r *errorReader) worded(c *trace.Cursor, traces *trace.Reader) (string, weight) {
	envelope := r.envelopeOf(c)
	more := recordLines(c)
	if record, ok := readRecord(envelope, c.Joined(more)); ok {
		c.Advance(more)
		return record.judge()
	}
	sign := signOf(c.Text)
	text, w := judgeSigned(c.Text, sign, r.announced == c.Number || isLogged(&c.Line))
	switch {
	case r.end == c.Start-1 && namesCause(c.Text) && w != echo:
		return c.Text, failure
	case w == nothing && !traces.ShowsError(c) && levelOf(envelope) == errorLevel && mayBeHeaded(c.Text):
		return c.Text, doubt
	case w == nothing:
		return r.unmarked(c, traces)
	}
	upToCue := c.Text[:ascii.Solid.Skip(c.Text, sign.start)]
	switch stated := levelOf(envelope + upToCue); {
	case stated == noteLevel && !traces.ShowsError(c):
		return text, weightOfNote(text, w)
	case stated == warningLevel && envelope != "":
		return text, min(w, doubt)
	case stated == errorLevel && w == doubt && envelope != "":
		return text, failure
	}
	return text, w
}

// envelopeOf returns what was taken off the start of the cursor's line.
func (r *errorReader) envelopeOf(c *trace.Cursor) string {
	if !c.Prefixed {
		return ""
	}
	raw := r.text[c.Start:c.End]
	return raw[:max(0, strings.LastIndex(raw, c.Text))]
}

// weightOfNote weighs a cue in an INFO line. That is no error, though it may pass on another program's.
func weightOfNote(text string, w weight) weight {
	switch {
	case strings.HasPrefix(text, "INFO: task "): // the kernel's report of a hang
		return w
	case w == crash, w == failure && ascii.Contains(text, "Error: ", "Exception: ", ": error: "):
		return doubt
	}
	return nothing
}

// addParts adds an error's cause, and apart from it the heading or the wrappers that it came in.
func (r *errorReader) addParts(c *trace.Cursor, text string, w weight, where trace.Span, isCause bool) {
	if isHeading(text) {
		r.heading = headingAt(c, w)
		r.addGeneric(text, w, where, isCause)
		return
	}
	wrapper, cause := splitWrapper(text)
	if r.followsItsCause(text, where) || precedesWhat(c, text) || isAdvice(text) {
		wrapper, cause = text, ""
	}
	if cause != "" {
		if wrapper != "" && w == echo {
			w = failure
		}
		r.add(cause, w, where, isCause)
	}
	if wrapper != "" {
		r.addGeneric(wrapper, w, where, isCause)
	}
	if cause == "" && words.IsException(ascii.Before(Untag(text), ":")) {
		r.wrapperEdges = append(r.wrapperEdges, r.framesEnd[c.Stream], where.End)
	}
}

func (r *errorReader) addGeneric(text string, w weight, where trace.Span, isCause bool) {
	r.add(text, min(w, echo), where, isCause)
	if last := len(r.found) - 1; last >= 0 && r.found[last].Text == text {
		r.found[last].Generic = true
	}
}

// followsItsCause reports whether an error only says what the failure just above it has prevented.
func (r *errorReader) followsItsCause(text string, where trace.Span) bool {
	const reach = 400 // bytes
	if len(r.found) == 0 || !isBareFailure(text) {
		return false
	}
	above := r.found[len(r.found)-1]
	return above.weight == failure && where.Start-above.End < reach && !isBareFailure(above.Text)
}

// isWrappers reports whether a stack is that of an exception which only says that a step failed.
func (r *errorReader) isWrappers(s *trace.Stack) bool {
	if s.OutermostFirst() {
		return slices.Contains(r.wrapperEdges, s.End)
	}
	return slices.Contains(r.wrapperEdges, s.Start)
}

// readFrame takes what a frame says of the error.
func (r *errorReader) readFrame(c *trace.Cursor, said trace.Message) {
	r.end, r.framesEnd[c.Stream] = c.End-1, c.End
	if said.Text != "" {
		r.add(said.Text, failure, c.Span, said.IsCause)
	}
}

// unmarked accepts a line with no cue for where it stands.
func (r *errorReader) unmarked(c *trace.Cursor, traces *trace.Reader) (string, weight) {
	switch {
	case traces.ShowsError(c):
		return c.Text, failure
	case isShellObituary(c.Text):
		return c.Text, crash
	case r.announced == c.Number && isMessage(c.Text) && !IsRoutine(c.Text) && !signOf(c.Text).vetoed:
		return c.Text, doubt
	}
	return "", nothing
}

func (r *errorReader) add(text string, w weight, where trace.Span, cause bool) {
	text = strings.TrimPrefix(text, "---> ")
	if chain, ok := r.seen[text]; ok || r.counts[w] >= maxCandidates {
		r.chain = chain
		return
	}
	key := Key(text)
	if chain, ok := r.seen["\n"+key]; ok || key == "" {
		r.chain = chain
		return
	}
	if !cause {
		r.chain = where.Start
	}
	r.seen[text], r.seen["\n"+key] = r.chain, r.chain
	if r.counts[w]++; r.counts[w] <= maxContenders {
		r.around.keep()
	}
	generic := w == echo || w == crash || isGeneric(key)
	if generic && w == doubt {
		w = echo
	} else if generic && !cause {
		w = min(w, crash)
	}
	r.found = append(r.found, finding{Error{text, key, generic}, where, w, r.chain})
}

// sort orders the findings by weight, and then by position.
func (r *errorReader) sort() {
	slices.SortStableFunc(r.found, func(a, b finding) int {
		return cmp.Or(int(b.weight-a.weight), a.chain-b.chain, b.Start-a.Start) // the last cause in a chain is the root
	})
	if !slices.ContainsFunc(r.found, func(f finding) bool { return !f.Generic }) {
		for i, f := range r.found {
			r.found[i].Generic = !namesCheck(f.Text)
		}
	}
}

// leadWithCause moves the likeliest cause to the front, or adds it there if it is unmarked.
func (r *errorReader) leadWithCause() {
	cause := r.contest().winner()
	if cause == nil {
		return
	}
	if !cause.isMarked() {
		cause.Key, cause.weight = Key(cause.Text), doubt
	}
	r.found = slices.DeleteFunc(r.found, func(f finding) bool { return f.Key == cause.Key })
	r.found = slices.Insert(r.found, 0, cause.finding)
}

// rank puts the most telling findings first. Warnings go if something has failed.
func (r *errorReader) rank() {
	r.sort()
	hasFailed := len(r.found) > 0 && r.found[0].weight >= crash
	r.leadWithCause()
	if hasFailed {
		r.found = append(r.found[:1], slices.DeleteFunc(r.found[1:], func(f finding) bool { return f.weight == warning })...)
	}
}

// varied picks up to limit findings. A compiler's fifty complaints of one kind leave room for the others.
func varied(found []finding, limit int) []finding {
	if len(found) <= limit {
		return found
	}
	var picked, repeats []finding
	kinds := map[string]int{}
	for _, f := range found {
		kind := kindOf(f.Key)
		if kinds[kind]++; kinds[kind] > 2 {
			repeats = append(repeats, f)
		} else {
			picked = append(picked, f)
		}
	}
	return append(picked, repeats...)[:limit]
}

// kindOf returns the common English words of a key, which are its template.
func kindOf(key string) string {
	var kind []byte
	for word := range strings.FieldsSeq(key) {
		if ascii.Lowers.All(word) && len(kind) < 24 {
			kind = append(kind, word...)
		}
	}
	return string(kind)
}

// isLogged reports whether a launcher or a logger put its prefix on the line. People number theirs too.
func isLogged(l *trace.Line) bool { return l.Prefixed && l.Label == "" }
