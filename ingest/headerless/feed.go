package headerless

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/ingest/format"
	"errlore/ingest/mail"
	"errlore/ingest/post"
	"errlore/internal/lazy"
	"errlore/text/date"
)

// StrippedFeed is a Khoros thread feed whose XML tags were removed, so that each item's fields run
// together: link, HTML body, date, the link again, author, ISO date. The channel opens it in the
// same form, with the first post's body but no second link.
var StrippedFeed = format.Format{Name: "Khoros feed without tags", Match: matchFeed, Read: readFeed}

var (
	feedLink = lazy.Regexp(`https?://\S+/t5/(?:[^/\s]+/)?([^/\s]+)/(?:m|td)-p/(\d+)\S*`)
	itemEnd  = lazy.Regexp(`\w{3}, \d\d? \w{3} \d{4} [\d:]{8} (?:GMT|[+-]\d{4})\s+(?:https?://\S+\s+)?([^<>\n]{0,80}?)\s*(\d{4}-\d\d-\d\dT[\d:]{8}Z)`)
)

func matchFeed(f *format.File) bool {
	if f.Head[0] == '<' || f.Head[0] == '{' || !strings.Contains(f.Head[:min(len(f.Head), 1024)], "/t5/") {
		return false
	}
	body, err := f.Text()
	return err == nil && itemEnd().MatchString(body)
}

func readFeed(_ context.Context, f *format.File, sink post.Sink) error {
	body, err := f.Text()
	if err != nil {
		return err
	}
	return sink.Add(f.Where, len(body), func() (post.Batch, error) { return parseFeed(body) })
}

func parseFeed(feed string) (post.Batch, error) {
	var posts []post.Post
	seen, start := map[string]bool{}, 0
	for _, end := range itemEnd().FindAllStringSubmatchIndex(feed, -1) {
		p, err := parseItem(feed[start:end[0]])
		if err != nil {
			return post.Batch{}, err
		}
		if start = end[1]; p.ID != "" && !seen[p.ID] {
			p.Author, p.Date, seen[p.ID] = feed[end[2]:end[3]], date.Parse(feed[end[4]:end[5]]), true
			posts = append(posts, p)
		}
	}
	// A file that was cut short ends in a post without its author and date.
	if p, err := parseItem(feed[start:]); err == nil && p.Text != "" && !seen[p.ID] {
		posts = append(posts, p)
	}
	if posts == nil {
		return post.Batch{}, errNoText
	}
	slices.SortStableFunc(posts, func(a, b post.Post) int { return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID)) })
	for i := range posts {
		posts[i].Topic, posts[i].Subject = posts[0].ID, posts[0].Subject
	}
	return post.Batch{Posts: posts}, nil
}

// parseItem reads an item's title, if it kept one, its link and its body.
func parseItem(item string) (post.Post, error) {
	link := feedLink().FindStringSubmatchIndex(item)
	if link == nil {
		return post.Post{}, nil
	}
	body, err := mail.HTMLText(item[link[1]:])
	p := post.Post{
		Message: corpus.Message{
			ID: item[link[4]:link[5]], Kind: corpus.Forum, Text: mail.Trim(body), Fidelity: corpus.Rendered,
			Subject: cmp.Or(strings.TrimPrefix(strings.TrimSpace(item[:link[0]]), "topic "), unslug(item[link[2]:link[3]], body)),
		},
		URL: item[link[0]:link[1]],
	}
	if u, err := url.Parse(p.URL); err == nil {
		p.Source = u.Hostname()
	}
	return p, err
}

// unslug makes a title of a URL's slug. The slug has a hyphen for every run of punctuation, so words
// are joined again as the post itself joins them: "2-4-3-1-0" becomes "2.4-3.1.0".
func unslug(slug, body string) string {
	slug, _ = url.PathUnescape(slug)
	spelling := map[string]string{}
	for _, word := range strings.Fields(body[:min(len(body), 4096)]) {
		word = strings.Trim(word, `.,;:!?()"'`)
		parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("-.:/_'+", r) })
		spelling[strings.ToLower(strings.Join(parts, "-"))] = word
	}
	var title []string
	for words := strings.Split(slug, "-"); len(words) > 0; {
		word, n := words[0], 1
		for length := 2; length <= min(len(words), 8); length++ {
			if joined, ok := spelling[strings.ToLower(strings.Join(words[:length], "-"))]; ok {
				word, n = joined, length
			}
		}
		title, words = append(title, word), words[n:]
	}
	return strings.Join(title, " ")
}
