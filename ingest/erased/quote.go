package erased

import (
	"slices"
	"strings"
	"sync"

	"errlore/corpus"
	"errlore/text"
	"errlore/text/ascii"
	"errlore/text/lines"
)

// Mark stands where other people quoted what has been erased.
const Mark = text.Erased

// Scrub takes out of a message its quotes of erased messages, and reports whether it had any. In the
// conversations of those it also takes out their subject, and an erased person's name. others is
// called only when there is a quote to judge.
func (f *Filter) Scrub(m *corpus.Message, others func() *Others) bool {
	if f.empty() {
		return false
	}
	before := *m
	s := scrub{Filter: f, message: m, traces: f.tiedTo(m), others: sync.OnceValue(others)}
	m.Text = s.text(m.Text, isKnownIssue(m))
	if len(s.traces) == 0 {
		return m.Text != before.Text
	}
	m.Subject, m.Attachments = s.subject(m.Subject), slices.Clone(m.Attachments)
	for i, file := range m.Attachments {
		// A forward takes the attachments along.
		m.Attachments[i].Text = s.text(file.Text, m.Text != before.Text)
	}
	return m.Text != before.Text || m.Subject != before.Subject || !slices.Equal(m.Attachments, before.Attachments)
}

// ScrubDecision does so to what an admin has written on the thread that a message opens.
func (f *Filter) ScrubDecision(decision *corpus.Decision, root corpus.Message) {
	root.Text, root.Attachments, root.Date = decision.Text, nil, decision.At
	f.Scrub(&root, nobody)
	decision.Text = root.Text
}

// scrub is the work on one message.
type scrub struct {
	*Filter
	message *corpus.Message
	// traces are those of its conversation, and those that it has been found to quote.
	traces []*trace
	others func() *Others
	// source is the text in hand, and cuts the parts of it that go.
	source string
	cuts   []cut
}

// text scrubs one text. In a copy, even what stands outside quotes may be a quote.
func (s *scrub) text(source string, copied bool) string {
	s.source, s.cuts = source, nil
	s.reader.Reset()
	read := s.reader.Read(source, false)
	words := wordsOutsideMarkup(source, read.Lines)
	s.adoptCopied(&read, words)
	going := map[*lines.Line]bool{}
	for n := range read.Voices {
		if n > 0 || copied {
			s.quote(&read, &read.Voices[n], going)
		}
	}
	s.cutLines(read.Lines, going)
	for _, t := range s.traces {
		if !t.postdates(s.message) {
			s.cutCopies(t, words)
		}
	}
	if len(s.traces) > 0 {
		s.cutNames(&read)
	}
	return withCuts(source, s.cuts)
}

// quote notes the lines of a quoted voice that go, if it is an erased message.
func (s *scrub) quote(read *lines.Message, voice *lines.Voice, going map[*lines.Line]bool) {
	author := NameOf(voice.Author())
	named := s.isErasedPerson(author)
	if len(s.traces) == 0 && !named {
		return
	}
	words := wordsOf(s.source, voice.Lines)
	found := s.matchAll(words, author)
	if found.count() == 0 && !named {
		return
	}
	theirs := s.others().wrote(words)
	share := float64(found.without(theirs).count()) / float64(max(1, len(words)-theirs.count()))
	if !named && share < 1.0/3 {
		return
	}
	if named && share < 0.5 && standsApart(read, voice) && !s.wasStored(read, voice, words) {
		takeAllSaid(voice, words, found)
	}
	quoted := quotedLines(words, found.without(theirs), theirs)
	for _, l := range quoted {
		going[l] = true
	}
	isErased := named || len(quoted) > 0
	for i, end := voice.Span(); voice.Headed && isErased && i < end; i++ {
		going[&read.Lines[i]] = true
	}
}

