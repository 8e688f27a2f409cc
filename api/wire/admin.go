package wire

import (
	"fmt"
	"time"

	"errlore/app"
	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
)

// Edit is a decision that a curator asks for.
type Edit struct {
	Action    corpus.Action `json:"action" enum:"mark-fix,write-fix,reopen,obsolete,duplicate,merge,split,retitle,hide,unhide" example:"write-fix"`
	Revision  int           `json:"revision" minimum:"0" doc:"The thread's revision when you read it. If it has changed since, the reply is 409."`
	MessageID string        `json:"message_id,omitempty" doc:"For mark-fix and split."`
	Target    string        `json:"target,omitempty" doc:"The other thread's id: for duplicate and merge, and for obsolete if a newer fix replaces this one."`
	Text      string        `json:"text,omitempty" doc:"Markdown for write-fix; the title for retitle." example:"Load the **openmpi** module first."`
	Versions  []Version     `json:"versions,omitempty" doc:"For mark-fix and write-fix: the versions that fail, work or hold the fix."`
}

// Decision is an entry in the audit log.
type Decision struct {
	ID       string        `json:"id"`
	Action   corpus.Action `json:"action"`
	Text     string        `json:"text,omitempty"`
	Versions []Version     `json:"versions,omitempty"`
	By       string        `json:"by"`
	At       time.Time     `json:"at"`
	UndoneBy string        `json:"undone_by,omitempty"`
	Thread   *Heading      `json:"thread,omitempty" doc:"In the audit log, unless the thread is gone."`
	Other    *Heading      `json:"other,omitempty"`
}

// NewDecision words a decision.
func NewDecision(d corpus.Decision) Decision {
	return Decision{ID: d.ID, Action: d.Action, Text: d.Text, Versions: List(d.Versions, NewVersion), By: d.By, At: d.At, UndoneBy: d.UndoneBy}
}

// NewAuditEntry words a decision with its threads.
func NewAuditEntry(entry app.AuditEntry) Decision {
	decision := NewDecision(entry.Decision)
	if entry.Thread != nil {
		decision.Thread = new(NewHeading(entry.Thread))
	}
	if entry.Other != nil {
		decision.Other = new(NewHeading(entry.Other))
	}
	return decision
}

// KnownIssue is a problem and its fix in the site's own words.
type KnownIssue struct {
	Title    string    `json:"title" example:"Jobs fail with a stale file handle"`
	Problem  string    `json:"problem" doc:"Plain text that holds the error as users would paste it." example:"cp: cannot stat 'in.dat': Stale file handle"`
	Fix      string    `json:"fix" doc:"Markdown." example:"Leave the folder, enter it again, and resubmit."`
	Versions []Version `json:"versions,omitempty"`
	Staff    bool      `json:"staff,omitempty" doc:"Keep it from the public."`
}

// Review is a thread that waits for a curator's look.
type Review struct {
	Summary
	Revision int `json:"revision"`
	Hits     int `json:"hits" doc:"How often it was the first result."`
	Helped   int `json:"helped"`
	Unhelped int `json:"unhelped"`
}

// Miss is an error line that found nothing, without names, paths or numbers.
type Miss struct {
	Line  string    `json:"line"`
	Count int       `json:"count"`
	Seen  time.Time `json:"seen"`
}

// Dashboard counts threads and searches.
type Dashboard struct {
	Stats
	Searches int     `json:"searches"`
	Answered float64 `json:"answered" doc:"The share of those searches whose verdict was known or similar."`
	Days     []Day   `json:"days"`
}

// Day counts one day's searches by verdict.
type Day struct {
	Date    time.Time `json:"date"`
	Known   int       `json:"known"`
	Similar int       `json:"similar"`
	None    int       `json:"none"`
}

// Erasure names what to erase.
type Erasure struct {
	Thread    string   `json:"thread,omitempty" doc:"Alone, it erases the whole thread."`
	MessageID string   `json:"message_id,omitempty" doc:"With thread, it erases that one message."`
	Person    bool     `json:"person,omitempty" doc:"With thread and message_id, it erases all that the message's author wrote."`
	Address   string   `json:"address,omitempty" doc:"Alone, it erases the person who writes from this e-mail address." example:"pat@example.org"`
	Also      []string `json:"also,omitempty" doc:"With a person: the ids of those of a dry run's others who are that person too."`
	DryRun    bool     `json:"dry_run,omitempty" doc:"Only say what would go."`
}

// Erased says what an erasure has taken, or would take.
type Erased struct {
	Messages  int            `json:"messages" doc:"All that go, the recovered ones included."`
	Recovered int            `json:"recovered" doc:"Messages that survive only inside other people's quotes."`
	Threads   int            `json:"threads" doc:"The threads that lose a message."`
	Quoting   int            `json:"quoting" doc:"Other people's messages that lose a quote, a name or a subject."`
	Authors   []ErasedAuthor `json:"authors" doc:"Whose messages go."`
	Others    []ErasedAuthor `json:"others" doc:"Who may be the same person. Their messages stay, unless also names them."`
	Undecided bool           `json:"undecided,omitempty" doc:"The request fits several of others alike, and is refused until also names one."`
	Samples   []ErasedSample `json:"samples"`
}

