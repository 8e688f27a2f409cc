package resolve

import (
	"cmp"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/shorten"
	"errlore/text/words"
)

const (
	// worthQuoting is the merit from which a passage adds more to an excerpt than it takes from the reader.
	worthQuoting = 0.11
	// worthApart is the merit that a passage needs to be quoted when it is not beside a better one.
	worthApart = 0.3
	// maxRuns bounds the stretches that are taken from one message.
	maxRuns = 4
	// omission stands where words between two runs are left out.
	omission = "\n…\n"
	// goesOnMark ends an excerpt that is not complete without the rest of its message.
	goesOnMark = " …"
	// A block of code longer than wholeCode cannot be shown whole, and at least cutCode of it is.
	wholeCode, cutCode = corpus.MaxRemedy - 100, 350
)

// run is adjoining passages, from first to last.
type run struct{ first, last int }

// excerpt is what is quoted as one remedy.
type excerpt struct {
	runs []run
	size int
	// peak is the merit of its best passage, and mass the sum over all.
	peak, mass float32
}

// findExcerpts returns the parts of a message that tell what to do, the best first.
func (t *turn) findExcerpts() []excerpt {
	var excerpts []excerpt
	used := make([]bool, len(t.passages))
	for range maxRuns {
		best, ok := t.bestRun(used)
		peak, mass := t.meritOf(best)
		slight := len(excerpts) > 0 && peak < worthApart
		if !ok || slight {
			break
		}
		best = t.completed(best, used)
		for i := best.first; i <= best.last; i++ {
			used[i] = true
		}
		best = t.trimmed(best)
		size := t.sizeOf(best) + len(omission)
		at := slices.IndexFunc(excerpts, func(e excerpt) bool { return e.size+size <= corpus.MaxRemedy })
		if t.leadsElsewhere(best, excerpts, at) {
			if best.last--; best.last < best.first {
				continue
			}
		}
		if at < 0 {
			at, excerpts = len(excerpts), append(excerpts, excerpt{})
		}
		e := &excerpts[at]
		e.runs, e.size, e.peak, e.mass = append(e.runs, best), e.size+size, max(e.peak, peak), e.mass+mass
	}
	return excerpts
}

// leadsElsewhere reports whether a run ends by announcing what another excerpt than its own holds.
func (t *turn) leadsElsewhere(r run, excerpts []excerpt, own int) bool {
	holder := slices.IndexFunc(excerpts, func(e excerpt) bool {
		return slices.ContainsFunc(e.runs, func(next run) bool { return next.first == r.last+1 })
	})
	return holder >= 0 && holder != own && t.announces(r.last)
}

// bestRun returns the run of unused passages that has most merit and fits an excerpt.
func (t *turn) bestRun(used []bool) (best run, found bool) {
	var most float32
	for from := range t.passages {
		var total float32
		for r := (run{from, from}); t.mayQuote(r.last, used) && t.fits(r); r.last++ {
			if total += t.passages[r.last].merit - worthQuoting; !found || total > most {
				best, most, found = r, total, true
			}
			if total < 0 {
				break // a later start does better
			}
		}
	}
	return best, found
}

func (t *turn) mayQuote(i int, used []bool) bool {
	return i >= 0 && i < len(t.passages) && !used[i] && !t.passages[i].manners
}

// fits reports whether a run can be shown. Only its last passage may be cut, and only if no excerpt could hold it.
func (t *turn) fits(r run) bool {
	size := t.sizeOf(r)
	if last := t.sizeOf(run{r.last, r.last}); last > wholeCode {
		size += cutCode - last
	}
	return size <= corpus.MaxRemedy
}

func (t *turn) sizeOf(r run) (size int) {
	for _, p := range t.passages[r.first : r.last+1] {
		size += p.end - p.start + 1
	}
	return size
}

func (t *turn) meritOf(r run) (peak, mass float32) {
	for _, p := range t.passages[r.first:min(r.last+1, len(t.passages))] {
		peak, mass = max(peak, p.merit), mass+p.merit
	}
	return peak, mass
}

