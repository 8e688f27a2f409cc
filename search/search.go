package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/internal/linear"
	"errlore/search/focus"
	"errlore/search/referral"
	"errlore/text/clue"
)

// defaultLimit is the size of a page when the query gives none.
const defaultLimit = 10

// Search answers a paste.
func (s *Searcher) Search(ctx context.Context, query Query) (Answer, error) {
	p := newPaste(query.Text)
	defer p.release()
	threads, err := s.findAny(ctx, p, query)
	if err != nil {
		return Answer{}, err
	}
	if len(threads) > 0 && !query.Exact {
		if err := s.findRepeat(ctx, p, query.Viewer, &threads[0]); err != nil {
			return Answer{}, err
		}
	}
	all := p.worthShowing(threads)
	answer := Answer{Clues: p.clues, Total: len(all), Capped: p.isCapped(query, all), Facets: facets(all)}
	if len(all) == 0 || !all[0].same {
		answer.Advice = p.advice()
	}
	// Any one thread's remedy for "Killed" would be a guess.
	if answer.Advice == "" || answer.Advice == wholeOutput || p.form == focus.Letter {
		answer.Remedies = s.remedies(choose(s.offers(p, threads)), query.Why)
	}
	answer.Verdict = p.verdict(&answer, all)
	answer.Headline = p.headline(&answer)
	if err := s.lookPastFilter(ctx, query, &answer); err != nil {
		return answer, err
	}
	if answer.Results, err = s.results(ctx, p, query, page(all, query.Offset, query.Limit)); err != nil {
		return answer, err
	}
	if query.Highlight {
		for _, r := range answer.shown() {
			p.highlight(r)
		}
	}
	return answer, nil
}

// results gives the evidence for a page of threads, and where else their fixes are.
func (s *Searcher) results(ctx context.Context, p *paste, query Query, page []found) ([]Result, error) {
	if err := s.refer(ctx, query.Viewer, page); err != nil {
		return nil, err
	}
	results := make([]Result, len(page))
	for i, f := range page {
		if results[i] = p.result(f); query.Why {
			results[i].Why = factors(new(f.inputs(&p.best)).terms(p.form), s.model.Threads, new(p.lifts(f.comparison))[:]...)
		}
	}
	for i := range results {
		if r := &results[i]; r.Elsewhere == nil && r.Same {
			r.Elsewhere = solvedAmong(r.Record, results)
		}
	}
	return results, nil
}

// Related returns the other threads that show the same error as a thread, solved ones first, and which
// thread holds its fix if another does.
func (s *Searcher) Related(ctx context.Context, viewer corpus.Viewer, record *corpus.Record, limit int) ([]Result, *referral.Referral, error) {
	all, p, err := s.showingSame(ctx, viewer, record)
	if err != nil {
		return nil, nil, err
	}
	defer p.release()
	slices.SortStableFunc(all, func(a, b found) int { return b.record.Status().Strength() - a.record.Status().Strength() })
	var related []Result
	for _, f := range page(all, 0, limit) {
		related = append(related, p.result(f))
	}
	stated, err := referral.From(ctx, s.corpus, viewer, record)
	return related, cmp.Or(stated, solvedAmong(record, related)), err
}

// showingSame searches for a thread's first failure.
func (s *Searcher) showingSame(ctx context.Context, viewer corpus.Viewer, record *corpus.Record) ([]found, *paste, error) {
	var clues clue.Clues
	if first := slices.IndexFunc(record.Findings, func(f corpus.Finding) bool { return len(f.Clues.Errors)+len(f.Clues.Traces) > 0 }); first >= 0 {
		clues = record.Findings[first].Clues
	}
	var text strings.Builder
	for _, e := range clues.Errors {
		text.WriteString(e.Text + "\n")
	}
	for _, frame := range slices.Concat(clues.Traces...) {
		text.WriteString(frame.Function + "\n")
	}
	p := readPaste(text.String(), clues)
	all, err := s.find(ctx, p, Query{Viewer: viewer})
	return slices.DeleteFunc(all, func(f found) bool { return !f.same || f.record.ID == record.ID }), p, err
}

// found is a candidate with its record.
type found struct {
	*comparison
	record    *corpus.Record
	closeness float32
	score     float64
	// match is set when the excerpt is already known.
	match corpus.Excerpt
	// elsewhere is set once referred is.
	elsewhere *referral.Referral
	referred  bool
}

