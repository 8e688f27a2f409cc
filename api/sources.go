package api

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"errlore/api/wire"
	"errlore/app"
	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
)

// PushPath takes bodies of any size: it streams them, and only from the holder of a token.
const PushPath = wire.Root + "/ingest"

// Limits on pushes.
const (
	maxPushes       = 2
	pushWait        = 30 * time.Second
	pushStall       = time.Minute
	pushReply       = time.Hour
	maxPushProblems = 100
)

func (s *service) sourceRoutes() {
	const tag = "Sources"
	handle(s, op("POST /ingest", "ingest", tag, auth.Ingest, "Push threads or raw mail, searchable when the reply comes"), s.push)
	s.describeBody("/ingest", map[string]*huma.MediaType{"application/octet-stream": {Schema: &huma.Schema{
		Type: huma.TypeString, Description: "Thread JSONL, an mbox, one message, or an archive of those. The format is told by content.",
	}}})
	handle(s, op("GET /kept-sources", "list-kept-sources", tag, auth.Manage, "List the sources that are kept in sync, with progress and errors"), listSyncedSources)
	handle(s, created(op("POST /kept-sources", "keep-source", tag, auth.Manage, "Keep a web archive, a forum, a feed or documentation in sync")), addSource)
	handle(s, op("PATCH /kept-sources/{id}", "edit-source", tag, auth.Manage, "Change a source's address, interval or name; id is its name"), editSource)
	perform(s, op("POST /kept-sources/{id}/sync", "sync-source", tag, auth.Manage, "Sync a source now; id is its name"), syncSource)
	handle(s, op("DELETE /kept-sources/{id}", "remove-source", tag, auth.Manage, "Stop syncing a source; id is its name"), removeSource)
	handle(s, op("POST /sources/{id}/visibility", "set-visibility", tag, auth.Manage, "Make a source and all its messages public or staff-only; id is its name"), setVisibility)
}

type pushOptions struct {
	Source  string `query:"source" maxLength:"100" doc:"The source's name, in place of the one that the messages give."`
	Staff   bool   `query:"staff" doc:"Keep these messages from the public."`
	Trusted bool   `query:"trusted" doc:"Also take the staff-only and hidden threads and the decisions of export --all. It needs the scope curate too."`
}

func (s *service) push(ctx context.Context, c *caller, in *pushOptions) (pushed wire.Pushed, err error) {
	select {
	case s.pushes <- struct{}{}:
		defer func() { <-s.pushes }()
	case <-time.After(pushWait):
		return pushed, wire.Refusal(http.StatusServiceUnavailable, "other pushes are under way; try again shortly")
	}
	pushed.Problems = []string{}
	options := app.ImportOptions{Source: in.Source, Staff: in.Staff, Trusted: in.Trusted, Report: func(problem app.ImportProblem) {
		if len(pushed.Problems) < maxPushProblems {
			pushed.Problems = append(pushed.Problems, problem.String())
		}
	}}
	summary, err := c.App.Push(ctx, c.Actor, options, &upload{body: c.http.Request.Body, connection: http.NewResponseController(c.http.Writer)})
	pushed.ImportSummary = summary
	return pushed, err
}

// upload keeps a connection open for as long as its body keeps coming.
type upload struct {
	body       io.Reader
	connection *http.ResponseController
	ended      bool
}

func (u *upload) Read(p []byte) (int, error) {
	// A deadline set after the body's end would cancel the request while its threads are made.
	if !u.ended {
		_ = u.connection.SetReadDeadline(time.Now().Add(pushStall)) // a connection with no deadlines needs none
		_ = u.connection.SetWriteDeadline(time.Now().Add(pushReply))
	}
	n, err := u.body.Read(p)
	u.ended = u.ended || err != nil
	return n, err
}

