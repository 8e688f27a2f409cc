// Package cmd is the command line: one file for each subcommand, with its flags and its printing.
package cmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"errlore/api/answer"
	"errlore/app"
	"errlore/app/synced"
)

const defaultData = "./errlore-data"

// exitCode ends the program with a status and no message.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// globals are the settings that every subcommand shares.
type globals struct {
	config     app.Config
	configFile string
	// configPath is the config file that was read, if any, and sources are its [[source]] tables.
	configPath string
	sources    []synced.Settings
	tickets    []app.TicketLayout
}

// Main runs the command line, and returns the exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal does not wait for anything.
	root := newRoot()
	root.SetArgs(shieldPastes(root, os.Args[1:]))
	err := root.ExecuteContext(ctx)
	var code exitCode
	switch {
	case err == nil:
		return 0
	case errors.As(err, &code):
		return int(code)
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	warn(err)
	return 2
}

func warn(err error) { fmt.Fprintln(os.Stderr, "errlore:", answer.Printable(err.Error())) }

func newRoot() *cobra.Command {
	g := &globals{}
	root := &cobra.Command{
		Use:   "errlore",
		Short: "Paste an error, get the thread where it was solved",
		Example: `  errlore serve --demo
  errlore ingest archives/
  make 2>&1 | errlore search
  errlore run -- mpirun -np 4 ./solver`,
		Version:           programVersion(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return g.load(command) },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&g.config.Data, "data", defaultData, "the `folder` that holds everything errlore stores")
	flags.StringVar(&g.configFile, "config", "", "the config `file` (default errlore.toml in the data folder)")
	flags.StringVar(&g.config.Database, "database", "", "a postgres:// `address` to use in place of SQLite")
	flags.StringVar(&g.config.OpenSearch.URL, "opensearch", "", "an OpenSearch `address` to use in place of bleve, as https://user:password@host:9200/name")
	flags.StringVar(&g.config.OpenSearch.CAFile, "opensearch-ca", "", "a PEM `file` of the certificates that OpenSearch's must be signed by")
	flags.IntVar(&g.config.OpenSearch.Shards, "opensearch-shards", 1, "the `number` of shards of a new OpenSearch index")
	flags.BoolVar(&g.config.NoGuide, "no-guide", false, "give no answers from the built-in guide")
	root.AddCommand(
		ingestCommand(g),
		sourceCommand(g),
		syncCommand(g),
		searchCommand(g),
		explainCommand(g),
		showCommand(g),
		runCommand(g),
		triageCommand(g),
		statsCommand(g),
		mcpCommand(g),
		userCommand(g),
		tokenCommand(g),
		versionCommand(),
		exportCommand(g),
		serveCommand(g),
		healthCommand(g),
		eraseCommand(g),
		backupCommand(g),
		restoreCommand(g),
		moveCommand(g),
		verifyCommand(g),
		reindexCommand(g),
	)
	return root
}

// withApp runs a command on an open App, which it creates if need be.
func (g *globals) withApp(ctx context.Context, run func(*app.App) error) error {
	a, err := app.Open(ctx, g.config)
	if err != nil {
		return err
	}
	return errors.Join(run(a), a.Close())
}

// withData runs a command that makes no sense on a folder that holds nothing.
func (g *globals) withData(ctx context.Context, run func(*app.App) error) error {
	if err := g.config.Exists(); err != nil {
		return err
	}
	return g.withApp(ctx, run)
}

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
