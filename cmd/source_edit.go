package cmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errlore/app"
	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
)

func sourceEditCommand(g *globals) *cobra.Command {
	var given synced.Settings
	command := &cobra.Command{
		Use: "edit NAME", Short: "Change a kept source's address or settings; its messages stay", Args: cobra.ExactArgs(1),
		Example: "  errlore source edit users --address https://archive.example.org/users/\n  errlore source edit forum --interval 6h",
	}
	flags := command.Flags()
	flags.StringVar(&given.URL, "address", "", "its new `URL`")
	flags.StringVar(&given.Name, "name", "", "its new `name`")
	flags.DurationVar(&given.Interval, "interval", 0, "the `time` between syncs")
	flags.StringVar(&given.Reader, "engine", "", "read it as this `kind` of site; empty recognises it")
	flags.StringVar(&given.PublishedAt, "published-at", "", "the `URL` at which a folder of documentation is published")
	flags.Float64Var(&given.Rate, "rate", 0, "the most `requests` a second")
	flags.StringVar(&given.TokenEnv, "token-env", "", "the environment `variable` that holds the site's token or password")
	flags.BoolVar(&given.IgnoreRobots, "ignore-robots", false, "do not obey robots.txt, on a site that you run")
	command.RunE = func(command *cobra.Command, args []string) error {
		return g.withData(command.Context(), func(a *app.App) error {
			edited, changed, err := a.EditSource(command.Context(), auth.Operator, args[0], func(s *synced.Settings) {
				setIfGiven(flags, "address", &s.URL, given.URL)
				setIfGiven(flags, "name", &s.Name, given.Name)
				setIfGiven(flags, "interval", &s.Interval, given.Interval)
				setIfGiven(flags, "engine", &s.Reader, given.Reader)
				setIfGiven(flags, "published-at", &s.PublishedAt, given.PublishedAt)
				setIfGiven(flags, "rate", &s.Rate, given.Rate)
				setIfGiven(flags, "token-env", &s.TokenEnv, given.TokenEnv)
				setIfGiven(flags, "ignore-robots", &s.IgnoreRobots, given.IgnoreRobots)
			})
			switch {
			case errors.Is(err, corpus.ErrNotFound):
				return noSuchSource(args[0])
			case err != nil:
				return err
			case changed:
				fmt.Fprintf(command.OutOrStdout(), "changed %s; `errlore sync` reads it now\n", edited.Title)
			default:
				fmt.Fprintln(command.OutOrStdout(), "nothing changed")
			}
			return nil
		})
	}
	return command
}

func setIfGiven[T any](flags *pflag.FlagSet, name string, setting *T, value T) {
	if flags.Changed(name) {
		*setting = value
	}
}
