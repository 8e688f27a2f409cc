package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
	"errlore/text/words"
)

// No message ends on one of these.
var danglingWords = ascii.WordsOf(`a an the of to for in on at by with from into is are was be been has have not no and or but than
	that as could cannot can't unable while when undeclared named called`)

// withBeginning puts before an error the start that a mailer left on the line above, and returns
// where the whole starts.
func withBeginning(c *trace.Cursor, text string) (string, int) {
	above, word := &c.Previous, ascii.FirstField(text)
	if text != c.Text || above.Text == "" || !wasFull(above, text) || c.Prefixed || c.Indented || lines.IsLocation(word) {
		return text, c.Start
	}
	onlyTags := ascii.Last(above.Text) == ':' && lines.HasTag(above.Text) && !words.ReadAsSentence(above.Text) && !ascii.Contains(above.Text, "n function", ": In ")
	lostPrefix := above.Stream != "" && ascii.Lowers[word[0]] && !lines.HasTag(text)
	if onlyTags || lostPrefix {
		return above.Text + " " + text, above.Start
	}
	return text, c.Start
}

// wasFull reports whether a mailer would have broken the line before next. It leaves one long word whole.
func wasFull(l *trace.Line, next string) bool {
	wasWithinReach := l.Width <= lines.MaxWrap || !strings.Contains(l.Text, " ")
	return wasWithinReach && lines.LacksRoom(l.Width, next)
}

// unwrap adds to the error on the cursor's line the lines that continue it, and passes them.
func unwrap(c *trace.Cursor, text string) string {
	if !strings.HasSuffix(c.Text, text) && !strings.HasSuffix(text, c.Text) {
		return text
	}
	for n := 0; hasRoom(text, n) && continues(c, text); n++ {
		c.Next()
		text += " " + c.Text
	}
	return text
}

// hasRoom reports whether a message that has taken n more lines may take another. One that has yet to
// give its reason may grow longer.
func hasRoom(text string, n int) bool {
	if ascii.Last(text) == ':' || strings.Contains(text, "load shared object") {
		return n < 12 && len(text) < maxUnwrapped
	}
	return n < 5 && len(Untag(text)) < maxErrorText
}

// skipBlankAfterColon passes the blank line that double spacing puts between a colon and its message.
func skipBlankAfterColon(c *trace.Cursor) {
	below := c.Peek(2)
	if c.Peek(1).Text != "" || !mayContinue(c, below) || lines.StartsMessage(below.Text) {
		return
	}
	if below.Indented || mayBeHeaded(below.Text) {
		line := c.Line
		c.Next()
		c.Line = line
	}
}

// continues reports whether the line after the cursor's is the rest of the message in text.
func continues(c *trace.Cursor, text string) bool {
	if ascii.Last(text) == ':' || isOpen(text) || strings.HasPrefix(c.Text, "! ") {
		c.Gather()
	}
	if ascii.Last(text) == ':' {
		skipBlankAfterColon(c)
	}
	next := c.Peek(1)
	switch {
	case !mayContinue(c, next), !next.Indented && IsRoutine(next.Text) && !wasFull(&c.Line, next.Text):
		return false
	case ascii.Last(text) == ':':
		class := strings.Contains(ascii.LastField(text), ".") && !lines.IsLocation(ascii.LastField(text))
		belongs := next.Indented || class || !lines.StartsMessage(next.Text) || strings.HasPrefix(text, "Error in ")
		return belongs && !words.IsPersonal(next.Text)
	case strings.Contains(text, "details: call: ") && !strings.Contains(text, " error: "):
		return true // R names the call, and then its error
	case lines.StartsMessage(next.Text):
		return false
	case strings.HasPrefix(text, "Error in ") && !strings.Contains(text, " : ") && strings.Contains(text, "("):
		return true // R's call runs on to its colon
	case ascii.Last(text) == ',', danglingWords.Has(ascii.LastField(text)), next.Text == "Stop.", ascii.OpenBrackets(text) > 0 && ascii.OpenBrackets(next.Text) < 0:
		return true
	case c.Indented && next.Indented && isOverlong(&c.Previous) && ascii.Last(c.Previous.Text) == ':' && isUnfinished(c.Text):
		return ascii.Lowers[next.Text[0]] // a paragraph that the program filled below its heading
	}
	return wasWrapped(c, text)
}

