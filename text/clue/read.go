package clue

import (
	"errlore/text"
	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/shorten"
	"errlore/text/trace"
	"errlore/text/version"
)

const (
	maxTraces   = 4
	maxFunction = 120
	// After enoughFailures distinct ones, no more could be listed. Only the lastPart of the text is then read, for how the run ended.
	enoughFailures = 200
	lastPart       = 128 << 10
)

// Read finds the clues in a text.
func Read(raw string) Clues { return read(raw).clues() }

// ReadTelling is Read and Telling for the cost of one.
func ReadTelling(raw string) (Clues, string) {
	r := read(raw)
	return r.clues(), r.telling()
}

// reading is what a text holds, the most telling first.
type reading struct {
	errors errorReader
	stacks []*trace.Stack
}

func read(raw string) *reading {
	errors, traces := scan(text.Plain(raw))
	errors.rank()
	return &reading{errors, traces.Best(tellingTraces)}
}

func (r *reading) clues() Clues {
	clues := Clues{Versions: version.ReadPlain(r.errors.text)}
	for _, found := range varied(r.errors.found, maxErrors) {
		found.Text = abridged(found.Text)
		clues.Errors = append(clues.Errors, found.Error)
	}
	limit := trace.MaxFrames
	for _, s := range r.stacks[:min(len(r.stacks), maxTraces)] {
		if !r.errors.isWrappers(s) {
			clues.Traces, limit = append(clues.Traces, framesOf(s, limit)), trace.MaxFrames/2 // the later traces tell less
		}
	}
	return clues
}

func framesOf(s *trace.Stack, limit int) Trace {
	frames := make(Trace, min(len(s.Frames), limit))
	for i := range frames {
		frames[i].Function = shorten.Bytes(s.Frames[i], maxFunction)
	}
	return frames
}

// scan gives each line of a plain text to the reader that knows it.
func scan(text string) (errors errorReader, traces trace.Reader) {
	errors = errorReader{text: text, seen: map[string]int{}, framesEnd: map[string]int{}}
	errors.around.lines = make([]trace.Span, 0, nearLines+1)
	lines := &source{text: text}
	for c := trace.NewCursor(lines); c.Next(); {
		if errors.counts[failure] >= enoughFailures {
			lines.skipTo(len(text) - lastPart)
		}
		if said, ok := traces.Read(c); ok {
			errors.readFrame(c, said)
		} else if errors.read(c, &traces) {
			traces.End(c)
		}
	}
	return errors, traces
}

// IsFrame reports whether one line, taken alone, is a frame of a stack trace.
func IsFrame(text string) bool {
	l := parse(ascii.Head(text, MaxLine))
	return l.IsFrame()
}

// IsError reports whether one line, taken alone, is clearly a program's report of a failure.
func IsError(text string) bool {
	l := parse(ascii.Head(text, MaxLine))
	l.Text = unbox(l.Text)
	found, w := judge(l.Text, isLogged(&l))
	sure := w != doubt || l.Prefixed || lines.HasTag(found)
	return w != nothing && found == l.Text && sure && !new(errorReader).isMention(&l)
}
