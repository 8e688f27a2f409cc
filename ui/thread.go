package ui

import (
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"errlore/app"
	"errlore/corpus"
	"errlore/text/clue"
)

const messagesPerPage = 40

func threadPath(id string) string { return "/threads/" + url.PathEscape(id) }

// messageName names a message for good: it follows from its id, and is not an address as that may be.
func messageName(m *corpus.Message) string { return corpus.HashOf(m.Key).String() }

// permalink tells the server which page to show, and the browser where to look on it.
func permalink(threadID string, m *corpus.Message) string {
	name := messageName(m)
	return threadPath(threadID) + "?m=" + name + "#" + name
}

// remedyLink leads to a remedy in its thread, from a list that has not read the thread's messages.
func remedyLink(threadID string, remedy *corpus.Remedy) string {
	if remedy.Written() {
		return threadPath(threadID) + "#fix"
	}
	return fmt.Sprintf("%s?at=%d#m%[2]d", threadPath(threadID), remedy.Position)
}

// positionOf returns the place of the message with a messageName, or -1.
func positionOf(thread *corpus.Thread, name string) int {
	wanted, ok := corpus.ParseHash(name)
	return slices.IndexFunc(thread.Messages, func(m corpus.Message) bool { return ok && corpus.HashOf(m.Key) == wanted })
}

// placeOf returns the place of the post that has the message at a position, or -1.
func placeOf(posts []corpus.Post, position int) int {
	return slices.IndexFunc(posts, func(p corpus.Post) bool { return p.Position == position || slices.Contains(p.Recovered, position) })
}

type threadPage struct {
	app.Thread
	// Fix is the thread's own, and Other the one that Elsewhere leads to.
	Fix, Other *fix
	// Further are its other remedies that are worth a look.
	Further []furtherRemedy
	Errors  []clue.Error
	Shown   []card
	Pages   []threadPart
	Pager   pager
	// Markup is nil for a page that search engines should not take for a question.
	Markup *qaPage
}

type furtherRemedy struct {
	*corpus.Remedy
	// Writer is the author that its card shows.
	Writer, Permalink string
}

// furtherRemedies returns one for each message that gives notable advice, but for the fix and its confirmation.
func furtherRemedies(thread *corpus.Thread, posts []corpus.Post) (all []furtherRemedy) {
	for i := range thread.Remedies {
		r := &thread.Remedies[i]
		marked := r.MessageID == thread.Resolution.MessageID || r.MessageID == thread.Resolution.Confirmation.MessageID
		if inMessage := r.Position < len(thread.Messages); inMessage && r.Notable() && !marked {
			writer := thread.Messages[posts[placeOf(posts, r.Position)].Position].Author
			all = append(all, furtherRemedy{r, writer, permalink(thread.ID, &thread.Messages[r.Position])})
		}
	}
	return slices.CompactFunc(all, func(a, b furtherRemedy) bool { return a.Position == b.Position })
}

// threadPart is one page of a long thread.
type threadPart struct {
	Number  int
	Path    string
	Current bool
	// Anchors stand in for the page's messages, so that a link to #m1234 finds its way from any page.
	Anchors template.HTML
}

// MayMark reports whether marking a card as the fix would be taken, and would change anything.
func (p threadPage) MayMark(c card) bool {
	leadsAlready := c.Fix && p.Resolution.Status == corpus.Curated && p.DuplicateOf == ""
	return c.Markable != "" && !leadsAlready && !p.IsKnownIssue()
}

// Asked is the error that the question shows, unless its opening has said it.
func (p threadPage) Asked() string {
	if len(p.Findings) == 0 || p.Findings[0].Position != 0 || len(p.Findings[0].Clues.Errors) == 0 {
		return ""
	}
	if line := p.Findings[0].Clues.Errors[0].Text; !strings.Contains(p.Opening.Text, line) {
		return line
	}
	return ""
}

