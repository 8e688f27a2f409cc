package clue

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/trace"
	"errlore/text/words"
)

const (
	tellingErrors = 24
	tellingTraces = 6
	tellingStack  = 16 << 10 // bytes of one trace
	contextLines  = 2
	chunkSize     = 1 << 20
)

// Telling returns the lines of a log that tell of its failure, in their order: each distinct error
// with the lines near it, and each distinct trace. It is empty when the log shows neither.
func Telling(log string) string { return read(log).telling() }

func (r *reading) telling() string {
	text := r.errors.text
	var spans []trace.Span
	for _, found := range varied(r.errors.found, tellingErrors) {
		if found.weight >= doubt {
			found.Span = withContext(text, found.Span)
		}
		spans = append(spans, found.Span)
	}
	for _, s := range r.stacks {
		spans = append(spans, withContext(text, tellingPart(s, text)))
	}
	return excerpt(text, spans)
}

// tellingPart returns a stack's lines, or its innermost part if it is huge.
func tellingPart(s *trace.Stack, text string) trace.Span {
	switch {
	case s.End-s.Start <= tellingStack:
		return s.Span
	case s.OutermostFirst():
		return trace.Span{Start: s.End - tellingStack + strings.IndexByte(text[s.End-tellingStack:s.End], '\n') + 1, End: s.End}
	}
	return trace.Span{Start: s.Start, End: s.Start + tellingStack}
}

// withContext widens a span by the lines around it, as far as they are not routine.
func withContext(text string, where trace.Span) trace.Span {
	for n := 0; n < contextLines && where.Start > 0; n++ {
		from := max(0, where.Start-maxErrorText)
		start := from + strings.LastIndexByte(text[from:where.Start-1], '\n') + 1
		tooLong := start == from && from > 0
		if tooLong || IsRoutine(text[start:where.Start]) {
			break
		}
		where.Start = start
	}
	for range contextLines {
		rest := text[where.End:min(len(text), where.End+maxErrorText)]
		end := strings.IndexByte(rest, '\n') + 1
		if end == 0 && where.End+len(rest) == len(text) {
			end = len(rest)
		}
		if end == 0 || IsRoutine(rest[:end]) {
			break
		}
		where.End += end
	}
	return where
}

var progressWords = ascii.WordsOf(`building compiling linking loading downloading installing scanning generating collecting entering leaving
	copying creating checking info debug step iteration epoch config.status`)

// IsRoutine reports whether a line is what builds and jobs print when all is well.
func IsRoutine(raw string) bool {
	l := parse(raw)
	first, _ := ascii.Field(strings.TrimLeft(l.Text, "*-[]% 0123456789"))
	first = strings.TrimSuffix(first, ":")
	return lines.IsTool(words.BaseName(first)) || progressWords.HasFold(first) || ascii.HasSuffix(l.Text, "... OK", "... yes", "... no") ||
		strings.Count(l.Text, " -") >= 4 || ascii.Contains(l.Text, "Entering directory", "Leaving directory", " -I/", " -D")
}

// excerpt returns the parts of a text that the spans cover, with a blank line at each gap.
func excerpt(text string, spans []trace.Span) string {
	slices.SortFunc(spans, func(a, b trace.Span) int { return a.Start - b.Start })
	var out []byte
	done := 0
	for _, where := range spans {
		if where.End <= done {
			continue
		}
		if where.Start > done && len(out) > 0 {
			out = append(bytes.TrimRight(out, "\n"), "\n\n"...)
		}
		out, done = append(out, text[max(where.Start, done):where.End]...), where.End
	}
	return strings.ToValidUTF8(string(out), "?")
}

// Reduce reads a log of any size in bounded memory, and returns text that fits in a paste. A log of up
// to 1 MiB is returned whole. Of a longer one it keeps the first lines, where banners and versions
// stand, and what Telling keeps; or the last lines, if nothing tells.
func Reduce(r io.Reader) (string, error) {
	const edge = 2 << 10
	var head, tail, kept string
	buffer := make([]byte, chunkSize+1)
	for held, first := 0, true; ; first = false {
		n, err := io.ReadFull(r, buffer[held:])
		atEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !atEnd {
			return "", err
		}
		chunk := string(buffer[:held+n])
		if first && atEnd {
			return chunk, nil
		}
		if first {
			head = strings.Clone(chunk[:strings.LastIndexByte(chunk[:edge], '\n')+1])
		}
		kept = Telling(kept + "\n\n" + chunk)
		if atEnd {
			if tail = chunk[max(0, len(chunk)-edge):]; kept != "" {
				tail = ""
			}
			return strings.ToValidUTF8(head+"\n"+kept+tail, "?"), nil
		}
		// The chunks overlap, so that a trace which one cuts is whole in the next.
		overlap := chunk[len(chunk)-2*tellingStack:]
		held = copy(buffer, overlap[strings.IndexByte(overlap, '\n')+1:])
	}
}
