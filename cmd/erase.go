package cmd

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"errlore/api/wire"
	"errlore/app"
	"errlore/app/auth"
	"errlore/ui/figure"
)

func eraseCommand(g *globals) *cobra.Command {
	var what app.Erasure
	var ask consent
	var asJSON bool
	command := &cobra.Command{
		Use:   "erase (--address ADDRESS | --thread ID [--message ID [--person]])",
		Short: "Erase a person, a message or a thread for good, after showing what goes",
		Example: `  errlore erase --address pat@example.org --dry-run
  errlore erase --thread mievbfjz2ynem --message 1234@example.org --person`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return g.withData(command.Context(), func(a *app.App) error { return erase(command, a, what, ask, asJSON) })
		},
	}
	flags := command.Flags()
	flags.StringVar(&what.Address, "address", "", "erase the person who writes from this e-mail `address`")
	flags.StringVar(&what.Thread, "thread", "", "erase the thread with this `id`")
	flags.StringVar(&what.MessageID, "message", "", "erase only that thread's message with this `id`")
	flags.BoolVar(&what.Person, "person", false, "erase all that the message's author has written")
	flags.StringSliceVar(&what.Also, "also", nil, "the `ids` of other authors in the preview who are that person too")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	ask.register(command)
	return command
}

func erase(command *cobra.Command, a *app.App, what app.Erasure, ask consent, asJSON bool) error {
	show := printErased
	if asJSON {
		show = printJSON[wire.Erased]
	}
	if ask.dryRun || !ask.yes {
		what.DryRun = true
		planned, err := a.Erase(command.Context(), auth.Operator, what)
		if err == nil {
			err = show(command.OutOrStdout(), wire.NewErased(planned))
		}
		if err != nil || ask.dryRun {
			return err
		}
		if planned.Undecided {
			return errors.New("that fits several people; say which with --also")
		}
		if err := ask.confirm(command, "Erase for good?"); err != nil {
			return err
		}
	}
	what.DryRun = false
	erased, err := a.Erase(command.Context(), auth.Operator, what)
	if err == nil && ask.yes {
		err = show(command.OutOrStdout(), wire.NewErased(erased))
	}
	if err == nil {
		fmt.Fprintln(command.ErrOrStderr(), "erased", figure.Plural(erased.Messages, "message"))
	}
	return err
}

func printErased(w io.Writer, erased wire.Erased) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s in %s, including %d known only from quotes\n", figure.Plural(erased.Messages, "message"), figure.Plural(erased.Threads, "thread"), erased.Recovered)
	fmt.Fprintln(table, "a quote, a name or a subject also goes from", figure.Plural(erased.Quoting, "other message"))
	printAuthors(table, "Written by:", erased.Authors)
	printAuthors(table, "Perhaps the same person, and left alone unless you add --also ID:", erased.Others)
	for _, sample := range erased.Samples {
		fmt.Fprintf(table, "\n%s: %s\n  %s\n", inert(sample.Author), inert(sample.Subject), inert(sample.Text))
	}
	return table.Flush()
}

func printAuthors(table io.Writer, heading string, authors []wire.ErasedAuthor) {
	if len(authors) > 0 {
		fmt.Fprintf(table, "\n%s\n  ID\tNAME\tADDRESS\tMESSAGES\tSOURCES\n", heading)
	}
	for _, a := range authors {
		fmt.Fprintf(table, "  %s\t%s\t%s\t%d\t%s\n", a.ID, inert(a.Name), inert(a.Address), a.Messages, inert(strings.Join(a.Sources, ", ")))
	}
}

// consent holds the flags of a command that shows what it will do before it does.
type consent struct{ dryRun, yes bool }

func (c *consent) register(command *cobra.Command) {
	command.Flags().BoolVar(&c.dryRun, "dry-run", false, "only show what would change")
	command.Flags().BoolVarP(&c.yes, "yes", "y", false, "do not ask first")
}

func canAsk() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

func (c *consent) confirm(command *cobra.Command, question string) error {
	if c.yes {
		return nil
	}
	if !canAsk() {
		return errors.New("nothing was changed; add --yes to go ahead")
	}
	fmt.Fprint(command.ErrOrStderr(), "\n", question, " [y/N] ")
	answer, err := wire.Within(command.Context(), func() (string, error) { return bufio.NewReader(os.Stdin).ReadString('\n') })
	if answer = strings.ToLower(strings.TrimSpace(answer)); err != nil || !slices.Contains([]string{"y", "yes"}, answer) {
		return errors.New("nothing was changed")
	}
	return nil
}
