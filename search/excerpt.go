package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/index/sketch"
	"errlore/text/lines"
	"errlore/text/shorten"
	"errlore/text/words"
)

// How much a line counts by where it stands. An error tells best whether a thread is about the reader's
// problem. A generic one tells little, and a remedy is shown anyway.
const errorCounts, genericCounts, remedyCounts = 1.3, 0.3, 0.4

// quoter seeks the lines of a thread that hold most of a paste.
type quoter struct {
	*paste
	best corpus.Excerpt
	// held is the weight of the paste's words in it.
	held float32
}

// closestLines returns the lines of a record that hold most of the paste, or else the thread's opening.
func (p *paste) closestLines(record *corpus.Record) corpus.Excerpt {
	const mostErrors = 12
	q := quoter{p, record.Opening, p.weightIn(record.Opening.Text)}
	errors := 0
	for _, finding := range record.Findings {
		for _, e := range finding.Clues.Errors {
			counts := float32(errorCounts)
			if e.Generic {
				counts = genericCounts
			}
			if errors++; errors <= mostErrors {
				q.consider(corpus.Excerpt{MessageID: finding.MessageID, Text: e.Text}, counts)
			}
		}
	}
	for _, kept := range record.Gist {
		q.consider(kept, 1)
	}
	for i := range record.Remedies {
		remedy := &record.Remedies[i]
		if mayDoBetter := q.held == 0 || remedyCounts*p.weightOfHashes(remedy.Words) > q.held; mayDoBetter {
			q.consider(corpus.Excerpt{MessageID: cmp.Or(remedy.MessageID, record.Opening.MessageID), Text: remedy.Excerpt}, remedyCounts)
		}
	}
	return q.best
}

func (q *quoter) consider(text corpus.Excerpt, counts float32) {
	if start, held := q.bestLines(text.Text); counts*held > q.held {
		q.best, q.held = corpus.Excerpt{MessageID: text.MessageID, Text: around(text.Text, start)}, counts*held
	}
}

// A thread repeats a paste when it holds repeatedPairs of its pairs of words. An excerpt should then hold enoughShown of it.
const repeatedPairs, enoughShown = 0.8, 0.7

// findRepeat reads the first thread, in the rare case that it repeats the paste in lines that its record lacks.
func (s *Searcher) findRepeat(ctx context.Context, p *paste, viewer corpus.Viewer, first *found) error {
	const fewestPairs, mostSearched = 3, 256 << 10
	if first.features[pairsInThread] < repeatedPairs || len(p.pairs) < fewestPairs {
		return nil
	}
	r := p.result(*first)
	shown, showsFailure := r.Match, len(r.Evidence.Errors)+len(r.Evidence.Frames) > 0
	if showsFailure || p.weightIn(shown.Text) >= enoughShown*weightOf(p.words) {
		return nil
	}
	threads, err := s.readThreads(ctx, viewer, []found{*first})
	if err != nil {
		return err
	}
	q, left := quoter{p, shown, p.weightIn(shown.Text)}, mostSearched
	for _, text := range texts(threads[0]) {
		text.Text = text.Text[:min(len(text.Text), left)]
		left -= len(text.Text)
		q.consider(text, 1)
	}
	first.match = q.best
	return nil
}

// bestLines returns where the two lines start that hold the most of the paste, and how much that is.
func (p *paste) bestLines(text string) (start int, best float32) {
	var above []*word
	aboveStart := 0
	for lineStart, lineEnd := range lines.Pieces(text) {
		here := p.wordsOf(text[lineStart:lineEnd])
		if len(above) == 0 {
			aboveStart = lineStart
		}
		if weight := weightOf(append(above, here...)); weight > best {
			start, best = aboveStart, weight
		}
		above, aboveStart = here, lineStart
	}
	return start, best
}

// wordsOf returns the paste's words that a text holds, whole or as parts of identifiers.
func (p *paste) wordsOf(text string) (held []*word) {
	for token := range words.Scan(text) {
		held = p.appendWords(held, token)
	}
	return held
}

func (p *paste) appendWords(held []*word, token words.Token) []*word {
	if token.Kind == words.Position || !p.starts.MayHold(token.Text) {
		return held
	}
	lexeme := p.lexicon.LookUp(token.Text)
	if w := p.wordAt.Get(lexeme.Hash); w != nil && !w.stop {
		held = append(held, w)
	}
	for _, part := range lexeme.Parts {
		if w := p.wordAt.Get(part.Hash); w != nil && !w.stop {
			held = append(held, w)
		}
	}
	return held
}

func (p *paste) weightIn(text string) float32 { return weightOf(p.wordsOf(text)) }

func (p *paste) weightOfHashes(hashes []uint32) (weight float32) {
	for _, h := range hashes {
		if w := p.wordAt.Get(sketch.Hash(h)); w != nil {
			weight += w.weight()
		}
	}
	return weight
}

// weightOf counts each word once.
func weightOf(held []*word) (weight float32) {
	for i, w := range held {
		if !slices.Contains(held[:i], w) {
			weight += w.weight()
		}
	}
	return weight
}

// around returns a few lines from the one that holds an offset.
func around(text string, offset int) string {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	if offset-start > maxExcerpt/2 {
		start = offset
	}
	after := strings.SplitAfterN(text[start:], "\n", maxExcerptLines+1)
	return clip(strings.TrimSpace(strings.Join(after[:min(len(after), maxExcerptLines)], "")))
}

func clip(text string) string { return shorten.Text(text, maxExcerpt) }
