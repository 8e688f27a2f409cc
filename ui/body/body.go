// Package body cuts the text of a message into the blocks that a page shows.
package body

import (
	"html/template"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/text/lines"
	"errlore/text/shorten"
	"errlore/ui/figure"
	"errlore/ui/safehtml"
)

// How much of a message a page shows.
const (
	// Output longer than longOutput lines is folded after shownOutput of them.
	longOutput, shownOutput = 18, 10
	// A quote of up to shortQuote lines that a reply follows is the reply's context, and stays open.
	shortQuote = 4
	// maxBody and maxFolded bound, in bytes, a message's text and one fold of quotes or an attachment.
	maxBody   = 48 << 10
	maxFolded = 6 << 10
	maxBlocks = 200
)

// block is a paragraph, some output, a quote, or a fold. Kind is the name of its look.
type block struct {
	Kind  string
	Prose template.HTML
	Text  string
	// Folded is hidden behind Label until it is asked for.
	Label, Folded string
}

// Body is a message's text, ready to show.
type Body struct {
	Blocks []block
	// Cut says that the message has more than this.
	Cut  bool
	size int
}

func Of(m *corpus.Message) Body {
	var b Body
	var aside aside
	for role, text := range mendOutput(m).Blocks() {
		switch {
		case role == corpus.Debris:
		case !role.Telling() || strings.TrimSpace(text) == "":
			aside.add(role, text)
		default:
			b.addAside(&aside, true)
			b.addTelling(role, b.take(text, maxBody))
		}
	}
	b.addAside(&aside, false)
	for _, file := range m.Attachments {
		b.add(block{Kind: "attachment", Label: file.Name, Folded: b.take(file.Text, maxFolded)})
	}
	return b
}

// mendOutput returns the message with its code and output in whole blocks. It takes in the paragraphs
// that are code though they stand among sentences, and a stray line, such as the wrapped end of an error.
func mendOutput(m *corpus.Message) *corpus.Message {
	var spans []corpus.Span
	for _, span := range paragraphSpans(m) {
		n := len(spans)
		partsOutput := n >= 2 && spans[n-2].Role == corpus.Output && spans[n-1].Role == corpus.Own && span.Role == corpus.Output
		switch {
		case n >= 1 && spans[n-1].Role == span.Role:
			spans = spans[:n-1]
		case partsOutput && isStray(m.Text[:spans[n-2].End], m.Text[spans[n-2].End:spans[n-1].End]):
			spans = spans[:n-2]
		}
		spans = append(spans, span)
	}
	return &corpus.Message{Text: m.Text, Spans: spans}
}

