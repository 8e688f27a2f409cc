package ascii

import "strings"

// At returns s[i], or 0 outside s.
func At(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// Last returns the last byte of s, or 0.
func Last(s string) byte { return At(s, len(s)-1) }

// OneOf reports whether c is among the given bytes.
func OneOf(c byte, members string) bool { return strings.IndexByte(members, c) >= 0 }

// Head returns the first n bytes of s, to bound a scan. It may split a character.
func Head(s string, n int) string { return s[:min(len(s), n)] }

// Tail returns the last n bytes of s, likewise.
func Tail(s string, n int) string { return s[max(0, len(s)-n):] }

// TrimLeft drops the white space that s starts with.
func TrimLeft(s string) string { return s[Spaces.Skip(s, 0):] }

// Trim drops the white space around s.
func Trim(s string) string { return TrimLeft(s[:Spaces.SkipBack(s, len(s))]) }

// Squeeze puts one space for each run of white space, of any script, and none at the ends.
func Squeeze(s string) string {
	s = strings.TrimSpace(s)
	if Printable.Only(s) && !strings.Contains(s, "  ") {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for word := range strings.FieldsSeq(s) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}

// Field splits off the first word, and the white space after it.
func Field(s string) (word, rest string) {
	end := Solid.Skip(s, 0)
	return s[:end], TrimLeft(s[end:])
}

// FirstField returns what precedes the first white space.
func FirstField(s string) string { return Solid.Leading(s) }

// LastField returns what follows the last white space.
func LastField(s string) string { return s[Solid.SkipBack(s, len(s)):] }

// Before returns what precedes the first sep, or all of s.
func Before(s, sep string) string {
	head, _, _ := strings.Cut(s, sep)
	return head
}

// Number splits off a leading number of up to six digits.
func Number(s string) (n int, rest string, ok bool) {
	end := Digits.Skip(s, 0)
	if end == 0 || end > 6 {
		return 0, s, false
	}
	for i := range end {
		n = n*10 + int(s[i]-'0')
	}
	return n, s[end:], true
}

// Shaped reports whether s starts like the pattern, in which 9 stands for any digit.
func Shaped(s, pattern string) bool {
	if len(s) < len(pattern) {
		return false
	}
	for i := range len(pattern) {
		anyDigit := pattern[i] == '9' && Digits[s[i]]
		if s[i] != pattern[i] && !anyDigit {
			return false
		}
	}
	return true
}

// HasPrefix reports whether s starts with one of the prefixes, none of which is empty.
func HasPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(s) >= len(prefix) && s[0] == prefix[0] && s[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

// HasSuffix reports whether s ends with one of the suffixes, none of which is empty.
func HasSuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if len(s) >= len(suffix) && s[len(s)-1] == suffix[len(suffix)-1] && s[len(s)-len(suffix):] == suffix {
			return true
		}
	}
	return false
}

// Contains reports whether s holds one of the parts.
func Contains(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// AppendLower appends s with its ASCII letters in lower case.
func AppendLower(dst []byte, s string) []byte {
	for i := range len(s) {
		c := s[i]
		if Uppers[c] {
			c |= 0x20
		}
		dst = append(dst, c)
	}
	return dst
}

// OpenBrackets counts the round brackets that s leaves open.
func OpenBrackets(s string) int { return strings.Count(s, "(") - strings.Count(s, ")") }
