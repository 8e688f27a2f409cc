package search

import (
	"cmp"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/index"
	"errlore/index/sketch"
	"errlore/text/clue"
	"errlore/text/words"
)

// Limits on what a result shows.
const (
	maxExcerpt      = 400 // bytes
	maxShownErrors  = 3
	maxShownFrames  = 5
	maxExcerptLines = 4
	// shownLikeness is how like one of the paste's errors a thread's line must be to count as evidence.
	shownLikeness = 0.4
)

// result gives the evidence that a thread's record holds.
func (p *paste) result(f found) Result {
	r := Result{Record: f.record, Score: f.score, Same: f.same, renamed: p.renames(f.comparison), Elsewhere: f.elsewhere}
	p.showErrors(&r, f.comparison)
	p.showTrace(&r, f.comparison)
	p.showVersions(&r, &f)
	if r.Match = cmp.Or(f.match, r.Match); r.Match.Text == "" {
		r.Match = p.closestLines(f.record)
	}
	return r
}

// matchedKeys returns, for each of the paste's errors, the key of the thread's closest line, if that is close.
// Beside a cause, a line such as "Execution halted" is no match.
func (p *paste) matchedKeys(c *comparison) (keys []sketch.Hash) {
	hasCause := p.cause() >= 0
	for rank := range p.errors {
		counts := p.errors[rank].telling() || !hasCause
		if key := c.errors[rank].key; counts && c.errors[rank].line >= shownLikeness && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (p *paste) showErrors(r *Result, c *comparison) {
	keys := p.matchedKeys(c)
	for _, key := range keys[:min(len(keys), maxShownErrors)] {
		if line, ok := errorWithKey(r.Record, key); ok {
			r.Evidence.Errors = append(r.Evidence.Errors, line.Text)
			if r.Match.Text == "" {
				r.Match = corpus.Excerpt{MessageID: line.MessageID, Text: clip(line.Text)}
			}
		}
	}
}

func errorWithKey(record *corpus.Record, key sketch.Hash) (corpus.Excerpt, bool) {
	for _, finding := range record.Findings {
		for _, e := range finding.Clues.Errors {
			if sketch.HashOf(e.Key) == key {
				return corpus.Excerpt{MessageID: finding.MessageID, Text: e.Text}, true
			}
		}
	}
	return corpus.Excerpt{}, false
}

// showTrace picks the thread's trace that lines up best with one of the paste's.
func (p *paste) showTrace(r *Result, c *comparison) {
	if c.features[anyAlignment] == 0 {
		return
	}
	var best float32
	var messageID string
	for _, finding := range r.Record.Findings {
		for _, trace := range finding.Clues.Traces {
			if aligned, shared := p.alignNamed(trace); aligned > best {
				best, messageID = aligned, finding.MessageID
				r.Evidence.Trace, r.Evidence.Frames = trace, shared
			}
		}
	}
	noTellingLine := r.Match.Text == "" || !p.specific()
	if best >= otherTrace && noTellingLine {
		frames := r.Evidence.Frames[:min(len(r.Evidence.Frames), maxShownFrames)]
		r.Match = corpus.Excerpt{MessageID: messageID, Text: clip(strings.Join(frames, "\n"))}
	}
}

func (p *paste) alignNamed(trace clue.Trace) (best float32, shared []string) {
	hashes := index.FrameHashes(trace)
	frames := make([]step, len(hashes))
	for depth, h := range hashes {
		if frames[depth] = p.step(h); frames[depth].frame != nil && !slices.Contains(shared, trace[depth].Function) {
			shared = append(shared, trace[depth].Function)
		}
	}
	for rank := 0; rank < len(p.traces) && shared != nil; rank++ {
		best = max(best, p.align(rank, frames).whole*p.traces[rank].weight)
	}
	return best, shared
}

// highlight notes the words of a result's excerpt that the paste holds in some form.
func (p *paste) highlight(r *Result) {
	var held []*word
	for token := range words.Scan(r.Match.Text) {
		held = p.appendWords(held[:0], token)
		if !slices.ContainsFunc(held, func(w *word) bool { return w.whole }) {
			continue
		}
		if lower := strings.ToLower(token.Text); !slices.Contains(r.Evidence.Words, lower) {
			r.Evidence.Words = append(r.Evidence.Words, lower)
		}
	}
}