// cutLines cuts the quoted lines that go, but for a word or two in the middle of a deeper quote that stays.
// A mailer has wrapped those, and left them behind fewer marks.
func (s *scrub) cutLines(all []lines.Line, going map[*lines.Line]bool) {
	for i := range all {
		l := &all[i]
		if !going[l] {
			continue
		}
		surrounds := func(n int) bool {
			return n >= 0 && n < len(all) && all[n].Said() && all[n].Depth > l.Depth && !going[&all[n]]
		}
		isTail := surrounds(i-1) && surrounds(i+1) && len(wordsIn(l.Text)) < phraseWords && ascii.Letters.Ends(l.Text)
		if !isTail {
			s.cuts = append(s.cuts, cut{int(l.Body), int(l.End)})
		}
	}
}

// takeAllSaid matches the quote of a mail that errlore never had, without what that quotes in turn, and
// what machines have added to it.
func takeAllSaid(voice *lines.Voice, words []word, found match) {
	voice.MarkRoles("")
	author := NameOf(voice.Author())
	for i, w := range words {
		if w.line != words[0].line && greets(w.line, author) {
			break
		}
		isSaid := w.line.Role <= lines.Signature && w.line.Depth <= words[0].line.Depth
		found[i] = found[i] || isSaid
	}
}

// wasStored reports whether a trace knows the mail that a heading introduces. Where that mail opens with a
// quote, as in a digest, its own words follow behind no more marks than the heading has.
func (s *scrub) wasStored(read *lines.Message, voice *lines.Voice, words []word) bool {
	start, end := voice.Span()
	for i := end; i < len(read.Lines) && read.Lines[i].Role != lines.Attribution; i++ {
		if l := &read.Lines[i]; l.Depth <= read.Lines[start].Depth {
			words = appendWords(words, s.source, l)
		}
	}
	return slices.ContainsFunc(s.traces, func(t *trace) bool { return t.isCopiedIn(words) })
}

// isCopiedIn reports whether some words have a sentence of the trace's, other than a signature's motto.
func (t *trace) isCopiedIn(words []word) bool {
	for start, end := range t.runs(words) {
		if end-start >= minCopy && t.hasProse(words[start:end]) {
			return true
		}
	}
	return false
}

// standsApart reports whether a voice surely holds none of the sender's words. Without marks, an answer
// below a quote looks like more of it.
func standsApart(read *lines.Message, voice *lines.Voice) bool {
	marked := slices.ContainsFunc(voice.Lines, func(l *lines.Line) bool { return l.Depth > 0 })
	answersAbove := slices.ContainsFunc(read.Voices[0].Lines, func(l *lines.Line) bool { return l.Said() && !lines.IsGreeting(l.Text) })
	return marked || voice.Forwarded || answersAbove
}

// matchAll matches words that are attributed to an author, who may be unknown.
func (s *scrub) matchAll(words []word, author Name) match {
	all := make(match, len(words))
	for _, t := range s.traces {
		if t.excludes(author) {
			continue
		}
		for i, found := range t.match(words) {
			all[i] = all[i] || found
		}
	}
	return all
}

func (s *scrub) erases(name Name) bool {
	return slices.ContainsFunc(s.traces, func(t *trace) bool { return t.erases(name) })
}

// isErasedPerson does not go by a name that someone else in the family has too.
func (s *scrub) isErasedPerson(name Name) bool {
	hasName := s.erases(name) || s.BansQuotesOf(name, s.message)
	return hasName && !s.others().names[name.Key()]
}

// quotedLines returns the lines of an erased message's quote that are mostly its words, and the scraps that
// mailers leave after them. Any other line is an answer, or a quote of something else.
func quotedLines(words []word, found, theirs match) (quoted []*lines.Line) {
	var lastCut *lines.Line
	for start, end := range byLine(words) {
		l := words[start].line
		isLeftOver := end-start < phraseWords || strings.HasPrefix(l.Text, "<")
		continues := lastCut != nil && lastCut.End == l.Start && l.Depth > 0 && isLeftOver && !theirs[start] && !lines.IsGreeting(l.Text)
		if found[start:end].share() >= 0.7 || continues {
			quoted, lastCut = append(quoted, l), l
		}
	}
	return quoted
}

func (s *scrub) subject(line string) string {
	if slices.ContainsFunc(s.traces, func(t *trace) bool { return has(t.Phrases, subjectHash(t.Seed, line)) }) {
		return ""
	}
	return withCuts(line, s.namesIn(line, 0, len(line)))
}