// completed adds what a run makes no sense without: the commands that it announces, the rest of its
// list of steps, the advice that follows, and the sentence that it leans on.
func (t *turn) completed(r run, used []bool) run {
	for t.mayQuote(r.last+1, used) && t.goesOn(r) {
		longer := run{r.first, r.last + 1}
		for t.announces(r.last) && longer.first < r.last && !t.fits(longer) {
			longer.first++ // the command matters more than the opening
		}
		if !t.fits(longer) {
			break
		}
		r = longer
	}
	for range 2 {
		if longer := (run{r.first - 1, r.last}); t.leansBack(r.first) && t.mayQuote(longer.first, used) && t.fits(longer) {
			r = longer
		}
	}
	return r
}

func (t *turn) goesOn(r run) bool {
	return t.announces(r.last) || t.goesOnListing(r) || t.goesOnAdvising(r.last)
}

// goesOnAdvising reports whether the next sentence says what to do.
func (t *turn) goesOnAdvising(i int) bool {
	return t.adjoins(i, i+1) && t.passages[i+1].cues.has(advice|command|workaround|cure|upgrade)
}

// announces reports whether a passage only makes sense with the one after it.
func (t *turn) announces(i int) bool {
	if t.passages[i].code || !t.adjoins(i, i+1) {
		return false
	}
	last, next := t.Text[t.passages[i].end-1], t.passages[i+1]
	shown := next.code || next.cues.has(link)
	leadsOn := shown && last != '.' && last != '?' && last != '!'
	return t.endsInColon(t.passages[i]) || leadsOn || isItemNumber(t.textOf(t.passages[i]))
}

func (t *turn) endsInColon(p passage) bool { return ascii.Last(words.TrimEmoji(t.textOf(p))) == ':' }

func (t *turn) adjoins(i, next int) bool {
	return i >= 0 && next < len(t.passages) && !t.passages[i].manners && !t.passages[next].manners && !t.passages[next].resumes
}

// goesOnListing reports whether a run ends in the middle of a list of steps.
func (t *turn) goesOnListing(r run) bool {
	bullet := func(p passage) bool { return lines.IsListItem(t.textOf(p)) }
	return t.adjoins(r.last, r.last+1) && bullet(t.passages[r.last+1]) && slices.ContainsFunc(t.passages[r.first:r.last+1], bullet)
}

// leansBack reports whether a passage only makes sense with the one before it, or follows its diagnosis.
func (t *turn) leansBack(i int) bool {
	if !t.adjoins(i-1, i) || t.passages[i-1].isPleasantry() {
		return false
	}
	if t.passages[i].code || t.announces(i-1) || t.passages[i-1].cues.has(cause) {
		return true
	}
	first, _, _ := strings.Cut(t.textOf(t.passages[i]), " ")
	switch strings.ToLower(strings.TrimRight(first, ",")) {
	case "this", "that", "that's", "these", "it", "so", "then", "and", "but", "or", "which", "thus", "therefore", "hence", "otherwise", "also", "finally", "instead", "however", "alternatively":
		return true
	}
	return false
}

// quoteExcerpt returns the words of an excerpt.
func (t *turn) quoteExcerpt(e excerpt) string {
	runs := slices.SortedFunc(slices.Values(e.runs), func(a, b run) int { return cmp.Compare(a.first, b.first) })
	var out strings.Builder
	for i, r := range runs {
		if i > 0 && runs[i-1].last+1 == r.first {
			out.WriteString("\n")
		} else if i > 0 {
			out.WriteString(omission)
		}
		out.WriteString(t.render(r.first, r.last))
	}
	if len(runs) > 0 && t.endsInColon(t.passages[runs[len(runs)-1].last]) {
		out.WriteString(goesOnMark) // what it announces is a picture, or too long
	}
	return shorten.Marked(out.String(), corpus.MaxRemedy, goesOnMark)
}

// bestExcerpt is the zero excerpt for a message with no words of its own.
func (t *turn) bestExcerpt() excerpt {
	if len(t.excerpts) == 0 {
		return excerpt{}
	}
	return t.excerpts[0]
}
