package resolve

import (
	"cmp"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/text/clue"
	"errlore/text/lines"
	"errlore/text/prose"
)

const (
	// maxSectionPassages and maxSectionRemedies bound the work on one section, which may be a whole FAQ.
	maxSectionPassages, maxSectionRemedies = 2000, 60
	// leastAdvice is the fewest words that can say anything of an error.
	leastAdvice = 4
	// An error's explanation is sought this far below it and, when none follows, this far above.
	laterBlocks, earlierBlocks = 10, 2
)

// topic is an error that a section names, and the blocks from first to last that are about it.
type topic struct {
	named       []string
	first, last int
}

// Section reads a thread that is one section of documentation. Each error that it names gets the text
// around it as a remedy. A section that names none is reference text, and has no fix.
func Section(thread *corpus.Thread) {
	message := &thread.Messages[0]
	blocks := blocksOf(message.Text)
	message.Spans = spansOf(blocks)
	nameErrors(message.Subject, blocks)
	topics := topicsOf(headingErrors(message.Subject), blocks)
	if len(topics) == 0 {
		return
	}
	t := read(message, maxSectionPassages, nil)
	t.person = 1 // whoever wrote it is a helper
	for i := range t.passages {
		t.passages[i].manners = false
	}
	t.weighPassages(BuiltIn())
	free := 0
	for _, about := range topics[:min(len(topics), maxSectionRemedies)] {
		if !isEntry(blocks[about.first]) && !about.isExplained(blocks) {
			about.first = min(about.first, max(free, about.first-earlierBlocks))
		}
		free = about.last + 1
		if excerpt := t.around(blocks[about.first : about.last+1]); excerpt != "" {
			addDocumented(thread, about.named, excerpt)
		}
	}
}

func addDocumented(thread *corpus.Thread, named []string, excerpt string) {
	const reason = "the site's documentation names this error"
	m := &thread.Messages[0]
	if len(thread.Remedies) == 0 {
		thread.Resolution = corpus.Resolution{Status: corpus.Documented, MessageID: m.ID, Excerpt: excerpt, URL: thread.URL, Reason: reason}
		thread.Findings = []corpus.Finding{{MessageID: m.ID}}
	}
	thread.Remedies = append(thread.Remedies, corpus.Remedy{
		MessageID: m.ID, Named: named, Status: corpus.Documented, Reason: reason, URL: thread.URL, License: m.License,
		Merit: corpus.Merit{Passage: 0.5, Message: 0.875, Worked: 0.5, Fix: 1},
	}.Quoting(excerpt))
	found := &thread.Findings[0].Clues
	for _, e := range clue.Read(strings.Join(named, "\n\n")).Errors {
		if !slices.ContainsFunc(found.Errors, func(known clue.Error) bool { return known.Key == e.Key }) {
			found.Errors = append(found.Errors, e)
		}
	}
}

// topicsOf divides a section among its errors. Those with no words between them share a remedy, and so
// does an error that is named again.
func topicsOf(inHeading []string, blocks []block) (topics []topic) {
	if len(inHeading) > 0 && len(blocks) > 0 {
		topics = append(topics, topic{named: inHeading, last: len(blocks) - 1})
	}
	for i, b := range blocks {
		if len(b.named) == 0 {
			continue
		}
		next := topic{named: b.named, first: leadIn(blocks, i), last: extent(blocks, i)}
		if len(topics) > 0 {
			open := &topics[len(topics)-1]
			if open.last >= i && open.goesOn(next, blocks) {
				open.named = worthNaming(slices.Concat(open.named, next.named))
				slices.SortStableFunc(open.named, func(a, b string) int { // a heading is seldom the very words
					return cmp.Compare(slices.Index(inHeading, a), slices.Index(inHeading, b))
				})
				continue
			}
			open.last = max(open.first, min(open.last, next.first-1))
		}
		topics = append(topics, next)
	}
	return topics
}