// mayContinue rules out a line that another process printed, or that starts the next part of a report.
func mayContinue(c *trace.Cursor, next *trace.Line) bool {
	s := next.Text
	saysSomething := !isRule(s) || s == "***"
	if !saysSomething || next.Depth > c.Depth || isOfOtherProcess(c, next) || isPlace(s) {
		return false
	}
	nestsError := ascii.Last(c.Text) == ':' && strings.HasPrefix(s, "Error in ") // as R does
	opens := trace.Opens(s) && !nestsError
	return !opens && !namesCause(s) && !trace.AnnouncesCause(c.Text) && !strings.HasPrefix(s, "note: ") && !lines.IsListing(s) && !IsFrame(s)
}

func isRule(s string) bool {
	hasNoWords := !ascii.Alnums.Any(s) || strings.Contains(s, "----")
	return hasNoWords && isDecoration(s)
}

func isOfOtherProcess(c *trace.Cursor, next *trace.Line) bool {
	gainsPrefix := !c.Prefixed && next.Label == ""
	differs := gainsPrefix || next.Stream != c.Stream
	return next.Prefixed && differs
}

// isPlace recognises the "at src/solve.c:4" of a frame, but not Perl's "at a.pl line 4".
func isPlace(s string) bool {
	place, ok := strings.CutPrefix(s, "at ")
	if !ok {
		return s == "at"
	}
	return strings.ContainsAny(ascii.Before(place, " "), "./") && !strings.Contains(place, " line ")
}

// wasWrapped reports whether a mailer broke the cursor's line because the next word did not fit.
func wasWrapped(c *trace.Cursor, text string) bool {
	next := c.Peek(1)
	word := ascii.FirstField(next.Text)
	gainsIndent := next.Indented && !c.Indented
	wrapsElsewhere := isOverlong(&c.Previous) && !c.Flowed
	switch {
	case !wasFull(&c.Line, word) || next.Prefixed || gainsIndent || isOverlong(next) || wrapsElsewhere || changesSpeaker(next.Text):
		return false
	case ascii.OneOf(ascii.Last(text), ".!") || words.IsPersonal(next.Text) || lines.IsTool(word) || word == "checking" || ascii.HasPrefix(next.Text, "* ", "** ", "$ "):
		return false
	case c.Flowed:
		return true
	case isAnotherError(text, next.Text):
		return false
	}
	capitalised := ascii.Uppers[word[0]] && ascii.Lowers.All(strings.TrimRight(word[1:], ".,:"))
	return !capitalised || isOpen(text) || endsInCue(text, next.Text)
}

// isAnotherError recognises a tagged error, if the tag is long or is that of the error above.
func isAnotherError(text, next string) bool {
	tag := ascii.FirstField(next)
	longTag := len(tag) > 12 && !isOpen(text)
	standsAlone := longTag || strings.HasPrefix(text, tag)
	return standsAlone && lines.HasTag(next) && strings.Contains(next, ": ") && signOf(next).weight >= echo
}

// endsInCue reports whether a known phrase, such as "No such file or directory", spans a break.
func endsInCue(text, next string) bool {
	head := ascii.LastField(text)
	return ascii.Uppers[head[0]] && signOf(head+" "+next).weight >= crash
}

func isOverlong(l *trace.Line) bool {
	return l.Width > lines.MaxWrap+8 && strings.Count(l.Text, " ") > 3
}

// isOpen reports whether s ends inside brackets or quotes.
func isOpen(s string) bool {
	return ascii.OpenBrackets(s) > 0 || strings.Count(s, `"`)%2 == 1 ||
		strings.Count(s, "‘") > strings.Count(s, "’") || strings.Count(s, " '")+strings.Count(s, " `") > strings.Count(s, "'")/2+strings.Count(s, "`")
}
