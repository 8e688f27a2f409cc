package ui

import (
	"cmp"
	"encoding/xml"
	"net/http"
	"strconv"
	"time"

	"errlore/app"
	"errlore/corpus"
	"errlore/search/wording"
	"errlore/text/shorten"
	"errlore/ui/safehtml"
)

const (
	feedLength    = 50
	sitemapLength = 2000
)

func (v *visit) writeXML(contentType string, document any) error {
	encoded, err := xml.Marshal(document)
	if err != nil {
		return err
	}
	v.c.Data(http.StatusOK, contentType+"; charset=utf-8", append([]byte(xml.Header), encoded...))
	return nil
}

type atomFeed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Updated time.Time   `xml:"updated"`
	Links   []atomLink  `xml:"link"`
	Entries []atomEntry `xml:"entry"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

type atomEntry struct {
	ID      string     `xml:"id"`
	Title   string     `xml:"title"`
	Updated time.Time  `xml:"updated"`
	Author  string     `xml:"author>name"`
	Links   []atomLink `xml:"link"`
	Content string     `xml:"content"`
	Rights  string     `xml:"rights,omitempty"`
}

// feed lists the latest fixes that someone vouches for.
func (v *visit) feed() error {
	source := v.query("source")
	threads, err := v.app.Threads(v.ctx, v.actor, app.Listing{Source: source, Solved: true, Limit: feedLength})
	if err != nil {
		return err
	}
	self := v.address(withParameter("/feed.atom", "source", source))
	feed := atomFeed{
		ID: self, Title: v.Title + ": new fixes", Updated: time.Unix(0, 0).UTC(),
		Links: []atomLink{{"self", self}, {"alternate", v.address("/")}},
	}
	if source != "" {
		feed.Title += " in " + v.app.SourceTitle(source)
	}
	for _, thread := range threads {
		entry := v.entryOf(thread)
		if feed.Entries = append(feed.Entries, entry); entry.Updated.After(feed.Updated) {
			feed.Updated = entry.Updated
		}
	}
	return v.writeXML("application/atom+xml", feed)
}

func (v *visit) entryOf(thread *corpus.Record) atomEntry {
	fix, address := thread.Resolution, v.address(threadPath(thread.ID))
	entry := atomEntry{
		ID: address, Title: thread.Title, Author: cmp.Or(fix.Author, v.Title), Rights: fix.License, Links: []atomLink{{"alternate", address}},
		Updated: cmp.Or(fix.Confirmation.Date, fix.Date, thread.Updated, time.Unix(0, 0)).UTC(),
		Content: statusName(thread.Status()) + ". " + wording.Sentence(fix.Reason) + "\n\n" + fix.Excerpt,
	}
	if origin := safehtml.WebLink(cmp.Or(fix.URL, thread.URL)); origin != "" {
		entry.Links = append(entry.Links, atomLink{"via", origin})
	}
	return entry
}

type sitemapIndex struct {
	XMLName xml.Name       `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 sitemapindex"`
	Maps    []sitemapEntry `xml:"sitemap"`
}

type sitemap struct {
	XMLName xml.Name       `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 urlset"`
	Pages   []sitemapEntry `xml:"url"`
}

type sitemapEntry struct {
	Address  string `xml:"loc"`
	Modified string `xml:"lastmod,omitempty"`
}

// sitemap serves the index, or with a part, the errors' pages or a run of threads.
func (v *visit) sitemap() error {
	switch part := v.query("part"); part {
	case "":
		return v.sitemapIndex()
	case "errors":
		return v.errorsSitemap()
	default:
		return v.threadsSitemap(pageNumber(part))
	}
}

func (v *visit) sitemapIndex() error {
	const mostParts = 50000 // the protocol's limit
	total, err := v.tallyOf("")
	if err != nil {
		return err
	}
	all := sitemapIndex{Maps: []sitemapEntry{{Address: v.address("/sitemap.xml?part=errors")}}}
	for part := 1; (part-1)*sitemapLength < total.Threads && part < mostParts; part++ {
		all.Maps = append(all.Maps, sitemapEntry{Address: v.address("/sitemap.xml?part=" + strconv.Itoa(part))})
	}
	return v.writeXML("application/xml", all)
}

func (v *visit) errorsSitemap() error {
	common, err := v.app.CommonErrors(v.ctx, v.actor)
	if err != nil {
		return err
	}
	found := sitemap{Pages: []sitemapEntry{{Address: v.address("/")}, {Address: v.address("/sources")}, {Address: v.address("/errors")}}}
	for _, one := range common {
		found.Pages = append(found.Pages, sitemapEntry{Address: v.address("/errors/" + one.ID)})
	}
	return v.writeXML("application/xml", found)
}

func (v *visit) threadsSitemap(part int) error {
	threads, err := v.app.Entries(v.ctx, v.actor, app.Listing{Offset: (part - 1) * sitemapLength, Limit: sitemapLength})
	if err != nil || len(threads) == 0 {
		return cmp.Or(err, corpus.ErrNotFound)
	}
	var found sitemap
	for _, thread := range threads {
		entry := sitemapEntry{Address: v.address(threadPath(thread.ID))}
		if thread.Updated.Unix() > 0 {
			entry.Modified = thread.Updated.UTC().Format(time.DateOnly)
		}
		found.Pages = append(found.Pages, entry)
	}
	return v.writeXML("application/xml", found)
}

type openSearch struct {
	XMLName     xml.Name `xml:"http://a9.com/-/spec/opensearch/1.1/ OpenSearchDescription"`
	Name        string   `xml:"ShortName"`
	Description string   `xml:"Description"`
	Encoding    string   `xml:"InputEncoding"`
	Image       string   `xml:"Image"`
	Search      struct {
		Type     string `xml:"type,attr"`
		Template string `xml:"template,attr"`
	} `xml:"Url"`
}

// ShortTitle fits the 16 characters that OpenSearch allows a name.
func (o *Options) ShortTitle() string { return shorten.Runes(o.Title, 16) }

func (v *visit) openSearch() error {
	description := openSearch{Name: v.ShortTitle(), Description: "Search " + v.Title + " for an error", Encoding: "UTF-8", Image: v.address(assetPath("icon.svg"))}
	description.Search.Type, description.Search.Template = "text/html", v.address("/search?q={searchTerms}")
	return v.writeXML("application/opensearchdescription+xml", description)
}

func (v *visit) robots() error {
	rules := "User-agent: *\n"
	if v.app.Config().Private || v.Demo {
		rules += "Disallow: " + v.Prefix + "/\n"
	} else {
		for _, path := range []string{"/search", "/login", "/admin", "/api/"} {
			rules += "Disallow: " + v.router.Link(path) + "\n"
		}
		rules += "Sitemap: " + v.address("/sitemap.xml") + "\n"
	}
	v.c.String(http.StatusOK, "%s", rules)
	return nil
}
