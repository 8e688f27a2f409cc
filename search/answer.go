package search

import (
	"slices"

	"errlore/corpus"
	"errlore/search/referral"
	"errlore/text/clue"
	"errlore/text/version"
)

// Answer is all that errlore has to say to a Query. Every interface shows it as it is, and decides nothing.
type Answer struct {
	Verdict Verdict
	// Headline says in a sentence what was found, and how far to trust it.
	Headline string
	// Clues is what was understood of the paste.
	Clues clue.Clues
	// Advice says what to collect next when the paste is too generic to tell.
	Advice string
	// Remedies are different things to try, best first. There are none when nothing is worth trying.
	Remedies []Remedy
	Results  []Result
	// Total counts the results that paging can reach; Facets counts the same by source and status.
	Total  int
	Facets Facets
	// Capped says that there may be more results than Total.
	Capped bool
	// FilteredOut says that the archive has close threads, and the filter lets none through. Advice then says why.
	FilteredOut bool
}

// Sure reports whether the first remedy may be called the fix.
func (a *Answer) Sure() bool { return len(a.Remedies) > 0 && a.Remedies[0].Confidence >= SureFrom }

// shown returns the results, and those that the remedies matched.
func (a *Answer) shown() (all []*Result) {
	for i := range a.Results {
		all = append(all, &a.Results[i])
	}
	for i := range a.Remedies {
		all = append(all, &a.Remedies[i].Matched)
	}
	return all
}

// Verdict says how far the first result can be trusted.
type Verdict string

// The verdicts.
const (
	Known   Verdict = "known"   // the first result shows this same error, on distinctive evidence
	Similar Verdict = "similar" // something close was found
	None    Verdict = "none"    // nothing is close; any results are weak
)

// Remedy is something to try for this paste.
type Remedy struct {
	*corpus.Remedy
	// Record is the thread that holds it. Matched is the one that resembles the paste: the same, or one that refers to it.
	Record  *corpus.Record
	Matched Result
	// Guide names the entry of the built-in guide that it is, if any. Record then has only a title and a source.
	Guide string
	// Confidence is the fitted chance that it is usable for this paste.
	Confidence float64
	// Answers is the error or question that it replied to, and Applies its platform and versions, where known.
	Answers, Applies string
	// Agreeing counts the threads that give this advice, its own among them.
	Agreeing int
	// VersionAdvice compares the paste's versions with the remedy's: "you have 2.1; fixed in 2.2".
	VersionAdvice string
	// Why makes up its score, and WhySure the log-odds of Confidence. They are set when the query asks.
	Why, WhySure []Factor
}

// Result is one thread, and the evidence for it.
type Result struct {
	Record *corpus.Record
	// Score is between 0 and 1.
	Score float64
	// Same says that the thread shows the paste's error, on distinctive evidence.
	Same bool
	// renamed says that it shows the error's wording with another name in it.
	renamed  bool
	Match    corpus.Excerpt
	Evidence Evidence
	// VersionAdvice compares the paste's versions with those of the thread's fix.
	VersionAdvice string
	// Elsewhere is nil unless another thread holds its fix.
	Elsewhere *referral.Referral
	// Why makes up its rank. It is set when the query asks.
	Why []Factor
}

// Remedy returns the thread's remedy for what matched, or nil: an admin's fix, else the first answer to the
// matching message, else the thread's fix.
func (r *Result) Remedy() *corpus.Remedy {
	fix := r.Record.Fix()
	matched := slices.IndexFunc(r.Record.Findings, func(f corpus.Finding) bool { return f.MessageID == r.Match.MessageID })
	if matched < 0 || r.Record.Status() == corpus.Curated {
		return fix
	}
	problem := r.Record.Findings[matched].Position
	answers := slices.IndexFunc(r.Record.Remedies, func(remedy corpus.Remedy) bool { return remedy.Problem == problem && remedy.Notable() })
	fixAnswers := fix != nil && fix.Problem == problem
	if fixAnswers || answers < 0 {
		return fix
	}
	return &r.Record.Remedies[answers]
}

// Evidence is what a thread shares with the paste.
type Evidence struct {
	// Errors are the thread's lines that match one of the paste's.
	Errors []string
	// Frames are the functions that both traces hold, innermost first.
	Frames []string
	// Trace is the thread's trace that lines up best with the paste's.
	Trace    clue.Trace
	Versions []version.Version
	// Words are the paste's words in Match, in lower case. They are set when the query asks.
	Words []string
}

// Factor is one feature's part in a score.
type Factor struct {
	Name          string
	Value, Weight float32
}

// Points is what it adds to the score.
func (f Factor) Points() float64 { return float64(f.Value * f.Weight) }

// Facets counts results by the values that a Filter can take, the most frequent first.
type Facets struct {
	Sources, Statuses []Count
	// Capped says that only the best results were counted.
	Capped bool
}

// Count is the number of results with one value.
type Count struct {
	Value string
	Count int
}
