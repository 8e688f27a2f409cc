package lines

import (
	"iter"
	"strings"

	"errlore/text/ascii"
)

// maxPiece is the size at which a line is cut, in case its breaks were lost.
const maxPiece = 240

// Pieces yields where each line of a text starts and ends, but for the blank ones. A long line gives several.
func Pieces(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); {
			line := text[start:min(start+maxPiece, len(text))]
			if end := strings.IndexByte(line, '\n'); end >= 0 {
				line = line[:end+1]
			} else if end := strings.LastIndexAny(line, " \r\t/"); end > 0 && start+len(line) < len(text) {
				line = line[:end+1]
			}
			if strings.TrimSpace(line) != "" && !yield(start, start+len(line)) {
				return
			}
			start += len(line)
		}
	}
}

// Statements is Pieces, with the lines that a mailer broke in mid-sentence taken together, as far as they fit in one.
func Statements(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		from, to, above := 0, 0, ""
		for start, end := range Pieces(text) {
			line := strings.TrimSpace(text[start:end])
			isOpen := start == to && end-from <= maxPiece && !ascii.OneOf(ascii.Last(above), ".?!")
			if !isOpen || !Continues(above, line) {
				if above != "" && !yield(from, to) {
					return
				}
				from = start
			}
			to, above = end, line
		}
		if above != "" {
			yield(from, to)
		}
	}
}
