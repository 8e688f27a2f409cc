package body

import (
	"strings"
	"unicode"

	"errlore/text/lines"
)

func lineCount(text string) int { return strings.Count(text, "\n") + 1 }

func trimBlankLines(text string) string {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	blank := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
	return text[strings.LastIndexByte(blank, '\n')+1:]
}

func unquote(text string) string { return dedent(trimBlankLines(lines.Dequote(text))) }

func dedent(text string) string { return strings.Join(lines.Dedent(strings.Split(text, "\n")), "\n") }

// paragraphs splits a text at blank lines.
func paragraphs(text string) (all []string) {
	var paragraph []string
	for line := range strings.SplitSeq(text+"\n", "\n") {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" {
			paragraph = append(paragraph, line)
		} else if len(paragraph) > 0 {
			all, paragraph = append(all, strings.Join(paragraph, "\n")), nil
		}
	}
	return all
}

// reflow takes out the breaks that a mailer put into sentences, so that they fit any screen.
func reflow(paragraph string) string {
	var out strings.Builder
	previous := ""
	for line := range strings.SplitSeq(paragraph, "\n") {
		// One space before a line is a mailer's, or what is left of a quote mark.
		if !strings.HasPrefix(line, "  ") {
			line = strings.TrimPrefix(line, " ")
		}
		switch {
		case lines.Reflows(previous, line):
			out.WriteByte(' ')
		case previous != "":
			out.WriteByte('\n')
		}
		out.WriteString(line)
		previous = line
	}
	return out.String()
}
