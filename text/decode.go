// Package text turns bytes and HTML into plain text, and hides what is private in it.
package text

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sevenBitMarks are the bytes that give away the charsets whose text can also be valid UTF-8.
var sevenBitMarks = map[string]string{"iso-2022-jp": "\x1b", "utf-16le": "\x00", "utf-16be": "\x00"}

// DecodeAs turns a page or a part of a mail into text, as a browser would: by its byte order mark, its
// Content-Type (which may be empty) or its meta tag, and else as Windows-1252. Unlike a browser it keeps
// valid UTF-8, since editors and archivers convert a page and leave its label.
func DecodeAs(data []byte, contentType string) string {
	encoding, name, _ := charset.DetermineEncoding(data, contentType)
	passesForUTF8 := sevenBitMarks[name] != "" && bytes.Contains(data, []byte(sevenBitMarks[name]))
	if passesForUTF8 || !utf8.Valid(data) {
		data, _ = encoding.NewDecoder().Bytes(data) // these decoders replace what they cannot read
	}
	return strings.TrimPrefix(string(data), "\ufeff")
}

// Decode is DecodeAs for plain text that has no label. Logs and list archives hold what many programs
// wrote, so each line is read by itself.
func Decode(data []byte) string {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if utf8.Valid(data) {
		return string(data)
	}
	var out strings.Builder
	for line := range bytes.Lines(data) {
		out.WriteString(DecodeAs(line, ""))
	}
	return out.String()
}

// NewReader reads a stream as UTF-8, or as its byte order mark says.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// Clean returns valid UTF-8 with no NUL, whose lines end in LF alone.
func Clean(text string) string {
	text = strings.ReplaceAll(text, "\x00", "")
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	if utf8.ValidString(text) { // many times faster than ToValidUTF8's own scan
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