// ErasedAuthor is one name under one address.
type ErasedAuthor struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Address  string   `json:"address,omitempty" doc:"The address that you gave, or else a tag for it, since only its hash is stored."`
	Sources  []string `json:"sources"`
	Messages int      `json:"messages"`
}

// ErasedSample is the start of one message that goes.
type ErasedSample struct {
	Author  string    `json:"author"`
	Subject string    `json:"subject"`
	Text    string    `json:"text"`
	Date    time.Time `json:"date,omitzero"`
}

// NewErased words an erasure.
func NewErased(e app.Erased) Erased {
	author := func(a app.ErasedAuthor) ErasedAuthor {
		return ErasedAuthor{ID: a.ID, Name: a.Name, Address: a.Address, Sources: a.Sources, Messages: a.Messages}
	}
	return Erased{
		Messages: e.Messages, Recovered: e.Recovered, Threads: e.Threads, Quoting: e.Quoting, Undecided: e.Undecided,
		Authors: List(e.Authors, author), Others: List(e.Others, author),
		Samples: List(e.Samples, func(s app.ErasedSample) ErasedSample { return ErasedSample(s) }),
	}
}

// SourceCount counts the messages that a purge or a change of visibility is about.
type SourceCount struct {
	Messages int `json:"messages" doc:"Those that only this source has brought."`
	Shared   int `json:"shared" doc:"Those that another source has brought too. They stay as they are for that one."`
	Internal int `json:"internal,omitempty" doc:"Internal notes and messages of confidential tickets. They stay staff-only."`
}

// Pushed counts the messages of a push. read is the sum of the other three.
type Pushed struct {
	app.ImportSummary
	Problems []string `json:"problems" doc:"Why messages were skipped; the first 100."`
}

// KeptSource is a source that is kept in sync. The OpenAPI document has it under this name.
type KeptSource struct {
	Name       string            `json:"name"`
	Title      string            `json:"title" doc:"What the pages and its threads call it. It can be used in place of name."`
	URL        string            `json:"url"`
	Interval   string            `json:"interval" example:"1h"`
	Visibility synced.Visibility `json:"visibility" enum:"public,staff"`
	Configured bool              `json:"configured" doc:"It comes from the config file, and can be changed only there."`
	Running    bool              `json:"running"`
	synced.Status
}

// NewKeptSource words a synced source.
func NewKeptSource(s synced.Source) KeptSource {
	return KeptSource{
		Name: s.Name, Title: s.Title, URL: s.Settings.URL, Interval: shortDuration(s.Settings.Every()), Visibility: s.Settings.Readers(),
		Configured: s.Configured, Running: s.Running, Status: s.Status,
	}
}

// shortDuration writes 1h for 1h0m0s.
func shortDuration(d time.Duration) string {
	switch {
	case d%time.Hour == 0:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return d.String()
}

// User is someone who can log in.
type User struct {
	Name         string    `json:"name"`
	Role         auth.Role `json:"role" enum:"reader,curator,admin"`
	Created      time.Time `json:"created"`
	SingleSignOn bool      `json:"single_sign_on,omitempty"`
	ByGroups     bool      `json:"by_groups,omitempty" doc:"The identity provider's groups set the role, so it cannot be changed here."`
}

// NewUser words a user.
func NewUser(u auth.User) User {
	return User{Name: u.Name, Role: u.Role, Created: u.Created, SingleSignOn: u.SingleSignOn, ByGroups: u.ByGroups}
}

// Token describes an API token.
type Token struct {
	ID        string    `json:"id"`
	Label     string    `json:"label"`
	Owner     string    `json:"owner,omitempty"`
	Scopes    []string  `json:"scopes"`
	Created   time.Time `json:"created"`
	Expires   time.Time `json:"expires,omitzero"`
	Maker     string    `json:"maker,omitempty"`
	MakerGone bool      `json:"maker_gone,omitempty" doc:"Its maker, who has seen the secret, is no longer an admin."`
	LastUsed  time.Time `json:"last_used,omitzero"`
	Secret    string    `json:"secret,omitempty" doc:"Given once, when the token is made."`
}

// NewToken words a token.
func NewToken(t auth.Token) Token {
	return Token{
		ID: t.ID, Label: t.Label, Owner: t.Owner, Scopes: append([]string{}, t.Scopes.Names()...), Created: t.Created, Expires: t.Expires,
		Maker: t.Maker, MakerGone: t.MakerGone, LastUsed: t.Used,
	}
}
