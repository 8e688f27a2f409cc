// Package static reads the archives that make one numbered page of each message: MHonArc,
// mail-archive.com and Hypermail. Some archives have changed from one to another over the years, so each
// page is read as what it is.
package static

import (
	"cmp"
	"context"
	"path"
	"strings"

	"errlore/ingest/format"
	"errlore/ingest/lists/archive"
	"errlore/ingest/mail"
	"errlore/ingest/post"
)

// Page is a saved page of MHonArc, mail-archive.com or Hypermail.
var Page = format.Format{Name: "MHonArc or Hypermail page", Match: matchFile, Read: readFile}

func matchFile(f *format.File) bool {
	isPHP := strings.HasPrefix(f.Head, "<?") && !strings.HasPrefix(f.Head, "<?xml")
	if !f.IsHTML() && !strings.HasPrefix(f.Head, "<!--") && !isPHP {
		return false
	}
	page, err := f.Text()
	if err != nil {
		return false
	}
	return isMessage(page) || IsHypermail(page) || strings.Contains(page, MhonarcMark)
}

func isMessage(page string) bool {
	return strings.Contains(page, mhonarcBody) || strings.Contains(page, hypermailBody) || mailArchiveMessage.In(page)
}

func parse(page string) (*archive.Message, error) {
	switch {
	case mailArchiveMessage.In(page):
		return parseMailArchive(page)
	case strings.Contains(page, mhonarcBody):
		return parseMHonArc(page)
	case strings.Contains(page, hypermailBody):
		return parseHypermail(page)
	}
	return nil, archive.ErrNoMessage
}

func readFile(_ context.Context, f *format.File, sink post.Sink) error {
	page, _ := f.Text() // Match has read it
	if !isMessage(page) {
		return format.ErrCompanion
	}
	m, err := parse(page)
	if err != nil {
		return format.Refuse(sink, f.Where, err)
	}
	origin := mail.OriginOf(f)
	m.Source, m.URL = cmp.Or(m.Source, origin.List, mail.SubjectTag(m.Subject), origin.Fallback), cmp.Or(f.URL, m.URL)
	dir := archive.SavedFolder(f, func() *archive.Folder { return archive.NewFolder(archive.OnDisk(f), parse) })
	if err := dir.Complete(path.Base(f.Path), m); err != nil {
		return err
	}
	return post.AddParsed(sink, f.Where, post.Batch{Posts: []post.Post{m.Post}})
}
