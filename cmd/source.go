package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errlore/api/wire"
	"errlore/app"
	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/ui/figure"
)

func sourceCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "source", Short: "Keep archives and forums in sync: add, list, edit or remove them"}
	command.AddCommand(sourceAddCommand(g), sourceListCommand(g), sourceEditCommand(g), sourceRemoveCommand(g), sourceVisibilityCommand(g))
	return command
}

// sourceFlags are the flags that `ingest` and `source add` share.
type sourceFlags struct {
	synced.Settings
	staff, public bool
	kind          string
}

func (s *sourceFlags) register(command *cobra.Command) *pflag.FlagSet {
	flags := command.Flags()
	flags.StringVar(&s.Name, "name", "", "the source's `name`, in place of the one that its messages give")
	flags.BoolVar(&s.staff, "staff", false, "show these messages only after a login")
	flags.BoolVar(&s.public, "public", false, "show them to everyone, even though reading them takes a login")
	flags.StringVar(&s.kind, "kind", "", "`docs` reads a folder or a site as documentation")
	flags.StringVar(&s.PublishedAt, "published-at", "", "the `URL` at which a folder of documentation is published, for links to it")
	flags.StringVar(&s.Reader, "engine", "", "read a URL as this `kind` of site, in place of recognising it")
	flags.Float64Var(&s.Rate, "rate", 0, "the most `requests` a second (default 1, and no limit on loopback)")
	flags.StringVar(&s.TokenEnv, "token-env", "", "the environment `variable` that holds the site's token or password")
	flags.BoolVar(&s.IgnoreRobots, "ignore-robots", false, "do not obey robots.txt, on a site that you run")
	command.MarkFlagsMutuallyExclusive("staff", "public")
	return flags
}

// addresses gives a URL to each folder that is read as a site is.
func (s *sourceFlags) addresses(sources []string) (addresses []string, err error) {
	for _, s.URL = range sources {
		if s.Settings, err = s.OfKind(s.kind); err != nil {
			return nil, err
		}
		addresses = append(addresses, s.URL)
	}
	return addresses, nil
}

func (s *sourceFlags) settings(address string) synced.Settings {
	settings := s.Settings
	settings.URL = address
	switch {
	case s.staff:
		settings.Visibility = synced.StaffOnly
	case s.public:
		settings.Visibility = synced.Public
	}
	return settings
}

// configure makes the synced sources agree with the config file, if there is one.
func (g *globals) configure(ctx context.Context, a *app.App) error {
	if g.configPath == "" {
		return nil
	}
	if err := a.Configure(ctx, g.sources); err != nil {
		return fmt.Errorf("%s: %w", g.configPath, err)
	}
	return nil
}

// syncedSources lists the sources, those of the config file included.
func (g *globals) syncedSources(ctx context.Context, a *app.App) ([]synced.Source, error) {
	if err := g.configure(ctx, a); err != nil {
		return nil, err
	}
	return a.SyncedSources(ctx, auth.Operator)
}

func sourceAddCommand(g *globals) *cobra.Command {
	var source sourceFlags
	command := &cobra.Command{
		Use:   "add [NAME] URL",
		Short: "Keep an archive, a forum, a board, a feed or documentation in sync",
		Example: `  errlore source add https://lists.example.org/pipermail/users/
  errlore source add --name forum --interval 15m https://forum.example.org/
  errlore source add --kind docs https://docs.example.org/`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			addresses, err := source.addresses(args[len(args)-1:])
			if err != nil {
				return err
			}
			settings := source.settings(addresses[0])
			if len(args) == 2 {
				settings.Name = args[0]
			}
			return g.withApp(command.Context(), func(a *app.App) error {
				added, err := a.AddSource(command.Context(), auth.Operator, settings)
				if listed := wire.NewKeptSource(added); err == nil {
					fmt.Fprintf(command.OutOrStdout(), "added %s (%s); `errlore sync` reads it now, and `errlore serve` every %s\n",
						listed.Name, listed.Visibility, listed.Interval)
				}
				return err
			})
		},
	}
	source.register(command).DurationVar(&source.Interval, "interval", synced.DefaultInterval, "the `time` between syncs")
	return command
}

