package resolve

import (
	"slices"
	"strings"
	"unicode"

	"errlore/corpus"
	"errlore/internal/lazy"
	"errlore/text/clue"
	"errlore/text/lines"
	"errlore/text/shorten"
)

// Limits on the lines that are kept of one error.
const (
	maxNamed, maxNamedSize = 8, 300
	// leastNamed is the fewest words that tell a message from a name or a setting.
	leastNamed = 3
)

// block is a paragraph, a list item, a table's row or a fenced block of a section.
type block struct {
	start, end int
	text       string
	code       bool
	// named holds the lines of the error that it shows or quotes.
	named []string
}

// blocksOf relies on the readers of documentation, which put each paragraph on one line and fence all code.
func blocksOf(text string) (blocks []block) {
	at, fenced := 0, false
	for line := range strings.Lines(text) {
		isFence := strings.TrimLeft(strings.TrimSpace(line), "-0123456789. ") == "```"
		switch {
		case fenced && !isFence:
			blocks[len(blocks)-1].end = at + len(line)
		case fenced:
			blocks[len(blocks)-1].end, fenced = at+len(line), false
		case strings.TrimSpace(line) != "":
			blocks, fenced = append(blocks, block{start: at, end: at + len(line), code: isFence}), isFence
		}
		at += len(line)
	}
	for i := range blocks {
		blocks[i].text = strings.TrimRight(text[blocks[i].start:blocks[i].end], "\n")
	}
	return blocks
}

func spansOf(blocks []block) (spans []corpus.Span) {
	for _, b := range blocks {
		role := corpus.Own
		if b.code {
			role = corpus.Output
		}
		if last := len(spans) - 1; last >= 0 && spans[last].Role == role {
			spans = spans[:last]
		}
		spans = append(spans, corpus.Span{End: b.end, Role: role})
	}
	return spans
}

var (
	// failureTalk is how a manual speaks of something going wrong.
	failureTalk = lazy.Regexp(`(?i)error|\b(debug\w*|warnings?|fail(s|ed|ures?|ing)?|crash\w*|abort\w*|exceptions?|problems?|issues?|complain\w*|troubleshoot\w*|rejected|killed|symptoms?)\b`)
	// messageTalk announces the very words that a program prints.
	messageTalk = lazy.Regexp(`(?i)\b(errors?|warnings?|exceptions?|says|(fails?|crash(es)?|exits?|aborts?|rejected|killed) with)\b`)
	// errorName is a one-word name of a failure, such as CrashLoopBackOff or hipErrorOutOfMemory.
	errorName = lazy.Regexp(`^(?:(?:[A-Z]+[a-z]+){3,}|[a-z]+Error[A-Z]\w+|[A-Z]\w{3,}Error)$`)
	// errorList is a heading under which each further one is a message.
	errorList = lazy.Regexp(`(?i)\b(errors|warnings|error messages)\b`)
	// denial is how most messages say that something is wrong.
	denial    = lazy.Regexp(`(?i)\b(not|cannot|no|unable|invalid|illegal|unknown|missing|too (many|few|large|long))\b|n['’]t\b`)
	raised    = lazy.Regexp(`^\w*(?:Error|Warning|Exception): `)
	quotation = lazy.Regexp("`([^`]+)`|\"([^\"]+)\"|“([^”]+)”|(?:^|\\s)['‘](.{8,}?)['’](?:$|[\\s.,:])")
)

// nameErrors finds the errors that each block shows. A manual is full of scripts that print errors of
// their own, so code counts only where it starts with an error or the words beside it speak of a failure.
func nameErrors(heading string, blocks []block) {
	for i := range blocks {
		b := &blocks[i]
		if !b.code {
			b.named = quotedErrors(b.text)
			continue
		}
		before, after := proseAt(blocks, i-1), proseAt(blocks, i+1)
		spokenOf := failureTalk().MatchString(heading + "\n" + before + "\n" + proseAt(blocks, i-2) + "\n" + after)
		if top := strings.SplitN(b.text+"\n", "\n", 3)[1]; spokenOf || clue.IsError(strings.TrimSpace(top)) {
			b.named = shownErrors(b.text, announcesError(before))
		}
	}
}

func proseAt(blocks []block, i int) string {
	if i < 0 || i >= len(blocks) || blocks[i].code {
		return ""
	}
	return blocks[i].text
}

// announcesError tells "you will see this error:" from "to avoid this error, run:".
func announcesError(paragraph string) bool {
	sentence := paragraph[strings.LastIndex(paragraph, ". ")+1:]
	leadsOn := !strings.HasSuffix(sentence, ".")
	return leadsOn && messageTalk().MatchString(sentence) && !cuesOf(sentence).has(workaround|command|cure|instead) && len(quotedErrors(sentence)) == 0
}

// shownErrors returns the errors of a code block. Of one that was announced as an error, every line of output
// counts, unless it has a stack trace, whose other lines are the same for any error.
func shownErrors(code string, announced bool) (named []string) {
	clues := clue.Read(code)
	announced = announced && len(clues.Traces) == 0
	for _, e := range clues.Errors {
		named = append(named, e.Text)
	}
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		known := slices.ContainsFunc(named, func(e string) bool { return strings.Contains(e, line) || strings.Contains(line, e) })
		isMessage := announced || raised().MatchString(line)
		if isMessage && !known && !lines.IsTyped(line) && !clue.IsFrame(line) {
			named = append(named, line)
		}
	}
	return worthNaming(named)
}

// quotedErrors returns the errors that a paragraph or a heading quotes, or else is.
func quotedErrors(paragraph string) (named []string) {
	spoken := messageTalk().MatchString(quotation().ReplaceAllString(paragraph, " "))
	for _, match := range quotation().FindAllStringSubmatch(paragraph, -1) {
		quote := strings.Join(match[1:], "")
		isCommand := lines.IsTyped(quote) || strings.Contains(quote, " -") || strings.HasPrefix(quote, "-")
		spokenOf := spoken && !isCommand
		if spokenOf || len(clue.Read(quote).Errors) > 0 {
			named = append(named, quote)
		}
	}
	if first, _, _ := strings.Cut(paragraph, " | "); len(named) == 0 && len(first) <= maxNamedSize && clue.IsError(first) {
		named = append(named, first)
	}
	return worthNaming(named)
}

// headingErrors is quotedErrors for a title's last heading, which is often the message itself or a question around it.
func headingErrors(title string) []string {
	headings := strings.Split(title, corpus.HeadingJoint)
	heading := headings[len(headings)-1]
	listed := len(headings) > 1 && errorList().MatchString(headings[len(headings)-2])
	if named := quotedErrors(heading); len(named) > 0 {
		return named
	}
	var named []string
	if listed || len(clue.Read(heading).Errors) > 0 || denial().MatchString(heading) {
		named = []string{heading}
	}
	if failureTalk().MatchString(heading) {
		named = append(named, strings.FieldsFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) })...)
	}
	return worthNaming(named)
}

func worthNaming(all []string) (named []string) {
	for _, line := range all {
		line = shorten.Bytes(line, maxNamedSize)
		isMessage := len(strings.Fields(line)) >= leastNamed || errorName().MatchString(line)
		if isMessage && len(named) < maxNamed && !slices.Contains(named, line) {
			named = append(named, line)
		}
	}
	return named
}
