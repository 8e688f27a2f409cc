package search

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"errlore/corpus"
	"errlore/index"
	"errlore/index/sketch"
	"errlore/text/ascii"
	"errlore/text/words"
)

// Limits on an exact search, which must read each thread that may hold the text.
const (
	maxExactCandidates = 1000
	maxExactReads      = 200
	maxExactWords      = 24
	exactResults       = 40 // unless a later page is asked for
	exactReadsAtOnce   = 20
)

// findExact finds the threads that hold the text as it is, from a word's start to a word's end.
// Only white space may differ, since mailers wrap lines.
func (s *Searcher) findExact(ctx context.Context, p *paste, query Query) ([]found, error) {
	suspects, err := s.suspects(ctx, p, query)
	if err != nil {
		return nil, err
	}
	wanted := strings.Fields(query.Text)
	enough := min(max(exactResults, query.Offset+2*query.Limit), maxResults)
	var all []found
	for some := range slices.Chunk(suspects[:min(len(suspects), maxExactReads)], exactReadsAtOnce) {
		threads, err := s.readThreads(ctx, query.Viewer, some)
		if err != nil {
			return nil, err
		}
		for i, thread := range threads {
			if match, ok := quotation(thread, wanted); ok {
				some[i].match, some[i].closeness = match, 1
				all = append(all, some[i])
			}
		}
		if len(all) >= enough {
			all = all[:enough]
			break
		}
	}
	preferSolved(all)
	return all, s.refer(ctx, query.Viewer, all[:min(len(all), referringThreads)])
}

// readThreads reads whole threads on all cores. One that has just gone comes back empty.
func (s *Searcher) readThreads(ctx context.Context, viewer corpus.Viewer, wanted []found) ([]*corpus.Thread, error) {
	threads := make([]*corpus.Thread, len(wanted))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range threads {
		group.Go(func() (err error) {
			if threads[i], err = s.corpus.Thread(ctx, viewer, wanted[i].ID); errors.Is(err, corpus.ErrNotFound) {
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

// suspects returns the threads that hold the text's words, and seem to hold them in its order.
func (s *Searcher) suspects(ctx context.Context, p *paste, query Query) ([]found, error) {
	request, err := s.plan(ctx, p, query)
	if err != nil {
		return nil, err
	}
	request.Limit = maxExactCandidates
	terms, pairs := p.certainties(query.Text)
	for _, term := range terms {
		request.Require = append(request.Require, []string{term})
	}
	candidates, err := s.rank(ctx, p, request)
	if err != nil {
		return nil, err
	}
	var all []found
	for _, c := range candidates {
		lacks := func(p sketch.Probe) bool { return !c.question.Has(p) && !c.replies.Has(p) }
		if c.full() || !slices.ContainsFunc(pairs, lacks) {
			all = append(all, found{comparison: c})
		}
	}
	return s.withRecords(ctx, query, all)
}

// certainties returns terms and pairs that every thread has which holds the text. What surrounds it there
// decides whether its first and last words are whole, so they are in no pair, and whether a number is indexed.
func (p *paste) certainties(text string) (terms []string, pairs []sketch.Probe) {
	var run []*index.Stem
	for token := range words.Scan(text) {
		if token.Kind != words.Word {
			continue
		}
		word := p.lexicon.LookUp(token.Text).Stem
		if !word.Stop && !ascii.Digits[token.Text[0]] {
			terms = append(terms, word.Term)
		}
		if run = append(run, word); len(run) == maxExactWords {
			break
		}
	}
	for i := 2; i < len(run)-1; i++ {
		pairs = append(pairs, sketch.NewProbe(run[i-1].Hash.Then(run[i].Hash)))
	}
	return terms, pairs
}

// full reports whether the thread is too long for its sketch to hold all its pairs.
func (c *comparison) full() bool {
	return max(len(c.question), len(c.replies)) >= sketch.BloomSize(index.MaxThreadPairs)
}

// quotation returns the lines of a thread that hold the fields, with any white space between them.
func quotation(thread *corpus.Thread, fields []string) (corpus.Excerpt, bool) {
	wanted := strings.Join(fields, " ")
	longest := slices.MaxFunc(fields, func(a, b string) int { return len(a) - len(b) })
	for _, text := range append(texts(thread), corpus.Excerpt{MessageID: thread.Opening.MessageID, Text: thread.Title}) {
		if !strings.Contains(text.Text, longest) {
			continue
		}
		squeezed := ascii.Squeeze(text.Text)
		if at := strings.Index(squeezed, wanted); at >= 0 {
			start := unsqueezed(text.Text, strings.Count(squeezed[:at], " "))
			return corpus.Excerpt{MessageID: text.MessageID, Text: around(text.Text, start)}, true
		}
	}
	return corpus.Excerpt{}, false
}

// unsqueezed returns where a text's field of some number starts.
func unsqueezed(text string, number int) (start int) {
	for field := range strings.FieldsSeq(text) {
		start += strings.Index(text[start:], field)
		if number--; number < 0 {
			break
		}
		start += len(field)
	}
	return start
}
