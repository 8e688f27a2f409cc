package cmd

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"errlore/app"
	"errlore/app/synced"
)

func syncCommand(g *globals) *cobra.Command {
	var asJSON, full bool
	command := &cobra.Command{
		Use:   "sync [NAME...]",
		Short: "Read what is new in the kept sources",
		Long:  "Reads what is new in the named sources, or in all of them, side by side.\nIt is searchable when it returns. A source that fails does not stop the others.",
		RunE: func(command *cobra.Command, names []string) error {
			ctx, out := command.Context(), command.OutOrStdout()
			return g.withApp(ctx, func(a *app.App) error {
				sources, err := g.chooseSources(ctx, a, names)
				if err != nil {
					return err
				}
				summaries, err := syncAll(ctx, a, sources, full)
				var total app.ImportSummary
				for i, summary := range summaries {
					if total = total.Add(summary); !asJSON {
						fmt.Fprintf(out, "%s: %s\n", inert(sources[i].Title), summary)
					}
				}
				if asJSON {
					return errors.Join(err, printJSON(out, total))
				}
				return err
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the total counts as JSON")
	command.Flags().BoolVar(&full, "full", false, "read everything again, so that no edit or deletion is missed")
	return command
}

// chooseSources finds the sources named, or returns all when there are no names.
func (g *globals) chooseSources(ctx context.Context, a *app.App, names []string) (chosen []synced.Source, err error) {
	sources, err := g.syncedSources(ctx, a)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		source, err := synced.Find(sources, name)
		if err != nil {
			return nil, noSuchSource(name)
		}
		chosen = append(chosen, source)
	}
	switch {
	case len(sources) == 0:
		return nil, errors.New(noSources)
	case len(names) > 0:
		return chosen, nil
	}
	return sources, nil
}

func syncAll(ctx context.Context, a *app.App, sources []synced.Source, full bool) ([]app.ImportSummary, error) {
	bar := newMeter()
	defer bar.clear()
	done, err := a.BeginImport(ctx)
	if err != nil {
		return nil, err
	}
	summaries, failures := make([]app.ImportSummary, len(sources)), make([]error, len(sources))
	var tasks sync.WaitGroup
	var read atomic.Int64
	for i, source := range sources {
		options, before := syncOptions(bar, inert(source.Title), full), 0
		options.Progress = func(summary app.ImportSummary) {
			bar.counting(int(read.Add(int64(summary.Read - before))))
			before = summary.Read
		}
		tasks.Go(func() {
			var err error
			if summaries[i], err = a.Sync(ctx, source.Name, options); err != nil {
				failures[i] = fmt.Errorf("%s: %w\n%s", source.Title, err, synced.TroubleOf(err))
			}
		})
	}
	tasks.Wait()
	if ctx.Err() != nil {
		return summaries, errors.Join(errInterrupted, done())
	}
	return summaries, errors.Join(append(failures, a.MakeSearchable(ctx, bar.stage), done())...)
}

var errInterrupted = errors.New("interrupted; the same command goes on from here")

// syncOptions shows a sync on the terminal.
func syncOptions(bar *meter, name string, full bool) app.SyncOptions {
	return app.SyncOptions{
		Full:     full,
		Report:   bar.problem,
		Progress: func(summary app.ImportSummary) { bar.counting(summary.Read) },
		Paced:    bar.pacing(name),
		Waiting:  func() { bar.say(name + ": another errlore is syncing it; waiting for that to end") },
	}
}
