package resolve

import (
	"regexp"
	"strings"

	"errlore/corpus"
	"errlore/text/ascii"
	"errlore/text/shorten"
)

// openingSize is that of the start of a question, in bytes.
const openingSize = 200

// render joins passages as they were written, but for the line breaks that a mailer put into sentences.
func (t *turn) render(first, last int) string {
	var out strings.Builder
	for i := first; i <= last; i++ {
		p := t.passages[i]
		if i > first {
			out.WriteString(t.separator(t.passages[i-1], p))
		}
		if p.end = min(p.end, p.start+maxPassageSize); p.code {
			out.WriteString(t.codeOf(p))
		} else {
			out.WriteString(ascii.Squeeze(t.textOf(p)))
		}
	}
	return withoutRepeatedLinks(out.String())
}

var bracketedLink = regexp.MustCompile(`\s?<(?:https?://|mailto:)([^<>\n]+?)/?>`)

// withoutRepeatedLinks drops the link that a mailer put after an address, as in "ssh example.org<http://example.org>".
// It breaks the command that holds it.
func withoutRepeatedLinks(text string) string {
	if !strings.Contains(text, "<http") && !strings.Contains(text, "<mailto:") {
		return text
	}
	var out strings.Builder
	from := 0
	for _, at := range bracketedLink.FindAllStringSubmatchIndex(text, -1) {
		if before, address := text[from:at[0]], text[at[2]:at[3]]; strings.HasSuffix(strings.TrimSuffix(before, "/"), address) {
			out.WriteString(before)
			from = at[1]
		}
	}
	return out.String() + text[from:]
}

func (t *turn) separator(before, p passage) string {
	gap := t.Text[before.end:p.start]
	breaks := strings.Count(gap, "\n")
	if breaks == 0 {
		return gap[:min(len(gap), 1)]
	}
	line := t.Text[strings.LastIndexByte(t.Text[:before.end], '\n')+1 : before.end]
	if breaks == 1 && !before.code && !p.code && continues(line, t.textOf(p)) {
		return " "
	}
	return "\n"
}

// codeOf returns a passage of code without its blank lines, and without the indent that all share.
func (t *turn) codeOf(p passage) string {
	start := len(strings.TrimRight(t.Text[:p.start], " \t"))
	shared := p.start - start
	var lines []string
	for line := range strings.Lines(t.Text[start:p.end]) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			lines, shared = append(lines, line), min(shared, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	for i := range lines {
		lines[i] = lines[i][shared:]
	}
	return strings.Join(lines, "\n")
}

// Opening returns the first sentences of a message, without its greeting.
func Opening(message *corpus.Message) string {
	const enough = 8
	t := read(message, enough, nil)
	var parts []string
	size := 0
	for _, p := range t.passages {
		opensPolitely := size == 0 && p.isPleasantry()
		if p.manners || opensPolitely {
			continue
		}
		if size > openingSize*2/3 && size+p.end-p.start > openingSize {
			break
		}
		p.end = min(p.end, p.start+2*openingSize)
		parts = append(parts, ascii.Squeeze(strings.ReplaceAll(t.textOf(p), "```", "")))
		size += len(parts[len(parts)-1]) + 1
	}
	if size == 0 {
		evidence := strings.TrimSpace(message.Evidence())
		parts = append(parts, ascii.Squeeze(strings.ToValidUTF8(evidence[:min(len(evidence), 2*openingSize)], "")))
	}
	return shorten.Text(strings.Join(parts, " "), openingSize)
}

// isPleasantry recognises a short sentence of thanks or apology that says nothing else.
func (p passage) isPleasantry() bool {
	return p.cues.has(gratitude|sorry) && !p.cues.has(success|works|fails|trouble) && p.words < 12 && p.technical == 0
}
