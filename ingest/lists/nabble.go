package lists

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"

	"errlore/corpus"
	"errlore/ingest/crawl/track"
	"errlore/ingest/lists/archive"
	"errlore/ingest/mail"
	"errlore/ingest/post"
	"errlore/ingest/site"
	"errlore/internal/lazy"
)

// Nabble reads a Nabble forum or list mirror. Its pages give no Message-IDs, so it is read as a forum.
var Nabble = site.Reader{Name: "nabble", Read: crawlNabble, Match: nabbleSign.Matches}

// NabblePage is a saved page of a Nabble topic.
var NabblePage = archive.SavedPage("Nabble page", nabbleSign, nabbleRow, parseNabble)

var nabbleSign = archive.Sign{Word: "Nabble.get(", Selector: `script:contains("Nabble.get(")`}

const nabbleRow = ".classic-row"

var (
	// nabbleLink matches the end of a link to a topic or a post: its view, its topic and its post.
	nabbleLink = lazy.Regexp(`-t[dpct](\d+)(?:i\d+|p(\d+))?\.html`)
	// nabblePermalink matches the address in a menu's script, which no mirror rewrites.
	nabblePermalink = lazy.Regexp(`prompt\(\\'[^']*',\\'([^'\\]+)`)
	nabbleForum     = lazy.Regexp(`-f\d+\.html$`)
)

func parseNabble(doc *goquery.Document, base *url.URL, _ mail.Origin) ([]post.Post, error) {
	forum := nabbleForumName(doc)
	var posts []post.Post
	for _, row := range doc.Find(nabbleRow).EachIter() {
		m, scripts := archive.NewMessage(), row.Find(".classic-header script").Text()
		body := row.Find(".message-text").First()
		permalink := nabblePermalink().FindStringSubmatch(scripts)
		if permalink == nil || body.Length() == 0 {
			continue
		}
		link := nabbleLink().FindStringSubmatch(permalink[1])
		if link == nil {
			continue
		}
		m.ID, m.Topic, m.URL, m.Source = cmp.Or(link[2], link[1]), link[1], site.Resolve(base, permalink[1]), forum
		m.Kind = corpus.Forum
		m.Position, _ = strconv.Atoi(m.ID) // numbers rise with time, and hold from page to page
		m.Author, m.Subject = post.OneLine(row.Find(".classic-author-name").Text()), post.OneLine(row.Find(".post-subject").Text())
		if millis, err := strconv.ParseInt(archive.Between(scripts, "new Date(", ")"), 10, 64); err == nil {
			m.Date = time.UnixMilli(millis).UTC()
		}
		if parent := nabbleLink().FindStringSubmatch(body.PrevAll().Find("a[href]").AttrOr("href", "")); parent != nil {
			m.ReplyTo = cmp.Or(parent[2], parent[1])
		}
		m.Text = nabbleText(body)
		posts = append(posts, m.Post)
	}
	return posts, nil
}

// nabbleForumName reads the title, "Forum - Subject". A saved page may not say what host it came from.
func nabbleForumName(doc *goquery.Document) string {
	forum, _, _ := strings.Cut(post.OneLine(doc.Find("title").First().Text()), " - "+post.OneLine(doc.Find("#post-title").Text()))
	return strings.Join(strings.FieldsFunc(strings.ToLower(forum), func(r rune) bool { return r == ' ' || r == '-' }), "-")
}

// nabbleText makes an attribution of a quote's first line, and one level of its two wrappers.
func nabbleText(body *goquery.Selection) string {
	for _, author := range body.Find(".quote-author").EachIter() {
		author.Closest("blockquote").BeforeSelection(author.AppendHtml(":"))
	}
	body.Find("blockquote > div.quote").RemoveClass("quote")
	return archive.BodyText(body)
}

// nabble is a forum or a category of forums, whose topics are listed by their last post.
type nabble struct{ *site.Crawl }

func crawlNabble(ctx context.Context, c *site.Crawl) error {
	address := c.Start.URL.String()
	if link := nabbleLink().FindStringSubmatch(address); link != nil {
		return track.One(ctx, c, nabble{c}, strings.Replace(address, link[0], "-td"+link[1]+".html", 1))
	}
	doc, err := c.Start.Doc()
	if err != nil {
		return err
	}
	return track.Sync(ctx, c, nabble{c}, nabbleForumName(doc), address)
}

func (n nabble) List(ctx context.Context, address string) (found track.Listing, err error) {
	page, err := n.Page(ctx, address)
	if err != nil {
		return found, err
	}
	doc, err := page.Doc()
	if err != nil || !nabbleSign.On(page) {
		return found, fmt.Errorf("%s: %w", page.URL, site.ErrUnexpected)
	}
	for _, href := range archive.Hrefs(doc.Find("table.main a")) {
		if board := page.Link(href); nabbleForum().MatchString(board) {
			found.Boards = append(found.Boards, track.Row{ID: board, Address: board})
		}
	}
	for _, row := range doc.Find("tr.main-row").EachIter() {
		links := row.Find("a[node-id]")
		if topic := page.Link(links.AttrOr("href", "")); nabbleLink().MatchString(topic) {
			found.Threads = append(found.Threads, track.Row{ID: links.AttrOr("node-id", ""), Address: topic, Stamp: links.Last().AttrOr("node-id", "")})
		}
	}
	found.Next = nextNabblePage(page, doc)
	return found, nil
}

// nabbleTopic is all the posts of a topic.
type nabbleTopic []post.Post

func (t nabbleTopic) Active() time.Time { return t[len(t)-1].Date }

func (t nabbleTopic) Emit(sink post.Sink, where string) error {
	return post.AddParsed(sink, where, post.Batch{Posts: t, Whole: true})
}

func (n nabble) Read(ctx context.Context, address string) (track.Reading, error) {
	var topic nabbleTopic
	err := n.Walk(ctx, address, func(page *site.Page) (string, error) {
		doc, err := page.Doc()
		if err != nil {
			return "", fmt.Errorf("%w: %w", track.ErrNoPosts, err)
		}
		posts, _ := parseNabble(doc, page.URL, mail.Origin{})
		if posts == nil {
			return "", track.ErrNoPosts
		}
		topic = append(topic, posts...)
		return nextNabblePage(page, doc), nil
	})
	return topic, err
}

func nextNabblePage(page *site.Page, doc *goquery.Document) string {
	return page.Link(doc.Find(".current-page").First().Next().Find("a").AttrOr("href", ""))
}
