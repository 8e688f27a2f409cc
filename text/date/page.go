package date

import (
	"slices"
	"strings"
	"sync"
	"time"

	"errlore/internal/lazy"
	"errlore/text/ascii"
)

var (
	statedZone   = lazy.Regexp(`^ (?:<[^>]*>)?(?:GMT|UTC) ?([+-]\d\d?(?::\d\d)?)`)
	pageLanguage = lazy.Regexp(`(?i)<html[^>]*\slang=["']?([a-z]+)`)
	// postStamp finds a date with a time and an element to itself. A date inside a post is its author's.
	postStamp = lazy.Regexp(`(?i)>[\s\x{200e}]*(\d\d?)[-/](\d\d?)[-/](?:\d{4}|\d\d)(?:,|\s|&nbsp;|at|à|-|<[^>]*>)+\d\d?[:h]\d\d(?::\d\d)? ?(?:[ap]m)?\s*</`)
)

// OfPage returns what the HTML of a forum's page says of its dates: the zone stated at its foot, and
// the order of day and month. For a saved page, served is zero.
func OfPage(html string, served time.Time, site *Order) Context {
	c := Context{Now: served, DayFirst: sync.OnceValue(func() bool { return site.dayFirstAfter(html) })}
	_, foot, _ := strings.Cut(html, "All times are")
	if m := statedZone().FindStringSubmatch(foot); m != nil {
		_, c.Zone = cutZone(m[1])
	}
	return c
}

// Order is how a site writes its dates: those that can only be day first, less those that cannot.
type Order int

// Contradicts reports whether one order puts the day first and the other the month.
func (o *Order) Contradicts(other Order) bool { return *o*other < 0 }

// dayFirstAfter lets the site's dates that can be read only one way speak for the others. Until there
// is one, the page's language decides.
func (o *Order) dayFirstAfter(html string) bool {
	if *o += votesOf(html); *o != 0 {
		return *o > 0
	}
	m := pageLanguage().FindStringSubmatch(ascii.Head(html, 2048))
	return m != nil && !slices.Contains([]string{"en", "zh", "ja", "ko", "hu"}, strings.ToLower(m[1]))
}

func votesOf(html string) (votes Order) {
	for _, m := range postStamp().FindAllStringSubmatch(html, -1) {
		votes += Order(voteOf(m[1], m[2]))
	}
	return votes
}

var dayAndMonth = lazy.Regexp(`^(\d\d?)[-/](\d\d?)[-/]\d\d`)

// Vote returns 1 for a date that can only put the day first, -1 for one that can only put the month first, and else 0.
func Vote(date string) int {
	if m := dayAndMonth().FindStringSubmatch(date); m != nil {
		return voteOf(m[1], m[2])
	}
	return 0
}

func voteOf(a, b string) int {
	first, _, _ := ascii.Number(a)
	second, _, _ := ascii.Number(b)
	switch {
	case first > 12 && second <= 12:
		return 1
	case second > 12 && first <= 12:
		return -1
	}
	return 0
}