func (s *Searcher) candidates(ctx context.Context, p *paste, query Query) ([]*comparison, error) {
	request, err := s.plan(ctx, p, query)
	if err != nil {
		return nil, err
	}
	ranked, err := s.rank(ctx, p, request)
	p.crowded = len(ranked) >= request.Limit
	return ranked, err
}

// referringThreads is how many of the best threads may offer the fix of another that they refer to.
const referringThreads = 5

// find returns, best first, the threads that may be shown or may offer a remedy.
func (s *Searcher) find(ctx context.Context, p *paste, query Query) ([]found, error) {
	ranked, err := s.candidates(ctx, p, query)
	if err != nil {
		return nil, err
	}
	var all []found
	for place, c := range ranked {
		f := found{comparison: c, closeness: p.closeness(c)}
		isClose := f.same || f.closeness >= fair
		wanted := isClose || place < offeringThreads
		if wanted && len(all) < maxResults {
			all = append(all, f)
		}
	}
	if all, err = s.withRecords(ctx, query, all); err != nil {
		return nil, err
	}
	preferSolved(all)
	p.preferWording(all)
	if all, err = s.withKnownIssue(ctx, p, query, all); err != nil {
		return nil, err
	}
	return all, s.refer(ctx, query.Viewer, all[:min(len(all), referringThreads)])
}

// worthShowing keeps what is close to the paste, and what is only a little so if there is no better.
func (p *paste) worthShowing(threads []found) []found {
	var all []found
	for _, f := range threads {
		fillsPage := f.closeness >= weak && len(all) <= defaultLimit && !f.outclassedBy(threads[0].comparison)
		if f.same || f.closeness >= fair || fillsPage {
			all = append(all, f)
		}
	}
	score(all)
	return all
}

// outclassedBy reports whether another thread shows the same error, and this one is nowhere near.
func (f *found) outclassedBy(other *comparison) bool {
	farBehind := f.rank < other.rank-2*rankScale || f.closeness < faint
	return other.same && farBehind
}

// withRecords keeps the threads that the store, too, lets the viewer see and the filter through.
func (s *Searcher) withRecords(ctx context.Context, query Query, all []found) ([]found, error) {
	if len(all) == 0 {
		return nil, nil
	}
	ids := make([]string, len(all))
	for i := range all {
		ids[i] = all[i].ID
	}
	records, err := s.corpus.Records(ctx, query.Viewer, ids)
	if err != nil {
		return nil, err
	}
	for i := range all {
		if len(records) > 0 && records[0].ID == all[i].ID {
			all[i].record, records = records[0], records[1:]
		}
	}
	return slices.DeleteFunc(all, func(f found) bool { return f.record == nil || !query.Filter.Allows(f.record) }), nil
}

// statusLift is what a status adds to the rank of a thread that shows the same error. The model already
// favours one that has any remedy.
var statusLift = map[corpus.Status]float32{corpus.Curated: 2, corpus.Accepted: 0.5, corpus.Confirmed: 0.4}

// preferSolved breaks near ties between threads that show the same error. They only trade places
// with each other, so no status lifts a different error above the same one.
func preferSolved(all []found) {
	var places []int
	var same []found
	for i, f := range all {
		if f.same {
			places, same = append(places, i), append(same, f)
		}
	}
	lifted := func(f found) float32 { return f.rank + statusLift[f.record.Status()] }
	slices.SortStableFunc(same, func(a, b found) int { return cmp.Compare(lifted(b), lifted(a)) })
	for i, place := range places {
		all[place] = same[i]
	}
}

// preferWording puts first the threads that have the message with another name, when those before them only mention
// the paste's name. Beside a thread that is close, the name tells more than the message.
func (p *paste) preferWording(all []found) {
	if opensClose(all) {
		return
	}
	has := func(f found) float32 { return linear.Flag(f.same || p.sharesWording(f.comparison)) }
	slices.SortStableFunc(all, func(a, b found) int { return cmp.Compare(has(b), has(a)) })
}

// rankScale is the gap in rank over which a score falls to about a third.
const rankScale = 12

// score blends each thread's own closeness with the first's, less by how far behind that it is.
func score(all []found) {
	for i := range all {
		behind := math.Exp(float64(all[i].rank-all[0].rank) / rankScale)
		all[i].score = math.Sqrt(float64(all[0].closeness*all[i].closeness) * behind)
		if i > 0 {
			all[i].score = min(all[i].score, all[i-1].score)
		}
	}
}

func page(all []found, offset, limit int) []found {
	if limit <= 0 {
		limit = defaultLimit
	}
	all = all[min(max(offset, 0), len(all)):]
	return all[:min(limit, len(all))]
}
