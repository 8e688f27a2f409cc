package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentence makes one of a phrase such as an error's text.
func Sentence(phrase string) string {
	if phrase = strings.TrimSpace(phrase); phrase == "" {
		return ""
	}
	if last, _ := utf8.DecodeLastRuneInString(phrase); !strings.ContainsRune(".!?”…", last) {
		phrase += "."
	}
	// An address or a file's name keeps its case.
	if word, _, _ := strings.Cut(phrase, " "); strings.ContainsAny(strings.TrimRight(word, "."), "/._") {
		return phrase
	}
	first, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToUpper(first)) + phrase[size:]
}
