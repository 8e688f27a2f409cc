package wire

import (
	"cmp"
	"time"

	"errlore/app"
	"errlore/corpus"
	"errlore/search"
	"errlore/search/referral"
)

const maxThreadErrors = 10

// Heading names a thread.
type Heading struct {
	ID          string    `json:"id" doc:"Its page is /threads/{id}." example:"k3x7q2m5w4abc"`
	Title       string    `json:"title" example:"mpirun refuses to start 8 ranks"`
	URL         string    `json:"url" doc:"The thread at its origin; empty when that is not known."`
	Source      string    `json:"source" example:"hpc-users"`
	SourceTitle string    `json:"source_title,omitempty" doc:"In a search's reply and a whole thread: what to call the source, if an admin has renamed it."`
	Started     time.Time `json:"started,omitzero"`
	Length      int       `json:"length" doc:"How many messages it has, recovered quotes included."`
	Posts       int       `json:"posts" doc:"How many posts its page shows. A message whose text the archive left out, and the quotes of it, are one post."`
	License     string    `json:"license,omitempty" doc:"The licence of its text. Show it and the url wherever you quote the thread."`
	Staff       bool      `json:"staff,omitempty" doc:"The public cannot see it."`
	Hidden      bool      `json:"hidden,omitempty"`
}

// Resolution is a thread's fix, and the grounds for calling it that.
type Resolution struct {
	Status      corpus.Status `json:"status" enum:"curated,accepted,confirmed,suggested,open,documented,reference" doc:"curated: an admin's word. accepted: the forum's mark. confirmed: the thread says that it worked. suggested: nobody confirmed it. open: no fix. documented: the site's documentation says what to do. reference: documentation with no fix."`
	MessageID   string        `json:"message_id,omitempty" doc:"The message that holds the fix; absent when there is none, or when an admin wrote it."`
	Excerpt     string        `json:"excerpt" doc:"The remedy, quoted from that message." example:"Add --oversubscribe to the mpirun line."`
	Markdown    bool          `json:"markdown,omitempty" doc:"An admin wrote the excerpt, in Markdown."`
	Author      string        `json:"author,omitempty"`
	Date        time.Time     `json:"date,omitzero"`
	URL         string        `json:"url,omitempty"`
	License     string        `json:"license,omitempty" doc:"The licence of the excerpt. Show it, with the author and the link, wherever you show the excerpt."`
	Reason      string        `json:"reason,omitempty" doc:"The grounds for the status, in words."`
	ConfirmedBy string        `json:"confirmed_by,omitempty"`
	Versions    []Version     `json:"versions,omitempty"`
	Obsolete    bool          `json:"obsolete,omitempty" doc:"An admin says that the fix no longer applies."`
}

// Summary is a thread without its messages.
type Summary struct {
	Thread     Heading    `json:"thread"`
	Resolution Resolution `json:"resolution"`
}

// Elsewhere is the other thread that holds a thread's fix.
type Elsewhere struct {
	Why string `json:"why" example:"the same error was solved in another thread"`
	Summary
}

// Thread is a whole thread.
type Thread struct {
	Heading
	Revision   int         `json:"revision" doc:"State it in a decision, so that you cannot overwrite another's unseen."`
	Resolution Resolution  `json:"resolution"`
	Elsewhere  *Elsewhere  `json:"elsewhere,omitempty"`
	Errors     []ErrorLine `json:"errors" doc:"The distinctive errors that it shows."`
	Messages   []Message   `json:"messages" doc:"In reading order. The message at position N is /threads/{id}#mN."`
	Related    []Summary   `json:"related" doc:"Other threads that show the same error, solved ones first."`
}

// Message is one mail or post.
type Message struct {
	ID          string              `json:"id"`
	Position    int                 `json:"position"`
	Author      string              `json:"author,omitempty"`
	Date        time.Time           `json:"date,omitzero"`
	ReplyTo     string              `json:"reply_to,omitempty"`
	URL         string              `json:"url,omitempty"`
	License     string              `json:"license,omitempty"`
	Recovered   bool                `json:"recovered,omitempty" doc:"It survives only in another message's quotes."`
	Text        string              `json:"text"`
	Attachments []corpus.Attachment `json:"attachments,omitempty"`
}

