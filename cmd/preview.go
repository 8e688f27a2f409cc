package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"errlore/app"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/text/shorten"
)

// How much of a thread `ingest --dry-run` shows.
const (
	previewPosts = 4
	previewLines = 4
	previewWidth = 110
)

// dryRun shows how each source would be read. It leaves the data folder alone.
func (g *globals) dryRun(ctx context.Context, w io.Writer, sources []string, flags *sourceFlags) (failures error) {
	for _, source := range synced.Addresses(sources) {
		var preview app.Preview
		var err error
		if synced.IsURL(source) {
			preview, err = app.PreviewURL(ctx, flags.settings(source).Inherit(g.sources))
			source = synced.WithoutPassword(source)
		} else {
			preview, err = app.PreviewFile(ctx, source, app.FileOptions{Sources: g.sources, Tickets: g.tickets})
		}
		failures = errors.Join(failures, err)
		printPreview(w, source, preview)
	}
	return failures
}

func printPreview(w io.Writer, source string, p app.Preview) {
	fmt.Fprintf(w, "%s: recognised as %s\n", source, cmp.Or(strings.Join(p.Formats, ", "), "nothing"))
	for _, thread := range p.Threads {
		fmt.Fprintf(w, "\n%s\n", previewLine(cmp.Or(thread[0].Subject, "(no subject)")))
		for _, found := range thread[:min(len(thread), previewPosts)] {
			printPreviewPost(w, &found)
		}
		if more := len(thread) - previewPosts; more > 0 {
			fmt.Fprintf(w, "  and %d more\n", more)
		}
	}
	for _, problem := range p.Problems {
		fmt.Fprintf(w, "\nskipped %s\n", inert(problem))
	}
	fmt.Fprintln(w, "\nnothing was stored")
}

func printPreviewPost(w io.Writer, found *corpus.Message) {
	heading := []string{previewLine(cmp.Or(found.Author, "(no author)")), "(no date)"}
	if !found.Date.IsZero() {
		heading[1] = found.Date.UTC().Format("2006-01-02 15:04")
	}
	if found.Accepted && found.Kind == corpus.Ticket {
		heading = append(heading, "closes the ticket")
	} else if found.Accepted {
		heading = append(heading, "accepted answer")
	}
	fmt.Fprintf(w, "  %s  %s\n", strings.Join(heading, ", "), inert(found.Place().URL))
	shown := 0
	for line := range strings.Lines(found.Text) {
		if strings.TrimSpace(line) != "" && shown < previewLines {
			fmt.Fprintf(w, "    %s\n", previewLine(line))
			shown++
		}
	}
}

func previewLine(line string) string {
	return shorten.Text(inert(strings.TrimRight(line, "\n")), previewWidth)
}

// inert keeps what a site or a file said from acting on the terminal, and on one line.
func inert(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line)
}
