// Package answer words the reply to a search for people: in Markdown for a bot to post, in a chat's
// own markup, or for a terminal. It quotes the archive, and invents nothing.
package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"errlore/api/wire"
	"errlore/corpus"
	"errlore/search"
	"errlore/search/wording"
)

// Limits on the parts of an answer, in bytes.
const (
	// MinLength holds any headline.
	MinLength = 80
	// FewOthers is enough other threads for a chat.
	FewOthers  = 3
	maxTitle   = 160
	maxDetail  = 240
	leastQuote = 40
)

// Format says how to word an answer.
type Format struct {
	Style Style
	// BaseURL is the address that errlore's pages are under, or "".
	BaseURL string
	// MaxLength is in bytes, so it holds however the reader counts. 0 is no limit.
	MaxLength int
	// Others is the most threads to list besides those of the remedies.
	Others int
	// Weak also lists the results under the verdict none, and those of other errors under known.
	Weak bool
}

// Search words the reply to a search.
func (f Format) Search(reply wire.Reply) string {
	parts := []part{f.headline(reply.Headline), paragraph(f.Style.Text(wording.Sentence(reply.Advice)), advice)}
	if reply.Partial {
		parts = append(parts, paragraph(wording.Partial, advice))
	}
	for place, remedy := range reply.Remedies {
		label := wording.Label(place, reply.Sure)
		if place == 0 {
			parts = append(parts, f.remedy(label, remedy)...)
		} else {
			parts = append(parts, f.furtherRemedy(label, remedy))
		}
	}
	return f.fit(append(parts, f.threads(reply)...))
}

// Thread words what stands above a thread's messages.
func (f Format) Thread(thread wire.Thread) string {
	parts := []part{f.headline(described(thread.Heading))}
	if other := thread.Elsewhere; other != nil {
		parts = append(parts, paragraph(f.Style.Text(wording.Sentence(other.Why))+" See "+f.entry(other.Thread, other.Resolution), advice))
	}
	return f.fit(append(parts, f.fix(wire.Summary{Thread: thread.Heading, Resolution: thread.Resolution})...))
}

// Fix words one thread's fix under a headline.
func (f Format) Fix(headline string, thread wire.Summary) string {
	parts := []part{f.headline(headline), paragraph("Thread: "+f.Style.Text(described(thread.Thread)), advice)}
	return f.fit(append(parts, f.fix(thread)...))
}

// List words some threads under a headline.
func (f Format) List(headline string, threads []wire.Summary) string {
	parts := []part{f.headline(headline)}
	for _, thread := range threads {
		parts = append(parts, item(f.entry(thread.Thread, thread.Resolution), extra))
	}
	return f.fit(parts)
}

func (f Format) headline(text string) part { return part{text: f.Style.Strong(text), need: headline} }

// remedy keeps the line that matched beside the quote, since only that shows a false match.
func (f Format) remedy(label string, r wire.Remedy) []part {
	heading := f.Style.Strong(label) + " (" + wording.Chance(r.Confidence) + ")"
	if r.Guide != "" {
		credit := wording.Guide + ", “" + r.Thread.Title + "”"
		return []part{f.quote(heading, credit, r.Excerpt, true), item(f.note("Matched", r.Match.Excerpt), matched)}
	}
	author, home, read := r.Author, "Thread", "Read the message"
	if r.Status == corpus.Documented {
		author, home, read = wording.Docs, "Section", "Read the section"
	}
	parts := []part{
		f.quote(heading, Credit(author, r.Date, r.License), cmp.Or(r.Whole, r.Excerpt), r.Written()),
		item(f.note("Matched", r.Match.Excerpt), matched),
	}
	for _, note := range append([]wording.Note{{Label: home, Text: r.Thread.Title}}, r.Notes...) {
		parts = append(parts, item(f.note(note.Label, note.Text), details))
	}
	source := item(joined(" · ", f.message(read, r), f.original(r.URL, r.Thread.URL)), citation)
	if r.License != "" {
		source.need = attribution
	}
	return append(parts, source)
}

// furtherRemedy is whole, or else only a link: half of a second thing to try is of no use.
func (f Format) furtherRemedy(label string, r wire.Remedy) part {
	return part{text: render(f.remedy(label, r)), need: further, shorten: func(int) string {
		return gap + label + ": " + f.message(Clip(r.Thread.Title, maxTitle), r)
	}}
}

