package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"errlore/app"
	"errlore/app/synced"
)

func ingestCommand(g *globals) *cobra.Command {
	var asJSON, dryRun bool
	var options ingestOptions
	command := &cobra.Command{
		Use:   "ingest SOURCE...",
		Short: "Read files, folders or URLs, telling the format by content",
		Long:  "Reads files, folders or URLs, telling the format by content; - is standard input.\nWhat it read is searchable when it returns, and reading it again changes nothing.",
		Example: `  errlore ingest archives/mpich-discuss/
  errlore ingest https://lists.example.org/pipermail/users/
  errlore ingest --staff --name helpdesk support.mbox
  errlore ingest jira-export.csv
  errlore ingest --kind docs --published-at https://docs.example.org/ user-guide/`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, sources []string) error {
			sources, err := options.addresses(sources)
			if err != nil {
				return err
			}
			if dryRun {
				return g.dryRun(command.Context(), command.OutOrStdout(), sources, &options.sourceFlags)
			}
			return g.withApp(command.Context(), func(a *app.App) error {
				summary, err := g.ingestAll(command.Context(), a, sources, options, newMeter())
				if asJSON {
					return errors.Join(err, printJSON(command.OutOrStdout(), summary))
				}
				if err == nil || summary.Read > 0 {
					fmt.Fprintln(command.OutOrStdout(), summary)
				}
				return err
			})
		},
	}
	flags := options.register(command)
	flags.BoolVar(&asJSON, "json", false, "print the counts as JSON")
	flags.BoolVar(&dryRun, "dry-run", false, "show what is recognised and a few threads, and store nothing")
	flags.BoolVar(&options.full, "full", false, "read all of a URL again, and not only what is new since the last time")
	flags.BoolVar(&options.trusted, "trusted", false, "also take the staff-only and hidden threads and the decisions of `export --all`")
	return command
}

type ingestOptions struct {
	sourceFlags
	trusted, full bool
}

// ingestAll reads every source, even when one fails, and makes what it read searchable.
func (g *globals) ingestAll(ctx context.Context, a *app.App, sources []string, options ingestOptions, bar *meter) (app.ImportSummary, error) {
	defer bar.clear()
	collectLess()
	sources = synced.Addresses(sources)
	done, err := a.BeginImport(ctx)
	if err != nil {
		return app.ImportSummary{}, err
	}
	total, failures, err := g.ingestFiles(ctx, a, slices.DeleteFunc(slices.Clone(sources), synced.IsURL), options, bar)
	for _, source := range sources {
		if err != nil || !synced.IsURL(source) {
			continue
		}
		summary, failure := a.Crawl(ctx, options.settings(source).Inherit(g.sources), syncOptions(bar, synced.WithoutPassword(source), options.full))
		if total, failures = total.Add(summary), append(failures, failure); ctx.Err() != nil {
			err = errInterrupted
		}
		bar.clear()
	}
	if err == nil {
		bar.messages = total.Stored
		err = errors.Join(append(failures, a.MakeSearchable(ctx, bar.stage))...)
	}
	return total, errors.Join(err, done())
}

func (g *globals) ingestFiles(ctx context.Context, a *app.App, paths []string, options ingestOptions, bar *meter) (app.ImportSummary, []error, error) {
	files := app.FileOptions{Sources: g.sources, Tickets: g.tickets, Progress: bar.reading, Finished: bar.clear}
	return a.ImportFiles(ctx, paths, files, app.ImportOptions{Source: options.Name, Staff: options.staff, Public: options.public, Trusted: options.trusted, Report: bar.problem})
}
