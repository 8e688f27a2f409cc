package cmd

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errlore/api/webhook"
	"errlore/app"
	"errlore/app/synced"
	"errlore/server"
)

// serving is one run of `errlore serve`.
type serving struct {
	*globals
	listen, url string
	logging     logging
	hook        struct{ url, secret string }
	// announcer is nil unless there is a webhook.
	announcer *webhook.Sender
	options   server.Options
	sources   []string
	out       io.Writer
}

func serveCommand(g *globals) *cobra.Command {
	s := &serving{globals: g}
	command := &cobra.Command{
		Use:   "serve [SOURCE...]",
		Short: "Serve the web pages, the REST API and MCP",
		Long:  "Serves the web pages, the REST API and MCP, and ingests the sources meanwhile.\n/readyz answers 200 once everything is searchable.",
		Example: `  errlore serve --demo
  errlore serve archives/
  errlore serve --listen :8080 --url https://help.example.org/errlore --trusted-proxy 10.0.0.5`,
		RunE: func(command *cobra.Command, sources []string) error {
			s.sources, s.out = sources, command.OutOrStdout()
			return s.run(command.Context())
		},
	}
	s.addFlags(command.Flags())
	return command
}

func (s *serving) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8080", "the `address` to listen on; port 0 picks a free one")
	flags.StringVar(&s.url, "url", "", "the site's public `address`, with any path prefix")
	flags.StringVar(&s.options.UI.Title, "title", "errlore", "the site's `name`")
	flags.BoolVar(&s.options.UI.Demo, "demo", false, "serve the sample archive from a temporary folder")
	flags.BoolVar(&s.config.Private, "private", false, "put everything behind a login or a token")
	flags.IntVar(&s.config.RateLimit, "rate-limit", 300, "the searches a minute that one client may make; 0 is no limit")
	flags.BoolVar(&s.config.NoMisses, "no-misses", false, "keep no list of the error lines that found nothing")
	flags.StringSliceVar(&s.options.TrustedProxies, "trusted-proxy", nil, "the `address` or network of a proxy whose X-Forwarded-For is believed")
	addSignOnFlags(flags, &s.options.UI.OIDC)
	flags.StringSliceVar(&s.options.API.CORS, "cors", nil, "an `origin` whose pages may call the API; * is any")
	flags.StringVar(&s.options.API.Chat.SlackSecret, "slack-signing-secret", "", "answer a Slack app's slash command, signed with this `secret`")
	flags.StringVar(&s.options.API.Chat.MattermostToken, "mattermost-token", "", "answer the Mattermost slash command that has this `token`")
	flags.StringVar(&s.options.API.Chat.DiscordKey, "discord-public-key", "", "answer the Discord application that has this `key`")
	flags.BoolVar(&s.options.API.Chat.Staff, "chat-staff", false, "let everyone in those chats read what otherwise takes a login")
	flags.StringVar(&s.hook.url, "webhook-url", "", "the `address` to post new public fixes to")
	flags.StringVar(&s.hook.secret, "webhook-secret", "", "the `secret` that signs those posts")
	s.logging.addFlags(flags)
}

// check reads the flags that need more than parsing.
func (s *serving) check() (err error) {
	s.options.API.Version = programVersion()
	if s.options.UI.URL, err = server.ParseURL(s.url); err != nil {
		return fmt.Errorf("--url: %w", err)
	}
	switch {
	case s.config.RateLimit < 0:
		return errors.New("--rate-limit is a number of searches a minute, or 0 for no limit")
	case s.hook.url == "" || s.options.UI.Demo:
	case s.config.Private:
		return errors.New("a webhook announces public fixes, and with --private there are none")
	default:
		s.announcer, err = webhook.New(s.hook.url, s.hook.secret)
	}
	return errors.Join(err, s.logging.start(), checkSources(s.sources))
}

// checkSources finds a mistyped path before the server starts, when someone is still watching.
func checkSources(sources []string) error {
	for _, source := range sources {
		if _, err := os.Stat(source); err != nil && source != "-" && !synced.IsURL(source) {
			return err
		}
	}
	return nil
}