// ThreadOptions pick a part of a thread.
type ThreadOptions struct {
	Offset int  `query:"offset" minimum:"0" doc:"The position of the first message to give."`
	Limit  int  `query:"limit" minimum:"0" doc:"How many messages to give; all if not given."`
	Brief  bool `query:"brief" doc:"Leave out repeated quotes, signatures and footers."`
}

// CommonError is an error, and how many threads show it.
type CommonError struct {
	ID      string `json:"id"`
	Text    string `json:"text"`
	Threads int    `json:"threads"`
	Solved  int    `json:"solved"`
}

// Failure is all that is known of one error.
type Failure struct {
	ID       string         `json:"id"`
	Text     string         `json:"text"`
	Threads  []Summary      `json:"threads" doc:"Those that show it, up to 500: the solved first, then the latest."`
	Affected []VersionCount `json:"affected"`
	Fixed    []VersionCount `json:"fixed"`
}

// VersionCount is a version, and how many threads name it.
type VersionCount struct {
	Product string `json:"product"`
	Version string `json:"version"`
	Threads int    `json:"threads"`
}

// NewHeading names a thread.
func NewHeading(r *corpus.Record) Heading {
	return Heading{
		ID: r.ID, Title: r.Title, URL: r.URL, Source: r.Source, Started: r.Started, Length: r.Length, Posts: r.PostCount(),
		License: r.License, Staff: r.Staff, Hidden: r.Hidden,
	}
}

// NewSummary words a thread's record.
func NewSummary(r *corpus.Record) Summary {
	return Summary{Thread: NewHeading(r), Resolution: newResolution(r)}
}

func newResolution(record *corpus.Record) Resolution {
	r := record.Resolution
	if r.Status == corpus.Open {
		r.Status = record.Status()
	}
	return Resolution{
		Status: r.Status, MessageID: r.MessageID, Excerpt: r.Excerpt, Markdown: r.Markdown, Author: r.Author, Date: r.Date, URL: r.URL,
		License: r.License, Reason: r.Reason, ConfirmedBy: r.Confirmation.Author, Versions: List(r.Versions, NewVersion), Obsolete: r.Obsolete,
	}
}

func newElsewhere(pointer *referral.Referral) *Elsewhere {
	if pointer == nil {
		return nil
	}
	return &Elsewhere{Why: pointer.Why, Summary: NewSummary(pointer.Record)}
}

// NewThread words a thread.
func NewThread(t app.Thread, options ThreadOptions) Thread {
	thread := Thread{
		Heading: NewHeading(&t.Record), Revision: t.Revision, Resolution: newResolution(&t.Record), Elsewhere: newElsewhere(t.Elsewhere),
		Errors: List(t.Errors(maxThreadErrors), newErrorLine), Messages: []Message{},
		Related: List(t.Related, func(r search.Result) Summary { return NewSummary(r.Record) }),
	}
	limit := cmp.Or(max(options.Limit, 0), len(t.Messages))
	for i := max(options.Offset, 0); i < len(t.Messages) && len(thread.Messages) < limit; i++ {
		thread.Messages = append(thread.Messages, newMessage(&t.Messages[i], i, options.Brief))
	}
	return thread
}

func newMessage(m *corpus.Message, position int, brief bool) Message {
	message := Message{
		ID: m.ID, Position: position, Author: m.Author, Date: m.Date, ReplyTo: m.ReplyTo, URL: m.Place().URL, License: m.License,
		Recovered: m.Recovered, Text: m.Text, Attachments: m.Attachments,
	}
	if brief {
		message.Text = (&corpus.Message{Text: m.Text, Spans: m.Spans}).Evidence()
	}
	return message
}
