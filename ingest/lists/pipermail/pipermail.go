// Package pipermail reads the archives of Mailman 2.
package pipermail

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"strings"

	"errlore/ingest/format"
	"errlore/ingest/lists/archive"
	"errlore/ingest/lists/static"
	"errlore/ingest/mail"
	"errlore/ingest/post"
	"errlore/internal/lazy"
	"errlore/text"
	"errlore/text/date"
)

// Page is a saved page of a Mailman 2 archive.
var Page = format.Format{Name: "Pipermail page", Match: matchFile, Read: readFile}

const articleMark = "<!--beginarticle-->"

func matchFile(f *format.File) bool {
	if !f.Named && scrubbedPath().MatchString(f.Path) {
		return true
	}
	if !f.IsHTML() {
		return false
	}
	return strings.Contains(f.Head, articleMark) || isIndex(f.Head)
}

// scrubbedPath matches where Mailman keeps the parts that it takes out. Their message reads them.
var scrubbedPath = lazy.Regexp(`(^|/)attachments/\d{8}/[0-9a-f]{8}/`)

// A list's and a volume's index are known by their links, which no translation changes.
var (
	listIndex   = archive.Sign{Word: "/subject.html", Selector: `html:has(a[href$="/thread.html"]):has(a[href$="/date.html"]) a[href$="/subject.html"]`}
	volumeIndex = archive.Sign{Word: ".html#start", Selector: `html:has(a[href$=".html#start"]) li > a[href#=^\d+\.html$]`}
)

func isIndex(page string) bool {
	ofList := listIndex.In(page) && !static.IsHypermail(page)
	return ofList || volumeIndex.In(page)
}

func readFile(_ context.Context, f *format.File, sink post.Sink) error {
	page, err := f.Text()
	if err != nil {
		return err
	}
	if !strings.Contains(page, articleMark) || scrubbedPath().MatchString(f.Path) {
		return format.ErrCompanion
	}
	m, err := parse(page)
	if err != nil {
		return format.Refuse(sink, f.Where, err)
	}
	v := archive.SavedFolder(f, func() *volume {
		index, _ := f.ReadSibling("thread.html") // without it, threads rest on subjects and quotes
		return newVolume(archive.OnDisk(f), format.DecodePage(index, ""))
	})
	m.Source = cmp.Or(m.Source, mail.OriginOf(f).List, mail.SubjectTag(m.Subject))
	m.URL = cmp.Or(f.URL, savedFrom(page, f.Path))
	if err := v.place(path.Base(f.Path), m); err != nil {
		return err
	}
	return post.AddParsed(sink, f.Where, post.Batch{Posts: []post.Post{m.Post}})
}

func parse(page string) (*archive.Message, error) {
	head, rest, found := strings.Cut(page, articleMark)
	if !found {
		return nil, archive.ErrNoMessage
	}
	doc, err := text.ParseHTML(head)
	if err != nil {
		return nil, err
	}
	m := archive.NewMessage()
	body, _, _ := strings.Cut(rest, "<!--endarticle-->")
	heading := doc.Find("h1").Last()
	reply := doc.Find(`a[href^="mailto:"]`).Last()
	m.Subject, m.Text, m.Source = mail.DecodeWords(post.OneLine(heading.Text())), archive.Preformatted(body), listOf(rest)
	m.Author, m.Address = mail.SplitSender(post.OneLine(heading.NextAllFiltered("b").First().Text()) + " <" + post.OneLine(reply.Text()) + ">")
	m.Date = date.Parse(heading.NextAllFiltered("i").First().Text())
	// Early releases put the parent's id in the link, bare; later ones the message's own, in brackets.
	if id := archive.ReplyID(reply.AttrOr("href", "")); strings.HasPrefix(id, "<") {
		m.ID = archive.FirstID(id)
	} else {
		m.ReplyTo = archive.FirstID(id)
	}
	return m, nil
}

var listInfoLink = lazy.Regexp(`(?i)href="((https?://[^/"]+)[^"]*?/listinfo(?:\.cgi)?/([^/"]+))/?"`)

// listInfo returns the site and the list that a page's last link to Mailman names.
func listInfo(page string) (origin, list string) {
	if at := strings.LastIndex(page, "/listinfo"); at >= 0 {
		if link := listInfoLink().FindStringSubmatch(page[max(0, at-200):min(len(page), at+200)]); link != nil {
			return link[2], link[3]
		}
	}
	return "", ""
}

func listOf(page string) string {
	origin, list := listInfo(page)
	_, host, _ := strings.Cut(origin, "://")
	return mail.ListOfAddress(list + "@" + host)
}

// savedFrom works out where a saved page came from, if it still has its name and its volume's.
func savedFrom(page, saved string) string {
	if archive.PageNumber(saved) < 0 {
		return ""
	}
	if index, err := url.Parse(archive.Between(page, `REL="Index" HREF="`, `"`)); err == nil && index.Host != "" {
		return index.JoinPath("..", path.Base(saved)).String()
	}
	dir := path.Base(path.Dir(saved))
	if origin, list := listInfo(page); origin != "" && !volumeStart(dir).IsZero() {
		return origin + path.Join("/pipermail", list, dir, path.Base(saved))
	}
	return ""
}
