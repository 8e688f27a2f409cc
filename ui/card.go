package ui

import (
	"slices"

	"errlore/app"
	"errlore/corpus"
	"errlore/ui/body"
	"errlore/ui/safehtml"
)

// card is a post, ready to show.
type card struct {
	message
	// Quoted are the recovered messages that stand in for a text that is Lost, and Copy leads to that text.
	Quoted []message
	Lost   bool
	Copy   string
	// Permalink is the card's own address, and Origin its page at the source.
	Permalink, Origin string
	// Asker, Fix, Confirms and Advises are the parts that it plays.
	Asker, Fix, Confirms, Advises bool
	// Markable names the message to mark as the fix, if it has one that says anything.
	Markable string
	Splits   bool
}

type message struct {
	*corpus.Message
	Position int
	Name     string
	Body     body.Body
}

func messageAt(thread *corpus.Thread, position int) message {
	m := &thread.Messages[position]
	return message{m, position, messageName(m), body.Of(m)}
}

func cardOf(thread *corpus.Thread, post corpus.Post, further []furtherRemedy) card {
	m := messageAt(thread, post.Position)
	c := card{
		message: m, Lost: post.Lost, Copy: safehtml.WebLink(app.ArchivedCopy(m.Message)), Permalink: permalink(thread.ID, m.Message),
		Origin: safehtml.WebLink(m.Place().URL), Splits: !m.Recovered && m.Message != thread.Root(),
	}
	for _, position := range post.Recovered {
		c.Quoted = append(c.Quoted, messageAt(thread, position))
	}
	opener, fix := &thread.Messages[0], &thread.Resolution
	for _, part := range append([]message{m}, c.Quoted...) {
		c.Asker = c.Asker || sameWriter(part.Message, opener)
		switch part.ID {
		case fix.MessageID:
			c.Fix = !fix.Obsolete
		case fix.Confirmation.MessageID:
			c.Confirms = true
		}
		c.Advises = c.Advises || slices.ContainsFunc(further, func(r furtherRemedy) bool { return r.Position == part.Position })
		if c.Markable == "" && part.SaysAnything() {
			c.Markable = part.Name
		}
	}
	c.Asker = c.Asker && !slices.Contains(post.Positions(), 0)
	return c
}

func sameWriter(a, b *corpus.Message) bool {
	sameSender, sameAuthor := a.Sender != "" && a.Sender == b.Sender, a.Author != "" && a.Author == b.Author
	return sameSender || sameAuthor
}
