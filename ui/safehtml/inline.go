// Package safehtml turns text that others wrote into HTML. No markup in that text reaches a page.
package safehtml

import (
	"html"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"errlore/internal/lazy"
	"errlore/text/words"
)

var linkOrCode = lazy.Regexp("https?://[^\\s<>\"`]+|`[^`'\\s](?:[^`\\n]*[^`\\s])?`")

// Inline escapes prose, links its addresses, and sets what stands between backticks as code.
// The backticks stay, since in a shell command they mean something.
func Inline(prose string) template.HTML {
	if !strings.Contains(prose, "://") && !strings.Contains(prose, "`") {
		return template.HTML(html.EscapeString(prose))
	}
	var out strings.Builder
	done := 0
	for _, span := range linkOrCode().FindAllStringIndex(prose, -1) {
		out.WriteString(html.EscapeString(prose[done:span[0]]))
		found := prose[span[0]:span[1]]
		if found[0] == '`' {
			out.WriteString("<code>" + html.EscapeString(found) + "</code>")
		} else {
			found = trimAddress(found)
			out.WriteString(`<a rel="nofollow ugc noopener" href="` + html.EscapeString(found) + `">` + html.EscapeString(found) + "</a>")
		}
		done = span[0] + len(found)
	}
	out.WriteString(html.EscapeString(prose[done:]))
	return template.HTML(out.String())
}

// trimAddress leaves out the punctuation of the sentence around an address.
func trimAddress(address string) string {
	if strings.Contains(address, "(") {
		return strings.TrimRight(address, ".,;:!?'")
	}
	return strings.TrimRight(address, ".,;:!?')]")
}

// Highlight escapes a text and marks the given lower-case words. Neighbours share one mark.
func Highlight(text string, wanted []string) template.HTML {
	var out strings.Builder
	done, at, open := 0, 0, false
	for token := range words.Scan(text) {
		start := at + strings.Index(text[at:], token.Text)
		if start < at {
			continue
		}
		if at = start + len(token.Text); !slices.Contains(wanted, strings.ToLower(token.Text)) {
			continue
		}
		gap := text[done:start]
		if open && !bridges(gap) {
			out.WriteString("</mark>")
			open = false
		}
		out.WriteString(html.EscapeString(gap))
		if !open {
			out.WriteString("<mark>")
		}
		out.WriteString(html.EscapeString(token.Text))
		done, open = at, true
	}
	if open {
		out.WriteString("</mark>")
	}
	out.WriteString(html.EscapeString(text[done:]))
	return template.HTML(out.String())
}

// bridges reports whether what stands between two marked words is too slight to part them.
func bridges(gap string) bool {
	for word := range strings.FieldsFuncSeq(gap, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !words.Stop(words.Term(word)) {
			return false
		}
	}
	return len(gap) < 24 && !strings.Contains(gap, "\n")
}

// WebLink returns an address from a source if it is fit to link to, or "".
func WebLink(address string) string {
	if strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://") {
		return address
	}
	return ""
}
