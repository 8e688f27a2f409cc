package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/derive"
	"errlore/ingest/crawl"
	"errlore/ingest/post"
)

// How much of a source a preview reads.
const (
	previewThreads = 3
	// previewItems ends the reading of a source whose first thread is endless, or that gives none.
	previewItems = 60
	previewTime  = 30 * time.Second
)

var errEnough = errors.New("enough has been read for a preview")

// Preview is how the start of a source would be read. Making one stores nothing.
type Preview struct {
	// Formats are the file formats, or the software at an address, that were recognised.
	Formats  []string
	Problems []string
	// Threads hold masked messages.
	Threads [][]corpus.Message
}

// PreviewFile reads the start of a file or folder.
func PreviewFile(ctx context.Context, path string, options FileOptions) (Preview, error) {
	var sink previewSink
	return sink.result(options.read(ctx, path, &sink))
}

// PreviewURL reads the start of a list or forum.
func PreviewURL(ctx context.Context, settings synced.Settings) (Preview, error) {
	options, err := settings.CrawlOptions()
	if err != nil {
		return Preview{}, err
	}
	var sink previewSink
	options.Recognized = sink.Recognized
	return sink.result(crawl.Read(ctx, settings.URL, nil, options, &sink))
}

// UnreadError is why a source gave no preview.
type UnreadError struct {
	Trouble synced.Trouble
	cause   error
}

func (e *UnreadError) Error() string { return synced.Readable(e.cause) }

// PreviewSource is PreviewURL for an admin who is about to add a source. It stops early on a slow site.
func (a *App) PreviewSource(ctx context.Context, actor auth.Actor, settings synced.Settings) (Preview, error) {
	settings = settings.Trimmed()
	sources, err := a.SyncedSources(ctx, actor)
	if err = cmp.Or(err, synced.CheckNew(actor, sources, settings)); err != nil {
		return Preview{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, previewTime)
	defer cancel()
	preview, err := PreviewURL(ctx, settings)
	switch slow := ctx.Err() != nil; {
	case err == nil, slow && len(preview.Threads) > 0:
		return preview, nil
	case slow && len(preview.Formats) > 0:
		return preview, &UnreadError{synced.Trouble{What: "The site is too slow for a preview.", Advice: "It was recognised, so you can add it all the same."}, err}
	}
	return preview, &UnreadError{synced.TroubleOf(err), err}
}

// previewSink ends the reading once it has a few threads.
type previewSink struct {
	Preview
	// topics has the topic or subject of each of Threads.
	topics []string
	items  int
}

func (p *previewSink) result(err error) (Preview, error) {
	if errors.Is(err, errEnough) {
		err = nil
	}
	return p.Preview, err
}

// Recognized is told each format that is put to use.
func (p *previewSink) Recognized(format string) {
	if !slices.Contains(p.Formats, format) {
		p.Formats = append(p.Formats, format)
	}
}

func (p *previewSink) Add(where string, _ int, parse func() (post.Batch, error)) error {
	batch, err := parse()
	if err != nil {
		p.Ignore(where, err)
	}
	p.items++
	enough := p.items >= previewItems
	for _, found := range batch.Posts {
		if !p.addPost(found) {
			enough = true
		}
	}
	if enough {
		return errEnough
	}
	return nil
}

// addPost reports false for a post that would start one thread too many.
func (p *previewSink) addPost(found post.Post) bool {
	topic := cmp.Or(found.Topic, derive.SubjectKey(found.Subject))
	i := slices.Index(p.topics, topic)
	if i < 0 {
		if i = len(p.topics); i == previewThreads {
			return false
		}
		p.topics, p.Threads = append(p.topics, topic), append(p.Threads, nil)
	}
	mask := found.Masker()
	p.Threads[i] = append(p.Threads[i], corpus.Message{
		Subject: mask(found.Subject), Author: mask(found.Author), Text: mask(found.Text),
		Kind: found.Kind, Date: found.Date, Accepted: found.Accepted, Places: []corpus.Place{{Source: found.Source, URL: found.URL}},
	})
	return true
}

func (p *previewSink) Ignore(where string, cause error) {
	if len(p.Problems) < previewThreads {
		p.Problems = append(p.Problems, fmt.Sprintf("%s: %v", where, cause))
	}
}

func (p *previewSink) Checkpoint([]byte) error { return nil }
