package corpus

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// Post is what one person sent at one time. That is one message, unless the archive dropped the message's
// text and replies quote it: the recovered messages are then part of the same post.
type Post struct {
	// Position is the message's place in its thread, and Recovered has the places of those that hold its text.
	Position  int
	Recovered []int
	// Lost says that the message has no text of its own.
	Lost bool
}

// Positions returns the places of all the post's messages.
func (p Post) Positions() []int { return append([]int{p.Position}, p.Recovered...) }

// Posts returns the thread's posts, in reading order.
func (t *Thread) Posts() []Post {
	posts := make([]Post, len(t.Messages))
	var lost []*Post
	for i := range t.Messages {
		if posts[i] = (Post{Position: i, Lost: t.Messages[i].isLost()}); posts[i].Lost {
			lost = append(lost, &posts[i])
		}
	}
	joined := map[int]bool{}
	for i := range t.Messages {
		if post := originalOf(t, &t.Messages[i], lost); post != nil {
			post.Recovered, joined[i] = append(post.Recovered, i), true
		}
	}
	return slices.DeleteFunc(posts, func(p Post) bool { return joined[p.Position] })
}

// PostCount is how many Posts the thread has.
func (r *Record) PostCount() int { return r.Length - r.Joined }

func (m *Message) isLost() bool {
	for role, text := range m.Blocks() {
		addedByList := role == Debris || role == Footer
		if !addedByList && strings.TrimSpace(text) != "" {
			return false
		}
	}
	return !m.Recovered
}

// originalOf returns the lost post that a message is a recovered quote of, or nil: the one sent at the
// time that the quote gives, or else the one that the quoting message replies to.
func originalOf(thread *Thread, quote *Message, lost []*Post) (found *Post) {
	if !quote.Recovered || len(lost) == 0 {
		return nil
	}
	parent := ""
	if quoter, direct := strings.CutSuffix(quote.ID, "~q1"); direct && thread.Position(quoter) >= 0 {
		parent = thread.Messages[thread.Position(quoter)].ReplyTo
	}
	for _, post := range lost {
		m := &thread.Messages[post.Position]
		sameTime, answered := isSentAt(m, quote.Date), m.ID == parent
		mayBeSameDay := quote.Date.IsZero() || m.Date.Sub(quote.Date).Abs() <= 24*time.Hour+widestZone
		switch {
		case !mayBeSameName(m.Author, quote.Author):
		case sameTime && answered:
			return post
		case sameTime, answered && mayBeSameDay && found == nil:
			found = post
		}
	}
	return found
}

// widestZone is how far a quote's time, which names no zone, may be from the true one.
const widestZone = 14 * time.Hour

// isSentAt reports whether a message was sent at a quoted time, to the minute, in some zone.
func isSentAt(m *Message, quoted time.Time) bool {
	const zoneStep, slack = 30 * time.Minute, 90 * time.Second
	apart, onlyDay := m.Date.Sub(quoted).Abs(), quoted.Equal(quoted.Truncate(24*time.Hour))
	return !onlyDay && apart <= widestZone && (apart-apart.Round(zoneStep)).Abs() < slack
}

func mayBeSameName(a, b string) bool {
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	ours, theirs := strings.FieldsFunc(strings.ToLower(a), notLetter), strings.FieldsFunc(strings.ToLower(b), notLetter)
	shared := slices.ContainsFunc(ours, func(word string) bool { return len(word) > 1 && slices.Contains(theirs, word) })
	return shared || len(ours) == 0 || len(theirs) == 0
}