func sourceListCommand(g *globals) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "list",
		Short: "Show each kept source, with its last success and its error",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return g.withApp(command.Context(), func(a *app.App) error {
				sources, err := g.syncedSources(command.Context(), a)
				if err != nil {
					return err
				}
				listed := wire.List(sources, wire.NewKeptSource)
				if asJSON {
					return printJSON(command.OutOrStdout(), listed)
				}
				return printSources(command.OutOrStdout(), listed)
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the messages that were skipped")
	return command
}

func printSources(w io.Writer, sources []wire.KeptSource) error {
	if len(sources) == 0 {
		fmt.Fprintln(w, noSources)
		return nil
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tURL\tENGINE\tEVERY\tVISIBILITY\tLAST SUCCESS\tSTATE")
	for _, s := range sources {
		succeeded, state := "never", "waiting"
		if !s.Succeeded.IsZero() {
			succeeded, state = s.Succeeded.Local().Format("2006-01-02 15:04"), "ok"
		}
		switch {
		case s.Running && s.Pace != nil:
			state = fmt.Sprintf("syncing: %d read; %s", s.Progress.Read, s.Pace)
		case s.Running:
			state = fmt.Sprintf("syncing: %d read", s.Progress.Read)
		case s.Owed > 0:
			state = "incomplete: " + inert(s.Error)
		case s.Error != "":
			state = "failed: " + inert(s.Error)
		case s.Unavailable > 0:
			state = fmt.Sprintf("ok, but for %d of its pages, which stay unavailable", s.Unavailable)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", inert(s.Title), s.URL, s.Reader, s.Interval, s.Visibility, succeeded, state)
	}
	err := table.Flush()
	for _, s := range sources {
		if s.Error != "" {
			fmt.Fprintf(w, "\n%s: %s\n", inert(s.Title), s.Trouble)
		}
	}
	return err
}

const noSources = "no sources are kept; add one with `errlore source add URL`"

func sourceRemoveCommand(g *globals) *cobra.Command {
	var purge bool
	var ask consent
	command := &cobra.Command{
		Use:   "remove NAME",
		Short: "Stop syncing a source",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			name := args[0]
			change := sourceChange{name: name, done: "removed " + name + "; its messages stay"}
			if purge {
				change.effect, change.done = "be deleted", "removed "+name+" and its own messages"
			}
			ask.yes = ask.yes || !purge || !canAsk() // a script has said what it wants
			var source synced.Source
			err := g.changeSource(command, change, ask, func(a *app.App, dryRun bool) (app.SourceCount, error) {
				kept, err := a.SyncedSources(command.Context(), auth.Operator)
				if err != nil {
					return app.SourceCount{}, err
				}
				source, _ = synced.Find(kept, name) // a list that was only ingested is none of them
				return a.RemoveSource(command.Context(), auth.Operator, name, app.Removal{Purge: purge, DryRun: dryRun})
			})
			if err == nil && slices.ContainsFunc(g.sources, func(s synced.Settings) bool { return s.Key() == source.Name }) {
				fmt.Fprintf(command.ErrOrStderr(), "%s still lists it, so the next sync adds it again\n", g.configPath)
			}
			return err
		},
	}
	command.Flags().BoolVar(&purge, "purge", false, "also delete the messages that no other source has brought")
	ask.register(command)
	return command
}

func sourceVisibilityCommand(g *globals) *cobra.Command {
	var ask consent
	command := &cobra.Command{
		Use:   "visibility NAME public|staff",
		Short: "Make a source and all its messages public or staff-only",
		Args:  cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			name, to := args[0], synced.Visibility(args[1])
			change := sourceChange{name: name, effect: "become " + to.Adjective(), done: name + " is now " + to.Adjective()}
			return g.changeSource(command, change, ask, func(a *app.App, dryRun bool) (app.SourceCount, error) {
				return a.SetVisibility(command.Context(), auth.Operator, name, to, dryRun)
			})
		},
	}
	ask.register(command)
	return command
}

// sourceChange words a change to a source. effect is what its messages will do, if anything.
type sourceChange struct{ name, effect, done string }

// changeSource shows how many messages a change is about, asks, and makes it.
func (g *globals) changeSource(command *cobra.Command, change sourceChange, ask consent, run func(a *app.App, dryRun bool) (app.SourceCount, error)) error {
	return g.withData(command.Context(), func(a *app.App) error {
		count, err := run(a, true)
		if errors.Is(err, corpus.ErrNotFound) {
			return noSuchSource(change.name)
		} else if err != nil {
			return err
		}
		if change.effect != "" {
			fmt.Fprintln(command.OutOrStdout(), figure.Plural(count.Messages, "message"), "will", change.effect)
		}
		if count.Shared > 0 {
			fmt.Fprintf(command.OutOrStdout(), "another source has also brought %d more; its copies stay as they are\n", count.Shared)
		}
		if count.Internal > 0 {
			fmt.Fprintln(command.OutOrStdout(), figure.Plural(count.Internal, "internal or confidential message"), "will stay staff-only")
		}
		if ask.dryRun {
			return nil
		}
		if err := ask.confirm(command, "Go ahead?"); err != nil {
			return err
		}
		if _, err = run(a, false); err == nil {
			fmt.Fprintln(command.OutOrStdout(), change.done)
		}
		return err
	})
}

func noSuchSource(name string) error {
	return fmt.Errorf("no source is called %q; `errlore source list` shows them", name)
}
