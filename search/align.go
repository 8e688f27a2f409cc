package search

import (
	"math"

	"errlore/index"
	"errlore/index/sketch"
)

// Two traces are aligned as FaST does it (github.com/irving-muller/FaST), in linear time.
// A frame weighs its rarity over a power of its depth. Equal frames earn both their weights, less
// for the gap between their depths. The sum is divided by the weight of both traces. So for
//
//	paste:  pack exchange step main
//	thread: copy pack exchange solve main
//
// pack and exchange earn three quarters of their weights, and main a little.

var (
	depthWeights = curve(func(depth float64) float64 { return math.Pow(1+depth, -0.7) })
	flatWeights  = curve(func(depth float64) float64 { return math.Pow(1+depth, -0.3) })
	topWeights   = curve(func(depth float64) float64 { return math.Exp(-0.5 * depth) })
	gapDiscounts = curve(func(gap float64) float64 { return math.Exp(-0.3 * gap) })
)

func curve(at func(float64) float64) (values [index.MaxFrames]float32) {
	for i := range values {
		values[i] = float32(at(float64(i)))
	}
	return values
}

// traceMatch is how well a trace of the thread lines up with one of the paste's.
type traceMatch struct {
	// whole weighs all frames, and top only the first few.
	whole, top float32
	// ours and theirs are the shares of each trace that the other holds, at any depth. names is
	// like whole, with depth counting less.
	ours, theirs, names float32
	// frames counts the functions that both name near their tops, and evidence sums their squared rarities.
	evidence float32
	frames   int
}

func (p *paste) compareTrace(c *comparison, trace sketch.Hashes, inQuestion bool) {
	if len(p.traces) == 0 {
		return
	}
	c.features[threadHasTrace] = 1
	var buffer [index.MaxFrames]step
	frames, shared := buffer[:min(trace.Len(), index.MaxFrames)], false
	for depth := range frames {
		frames[depth] = p.step(trace.At(depth))
		shared = shared || frames[depth].frame != nil
	}
	if !shared {
		return
	}
	for rank, ours := range p.traces {
		match := p.align(rank, frames)
		if match.whole > c.traces[rank].whole {
			c.traces[rank] = match
		}
		c.raise(anyAlignment, match.whole)
		c.raise(topAlignment, match.top*ours.weight)
		c.raise(pasteAligned, match.ours*ours.weight)
		c.raise(threadAligned, match.theirs*ours.weight)
		c.raise(namesAligned, match.names*ours.weight)
		if inQuestion {
			c.raise(questionAlignment, match.whole*ours.weight)
		}
		if len(ours.frames) > 0 && frames[0].frame == ours.frames[0] {
			c.raise(topFrame, frames[0].rarity*ours.weight)
		}
	}
	c.features[alignment] = c.traces[0].whole
}

// step is a frame of a thread's trace. Its frame is nil if the paste lacks it; its rarity is then a guess.
type step struct {
	frame  *frame
	rarity float32
}

func (p *paste) step(h sketch.Hash) step {
	if f := p.frameAt.Get(h); f != nil {
		return step{f, f.rarity}
	}
	if h&index.Unnamed != 0 {
		return step{rarity: 0.3}
	}
	return step{rarity: 0.6}
}

// align lines up a thread's trace with one of the paste's.
func (p *paste) align(rank int, steps []step) (match traceMatch) {
	var ours, theirs, top, names float32
	for depth, f := range p.traces[rank].frames {
		f.taken = 0
		ours += f.rarity * depthWeights[depth]
		top += f.rarity * topWeights[depth]
		names += f.rarity * f.rarity * flatWeights[depth]
	}
	for depth, s := range steps {
		theirs += s.rarity * depthWeights[depth]
		top += s.rarity * topWeights[depth]
		names += s.rarity * s.rarity * flatWeights[depth]
		f := s.frame
		if f == nil || int(f.taken) >= len(f.depths[rank]) {
			continue
		}
		at := int(f.depths[rank][f.taken])
		f.taken++
		earned := s.rarity * gapDiscounts[max(at-depth, depth-at)]
		match.whole += earned * (depthWeights[depth] + depthWeights[at])
		match.top += earned * (topWeights[depth] + topWeights[at])
		match.ours += s.rarity * depthWeights[at]
		match.theirs += s.rarity * depthWeights[depth]
		match.names += s.rarity * s.rarity * (flatWeights[depth] + flatWeights[at])
		if max(at, depth) < 8 && f.taken == 1 && f.named {
			match.evidence += s.rarity * s.rarity
			match.frames++
		}
	}
	match.whole, match.top, match.names = share(match.whole, ours+theirs), share(match.top, top), share(match.names, names)
	match.ours, match.theirs = share(match.ours, ours), share(match.theirs, theirs)
	return match
}

func (p *paste) compareFrames(c *comparison) {
	var all, held float32
	for _, f := range p.frames {
		if f.untested() {
			continue
		}
		if all += f.weight(); !f.ruledOut(c.Hit) {
			held += f.weight()
			c.raise(rarestFrame, f.weight()*f.rarity/2)
		}
	}
	c.features[framesInThread] = share(held, all)
}
