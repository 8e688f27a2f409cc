package guide

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"errlore/text/ascii"
	"errlore/text/clue"
	"errlore/text/shorten"
)

const (
	// Of a long log, the guide reads the errors and this many bytes of its start and its end.
	headSize, tailSize = 4 << 10, 12 << 10
	// maxLine bounds the line that is shown as the match.
	maxLine = 300
	// When another error comes first, a sign needs the confidence despiteRival, and keeps the share besideRival.
	despiteRival, besideRival = 0.7, 0.4
)

// Match is the entry that explains a paste.
type Match struct {
	*Entry
	// Line is where the paste shows it, and Word what the line names: the missing module, say.
	Line, Word string
	// Confidence is the chance that the remedy helps, as the entry's author judges it.
	Confidence float64
	// rivalled says that the paste first shows another error, which may be the real one.
	rivalled bool
}

// Find returns the entry that explains a paste whose errors have been read, or nil.
func Find(paste string, errors []clue.Error) *Match {
	text := inView(paste, errors)
	seen := scan(text)
	if len(seen) == 0 {
		return nil
	}
	best := strongest(seen, text)
	m := &Match{Entry: best.entry, Line: best.line(text), Word: best.word, Confidence: best.confidence}
	if m.rivalled = best.hasRival(text, errors, seen); !m.rivalled {
		return m
	}
	if m.role == warning || m.Confidence < despiteRival {
		return nil
	}
	m.Confidence = math.Round(100*m.Confidence*besideRival) / 100
	return m
}

// inView bounds the work, whatever the size of the log.
func inView(paste string, errors []clue.Error) string {
	if len(paste) <= headSize+tailSize {
		return paste
	}
	head, tail := paste[:headSize], ascii.Tail(paste, tailSize)
	parts := []string{head}
	for _, e := range errors {
		if placeOf(e, head) < 0 && placeOf(e, tail) < 0 {
			parts = append(parts, e.Text)
		}
	}
	return strings.Join(append(parts, tail), "\n\n")
}

// placeOf finds an error by its start, since the rest may have been unwrapped. It gives -1 if it is not there.
func placeOf(e clue.Error, text string) int { return strings.Index(text, ascii.Head(e.Text, 40)) }

// strongest picks the first failure of the strongest role, and of the entries for that message, the surest.
// Echoes come in any order, so of those it picks the surest.
func strongest(seen []sighting, text string) sighting {
	first := slices.MinFunc(seen, func(a, b sighting) int { return cmp.Compare(a.entry.role, b.entry.role) })
	best := first
	for _, s := range seen {
		competes := s.entry == first.entry || s.entry.role == echo || s.touches(first.reading, text)
		if s.entry.role == first.entry.role && competes && s.confidence > best.confidence {
			best = s
		}
	}
	return best
}

// touches reports whether two readings share a line.
func (r reading) touches(other reading, text string) bool {
	from, to := min(r.end, other.end), max(r.start, other.start)
	return from >= to || !strings.Contains(text[from:to], "\n")
}

// crashes are too generic to be a paste's main error, yet they leave other ranks to hang or be killed.
var crashes = []string{"Segmentation fault", "SIGSEGV", "core dumped", "MPI_ABORT was invoked", "called MPI_Abort"}

// hasRival reports whether the paste shows another failure, of which this may be the echo.
func (s sighting) hasRival(text string, errors []clue.Error, seen []sighting) bool {
	isRival := func(e clue.Error) bool { return s.yieldsTo(e, text, seen) }
	switch {
	case s.entry.role == root:
		return false
	case s.entry.role == warning:
		return slices.ContainsFunc(errors, isRival)
	case s.entry.role == echo && ascii.Contains(text[:s.start], crashes...):
		return true
	}
	main := slices.IndexFunc(errors, func(e clue.Error) bool { return !e.Generic })
	return main >= 0 && isRival(errors[main])
}

func (s sighting) yieldsTo(e clue.Error, text string, seen []sighting) bool {
	at := placeOf(e, text)
	if at < 0 { // It was wrapped, or taken out of an envelope.
		return s.entry.role != cause && !s.entry.Explains(e.Text)
	}
	for _, other := range seen {
		noCause := other.entry == s.entry || other.entry.role > s.entry.role
		if noCause && other.touches(reading{start: at, end: at}, text) {
			return false
		}
	}
	if at > s.start { // What follows a failure is its echo.
		return s.entry.role == warning
	}
	return s.entry.role != cause || !s.givesReasonFor(text[at:s.start])
}

// givesReasonFor reports whether it stands so near the start of an error that the two are one message. A shell's
// "line 9:" starts a message of its own: the script went on after the first error.
func (s sighting) givesReasonFor(before string) bool {
	breaks, fromShell := strings.Count(before, "\n"), strings.HasPrefix(string(s.phrase), "line #:")
	if fromShell {
		return breaks == 0
	}
	return breaks <= 4
}

// line returns the whole lines of a reading, as one.
func (r reading) line(text string) string {
	start := ascii.InLine.SkipBackUpTo(text, r.start, maxLine/2)
	end := ascii.InLine.SkipUpTo(text, r.end, maxLine)
	return shorten.Text(ascii.Squeeze(strings.ToValidUTF8(text[start:end], "")), maxLine)
}

// Explains reports whether a short text shows the entry's failure.
func (e *Entry) Explains(text string) bool {
	return slices.ContainsFunc(scan(text), func(s sighting) bool { return s.entry == e })
}

// Overrules reports whether other advice is beside the point: the failure makes everything else fail, and
// the advice, with the problem that it answers, does not speak of it.
func (e *Entry) Overrules(advice string) bool {
	return e.role == root && !e.Explains(advice) && !slices.ContainsFunc(e.about, func(p phrase) bool { return p.isIn(advice) })
}

// IsCause reports whether it is why the paste's program failed, as far as the paste shows.
func (m *Match) IsCause() bool { return m.role != warning && !m.rivalled }

// RemedyFor returns the remedy with a word in the place of its {name}, or else with NAME.
func (e *Entry) RemedyFor(word string) string {
	for _, s := range e.signs {
		if _, rest, found := strings.Cut(string(s.phrase), "{"); found {
			name := ascii.Before(rest, "}")
			return strings.ReplaceAll(e.Remedy, "{"+name+"}", cmp.Or(word, strings.ToUpper(name)))
		}
	}
	return e.Remedy
}
