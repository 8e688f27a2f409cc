package erased

import (
	"slices"
	"strings"
	"unicode/utf8"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/subject"
)

// A copy is a run of an erased message's words, with whatever marks a mailer has left, jumbled or dropped.
const (
	minCopy = 8
	// minEcho is how many it takes within a sentence of the sender's, since an answer repeats its question.
	minEcho = 16
	// minLong is how many outweigh an attribution to someone else, which may have been misread.
	minLong = 30
	// A run goes on with a copy if it has minRest words, and no more than that stand between the two.
	minRest = 4
	// nearWords is how far from a copy a first name says whose it is.
	nearWords = 30
)

// adoptCopied adds the traces of other conversations of which the text holds a copy.
func (s *scrub) adoptCopied(read *lines.Message, words []word) {
	for _, t := range s.suggestedBy(words) {
		if slices.Contains(s.traces, t) || t.postdates(s.message) {
			continue
		}
		for start, end := range t.runs(words) {
			run, near := words[start:end], words[max(0, start-nearWords):min(len(words), end+nearWords)]
			if s.isCopiedProse(t, run) && s.showsOrigin(t, read, run, near) {
				s.traces = append(s.traces, t)
				break
			}
		}
	}
}

// isCopiedProse leaves the sender's own output and commands: people get the same errors, and follow advice.
func (s *scrub) isCopiedProse(t *trace, run []word) bool {
	return s.isMoreThanEcho(run) && t.hasProse(run) && s.others().wrote(run).share() < wholeLine
}

func (s *scrub) isMoreThanEcho(run []word) bool {
	if len(run) < minEcho {
		return len(run) >= minCopy && s.isSetOff(run)
	}
	return true
}

// isSetOff reports whether a run is whole sentences or lines, or stands in quotation marks.
func (s *scrub) isSetOff(run []word) bool {
	const marks = "\n.?!:<>|'" + quotationMarks + string(utf8.RuneError)
	before, after := s.around(run)
	isItem := before == ')' && ascii.Uppers.At(s.source, run[0].start)
	starts := isItem || strings.ContainsRune(marks, before)
	return starts && strings.ContainsRune(marks, after)
}

const quotationMarks = `"“”«»`

// around returns the marks or letters next to a run, or utf8.RuneError where the text ends.
func (s *scrub) around(run []word) (before, after rune) {
	before, _ = utf8.DecodeLastRuneInString(strings.TrimRight(s.source[:run[0].start], " \t"))
	after, _ = utf8.DecodeRuneInString(strings.TrimLeft(strings.TrimPrefix(s.source[run[len(run)-1].end:], "()"), " \t)*"))
	return before, after
}

// showsOrigin looks for a sign that a run was taken from the erased message, since the same paragraph
// of a manual is pasted, and quoted, by many.
func (s *scrub) showsOrigin(t *trace, read *lines.Message, run, near []word) bool {
	line := run[len(run)/2].line
	n := max(0, slices.IndexFunc(read.Voices, func(v lines.Voice) bool { return slices.Contains(v.Lines, line) }))
	voice := &read.Voices[n]
	anothers := t.excludes(NameOf(voice.Author()))
	// What is credited to someone else may still hold a quote of theirs, with its signature.
	isName := func(w word) bool {
		counts := !anothers || slices.Contains(voice.Lines, w.line)
		return counts && has(t.Authors, nameHash(0, fold(w.text)))
	}
	named, forwarded, recent := slices.ContainsFunc(near, isName), subject.Parse(s.message.Subject).Forwarded, t.isRecentFor(s.message)
	before, after := s.around(run)
	quoted, isSentence := n > 0 && !anothers, strings.ContainsRune(".?!", after)
	switch {
	case quoted && voice.Headed, quoted && recent, named && isMarked(line), forwarded && isSentence:
		return true
	case recent && isMarked(line) && len(run) >= minLong, slices.ContainsFunc(run, isName), has(t.Ties, subjectTie(s.message.Subject)):
		return true
	}
	cited := recent && strings.ContainsRune(quotationMarks, before)
	// A scrap has lost the header that would show more.
	hinted := named || forwarded || cited || isScrap(s.message) || has(t.Ties, partTie(s.message))
	return hinted && len(run) >= minEcho
}

// cutCopies cuts the copies of a trace's messages, and the runs that adjoin them: a mailer that drops line
// breaks joins words.
func (s *scrub) cutCopies(t *trace, words []word) {
	var prose []cut // goes if a copy follows
	reach, isCopy := -1, false
	for start, end := range t.runs(words) {
		start, end = withoutAnswers(words, start, end)
		run := words[start:end]
		if len(run) < minRest {
			continue
		}
		if adjoins := start <= reach && oneParagraph(words[reach-minRest-1].line, run[0].line); !adjoins {
			prose, isCopy = nil, false
		}
		c := cut{run[0].start, run[len(run)-1].end}
		reach, isCopy = end+minRest, isCopy || s.isCopiedProse(t, run) || s.isJumbledQuote(run)
		if isCopy {
			s.cuts, prose = append(append(s.cuts, c), prose...), nil
		} else if t.hasProse(run) {
			prose = append(prose, c)
		}
	}
}

// withoutAnswers takes off a run the few words that it shares, by chance, with the paragraph before or after.
func withoutAnswers(words []word, start, end int) (int, int) {
	first, last := words[start].line, words[end-1].line
	startsWithin, endsWithin := start > 0 && words[start-1].line == first, end < len(words) && words[end].line == last
	for i := start + 1; startsWithin && i < min(end, start+minCopy); i++ {
		if words[i-1].line == first && !oneParagraph(first, words[i].line) {
			start, startsWithin = i, false
		}
	}
	for i := end - 1; endsWithin && i > max(start, end-minCopy); i-- {
		if words[i].line == last && !oneParagraph(words[i-1].line, last) {
			end, endsWithin = i, false
		}
	}
	return start, end
}

func oneParagraph(l, next *lines.Line) bool {
	follows := l.End == next.Start && l.Depth == next.Depth
	return l == next || follows
}

// isJumbledQuote knows even code and output by their quote marks, unless they are a prompt's or quote someone else.
func (s *scrub) isJumbledQuote(run []word) bool {
	if !s.isMoreThanEcho(run) {
		return false
	}
	quoted, theirs := 0, s.others().wrote(run)
	for start, end := range byLine(run) {
		if l := run[start].line; isMarked(l) && !theirs[start] && !lines.IsTyped(l.Text) {
			quoted += end - start
		}
	}
	return quoted >= minCopy
}
