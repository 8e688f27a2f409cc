package search

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"errlore/corpus"
	"errlore/search/focus"
	"errlore/text/shorten"
	"errlore/text/words"
)

// fewKeywords is how many words a query may have for each result's excerpt to be worth a read.
const fewKeywords = 4

// improveExcerpts finds better evidence than the opening for the remedies and the first result, and for a
// page when the query is a few words, which each excerpt is expected to show.
func (s *Searcher) improveExcerpts(ctx context.Context, p *paste, viewer corpus.Viewer, answer *Answer) error {
	reach, keywords := 1, !p.specific() && len(p.pairs) < fewKeywords
	if keywords {
		reach = defaultLimit
	}
	shown := answer.shown(reach)
	var ids []string
	for _, r := range shown {
		if r.Match != r.Record.Opening {
			continue
		}
		p.quoteRecord(r)
		// Reading a thread takes longer than the whole search, so it needs a passage there that the record lacks.
		worthReading := keywords || r.repeatsPaste
		if worthReading && p.shareShown(r) < enoughShown && !slices.Contains(ids, r.Record.ID) {
			ids = append(ids, r.Record.ID)
		}
	}
	threads, err := s.readThreads(ctx, viewer, len(ids), func(i int) string { return ids[i] })
	for _, r := range shown {
		if i := slices.Index(ids, r.Record.ID); i >= 0 && err == nil {
			p.quoteBestLines(r, texts(threads[i]))
		}
	}
	return err
}

// enoughShown is the share of a paste's words that make a title and an excerpt good evidence.
const enoughShown = 0.6

// quoteRecord quotes the best of the lines that a record holds.
func (p *paste) quoteRecord(r *Result) {
	var lines []corpus.Excerpt
	for _, finding := range r.Record.Findings {
		for _, e := range finding.Clues.Errors {
			lines = append(lines, corpus.Excerpt{MessageID: finding.MessageID, Text: e.Text})
		}
	}
	p.quoteBestLines(r, lines[:min(len(lines), maxRecordLines)])
}

// shareShown is how much of the paste a result's title and excerpt hold.
func (p *paste) shareShown(r *Result) float32 {
	return share(p.weightIn(r.Record.Title+"\n"+r.Match.Text), p.wholeWeight())
}

func (p *paste) wholeWeight() (whole float32) {
	for _, w := range p.words {
		whole += w.weight()
	}
	return whole
}

const maxRecordLines = 12

// readThreads reads whole threads on all cores. One that has just gone comes back empty.
func (s *Searcher) readThreads(ctx context.Context, viewer corpus.Viewer, count int, id func(int) string) ([]*corpus.Thread, error) {
	threads := make([]*corpus.Thread, count)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range threads {
		group.Go(func() (err error) {
			if threads[i], err = s.corpus.Thread(ctx, viewer, id(i)); errors.Is(err, corpus.ErrNotFound) {
				threads[i], err = &corpus.Thread{}, nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return threads, nil
}

// quoteBestLines keeps the excerpt unless other lines hold more of the paste.
func (p *paste) quoteBestLines(r *Result, texts []corpus.Excerpt) {
	const nearlyWhole = 0.95
	best, whole, budget := p.weightIn(r.Match.Text), p.wholeWeight(), maxExcerptSearch
	for _, text := range texts {
		searched := text.Text[:min(len(text.Text), budget)]
		if start, weight := p.bestLines(searched); weight > best {
			best, r.Match = weight, corpus.Excerpt{MessageID: text.MessageID, Text: around(text.Text, start)}
		}
		if budget -= len(searched); best >= nearlyWhole*whole {
			return
		}
	}
}

// maxExcerptSearch is how many bytes of a thread are searched for an excerpt.
const maxExcerptSearch = 256 << 10

// bestLines returns where the two lines start that hold the most of the paste, and how much that is.
func (p *paste) bestLines(text string) (start int, best float32) {
	var above []*word
	aboveStart := 0
	for _, line := range focus.Passages(text) {
		here := p.wordsOf(text[line.Start:line.End])
		if len(above) == 0 {
			aboveStart = line.Start
		}
		if weight := weightOf(append(above, here...)); weight > best {
			start, best = aboveStart, weight
		}
		above, aboveStart = here, line.Start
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
	if token.Kind == words.Position {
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

// texts returns all that is searched of a thread, but its title.
func texts(thread *corpus.Thread) []corpus.Excerpt {
	var all []corpus.Excerpt
	for i := range thread.Messages {
		all = append(all, corpus.Excerpt{MessageID: thread.Messages[i].ID, Text: thread.Messages[i].Evidence()})
	}
	if thread.Resolution.Markdown {
		all = append(all, corpus.Excerpt{MessageID: thread.Opening.MessageID, Text: thread.Resolution.Excerpt})
	}
	return all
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
	lines := strings.SplitAfterN(text[start:], "\n", maxExcerptLines+1)
	return clip(strings.TrimSpace(strings.Join(lines[:min(len(lines), maxExcerptLines)], "")))
}

func clip(text string) string { return shorten.Text(text, maxExcerpt) }