func listSyncedSources(ctx context.Context, c *caller, in *Paging) (Page[wire.KeptSource], error) {
	sources, err := c.App.SyncedSources(ctx, c.Actor)
	return pageOf(*in, sources, wire.NewKeptSource), err
}

// NewSource is a source to keep.
type NewSource struct {
	URL        string            `json:"url" example:"https://lists.example.org/pipermail/users/"`
	Name       string            `json:"name,omitempty"`
	Kind       string            `json:"kind,omitempty" enum:"docs" doc:"docs reads the site as documentation. Lists and forums are told by their content."`
	Interval   string            `json:"interval,omitempty" doc:"The time between syncs; 1h if not given." example:"30m"`
	Visibility synced.Visibility `json:"visibility,omitempty" enum:"public,staff"`
}

func addSource(ctx context.Context, c *caller, in *payload[NewSource]) (wire.KeptSource, error) {
	interval, err := parseDuration("interval", in.Body.Interval)
	if err != nil {
		return wire.KeptSource{}, err
	}
	settings, err := synced.Settings{URL: in.Body.URL, Name: in.Body.Name, Interval: interval, Visibility: in.Body.Visibility}.OfKind(in.Body.Kind)
	if err != nil {
		return wire.KeptSource{}, err
	}
	source, err := c.App.AddSource(ctx, c.Actor, settings)
	return wire.NewKeptSource(source), err
}

// SourceChange holds the settings to change. Those left out stay as they are.
type SourceChange struct {
	URL      string `json:"url,omitempty" doc:"The messages from its old address stay its own."`
	Name     string `json:"name,omitempty" doc:"Once the source has messages, this changes its title, and name stays."`
	Interval string `json:"interval,omitempty" example:"6h"`
}

func editSource(ctx context.Context, c *caller, in *about[SourceChange]) (wire.KeptSource, error) {
	interval, err := parseDuration("interval", in.Body.Interval)
	if err != nil {
		return wire.KeptSource{}, err
	}
	source, _, err := c.App.EditSource(ctx, c.Actor, in.ID, func(s *synced.Settings) {
		s.URL, s.Name, s.Interval = cmp.Or(in.Body.URL, s.URL), cmp.Or(in.Body.Name, s.Name), cmp.Or(interval, s.Interval)
	})
	return wire.NewKeptSource(source), err
}

func parseDuration(field, value string) (time.Duration, error) {
	if value == "" {
		return 0, nil
	}
	duration, err := time.ParseDuration(value)
	if err != nil || duration <= 0 {
		return 0, corpus.Invalid("%s is a time such as 30m or 720h", field)
	}
	return duration, nil
}

type syncOptions struct {
	ID   string `path:"id"`
	Full bool   `query:"full" doc:"Read everything again."`
}

func syncSource(ctx context.Context, c *caller, in *syncOptions) error {
	_, err := c.App.SyncNow(ctx, c.Actor, in.ID, in.Full)
	return err
}

type removeOptions struct {
	ID     string `path:"id"`
	Purge  bool   `query:"purge" doc:"Also delete the messages that no other source has brought."`
	DryRun bool   `query:"dry_run" doc:"Only count them."`
}

func removeSource(ctx context.Context, c *caller, in *removeOptions) (wire.SourceCount, error) {
	count, err := c.App.RemoveSource(ctx, c.Actor, in.ID, app.Removal{Purge: in.Purge, DryRun: in.DryRun})
	return wire.SourceCount(count), err
}

// NewVisibility says who is to read a source.
type NewVisibility struct {
	Visibility synced.Visibility `json:"visibility" enum:"public,staff"`
	DryRun     bool              `json:"dry_run,omitempty" doc:"Only count the messages that would change."`
}

func setVisibility(ctx context.Context, c *caller, in *about[NewVisibility]) (wire.SourceCount, error) {
	count, err := c.App.SetVisibility(ctx, c.Actor, in.ID, in.Body.Visibility, in.Body.DryRun)
	return wire.SourceCount(count), err
}
