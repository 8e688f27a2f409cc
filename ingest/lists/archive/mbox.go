package archive

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"errlore/ingest/crawl/track"
	"errlore/ingest/fetch"
	"errlore/ingest/format"
	"errlore/ingest/mail"
	"errlore/ingest/post"
	"errlore/ingest/site"
)

// Take gets each mail of an mbox: its post, and those of any mail that is bundled in it.
type Take func(where string, posts []post.Post) error

// Emitting is a Take that lets finish change each post, and hands them to the ledger.
func Emitting(l *track.Ledger, finish func(*post.Post)) Take {
	return func(where string, posts []post.Post) error {
		for i := range posts {
			finish(&posts[i])
		}
		return l.Emit(where, posts)
	}
}

// ReadMbox downloads an mbox, compressed or not.
func ReadMbox(ctx context.Context, c *site.Crawl, request fetch.Request, origin mail.Origin, take Take) error {
	return c.Download(ctx, request, func(r io.Reader) error { return splitMbox(ctx, c.Sink, request.URL, bufio.NewReader(r), origin, take) })
}

func splitMbox(ctx context.Context, sink post.Sink, address string, r *bufio.Reader, origin mail.Origin, take Take) error {
	if head, _ := r.Peek(64); strings.TrimSpace(string(head)) != "" && !strings.HasPrefix(strings.TrimSpace(string(head)), "From ") {
		return fmt.Errorf("%s: %w", address, site.ErrUnexpected)
	}
	// A message that a broken download cut short must not be stored, so each waits for the next.
	var flush func() error
	err := mail.Split(ctx, address, r, sink, func(where string, raw []byte) (err error) {
		if flush != nil {
			err = flush()
		}
		flush = func() error { return AddMail(sink, where, raw, origin, take) }
		return err
	})
	if err != nil || flush == nil {
		return err
	}
	return flush()
}

// AddMail parses one mail for take, or reports it as skipped.
func AddMail(sink post.Sink, where string, raw []byte, origin mail.Origin, take Take) error {
	posts, err := mail.Parse(raw, origin)
	if err != nil {
		return format.Refuse(sink, where, err)
	}
	return take(where, posts)
}
