package archive

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"errlore/ingest/format"
	"errlore/ingest/mail"
	"errlore/ingest/post"
	"errlore/ingest/site"
	"errlore/text"
)

// Sign tells a program's pages by an element that they have. So it holds however a proxy or a browser has
// written the markup out, and a message that only speaks of the program does not have it.
type Sign struct {
	// Word is in every page that has the element, and saves parsing the others.
	Word     string
	Selector string
}

// In reports whether the source of a page has the sign.
func (s Sign) In(page string) bool {
	return strings.Contains(page, s.Word) && s.inParsed(text.ParseHTML(page))
}

// On reports whether a fetched page has the sign.
func (s Sign) On(page *site.Page) bool {
	return strings.Contains(page.Text(), s.Word) && s.inParsed(page.Doc())
}

// Matches reports whether a crawl starts at a page that has the sign.
func (s Sign) Matches(c *site.Crawl) bool { return s.On(c.Start) }

// InFile reports whether a file is a page that has the sign.
func (s Sign) InFile(f *format.File) bool { return f.PageHas(s.Word) && s.inParsed(parsed(f)) }

func (s Sign) inParsed(doc *goquery.Document, err error) bool {
	return err == nil && doc.Find(s.Selector).Length() > 0
}

// parsed parses a file once, for both its recognition and its reading.
func parsed(f *format.File) (*goquery.Document, error) {
	type latest struct {
		file *format.File
		doc  *goquery.Document
	}
	if known, ok := f.Memo[latest{}].(latest); ok && known.file == f {
		return known.doc, nil
	}
	page, _ := f.Text() // a page that is too large has no sign
	doc, err := text.ParseHTML(page)
	if err == nil && f.Memo != nil {
		f.Memo[latest{}] = latest{f, doc}
	}
	return doc, err
}

// PageParser reads the messages of a page. Their links start from base.
type PageParser func(doc *goquery.Document, base *url.URL, origin mail.Origin) ([]post.Post, error)

// SavedPage is the format of the pages that have a sign. One on which messages selects nothing is an index.
func SavedPage(name string, sign Sign, messages string, parse PageParser) format.Format {
	read := func(_ context.Context, f *format.File, sink post.Sink) error {
		doc, _ := parsed(f) // Match has parsed it
		if doc.Find(messages).Length() == 0 {
			return format.ErrCompanion
		}
		base, err := url.Parse(f.URL)
		if err != nil {
			return err
		}
		posts, err := parse(doc, base, mail.OriginOf(f))
		if err != nil || posts == nil {
			return format.Refuse(sink, f.Where, cmp.Or(err, ErrNoMessage))
		}
		return post.AddParsed(sink, f.Where, post.Batch{Posts: posts})
	}
	return format.Format{Name: name, Match: sign.InFile, Read: read}
}
