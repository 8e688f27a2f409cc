package roles

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errlore/corpus"
	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/subject"
)

// recovers decides whether a quoted voice is a message that the thread lacks, and if so notes it.
func (q *quoter) recovers(v *lines.Voice, count wordCount) bool {
	const minWords = 4
	if count.unseen < minWords || count.mostlySeen() {
		return false
	}
	sent, inRecovered := v.Date(q.message.Date), q.recovered[v.Parent]
	key := stamp(v.Author(), sent)
	switch {
	case v.Digest && !sharesWords(q.message.Subject, v.Subject),
		q.message.Kind.Posted() && sent.IsZero() && !inRecovered, // a forum's quote of another topic or a manual
		!v.Headed && !q.isLostMessage(v, count),
		q.index == 0 && !q.opensWithReply(),
		q.knows(key):
		return false
	}
	q.known[key] = true
	return true
}

// isLostMessage reports whether a quote with no heading is more than a scrap or pasted output, and
// stands where a missing message would.
func (q *quoter) isLostMessage(v *lines.Voice, count wordCount) bool {
	const minWords = 12
	isSentence := func(l *lines.Line) bool { return l.Role == lines.Own && lines.IsProse(l.Text) }
	if count.unseen < minWords || !slices.ContainsFunc(v.Lines, isSentence) {
		return false
	}
	if q.recovered[v.Parent] {
		return true
	}
	answersSomething := q.message.ReplyTo != "" || q.index == 0
	return v.Parent == 0 && answersSomething && !q.knows(q.message.ReplyTo)
}

// knows reports whether the thread has a message with the id or the stamp.
func (t *thread) knows(key string) bool {
	if t.known == nil {
		t.known = make(map[string]bool, 2*len(t.messages))
		for i := range t.messages {
			if m := &t.messages[i]; !t.isStub(i) {
				t.known[m.ID], t.known[stamp(m.Author, m.Date)] = true, true
			}
		}
	}
	return key != "" && t.known[key]
}

// isStub reports whether message i is nothing but Debris, as when Pipermail scrubbed its whole text.
func (t *thread) isStub(i int) bool {
	return !slices.ContainsFunc(t.parts[i].Lines, func(l lines.Line) bool { return !l.Blank() && l.Role != lines.Debris })
}

// answersLostQuestion reports whether message i answers the question that should open the thread.
func (t *thread) answersLostQuestion(i int) bool {
	parent, first := t.messages[i].ReplyTo, &t.messages[0]
	if parent == "" {
		return false
	}
	answersStub := parent == first.ID && !t.knows(first.ID)
	return answersStub || parent == first.ReplyTo
}

// stamp names a message by what an attribution tells of it whatever the time zone: the author, the
// month and the minute. It is "" if that is unknown.
func stamp(author string, date time.Time) string {
	if author == "" || date.IsZero() {
		return ""
	}
	names := subject.Words(author)
	slices.Sort(names)
	return strings.Join(names, " ") + date.UTC().Format(" 2006-01 :04")
}

// signer returns the name in a voice's last lines, if it is that of someone who is known in the thread.
func (t *thread) signer(v *lines.Voice) string {
	if t.names == nil {
		t.collectNames()
	}
	passed := 0
	for _, l := range slices.Backward(v.Lines) {
		mayBeName := l.Role == lines.Own || l.Role == lines.Signature
		if l.Blank() || !mayBeName {
			continue
		}
		if name := t.names[strings.ToLower(strings.Trim(l.Text, "-* "))]; name != "" || passed == lines.MaxSignature {
			return name
		}
		passed++
	}
	return ""
}

func (t *thread) collectNames() {
	t.names = map[string]string{}
	for i := range t.messages {
		t.names[strings.ToLower(t.messages[i].Author)] = t.messages[i].Author
	}
	for _, m := range t.parts {
		for i := range m.Voices {
			name := m.Voices[i].Author()
			t.names[strings.ToLower(name)] = name
		}
	}
}

// opensWithReply reports whether the thread's first message answers what it quotes. It may instead pass
// on someone's mail, or have been written over an old one to save typing the list's address.
func (q *quoter) opensWithReply() bool {
	return q.related.get(func() bool {
		m, quoted, parsed := q.message, &q.voices[1], subject.Parse(q.message.Subject)
		lacksHeaders := m.Subject == "" || m.Date.IsZero()
		switch {
		case quoted.Forwarded || parsed.Forwarded:
			return false
		case parsed.Reply:
			return true
		case !m.Kind.Posted() && lacksHeaders:
			return true // its title is a guess
		case quoted.Subject != "":
			return sharesWords(m.Subject, quoted.Subject)
		}
		return sharesWords(m.Subject, q.fromFirstQuote())
	})
}

// fromFirstQuote returns the message's text from its first quoted line on.
func (q *quoter) fromFirstQuote() string {
	for _, v := range q.voices[1:] {
		if len(v.Lines) > 0 {
			return q.message.Text[v.Lines[0].Start:]
		}
	}
	return ""
}

func isReply(m *corpus.Message) bool {
	if m.ReplyTo != "" || len(m.References) > 0 {
		return true
	}
	parsed := subject.Parse(m.Subject)
	return parsed.Reply && !parsed.Forwarded
}

// sharesWords reports whether the text has half of a subject line's longer words.
func sharesWords(line, text string) bool {
	text = strings.ToLower(ascii.Head(text, 1<<16))
	words, shared := 0, 0
	for _, word := range subject.Words(ascii.Head(subject.Parse(line).Title, 200)) {
		if len(word) > 3 {
			words++
			if strings.Contains(text, word) {
				shared++
			}
		}
	}
	return shared*2 >= words
}

// recoverMessage makes a message of voice n. Its id depends on the host's text alone, so it stays the
// same as the thread grows.
func (q *quoter) recoverMessage(n int) corpus.Message {
	host, v := q.message, &q.voices[n]
	suffix := "~q" + strconv.Itoa(n)
	m := corpus.Message{
		ID: cmp.Or(host.ID, host.Key) + suffix, Key: cmp.Or(host.Key, host.ID) + suffix, Kind: host.Kind, Topic: host.Topic, Position: host.Position,
		Subject: v.Subject, Author: v.Author(), Date: v.Date(host.Date),
		Places: slices.Clone(host.Places), License: host.License, Fidelity: corpus.Rendered, Recovered: true,
	}
	if m.Author == "" {
		m.Author = q.signer(v)
	}
	m.Text, m.Spans = dequote(host.Text, v)
	return m
}

// dequote writes a voice's lines without their marks, their common indentation and what machines added.
func dequote(source string, v *lines.Voice) (string, []corpus.Span) {
	written := slices.DeleteFunc(slices.Clone(v.Lines), func(l *lines.Line) bool {
		return l.Blank() || l.Role == lines.Debris || l.Role == lines.Footer || l.Role == lines.Attribution
	})
	indent := len(source)
	for _, l := range written {
		indent = min(indent, ascii.Blanks.Skip(source[l.Body:l.End], 0))
	}
	var text strings.Builder
	var copied []lines.Line
	for i, l := range written {
		if i > 0 && l.Start != written[i-1].End {
			text.WriteByte('\n')
			copied = append(copied, lines.Line{End: int32(text.Len())})
		}
		text.WriteString(strings.TrimRight(source[int(l.Body)+indent:l.End], " \t\n"))
		text.WriteByte('\n')
		copied = append(copied, lines.Line{Text: l.Text, End: int32(text.Len()), Role: l.Role})
	}
	return text.String(), spansOf(copied)
}