// message links to a remedy's own message.
func (f Format) message(label string, r wire.Remedy) string {
	switch {
	case r.Guide != "":
		return f.Style.Text(label + " (" + wording.Guide + ")")
	case r.Written():
		return f.link(label, r.ThreadID, "#fix")
	case r.Status == corpus.Documented:
		return f.link(label, r.ThreadID, "")
	case f.BaseURL == "":
		label += fmt.Sprintf(" (#%d)", r.Position)
	}
	return f.link(label, r.ThreadID, fmt.Sprint("#m", r.Position))
}

func (f Format) note(label, text string) string {
	lines := joined(" · ", wire.List(strings.Split(text, "\n"), Line)...)
	if lines == "" {
		return ""
	}
	return f.Style.Text(label + ": " + Clip(lines, maxDetail))
}

// quote keeps the author and the licence in one part with their words, so that they go together.
func (f Format) quote(heading, credit, excerpt string, written bool) part {
	heading = gap + joined(" · ", heading, f.Style.Text(credit)) + ":\n"
	excerpt, whole := strings.Trim(excerpt, "\n"), f.Style.Quote
	if written {
		whole = f.Style.Written
	}
	return part{text: heading + whole(excerpt), need: quoted, shorten: func(room int) string {
		// Escapes lengthen a quote, so the first guess may be too long.
		for size := room - len(heading); size >= leastQuote; size -= max(size/16, 4) {
			if text := heading + f.Style.Quote(Clip(excerpt, size)); len(text) <= room {
				return text
			}
		}
		return ""
	}}
}

// threads lists the results that no remedy came from, each with its matching line and never with its fix.
func (f Format) threads(reply wire.Reply) (parts []part) {
	heading := gap + wording.Threads(reply.Verdict, len(reply.Remedies) > 0) + ":"
	for _, r := range reply.Results {
		cited := slices.ContainsFunc(reply.Remedies, func(remedy wire.Remedy) bool { return remedy.ThreadID == r.Thread.ID })
		outclassed := reply.Verdict == search.Known && !r.Same
		weak := r.Weak || outclassed
		unwanted := weak && !f.Weak
		if unwanted || cited || len(parts) == f.Others {
			continue
		}
		entry := joined("\n  ", f.entry(r.Thread, r.Resolution), f.note("It says", r.Match.Excerpt))
		parts, heading = append(parts, part{text: heading + "\n- " + entry, need: extra}), ""
	}
	return parts
}

func (f Format) fix(thread wire.Summary) []part {
	fix := thread.Resolution
	source := paragraph(joined(" · ", f.link("Whole thread", thread.Thread.ID, ""), f.original(fix.URL, thread.Thread.URL)), attribution)
	reason := Clip(fix.Reason, maxDetail)
	switch {
	case fix.Obsolete:
		return []part{paragraph("An admin says that its fix no longer applies.", advice), source}
	case fix.Status == corpus.Reference:
		return []part{paragraph(wording.ReferenceText, advice), source}
	case fix.Status == corpus.Documented:
		return []part{f.quote("Fix", wording.Docs, fix.Excerpt, false), source}
	case fix.Status == corpus.Open: // fixes are inferred, so it does not claim that there is none
		return []part{paragraph(f.Style.Text(wording.Sentence("the thread is open: "+cmp.Or(reason, "no fix was recognised"))), advice), source}
	}
	quote := f.quote("Fix ("+string(fix.Status)+")", Credit(fix.Author, fix.Date, fix.License), fix.Excerpt, fix.Markdown)
	return []part{quote, paragraph(f.Style.Text(wording.Sentence(reason)), details), source}
}

// Credit says who wrote something, when, and under what licence.
func Credit(author string, date time.Time, license string) string {
	return joined(", ", Clip(author, maxTitle/2), day(date), license)
}

func described(thread wire.Heading) string {
	return Clip(thread.Title, maxTitle) + " (" + Credit(cmp.Or(thread.SourceTitle, thread.Source), thread.Started, thread.License) + ")"
}

// original links to the first of some addresses that is on the web.
func (f Format) original(addresses ...string) string {
	if i := slices.IndexFunc(addresses, isWebAddress); i >= 0 {
		return f.Style.Link("Original", addresses[i])
	}
	return ""
}

func (f Format) link(label, id, anchor string) string {
	if f.BaseURL == "" {
		return f.Style.Text(label) + ": " + f.Style.Open(id)
	}
	return f.Style.Link(label, f.BaseURL+"/threads/"+id+anchor)
}

func (f Format) entry(thread wire.Heading, fix wire.Resolution) string {
	about := joined(", ", wording.Ending(fix.Status, fix.Obsolete), day(thread.Started), thread.License)
	return f.link(Clip(thread.Title, maxTitle), thread.ID, "") + " (" + f.Style.Text(about) + ")"
}

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func day(date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return date.Format(time.DateOnly)
}
