package trace

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// MaxFrames is how many frames a stack keeps.
	MaxFrames    = 32
	maxCalls     = 2048 // frames of one stack that are looked at
	maxStacks    = 4096
	maxEntangled = 8 // stacks of one stream that can be printed at once
)

// Reader sorts frames into stacks.
type Reader struct {
	stacks []*Stack
	open   map[string][]*Stack // by stream, the newest last
	// causes holds the streams in which "Caused by" has announced the next stack.
	causes map[string]bool
	// crashed says that a heading has announced the crashing thread.
	crashed bool
	// stopped is the line on which gdb said that a signal came, and faulting the function that it named next.
	stopped  int
	faulting string
	// last is the dialect of the last frame.
	last *dialect
}

// Message is an error that shares the line of a frame.
type Message struct {
	Text string
	// IsCause marks it as the cause of the message above.
	IsCause bool
}

// Read takes the cursor's line if it is a frame.
func (r *Reader) Read(c *Cursor) (Message, bool) {
	// With a frame run into its line, C++'s "what():" would look like a call.
	if c.Text == "" || strings.HasPrefix(c.Text, "what():") {
		return Message{}, false
	}
	first, start, stream, label := c.Number, c.Start, c.Stream, c.Label
	found, d := readFrame(c)
	if d == nil {
		r.readHeading(c)
		return Message{}, false
	}
	r.last, c.lastFrame = d, c.Number
	if r.justStopped(first) {
		r.faulting, r.stopped = found.name, 0
	}
	if stream == "" && !d.labelled {
		stream = label
	}
	if s := r.stackFor(stream, d, found, first, start-found.above); s != nil {
		s.extend(found, c)
	}
	return Message{Text: found.message, IsCause: d.outermostFirst}, true
}

func (r *Reader) justStopped(line int) bool { return r.stopped > 0 && line-r.stopped <= 2 }

// ShowsError reports whether the cursor's line is an error by some dialect's layout, whatever its words.
func (r *Reader) ShowsError(c *Cursor) bool {
	closesTrace := r.last != nil && r.last.closingError != nil && c.Number-c.lastFrame <= 2 && !c.Indented
	if closesTrace && r.last.closingError(c.Text) {
		return true
	}
	return slices.ContainsFunc(index().loneErrors, func(is func(string) bool) bool { return is(c.Text) })
}

// readHeading notes the lines that stand between stacks.
func (r *Reader) readHeading(c *Cursor) {
	switch effect := effectOf(c.Text); {
	case effect == announcesCause:
		if r.causes == nil {
			r.causes = map[string]bool{}
		}
		r.causes[c.process()] = true
		r.endStacks(c)
	case effect == announcesSignal:
		r.stopped = c.Number
	case r.justStopped(c.Number) && c.Text[0] != '[':
		r.faulting, r.stopped = stoppedIn(c.Text), 0
	case effect == opensThread, effect == opensCrashedThread:
		r.crashed = effect == opensCrashedThread
		r.endStacks(c)
	case effect == opensCallers:
		if open := r.open[c.process()]; len(open) > 0 && len(open[len(open)-1].names) > 1 {
			r.endStacks(c)
		}
	case effect == endsStack:
		r.endStacks(c)
	}
}

// End is told of an error on the cursor's line, which ends most stacks.
func (r *Reader) End(c *Cursor) {
	if r.last == nil || !r.last.holdsErrors {
		r.endStacks(c)
	}
}

// endStacks closes the unnumbered stacks of the cursor's stream.
func (r *Reader) endStacks(c *Cursor) {
	for _, s := range r.open[c.process()] {
		if s.number == 0 {
			s.line = -1 << 30
		}
	}
}

// stackFor returns the stack that a frame extends, or nil for a frame that another rank has just printed.
func (r *Reader) stackFor(stream string, d *dialect, found call, line, start int) *Stack {
	if found.opens {
		return r.begin(stream, d, start)
	}
	var newest *Stack
	repeated := false
	for _, s := range slices.Backward(r.open[stream]) {
		tooFar := stream == "" && line-s.line > d.gap+1
		if s.dialect != d || tooFar {
			continue
		}
		if s.line > 0 && s.goesOnWith(found) {
			return s
		}
		if newest == nil {
			newest = s
		}
		repeated = repeated || s.hasJustShown(found)
	}
	switch {
	case repeated:
		return nil
	case newest != nil && newest.number > 0 && found.number > newest.number && !d.labelled:
		return newest // some frames were cut
	}
	return r.begin(stream, d, start)
}

func (r *Reader) begin(stream string, d *dialect, start int) *Stack {
	if len(r.stacks) == maxStacks {
		return nil
	}
	s := &Stack{Span: Span{Start: start, End: start}, dialect: d, chain: start, crashed: r.crashed}
	open := r.open[stream]
	if r.causes[stream] && len(open) > 0 {
		s.chain = open[len(open)-1].chain
	}
	delete(r.causes, stream)
	r.crashed = false
	if r.open == nil {
		r.open = map[string][]*Stack{}
	}
	r.open[stream] = append(open[max(0, len(open)-maxEntangled+1):], s)
	r.stacks = append(r.stacks, s)
	return s
}

// Best returns up to limit distinct stacks, the most telling first.
func (r *Reader) Best(limit int) []*Stack {
	for _, s := range r.stacks {
		if len(s.names) > 1 && s.names[0] == r.faulting {
			s.crashed = true
		}
		s.finish()
	}
	stacks := slices.DeleteFunc(r.stacks, (*Stack).isEmpty)
	slices.SortStableFunc(stacks, func(a, b *Stack) int {
		return cmp.Or(b.rank()-a.rank(), a.chain-b.chain, b.Start-a.Start) // the last cause in a chain is the root
	})
	var chosen []*Stack
	for _, s := range stacks {
		worthShowing := s.rank() > 0 || len(chosen) == 0
		if i := slices.IndexFunc(chosen, s.completes); i >= 0 {
			chosen[i] = s
		} else if len(chosen) < limit && worthShowing && !slices.ContainsFunc(chosen, s.repeats) {
			chosen = append(chosen, s)
		}
	}
	return chosen
}

// HasRead reports whether a frame of the named dialect was met. Ask before Best.
func (r *Reader) HasRead(dialect string) bool {
	return slices.ContainsFunc(r.stacks, func(s *Stack) bool { return s.dialect.name == dialect })
}
