package docs

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"slices"
	"strings"

	"errlore/ingest/fetch"
	"errlore/ingest/format"
	"errlore/ingest/forums/forum"
	"errlore/ingest/site"
)

// maxSitemaps bounds the sitemaps that an index may lead to.
const maxSitemaps = 200

// list returns the pages that a wiki's API or the site's sitemap names. It returns none when the site has neither.
func (c *crawler) list(ctx context.Context) (pages []string, err error) {
	if c.wiki {
		if pages, err = c.listWiki(ctx); site.Unavailable(err) {
			return nil, nil
		}
		return pages, err
	}
	candidates := slices.Concat([]string{c.root + "sitemap.xml"}, c.Sitemaps(ctx, c.Start.URL), []string{c.Start.Link("/sitemap.xml")})
	if suffix(c.Start.URL.Path) == ".xml" {
		candidates = []string{c.Start.URL.String()}
	}
	for _, address := range slices.Compact(candidates) {
		if pages, err = c.listSitemap(ctx, address); site.Unavailable(err) {
			continue
		}
		if err != nil || len(pages) > 0 {
			return pages, err
		}
	}
	return nil, nil
}

// listSitemap fails unless it can read every part, since a page that is not listed is deleted.
func (c *crawler) listSitemap(ctx context.Context, address string) (pages []string, err error) {
	for todo := []string{address}; len(todo) > 0; todo = todo[1:] {
		found, err := c.sitemapAt(ctx, todo[0])
		if err != nil {
			return nil, err
		}
		if todo[0] == address {
			todo = append(todo, found.Maps...)
		}
		if len(todo) > maxSitemaps {
			return nil, site.ErrUnexpected
		}
		pages = append(pages, found.Pages...)
	}
	for i := range pages {
		pages[i] = strings.TrimSpace(pages[i])
	}
	return slices.DeleteFunc(pages, func(page string) bool { return !c.within(page) }), nil
}

type sitemap struct {
	Pages []string `xml:"url>loc"`
	Maps  []string `xml:"sitemap>loc"`
}

func (c *crawler) sitemapAt(ctx context.Context, address string) (found sitemap, err error) {
	err = c.Download(ctx, fetch.Request{URL: strings.TrimSpace(address)}, func(r io.Reader) error {
		data, err := format.ReadAll(r)
		if err == nil && forum.DecodeXML(string(data), &found) != nil {
			return site.ErrUnexpected
		}
		return err
	})
	return found, err
}

// listWiki asks MediaWiki for its articles and help pages, which links alone may not lead to.
func (c *crawler) listWiki(ctx context.Context) (pages []string, err error) {
	doc, err := c.Start.Doc()
	if err != nil {
		return nil, err
	}
	api, _, _ := strings.Cut(c.Start.Link(cmp.Or(doc.Find(`link[rel=EditURI]`).AttrOr("href", ""), "api.php")), "?")
	for _, namespace := range []string{"0", "12"} {
		query := url.Values{
			"action": {"query"}, "format": {"json"}, "formatversion": {"2"}, "prop": {"info"}, "inprop": {"url"},
			"generator": {"allpages"}, "gaplimit": {"max"}, "gapfilterredir": {"nonredirects"}, "gapnamespace": {namespace},
		}
		for before := ""; before != query.Encode() && len(pages) <= maxPages; {
			var reply wikiReply
			before = query.Encode()
			if _, err := c.JSON(ctx, fetch.Request{URL: api + "?" + before}, &reply); err != nil {
				return nil, err
			}
			if reply.Error != nil {
				return nil, site.ErrUnexpected
			}
			for _, page := range reply.Query.Pages {
				pages = append(pages, c.Start.Link(page.FullURL))
			}
			for name, value := range reply.Continue {
				query.Set(name, value)
			}
		}
	}
	return pages, nil
}

type wikiReply struct {
	Error    *struct{}
	Continue map[string]string
	Query    struct{ Pages []struct{ FullURL string } }
}
