package wire

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"errlore/app"
	"errlore/app/auth"
	"errlore/corpus"
)

// Finder is an errlore to ask, in this process or across the network.
type Finder interface {
	Search(ctx context.Context, request SearchRequest) (Reply, error)
	Thread(ctx context.Context, id string, options ThreadOptions) (Thread, error)
	Explain(ctx context.Context, paste string) (Clues, error)
	Stats(ctx context.Context) (Stats, error)
	// BaseURL is the address that errlore's own pages are under, or "" when it serves none.
	BaseURL() string
}

// Within stops waiting for a question when its context ends, even if the question does not.
func Within[T any](ctx context.Context, question func() (T, error)) (T, error) {
	var found, none T
	failed := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			// No caller's recovery covers this goroutine.
			if recover() != nil {
				err = fmt.Errorf("panic\n%s", debug.Stack())
			}
			failed <- err
		}()
		found, err = question()
	}()
	select {
	case err := <-failed:
		return found, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Local asks an App on someone's behalf.
type Local struct {
	App   *app.App
	Actor auth.Actor
	Base  string
}

// Search answers a paste.
func (l Local) Search(ctx context.Context, request SearchRequest) (Reply, error) {
	query, err := request.parse()
	if err != nil {
		return Reply{}, err
	}
	found, err := l.App.Search(ctx, l.Actor, query)
	if err != nil {
		return Reply{}, err
	}
	reply := NewReply(found)
	for i := range reply.Remedies {
		l.entitle(&reply.Remedies[i].Thread, nil)
	}
	for i := range reply.Results {
		l.entitle(&reply.Results[i].Thread, reply.Results[i].Elsewhere)
	}
	return reply, nil
}

func (l Local) entitle(heading *Heading, elsewhere *Elsewhere) {
	if title := l.App.SourceTitle(heading.Source); title != heading.Source {
		heading.SourceTitle = title
	}
	if elsewhere != nil {
		l.entitle(&elsewhere.Thread, nil)
	}
}

// Thread returns a thread by its id.
func (l Local) Thread(ctx context.Context, id string, options ThreadOptions) (Thread, error) {
	thread, err := l.App.Thread(ctx, l.Actor, id)
	if err != nil {
		return Thread{}, err
	}
	worded := NewThread(thread, options)
	l.entitle(&worded.Heading, worded.Elsewhere)
	return worded, nil
}

// Explain returns what is understood of a paste.
func (l Local) Explain(_ context.Context, paste string) (Clues, error) {
	clues, err := l.App.Explain(l.Actor, paste)
	return NewClues(clues), err
}

// Stats counts the threads that the actor may see.
func (l Local) Stats(ctx context.Context) (Stats, error) {
	sources, err := l.App.Sources(ctx, l.Actor)
	return Stats{Tally: newTally(app.Total(sources)), Sources: List(sources, func(s app.Source) Source {
		return Source{Name: s.Name, Title: l.App.SourceTitle(s.Name), Staff: s.Staff, Updated: s.Updated, Tally: newTally(s.Tally)}
	})}, err
}

// BaseURL returns Base.
func (l Local) BaseURL() string { return l.Base }

// Stats counts threads, in all and by source.
type Stats struct {
	Tally
	Sources []Source `json:"sources"`
}

// Source is a list or forum.
type Source struct {
	Name    string    `json:"name" example:"hpc-users"`
	Title   string    `json:"title" doc:"What to call it: its name, unless an admin has renamed it." example:"HPC users"`
	Staff   bool      `json:"staff,omitempty"`
	Updated time.Time `json:"updated,omitzero" doc:"The date of its latest message."`
	Tally
}

// Tally counts threads.
type Tally struct {
	Threads  int     `json:"threads"`
	Solved   int     `json:"solved" doc:"Those that are curated, accepted or confirmed."`
	Statuses []Count `json:"statuses" doc:"Every status, strongest first."`
}

func newTally(t app.Tally) Tally {
	return Tally{Threads: t.Threads, Solved: t.Solved, Statuses: List(corpus.Statuses, func(s corpus.Status) Count {
		return Count{Value: string(s), Count: t.ByStatus[s]}
	})}
}
