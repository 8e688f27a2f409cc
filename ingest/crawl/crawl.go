// Package crawl reads what is at a URL: it recognises the kind of site and hands it to that reader.
package crawl

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"errlore/ingest/docs"
	"errlore/ingest/fetch"
	"errlore/ingest/forums"
	"errlore/ingest/lists/inboxgit"
	"errlore/ingest/post"
	"errlore/ingest/site"
)

// Options are what the admin can say about a source. The zero value is safe.
type Options = site.Options

// Pace is how fast a crawl goes, and why.
type Pace = site.Pace

// IncompleteError ends a sync that could not read everything.
type IncompleteError = site.IncompleteError

// Selectors describe a forum that no reader knows.
type Selectors = site.Selectors

// maxStart is the size past which what is at an address is a download, and not a page to recognise.
const maxStart = 16 << 20

// Read hands to the sink what is at the address: a site, a board, a thread or a file. Given
// the state of an earlier reading's last checkpoint, it reads only what has changed since.
func Read(ctx context.Context, address string, state []byte, options Options, sink post.Sink) error {
	u, err := Parse(address)
	if err != nil {
		return err
	}
	c := &site.Crawl{Client: fetch.New(u, options.Fetch), Options: options, Address: u, Sink: sink}
	defer c.Close()
	if len(state) > 0 {
		if err := json.Unmarshal(state, &c.State); err != nil {
			return fmt.Errorf("reading the source's checkpoint: %w", err)
		}
	}
	if err := CheckReader(options.Reader); err != nil {
		return err
	}
	if err := dispatch(ctx, c); err != nil {
		return err
	}
	if options.Unavailable != nil {
		options.Unavailable(c.CountUnavailable())
	}
	return c.Incomplete()
}

// dispatch hands the crawl to its reader.
func dispatch(ctx context.Context, c *site.Crawl) error {
	for _, reader := range allowedBy(c.Options) {
		claims := reader.Claims != nil && reader.Claims(c.Address)
		namedAndNeedsNoPage := c.Options.Reader != "" && reader.Match == nil
		if claims || namedAndNeedsNoPage {
			begin(c, reader.Name)
			return reader.Read(ctx, c)
		}
	}
	return recognize(ctx, c)
}

// IsURL reports whether a source names a site, and not a file.
func IsURL(source string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(source)), "://")
	return strings.Contains(source, "://") && slices.Contains([]string{"http", "https", "imap", "imaps", "file"}, scheme)
}

// AddressOf gives the folder of a public-inbox as a URL, since it is read by commit as a site is. It
// leaves any other source as it is.
func AddressOf(source string) string {
	if dir, err := filepath.Abs(source); err == nil && inboxgit.IsFolder(dir) {
		return docs.Address(dir)
	}
	return source
}

// Parse checks a source's address. Its errors never quote the address, which may hold a password.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || !IsURL(address) || (u.Hostname() == "") != (u.Scheme == "file") {
		return nil, errors.New("a source's address must be a URL that starts with https://, http://, imaps:// or imap://, or file:/// for a public-inbox; a folder of documentation needs --kind docs")
	}
	u.Fragment, u.RawFragment = "", ""
	return u, nil
}

// CheckReader refuses a name that no reader has. The empty name asks for recognition.
func CheckReader(name string) error {
	var names []string
	for _, reader := range readers {
		names = append(names, reader.Name)
	}
	if name == "" || slices.Contains(names, name) {
		return nil
	}
	return fmt.Errorf("no engine is called %q; there are %s", name, strings.Join(names, ", "))
}

// withoutCrawling is the next step at a site that bans robots, as lore.kernel.org and marc.info do.
const withoutCrawling = "read a public-inbox by its git repositories, with --engine public-inbox-git; " +
	"for another archive, ask its admins for an mbox, or for leave to use --ignore-robots"

// recognize fetches the address, and tells by content who should read it.
func recognize(ctx context.Context, c *site.Crawl) error {
	if token := c.Options.Token; token != "" {
		c.Authorize(c.Address, site.Bearer(token))
		// A Discourse behind single sign-on shows not even its front page without this.
		c.Authorize(c.Address, func(r *http.Request) { r.Header.Set("Api-Key", token) })
	}
	if c.Options.Full {
		c.State.Unless = fetch.Version{}
	}
	stream, err := c.Open(ctx, fetch.Request{URL: c.Address.String(), Start: true, Unless: c.State.Unless})
	if errors.Is(err, fetch.ErrNotModified) {
		begin(c, c.State.Reader)
		return nil
	}
	if errors.Is(err, fetch.ErrForbidden) {
		return fmt.Errorf("%w; %s", err, withoutCrawling)
	}
	if err != nil {
		return err
	}
	defer stream.Close()
	head, err := io.ReadAll(io.LimitReader(stream, maxStart))
	if err != nil {
		return fmt.Errorf("%s: %w", stream.URL, err)
	}
	if len(head) < maxStart && isPage(head) {
		c.Start = c.NewPage(&fetch.Page{Reply: stream.Reply, Body: head})
		for _, reader := range allowedBy(c.Options) {
			if c.Options.Reader != "" || matches(reader, c) {
				begin(c, reader.Name)
				return reader.Read(ctx, c)
			}
		}
	}
	if was := c.State.Reader; was != "" && was != downloadReader && was != forums.Discovered.Name {
		return fmt.Errorf("%s: %w: it was %s at the last sync, and may be down now", stream.URL, site.ErrUnexpected, was)
	}
	return download(ctx, c, stream.Reply, io.MultiReader(bytes.NewReader(head), stream))
}

// isPage reports whether a reply starts as HTML, XML or JSON does. A mailbox may quote any site's marks.
func isPage(body []byte) bool {
	body = bytes.TrimLeft(body, "\ufeff \t\r\n")
	return len(body) > 0 && strings.ContainsRune("<{[", rune(body[0]))
}

// begin names the reader. Another reader's checkpoint would mean nothing to it.
func begin(c *site.Crawl, reader string) {
	if c.State.Reader != reader {
		c.State = site.State{Reader: reader}
	}
	if c.Options.Recognized != nil {
		c.Options.Recognized(reader)
	}
}