func (t *topic) goesOn(next topic, blocks []block) bool {
	repeats := slices.ContainsFunc(next.named, func(line string) bool {
		return slices.ContainsFunc(t.named, func(known string) bool { return strings.Contains(known, line) || strings.Contains(line, known) })
	})
	advises := slices.ContainsFunc(blocks[t.first:max(t.first, next.first)], func(b block) bool {
		advises := isEntry(b) || cuesOf(b.text).has(remedy|option|cure|cause)
		return !b.code && advises
	})
	return repeats || !advises
}

// isExplained reports whether anything is said of the error once it has been shown.
func (t *topic) isExplained(blocks []block) bool { return !blocks[t.last].isError() }

// leadIn returns the first block about the error in another.
func leadIn(blocks []block, i int) int {
	standsAlone := blocks[i].code || len(blocks[i].text) == len(blocks[i].named[0])
	if standsAlone && proseAt(blocks, i-1) != "" && !isEntry(blocks[i]) {
		return i - 1
	}
	return i
}

// extent returns the last block that may be about the error in another: a row or a list item speaks only for itself.
func extent(blocks []block, i int) int {
	if !isEntry(blocks[i]) {
		return min(i+laterBlocks, len(blocks)-1)
	}
	last := i
	for last+1 < len(blocks) && strings.HasPrefix(blocks[last+1].text, " ") {
		last++
	}
	if isBare := len(blocks[i].text) < len(blocks[i].named[0])+len("- ``  ")*2; isBare && last == i {
		return min(i+laterBlocks, len(blocks)-1) // one of a list of messages, with the advice below
	}
	return last
}

func isEntry(b block) bool {
	inListOrTable := lines.IsListItem(b.text) || strings.Contains(b.text, " | ")
	return !b.code && inListOrTable
}

// around quotes as much of some blocks as fits, around the passages that tell most what to do. It leaves
// out the error's own output, which the reader has.
func (t *turn) around(blocks []block) string {
	used, said := t.outside(blocks)
	if said < leastAdvice {
		return ""
	}
	var e excerpt
	for range 2 {
		best, ok := t.bestRun(used)
		if !ok {
			break
		}
		best = t.widened(t.completed(best, used), used, corpus.MaxRemedy-e.size)
		if e.size += t.sizeOf(best) + len(omission); len(e.runs) > 0 && e.size > corpus.MaxRemedy {
			break
		}
		e.runs = append(e.runs, best)
		for i := best.first; i <= best.last; i++ {
			used[i] = true
		}
	}
	return t.quoteExcerpt(e)
}

// outside marks the passages that are not to be quoted for some blocks, and counts the words of the rest.
func (t *turn) outside(blocks []block) (used []bool, words int) {
	used = make([]bool, len(t.passages))
	for i, p := range t.passages {
		at := slices.IndexFunc(blocks, func(b block) bool { return b.start < p.end && p.end <= b.end })
		used[i] = at < 0 || blocks[at].isError()
		if !used[i] && !p.cues.has(question) {
			words += len(strings.Fields(t.readOf(p)))
		}
	}
	return used, words
}

func (b block) isError() bool {
	if len(b.named) == 0 {
		return false
	}
	return b.code || b.text == b.named[0]
}

// widened adds to a run what there is room for: the start of its paragraph, what follows it, and then what leads to it.
func (t *turn) widened(r run, used []bool, room int) run {
	fits := func(longer run, added int) bool {
		return t.mayQuote(added, used) && t.sizeOf(longer) <= room && !t.isCaption(added)
	}
	for fits(run{r.first - 1, r.last}, r.first-1) && !t.opensLine(r.first) {
		r.first--
	}
	for fits(run{r.first, r.last + 1}, r.last+1) {
		r.last++
	}
	for fits(run{r.first - 1, r.last}, r.first-1) {
		r.first--
	}
	return r
}

func (t *turn) opensLine(i int) bool {
	return i == 0 || strings.Contains(t.Text[t.passages[i-1].end:t.passages[i].start], "\n")
}

// isCaption knows a line that serves as a heading, after which the text is about something else.
func (t *turn) isCaption(i int) bool {
	p := t.passages[i]
	text := t.textOf(p)
	unfinished := !strings.ContainsAny(text[len(text)-1:], ".:!?`") && !t.announces(i)
	return !p.code && unfinished && t.opensLine(i) && prose.StartsCapitalised(text)
}
