// Package chat answers slash commands from Slack, Mattermost and Discord.
package chat

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"errlore/api/answer"
	"errlore/api/wire"
	"errlore/app"
	"errlore/app/auth"
	"errlore/search/guide"
)

const (
	// deadline leaves time for the network within the three seconds that Slack and Discord allow.
	deadline = 2 * time.Second
	// maxAge keeps a signed request from being replayed later.
	maxAge     = 5 * time.Minute
	maxRequest = 1 << 20
	shareWord  = "share:"
	help       = "Paste an error, a backtrace or part of a log after the command. Only you see the answer, unless you start with " + shareWord
)

// Options holds each platform's secret. A platform with none is off.
type Options struct {
	SlackSecret, MattermostToken, DiscordKey string
	// Staff lets the chat's members read staff-only sources and a private site, in answers that only they see.
	Staff bool
}

// Host is what the commands need of the API that they are part of.
type Host struct {
	App    *app.App
	Base   func(*http.Request) string
	Refuse func(*gin.Context, error)
}

type commands struct {
	Host
	staff bool
}

var errUnsigned = wire.Refusal(http.StatusUnauthorized, "the signature or token is wrong, or the request is too old")

// Mount adds a route for each platform that has a secret.
func Mount(group *gin.RouterGroup, host Host, options Options) error {
	c := &commands{Host: host, staff: options.Staff}
	if options.SlackSecret != "" {
		group.POST("/slack", route(c, c.slack(options.SlackSecret)))
	}
	if options.MattermostToken != "" {
		group.POST("/mattermost", route(c, c.mattermost(options.MattermostToken)))
	}
	if options.DiscordKey != "" {
		key, err := parseDiscordKey(options.DiscordKey)
		if err != nil {
			return err
		}
		group.POST("/discord", route(c, c.discord(key)))
	}
	return nil
}

// platform checks a request's signature, and answers it.
type platform[Reply any] func(r *http.Request, body []byte) (Reply, error)

func route[Reply any](c *commands, serve platform[Reply]) gin.HandlerFunc {
	return func(g *gin.Context) {
		body, err := io.ReadAll(http.MaxBytesReader(g.Writer, g.Request.Body, maxRequest))
		if err != nil {
			c.Refuse(g, wire.Refusal(http.StatusRequestEntityTooLarge, "a command is at most 1 MiB"))
			return
		}
		reply, err := serve(g.Request, body)
		if err != nil {
			c.Refuse(g, err)
			return
		}
		g.JSON(http.StatusOK, reply)
	}
}

// question is a command, whatever its platform.
type question struct {
	user, text string
	share      bool
}

// answer returns the text to post, and whether the whole channel is to see it. A refusal is an answer
// too: the platforms show nothing of a failed request.
func (c *commands) answer(r *http.Request, q question, format answer.Format) (text string, shared bool) {
	paste, asked := strings.CutPrefix(strings.TrimSpace(q.text), shareWord)
	if paste = strings.Trim(paste, "` \n"); paste == "" || paste == "help" {
		return help, false
	}
	actor := auth.Actor{Client: q.user}
	shared = asked || q.share
	if c.staff && !shared {
		actor.Scopes = auth.Read
	}
	reply, err := c.search(r.Context(), actor, paste)
	if err != nil {
		return format.Style.Text(refusal(err)), false
	}
	if shared {
		reply.Remedies = wire.List(reply.Remedies, withoutPaste)
	}
	format.BaseURL, format.Others = c.Base(r), answer.FewOthers
	return format.Search(reply), shared
}

// withoutPaste keeps the asker's own lines from the channel. Only the guide quotes them.
func withoutPaste(r wire.Remedy) wire.Remedy {
	if entry := guide.Named(r.Guide); entry != nil {
		r.Excerpt, r.Match = entry.RemedyFor(""), wire.Match{}
	}
	return r
}

// search keeps the deadline even while the index is locked, as when a rebuilt one is swapped in.
func (c *commands) search(ctx context.Context, actor auth.Actor, paste string) (wire.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	return wire.Within(ctx, func() (wire.Reply, error) {
		return wire.Local{App: c.App, Actor: actor}.Search(ctx, wire.SearchRequest{Query: paste})
	})
}

func refusal(err error) string {
	if errors.Is(err, auth.ErrLoginNeeded) {
		return "This errlore is private: it shares no answers, and gives them in chat only if it is started with --chat-staff."
	}
	return "No answer: " + wire.LoggedProblem("a chat command", err).Detail + "."
}

func fresh(timestamp string) bool {
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	return err == nil && time.Since(time.Unix(seconds, 0)).Abs() <= maxAge
}

func visibility(shared bool) string {
	if shared {
		return "in_channel"
	}
	return "ephemeral"
}
