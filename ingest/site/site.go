// Package site is the contract between a crawl and the readers that know one kind of archive or
// forum. The list of readers is in package crawl.
package site

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/cespare/xxhash/v2"

	"errlore/ingest/fetch"
	"errlore/ingest/post"
	"errlore/ingest/unpack"
	"errlore/text/date"
)

// Reader reads one kind of site. It has Claims, Match or both.
type Reader struct {
	Name string
	// Claims tells the site by its address alone, as for imap:// or a hosted API. Nothing is fetched
	// first then, so Crawl.Start is nil.
	Claims func(*url.URL) bool
	// Match tells the site by Crawl.Start. It fetches nothing.
	Match func(*Crawl) bool
	// Read hands to the sink all that is new since the last checkpoint, within what the address names:
	// the whole site, one board or list, or one thread.
	Read func(context.Context, *Crawl) error
}

// Options are what the admin can say about a source. The zero value is safe.
type Options struct {
	Fetch fetch.Options
	// Reader names the reader to use, in place of recognising one.
	Reader string
	// Token is the source's secret: an API token, or an IMAP password.
	Token string
	// Selectors describe a forum that no reader knows.
	Selectors Selectors
	// PublishedAt is the web address of a folder of documentation.
	PublishedAt string
	// Public says that the admin has made the source public in so many words, which a mailbox needs.
	Public bool
	// Staff says that what is read will be kept from the public.
	Staff bool
	// Full asks for everything to be read again, so that no edit or deletion is missed.
	Full bool
	// Recognized, if set, is told the reader's name before reading starts.
	Recognized func(reader string)
	// Paced, if set, is told how the reading is going.
	Paced func(Pace)
	// Unavailable, if set, is told at the end how many pages the site has long refused or lacked.
	Unavailable func(pages int)
}

// Selectors are the CSS selectors of a forum's pages. A value is an element's text, or its attribute
// when the selector ends in "@name".
type Selectors struct {
	// On list pages: links to other lists, and links to threads.
	Board  string `toml:"board" json:"board,omitempty"`
	Thread string `toml:"thread" json:"thread,omitempty"`
	// Activity is what changes in a thread's row when it gets a reply, such as the count of replies.
	Activity string `toml:"activity" json:"activity,omitempty"`
	// Next is the link to the next page of a list or a thread.
	Next string `toml:"next" json:"next,omitempty"`
	// On thread pages: the title, and each post.
	Title string `toml:"title" json:"title,omitempty"`
	Post  string `toml:"post" json:"post,omitempty"`
	// Within a post. Accepted may also match the post itself. Remove drops parts of the body.
	ID       string `toml:"id" json:"id,omitempty"`
	Author   string `toml:"author" json:"author,omitempty"`
	Date     string `toml:"date" json:"date,omitempty"`
	Body     string `toml:"body" json:"body,omitempty"`
	Accepted string `toml:"accepted" json:"accepted,omitempty"`
	Remove   string `toml:"remove" json:"remove,omitempty"`
}

// Crawl is one reading of one source.
type Crawl struct {
	*fetch.Client
	Options Options
	// Address is the source as the admin gave it.
	Address *url.URL
	// Start is the page at the address, after redirects.
	Start *Page
	Sink  post.Sink
	// State is the last checkpoint. Readers use Load and Save.
	State State
	Gaps  Gaps

	firstOwed error
}

// State is what a checkpoint holds.
type State struct {
	Reader string          `json:"engine"`
	Data   json.RawMessage `json:"data,omitempty"`
	// Unless is set by a reader for which an unchanged start page means that nothing is new.
	Unless fetch.Version `json:"unless,omitzero"`
	// DateOrder is what the site's pages have shown of how it writes dates.
	DateOrder date.Order `json:"date_order,omitempty"`
	// Absent holds the pages that the site links to and does not give.
	Absent map[string]Absence `json:"absent,omitempty"`
}

// Load fills state from the last checkpoint, and leaves it alone when there is none.
func (c *Crawl) Load(state any) error {
	if len(c.State.Data) == 0 {
		return nil
	}
	if err := json.Unmarshal(c.State.Data, state); err != nil {
		return fmt.Errorf("reading the source's checkpoint: %w", err)
	}
	return nil
}

// Save commits everything added so far, and then state as JSON.
func (c *Crawl) Save(state any) error {
	var err error
	if c.State.Data, err = json.Marshal(state); err != nil {
		return err
	}
	encoded, err := json.Marshal(c.State)
	if err != nil {
		return err
	}
	return c.Sink.Checkpoint(encoded)
}

// Page fetches a page.
func (c *Crawl) Page(ctx context.Context, address string) (*Page, error) {
	if c.Start != nil && address == c.Start.URL.String() {
		return c.Start, nil
	}
	page, err := c.Get(ctx, address)
	if err != nil {
		return nil, err
	}
	return c.NewPage(page), nil
}

// JSON fetches an API reply into value.
func (c *Crawl) JSON(ctx context.Context, request fetch.Request, value any) (*fetch.Page, error) {
	page, err := c.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(page.Body, value); err != nil {
		return nil, fmt.Errorf("%s: %w: %w", page.URL, ErrUnexpected, err)
	}
	return page, nil
}

// Download hands read a reply of any size, with its compression taken off.
func (c *Crawl) Download(ctx context.Context, request fetch.Request, read func(io.Reader) error) error {
	stream, err := c.Open(ctx, request)
	if err != nil {
		return err
	}
	defer stream.Close()
	plain, err := unpack.Decompress(stream.Reader)
	if err != nil {
		return fmt.Errorf("%s: %w", stream.URL, err)
	}
	defer plain.Close()
	return read(plain)
}

// ErrUnexpected is a reply that came with a good status but is not what was asked for, such as a
// maintenance page.
var ErrUnexpected = errors.New("not the reply that was expected")

// Unavailable reports whether the site works, but refused a request or sent something else.
func Unavailable(err error) bool { return fetch.Refused(err) || errors.Is(err, ErrUnexpected) }

// Walk visits a page and those that follow it. visit returns the next page's address, or "" at the
// end. Walk also ends when an address or a page's content comes round again.
func (c *Crawl) Walk(ctx context.Context, address string, visit func(*Page) (next string, err error)) error {
	addresses, contents := map[string]bool{}, map[uint64]bool{}
	for address != "" && !addresses[address] {
		addresses[address] = true
		page, err := c.Page(ctx, address)
		if err != nil {
			return err
		}
		sum := xxhash.Sum64(page.Body)
		if contents[sum] {
			break
		}
		contents[sum] = true
		if address, err = visit(page); err != nil {
			return err
		}
	}
	return nil
}

// Bearer signs requests with a token. Give it to Client.Authorize.
func Bearer(token string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+token) }
}
