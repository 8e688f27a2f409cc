package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"errlore/app"
	"errlore/ui/figure"
)

func exportCommand(g *globals) *cobra.Command {
	var all bool
	var folder string
	command := &cobra.Command{
		Use:     "export",
		Short:   "Print the public threads as thread JSONL",
		Example: "  errlore export > threads.jsonl\n  errlore export --all | errlore --data other ingest --trusted -\n  errlore export --folder /sw/errlore-data",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return g.withData(command.Context(), func(a *app.App) error {
				if folder != "" {
					return exportFolder(command, a, folder)
				}
				return a.Export(command.Context(), command.OutOrStdout(), all)
			})
		},
	}
	command.Flags().BoolVar(&all, "all", false, "add staff-only and hidden threads, and the admins' decisions")
	command.Flags().StringVar(&folder, "folder", "", "write the public threads to this new data `folder`, which everyone can search and nobody change")
	command.MarkFlagsMutuallyExclusive("all", "folder")
	return command
}

func exportFolder(command *cobra.Command, a *app.App, folder string) error {
	bar := newMeter()
	summary, err := a.ExportFolder(command.Context(), folder, bar.stage)
	if bar.clear(); err == nil {
		fmt.Fprintf(command.OutOrStdout(), "wrote %s to %s\n", figure.Plural(summary.Stored, "public message"), folder)
	}
	return err
}
