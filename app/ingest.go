package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/corpus/sample"
	"errlore/ingest"
	"errlore/ingest/crawl"
	"errlore/ingest/file"
	"errlore/ingest/format"
	"errlore/ingest/forums/pages"
	"errlore/ingest/post"
	"errlore/ingest/tickets"
)

type (
	// ImportOptions says how to import.
	ImportOptions = ingest.Options
	// ImportSummary counts the messages of an import.
	ImportSummary = ingest.Summary
	// ImportProblem is a message that was skipped, or a file or page that held none.
	ImportProblem = ingest.Problem
	// TicketLayout maps the columns of a help desk's export.
	TicketLayout = tickets.Layout
	// SamplePaste is an example to search the sample for.
	SamplePaste = sample.Paste
)

// Import stores what a reader finds, for the operator. It is searchable after the next MakeSearchable.
func (a *App) Import(ctx context.Context, options ImportOptions, read func(post.Sink) error) (ImportSummary, error) {
	if err := a.narrowForImport(ctx, options); err != nil {
		return ImportSummary{}, err
	}
	return ingest.Import(ctx, a.store, options, read)
}

// FileOptions says how to read files and folders.
type FileOptions struct {
	// Sources lend their selectors to the pages that were saved from their addresses.
	Sources []synced.Settings
	Tickets []TicketLayout
	// Progress is told how many bytes of a file or folder have been read, and Finished when one ends.
	// Either may be nil.
	Progress func(done, total int64)
	Finished func()
}

// ImportFiles is Import for files and folders; "-" is standard input. One that cannot be read is among
// the failures, and does not stop the rest.
func (a *App) ImportFiles(ctx context.Context, paths []string, files FileOptions, options ImportOptions) (total ImportSummary, failures []error, err error) {
	total, err = a.Import(ctx, options, func(sink post.Sink) error {
		for _, path := range paths {
			if err := files.read(ctx, path, sink); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				failures = append(failures, err)
			}
		}
		return nil
	})
	return total, failures, err
}

func (o FileOptions) read(ctx context.Context, path string, sink post.Sink) error {
	if o.Finished != nil {
		defer o.Finished()
	}
	ctx = file.WithLayouts(ctx, file.Layouts{Pages: o.selectedFormats(), Tickets: o.Tickets})
	if path == "-" {
		return file.ReadStream(ctx, "standard input", os.Stdin, sink)
	}
	return file.Read(ctx, path, sink, o.Progress)
}

func (o FileOptions) selectedFormats() (formats []format.Format) {
	for _, source := range o.Sources {
		if address, err := crawl.Parse(source.URL); err == nil && pages.CheckSelectors(source.Selectors) == nil {
			formats = append(formats, pages.SelectedFile(address, source.Selectors))
		}
	}
	return formats
}

// ImportSample stores the demo's threads, and makes them searchable.
func (a *App) ImportSample(ctx context.Context) error {
	if _, err := a.Import(ctx, ImportOptions{}, func(sink post.Sink) error { return file.ReadFS(ctx, sample.Files, sink) }); err != nil {
		return fmt.Errorf("load the sample: %w", err)
	}
	return a.MakeSearchable(ctx, nil)
}

// SamplePastes returns examples that the demo's threads can answer.
func SamplePastes() []SamplePaste { return sample.Pastes() }

// Push stores the threads or mail in a request's body, in any format that a file may have. They are
// searchable when it returns.
func (a *App) Push(ctx context.Context, actor auth.Actor, options ImportOptions, body io.Reader) (ImportSummary, error) {
	if err := actor.Need(auth.Ingest); err != nil {
		return ImportSummary{}, err
	}
	if options.Trusted && !actor.Can(auth.Curate) {
		return ImportSummary{}, actor.Need(auth.Curate)
	}
	if options.Staff && !actor.Can(auth.Manage) {
		if public, err := a.anyPublic(ctx, []string{options.Source}); err != nil || public {
			return ImportSummary{}, cmp.Or(err, corpus.Invalid("the source %q is public, and only an admin can make it staff-only; choose another name", options.Source))
		}
	}
	summary, err := a.Import(ctx, options, func(sink post.Sink) error {
		if err := file.ReadStream(ctx, "the body", body, sink); err != nil {
			return corpus.Invalid("%v", err)
		}
		return nil
	})
	if err != nil {
		return summary, err
	}
	return summary, a.MakeSearchable(ctx, nil)
}