func (v *visit) thread() error {
	thread, err := v.app.Thread(v.ctx, v.actor, v.c.Param("id"))
	if err != nil {
		return v.followMessage(err)
	}
	if thread.ID != v.c.Param("id") {
		// Not permanent, since a merge can be undone.
		return v.redirect(http.StatusFound, withParameter(threadPath(thread.ID), "m", v.query("m")))
	}
	posts := thread.Posts()
	position, err := strconv.Atoi(v.query("at"))
	if err != nil {
		position = -1
	}
	if name := v.query("m"); name != "" {
		if position = positionOf(thread.Thread, name); position < 0 {
			if err := v.followMessage(corpus.ErrNotFound); !errors.Is(err, corpus.ErrNotFound) {
				return err
			}
			v.remark = "The message that this link led to is no longer here."
		}
	}
	number := v.page()
	if place := placeOf(posts, position); place >= 0 {
		number = place/messagesPerPage + 1
	}
	return v.showThread(thread, posts, number)
}

// followMessage leads a permalink to the thread that now holds its message.
func (v *visit) followMessage(otherwise error) error {
	name, ok := corpus.ParseHash(v.query("m"))
	if !ok || !errors.Is(otherwise, corpus.ErrNotFound) {
		return otherwise
	}
	holder, err := v.app.ConversationHolding(v.ctx, v.actor, name)
	if err != nil {
		return err
	}
	return v.redirect(http.StatusFound, permalink(holder.ID, &holder.Messages[positionOf(holder, name.String())]))
}

func (v *visit) showThread(thread app.Thread, posts []corpus.Post, number int) (err error) {
	page := pageAmong(posts, threadPath(thread.ID), number, messagesPerPage)
	data := threadPage{
		Thread: thread, Fix: fixIn(thread.Thread), Further: furtherRemedies(thread.Thread, posts), Errors: thread.Errors(4),
		Pager: page.Pager, Pages: partsOf(thread.ID, posts, page.Pager.Number),
	}
	if data.Other, err = v.fixAt(thread.Elsewhere); err != nil {
		return err
	}
	for _, post := range page.Items {
		data.Shown = append(data.Shown, cardOf(thread.Thread, post, data.Further))
	}
	about := head{Title: thread.Title, Description: thread.Opening.Text}
	if !thread.Staff && !thread.Hidden {
		if about.Path = pagePath(threadPath(thread.ID), page.Pager.Number); page.Pager.Number == 1 {
			data.Markup = markUp(thread.Thread, v.address(threadPath(thread.ID)))
		}
	}
	return v.render("thread", about, data)
}

func partsOf(threadID string, posts []corpus.Post, current int) []threadPart {
	if len(posts) <= messagesPerPage {
		return nil
	}
	parts := make([]threadPart, pagesFor(len(posts), messagesPerPage))
	for i := range parts {
		var anchors strings.Builder
		for _, post := range pageOf(posts, i+1, messagesPerPage) {
			for _, position := range post.Positions() {
				anchors.WriteString(`<i id="m` + strconv.Itoa(position) + `"></i>`)
			}
		}
		parts[i] = threadPart{Number: i + 1, Path: pagePath(threadPath(threadID), i+1), Current: i+1 == current}
		if !parts[i].Current {
			parts[i].Anchors = template.HTML(anchors.String())
		}
	}
	return parts
}

// messageText serves a message whole, when it is too long for its thread's page.
func (v *visit) messageText() error {
	thread, err := v.app.Conversation(v.ctx, v.actor, v.c.Param("id"))
	if err != nil {
		return err
	}
	position := positionOf(thread, v.query("m"))
	if position < 0 {
		return corpus.ErrNotFound
	}
	m := &thread.Messages[position]
	var whole strings.Builder
	whole.WriteString(m.Text)
	for _, file := range m.Attachments {
		fmt.Fprintf(&whole, "\n\n--- Attachment: %s ---\n%s", file.Name, file.Text)
	}
	if m.License != "" {
		fmt.Fprintf(&whole, "\n\n--- By %s, under %s. %s\n", authorName(m.Author), m.License, m.Place().URL)
	}
	v.c.Header("X-Robots-Tag", "noindex")
	v.c.Data(http.StatusOK, "text/plain; charset=utf-8", []byte(whole.String()))
	return nil
}