// paragraphSpans parts a message at its blank lines, and makes Output of each paragraph that is.
func paragraphSpans(m *corpus.Message) (spans []corpus.Span) {
	end := 0
	for role, text := range m.Blocks() {
		for part := range strings.SplitAfterSeq(text, "\n\n") {
			end += len(part)
			span := corpus.Span{End: end, Role: role}
			if role == corpus.Own && lines.IsVerbatim(trimBlankLines(part)) {
				span.Role = corpus.Output
			}
			if part != "" {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// isStray reports whether what follows some output is nothing, or one unfinished line that touches it.
func isStray(before, between string) bool {
	line := strings.TrimSpace(between)
	if line == "" {
		return true
	}
	attached := !strings.HasSuffix(before, "\n\n") && !strings.HasPrefix(between, "\n")
	return attached && strings.Count(line, " ") > 1 && !strings.Contains(line, "\n") && !strings.ContainsAny(line[len(line)-1:], ".:?")
}

func (b *Body) add(one block) {
	if len(b.Blocks) >= maxBlocks {
		b.Cut = true
		return
	}
	b.Blocks = append(b.Blocks, one)
}

// take returns as much of a text as there is room for.
func (b *Body) take(text string, limit int) string {
	if limit = min(limit, maxBody-b.size); len(text) > limit {
		text, b.Cut = shorten.Bytes(text, limit), true
	}
	b.size += len(text)
	return text
}

func (b *Body) addTelling(role corpus.Role, text string) {
	if text = trimBlankLines(text); text == "" {
		return
	}
	switch {
	case len(text) >= 3 && lines.IsRule(strings.ReplaceAll(text, " ", "")):
		b.add(block{Kind: "rule"})
	case role == corpus.Output:
		b.add(outputBlock(text))
	case role == corpus.NewQuote:
		b.add(foldLong(block{Kind: "quote", Text: unquote(text)}))
	default:
		for _, paragraph := range paragraphs(dedent(text)) {
			b.add(block{Kind: "prose", Prose: safehtml.Inline(reflow(paragraph))})
		}
	}
}

// outputBlock leaves out Markdown's marks around code, which the box replaces and nobody wants to copy.
func outputBlock(text string) block {
	code := slices.DeleteFunc(strings.Split(text, "\n"), lines.IsFenceMark)
	return foldLong(block{Kind: "output", Text: strings.Join(lines.Dedent(code), "\n")})
}

func foldLong(long block) block {
	if lines := lineCount(long.Text); lines > longOutput {
		parts := strings.SplitN(long.Text, "\n", shownOutput+1)
		long.Text, long.Folded = strings.Join(parts[:shownOutput], "\n"), parts[shownOutput]
		long.Label = figure.Plural(lines-shownOutput, "more line")
	}
	return long
}

// aside gathers neighbouring quotes, attributions, signatures and footers into one fold.
type aside struct {
	text           strings.Builder
	quoted, signed bool
}

func (a *aside) add(role corpus.Role, text string) {
	a.text.WriteString(text)
	switch {
	case strings.TrimSpace(text) == "":
	case role == corpus.Quote || role == corpus.Attribution:
		a.quoted = true
	default:
		a.signed = true
	}
}

func (b *Body) addAside(a *aside, answered bool) {
	defer func() { *a = aside{} }()
	text := trimBlankLines(a.text.String())
	label := "Quoted text"
	switch {
	case text == "":
		return
	case answered && !a.signed && lineCount(text) <= shortQuote:
		b.add(block{Kind: "context", Text: unquote(b.take(text, maxFolded))})
		return
	case a.signed && a.quoted:
		label = "Signature and quoted text"
	case a.signed:
		label = "Signature"
	}
	b.add(block{Kind: "aside", Label: label, Folded: b.take(text, maxFolded)})
}

// OfExcerpt sets a remedy as its message has it: the lines that are code there, or stand indented,
// become blocks to copy.
func OfExcerpt(excerpt string, from *corpus.Message) Body {
	code := codeLines(from)
	var b Body
	var run []string
	flush := func() {
		if len(run) > 0 {
			b.add(outputBlock(strings.Join(run, "\n")))
		}
		run = nil
	}
	for line := range strings.SplitSeq(excerpt, "\n") {
		if code[strings.TrimSpace(line)] {
			run = append(run, line)
			continue
		}
		if flush(); strings.TrimSpace(line) != "" {
			b.add(block{Kind: "prose", Prose: safehtml.Inline(line), Text: line})
		}
	}
	flush()
	return b
}

// AsMarkdown gives an admin an excerpt to start from.
func (b Body) AsMarkdown() string {
	parts := make([]string, len(b.Blocks))
	for i, one := range b.Blocks {
		if parts[i] = one.Text; one.Kind == "output" {
			parts[i] = "```\n" + strings.TrimRight(one.Text+"\n"+one.Folded, "\n") + "\n```"
		}
	}
	return strings.Join(parts, "\n\n")
}

func codeLines(m *corpus.Message) map[string]bool {
	code := map[string]bool{}
	for role, text := range mendOutput(m).Blocks() {
		if role != corpus.Own && role != corpus.Output {
			continue
		}
		for line := range strings.Lines(text) {
			isCode := role == corpus.Output || lines.IsSetOff(line)
			if bare := strings.TrimSpace(line); bare != "" && isCode {
				code[bare] = true
			}
		}
	}
	return code
}
