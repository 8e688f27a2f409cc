// Package headerless reads posts that a crawler or a person saved without their headers or their markup.
package headerless

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/ingest/format"
	"errlore/ingest/mail"
	"errlore/ingest/post"
	"errlore/internal/lazy"
	"errlore/text"
	"errlore/text/ascii"
	"errlore/text/lines"
)

// Post is any text or HTML that is one message. A file that the user named is taken at their word;
// one in a folder must show signs of correspondence.
var Post = format.Format{Name: "post", Match: matchPost, Read: readPost}

var (
	errNoSigns = errors.New("not an archive: it has no mail headers, and no quotes, attribution or list footer; name the file itself to read it as a post")
	errManual  = errors.New("a page of documentation, which needs --kind docs")
	errPage    = errors.New("a web page of no forum or archive that errlore knows")
	errNoText  = errors.New("the file has no text")
)

// maxSearched is how much of a file is searched for signs of correspondence.
const maxSearched = 256 << 10

// matchPost refuses data files: reading their syntax as somebody's words helps nobody. Tables and JSON do not come this far.
func matchPost(f *format.File) bool {
	isData := xmlStart().MatchString(f.Head) || slices.Contains([]string{".yaml", ".yml", ".toml", ".ini", ".sql"}, strings.ToLower(path.Ext(f.Path)))
	return f.IsHTML() || isFragment(f.Head) || !isData
}

// xmlStart is a declaration, or an element that opens with another.
var xmlStart = lazy.Regexp(`^<(?:\?xml|!DOCTYPE|rss|feed|svg|[\w:-]+(?:\s[^<>]*)?>\s*<\w)`)

func readPost(_ context.Context, f *format.File, sink post.Sink) error {
	if isManual := slices.Contains([]string{".md", ".mdx", ".markdown", ".rst"}, strings.ToLower(path.Ext(f.Path))); isManual && !f.Named {
		return errManual // its notes and prompts would pass for quotes
	}
	body, err := f.Text()
	if errors.Is(err, format.ErrTooLarge) && f.Named {
		return format.Refuse(sink, f.Where, err)
	}
	if err != nil {
		return err
	}
	if f.IsHTML() || isFragment(f.Head) {
		if body, err = mailHTML(body); err != nil {
			return err
		}
	}
	body = mail.Trim(lines.Unflatten(text.Clean(body)))
	if body == "" {
		return errNoText
	}
	p := post.Post{Message: corpus.Message{Kind: corpus.Mail, Text: body, Fidelity: corpus.Rendered}, URL: f.URL}
	if !takeHeading(&p) && !f.Named && !lines.IsCorrespondence(ascii.Head(body, maxSearched)) {
		return errNoSigns
	}
	p.Source = cmp.Or(mail.SubjectTag(p.Subject), footerList(body), mail.OriginOf(f).List, mail.OriginOf(f).Fallback)
	return post.AddParsed(sink, f.Where, post.Batch{Posts: []post.Post{p}})
}

// isFragment reports whether the text is HTML without the elements of a whole page.
func isFragment(head string) bool {
	start := strings.ToLower(head[:min(len(head), 16)])
	for _, tag := range []string{"<p>", "<p ", "<div", "<pre", "<span", "<font", "<meta", "<blockquote", "<br", "<table", "<style"} {
		if strings.HasPrefix(start, tag) {
			return true
		}
	}
	return false
}

// mailHTML returns the text of HTML that a mailer wrote. A site's page, which has scripts or
// navigation, is refused: it would become a thread of menus.
func mailHTML(html string) (string, error) {
	doc, err := text.ParseHTML(html)
	if err != nil {
		return "", err
	}
	links := doc.Find("a[href]").Not(`[href*=":"], [href^="#"]`)
	if doc.Find("script, nav, form, link[rel=stylesheet]").Length() > 0 || links.Length() > 2 {
		return "", errPage
	}
	return text.FromHTML(doc.Selection), nil
}

// footerList returns the list that the last footer names.
func footerList(body string) string {
	const mark = "/listinfo/"
	at := strings.LastIndex(body, mark)
	if at < 0 {
		return ""
	}
	host, _, _ := strings.Cut(body[strings.LastIndex(body[:at], "://")+1:], "/mailman/")
	name := body[at+len(mark):]
	name = name[:strings.IndexAny(name+" ", " \t\n<>\"/?)")]
	return mail.ListOfAddress(name + "@" + strings.TrimLeft(host, "/"))
}
