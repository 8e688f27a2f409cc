// Package docs reads documentation: a folder of Markdown, reStructuredText or HTML, or a site.
//
// Every page becomes HTML, and is then cut at its headings. A page is a topic and each section one of
// its messages, so the import follows a page's edits as it does a forum thread's.
package docs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"errlore/ingest/fetch"
	"errlore/ingest/post"
	"errlore/ingest/site"
	"errlore/internal/lazy"
)

// Name is what the admin calls this kind of source.
const Name = "docs"

// Reader reads a folder that is named as documentation, and a site that is so named or says what made it.
var Reader = site.Reader{
	Name:   Name,
	Claims: func(u *url.URL) bool { return u.Scheme == "file" },
	Match:  func(c *site.Crawl) bool { return generator().MatchString(c.Start.Text()) },
	Read:   read,
}

var generator = lazy.Regexp(`<meta name="?generator"? content="(?:mkdocs|Docusaurus|MediaWiki)|<script[^>]*_static/documentation_options\.js|<!--\s*MkDocs version`)

var errNoPages = errors.New("no page of Markdown, reStructuredText or HTML with any text was found there")

// reading is one sync of a folder or a site.
type reading struct {
	*site.Crawl
	source string
	// known is the checkpoint: the version of each page that has been met.
	known map[string]fetch.Version
	// present holds the pages that are still there, whether or not they could be read.
	present map[string]bool
	// topic names a page in the store.
	topic func(page string) string
}

func read(ctx context.Context, c *site.Crawl) error {
	r := &reading{Crawl: c, known: map[string]fetch.Version{}, present: map[string]bool{}}
	if err := c.Load(&r.known); err != nil {
		return err
	}
	walk := r.readSite
	if c.Address.Scheme == "file" {
		walk = r.readFolder
	}
	if err := walk(ctx); err != nil {
		return err
	}
	if len(r.present) == 0 { // an empty mount point must not delete everything
		return fmt.Errorf("%s: %w", strings.TrimPrefix(c.Address.Redacted(), "file://"), errNoPages)
	}
	return r.finish()
}

// finish deletes the pages that have gone.
func (r *reading) finish() error {
	var batch post.Batch
	for _, name := range slices.Sorted(maps.Keys(r.known)) {
		if !r.present[name] {
			batch.Gone = append(batch.Gone, post.Gone{Source: r.source, Topic: r.topic(name)})
			delete(r.known, name)
		}
	}
	if err := post.AddParsed(r.Sink, r.source, batch); err != nil {
		return err
	}
	return r.Save(r.known)
}

// emit hands a page's sections to the sink.
func (r *reading) emit(name, where string, p page) error {
	topic := r.topic(name)
	return r.Sink.Add(where, len(p.html), func() (post.Batch, error) {
		posts, err := p.sections()
		for i := range posts {
			posts[i].Source, posts[i].Topic = r.source, topic
		}
		if len(posts) == 0 {
			return post.Batch{Gone: []post.Gone{{Source: r.source, Topic: topic}}}, err
		}
		return post.Batch{Posts: posts, Whole: true}, err
	})
}

// isMachinery knows what generators put beside the pages: indexes, listings of code, and everything again for printing.
func isMachinery(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		switch strings.TrimSuffix(part, path.Ext(part)) {
		case "_static", "_sources", "_modules", "_templates", "_includes", "_layouts", "node_modules", "site-packages", "print_page", "genindex", "py-modindex":
			return true
		}
	}
	return slices.Contains([]string{"search.html", "404.html", "print.html"}, path.Base(name))
}
