package cmd

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"errlore/api/answer"
	"errlore/api/wire"
)

func statsCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "stats", Short: "Count the threads by source and status", Example: "  errlore stats --json", Args: cobra.NoArgs}
	k, asJSON := newAsker(g, command), jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		stats, _, err := askFor(command.Context(), k, func(finder wire.Finder) (wire.Stats, error) { return finder.Stats(command.Context()) })
		if err != nil {
			return err
		}
		return printRows(*asJSON, stats, statsRows(stats))
	}
	return command
}

func statsRows(stats wire.Stats) [][]string {
	row := func(name string, tally wire.Tally) []string {
		return append([]string{name, fmt.Sprint(tally.Threads)}, wire.List(tally.Statuses, func(c wire.Count) string { return fmt.Sprint(c.Count) })...)
	}
	rows := [][]string{append([]string{"SOURCE", "THREADS"}, wire.List(stats.Statuses, func(c wire.Count) string { return strings.ToUpper(c.Value) })...)}
	for _, source := range stats.Sources {
		title := source.Title
		if source.Staff {
			title += " (staff)"
		}
		rows = append(rows, row(title, source.Tally))
	}
	return append(rows, row("all", stats.Tally))
}

// printRows prints a value as JSON, or else its rows as a table.
func printRows[T any](asJSON bool, value T, rows [][]string) error {
	if asJSON {
		return printJSON(os.Stdout, value)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(wire.List(row, answer.Line), "\t"))
	}
	return table.Flush()
}
