package tickets

import (
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/ingest/forums/forum"
	"errlore/ingest/mail"
	"errlore/ingest/post"
)

// The ids of the messages that a ticket's own fields make.
const openingID, resolutionID = "description", "resolution"

// ticket is what an export holds of one.
type ticket struct {
	where, source, id, title, url string
	// notes are its messages, the report first.
	notes []note
	added map[string]bool
	// solved says that it was closed as fixed, and whole that it has no other messages.
	solved, whole, confidential bool
	// firstCommentReports is set where a product keeps the report among the comments.
	firstCommentReports bool
}

// note is a report, a comment or a resolution, as the export gives it.
type note struct {
	id, author, date, text string
	html, automatic        bool
	// internal marks one that the user was not shown, and external one that they were, whatever its column.
	internal, external bool
}

// add leaves out a robot's note, and one that another row or column has given.
func (t *ticket) add(n note) {
	n.text = strings.TrimSpace(n.text)
	if n.id == "" {
		n.id = forum.Digest(n.text, n.author, n.date)
	}
	isReport := len(t.notes) > 0 && n.text == t.notes[0].text
	if n.text == "" || n.automatic || isReport || t.added[n.id] {
		return
	}
	if t.added == nil {
		t.added = map[string]bool{}
	}
	t.notes, t.added[n.id] = append(t.notes, n), true
}

// emit hands the tickets of one file to the sink.
func emit(all []*ticket, sink post.Sink) error {
	dates := calendarOf(all)
	for _, t := range all {
		batch := t.batch(dates)
		batch.Ignored = dates.takeFault()
		if err := post.AddParsed(sink, t.where, batch); err != nil {
			return err
		}
	}
	return nil
}

func (t *ticket) batch(dates *calendar) post.Batch {
	notes := t.notes
	if t.firstCommentReports && len(notes) > 1 && notes[0].text == "" {
		notes[1].id, notes = openingID, notes[1:]
	}
	batch := post.Batch{Private: true, Whole: t.whole}
	for i, n := range notes {
		p := t.post(n, i)
		p.Date = dates.parse(n.date)
		batch.Posts = append(batch.Posts, p)
	}
	replies := batch.Posts[1:]
	if !slices.ContainsFunc(replies, func(p post.Post) bool { return p.Date.IsZero() && p.ID != resolutionID }) {
		slices.SortStableFunc(replies, func(a, b post.Post) int { return a.Date.Compare(b.Date) })
	}
	if at := slices.IndexFunc(replies, func(p post.Post) bool { return p.ID == resolutionID }); at >= 0 {
		copy(replies[at:], append(slices.Clone(replies[at+1:]), replies[at]))
	}
	for i := range replies {
		replies[i].Position, replies[i].Accepted = i+2, t.solved && i == len(replies)-1
	}
	return batch
}

func (t *ticket) post(n note, place int) post.Post {
	p := post.Post{Source: t.source, URL: t.url, Message: corpus.Message{
		ID: forum.LocalID(n.id), Kind: corpus.Ticket, Topic: t.id, Author: n.author, Text: n.plainText(), Internal: n.internal || t.confidential,
	}}
	if strings.Contains(n.author, "@") {
		p.Author, p.Address = mail.SplitSender(n.author)
	}
	if place > 0 {
		return p
	}
	if p.Subject = t.title; p.Text == "" {
		// A list of titles must not replace the reports that another export has given.
		p.Text, p.Fidelity = t.title, corpus.Abridged
	} else if n.id != openingID {
		p.Position = 1
	}
	return p
}