func (s *serving) run(ctx context.Context) error {
	if err := s.check(); err != nil {
		return err
	}
	if s.options.UI.Demo {
		folder, err := os.MkdirTemp("", "errlore-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		s.config = app.Config{Data: folder, Private: s.config.Private, RateLimit: s.config.RateLimit, NoMisses: s.config.NoMisses, NoGuide: s.config.NoGuide}
	}
	return s.withApp(ctx, func(a *app.App) error {
		release, err := server.Claim(s.config.Data)
		if err != nil {
			return err
		}
		return errors.Join(s.serve(ctx, a), release())
	})
}

func (s *serving) serve(ctx context.Context, a *app.App) error {
	listener, err := net.Listen("tcp", s.listen)
	if err != nil {
		return fmt.Errorf("%w; name another address with --listen", err)
	}
	defer listener.Close()
	address := listener.Addr().(*net.TCPAddr)
	s.options.Loopback, s.options.API.OperatorToken = address.IP.IsLoopback(), "errlore_"+rand.Text()
	handler, err := server.New(a, s.options)
	if err != nil {
		return err
	}
	if err := s.prepare(ctx, a); err != nil {
		return err
	}
	if err := s.greet(ctx, a, *address); err != nil {
		return err
	}
	// The background work outlives the last request, whose counts it must write.
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer stop()
	release := a.DelayReady()
	tasks.Go(func() { a.Serve(background) })
	tasks.Go(func() { defer release(); s.ingest(background, a) })
	if s.announcer != nil {
		tasks.Go(func() { a.Announce(background, s.announcer.Deliver) })
	}
	awaitReady(ctx, a)
	return server.Run(ctx, listener, handler)
}

// awaitReady gives the index a moment to open, so that the first requests wait and are not refused.
func awaitReady(ctx context.Context, a *app.App) {
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	for a.Ready(ctx) != nil && ctx.Err() == nil {
		time.Sleep(5 * time.Millisecond)
	}
}

func (s *serving) prepare(ctx context.Context, a *app.App) error {
	if s.options.UI.Demo {
		return a.ImportSample(ctx)
	}
	if err := s.configure(ctx, a); err != nil || s.announcer == nil {
		return err
	}
	return a.StartNews(ctx)
}

// greet tells the operator, and the command line, where the server is.
func (s *serving) greet(ctx context.Context, a *app.App, address net.TCPAddr) error {
	everywhere := ""
	if address.IP.IsUnspecified() {
		address.IP, everywhere = net.IPv4(127, 0, 0, 1), " and every other address of this machine"
	}
	note := server.Note{Address: "http://" + address.String(), Token: s.options.API.OperatorToken}
	if note.BaseURL = note.Address; s.options.UI.URL != nil {
		note.BaseURL = s.options.UI.URL.String()
	}
	if s.announcer != nil {
		s.announcer.BaseURL = note.BaseURL
	}
	secret, err := a.Auth.SetupSecret(ctx)
	if err := errors.Join(err, note.Leave(s.config.Data)); err != nil {
		return err
	}
	fmt.Fprintf(s.out, "errlore is listening on %s%s\n", note.Address, everywhere)
	if s.configPath != "" {
		fmt.Fprintln(s.out, "Its settings are from", s.configPath)
	}
	if secret != "" {
		fmt.Fprintf(s.out, "To make the first admin, open this one-time link: %s/setup?secret=%s\n", note.BaseURL, secret)
	}
	return nil
}

func (s *serving) ingest(ctx context.Context, a *app.App) {
	if len(s.sources) == 0 {
		return
	}
	bar := newMeter()
	bar.logged = true
	summary, err := s.ingestAll(ctx, a, s.sources, ingestOptions{}, bar)
	if err != nil && ctx.Err() == nil {
		slog.Error("a source could not be read", "cause", err)
	}
	slog.Info("ingested", "read", summary.Read, "stored", summary.Stored, "duplicate", summary.Duplicate, "skipped", summary.Skipped)
}
