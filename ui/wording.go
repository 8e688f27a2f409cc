package ui

import (
	"cmp"
	"crypto/rand"
	"html/template"
	"strings"
	"time"

	"errlore/corpus"
	"errlore/internal/lazy"
	"errlore/search/wording"
	"errlore/text/shorten"
	"errlore/text/version"
	"errlore/ui/figure"
	"errlore/ui/safehtml"
)

func (s *website) functions() template.FuncMap {
	return template.FuncMap{
		"path":       func(parts ...string) string { return s.router.Link(strings.Join(parts, "")) },
		"asset":      func(name string) string { return s.router.Link(assetPath(name)) },
		"random":     rand.Text,
		"leadToFix":  func(thread *corpus.Record) *lead { return newLead(thread, thread.Fix()) },
		"source":     s.app.SourceTitle,
		"deed":       func(action corpus.Action) string { return deeds[action] },
		"errorID":    corpus.ErrorID,
		"statusOf":   (*corpus.Record).Status,
		"statusName": statusName,
		"ending":     wording.Ending,
		"guide":      func() string { return wording.Guide },
		"docs":       func() string { return wording.Docs },
		"partial":    func() string { return wording.Partial },
		"version":    versionName,
		"external":   safehtml.WebLink,
		"licenseURL": licenseURL,
		"author":     authorName,
		"sentence":   wording.Sentence,
		"clip":       clip,
		"inline":     safehtml.Inline,
		"highlight":  safehtml.Highlight,
		"number":     figure.Number,
		"plural":     figure.Plural,
		"percent":    percent,
		"day":        day,
		"moment":     moment,
		"join":       strings.Join,
		"hasPrefix":  strings.HasPrefix,
	}
}

var statusNames = map[corpus.Status]string{
	corpus.Curated: "Verified fix", corpus.Accepted: "Accepted answer", corpus.Confirmed: "Confirmed fix",
	corpus.Suggested: "Suggested fix", corpus.Open: "No fix yet",
	corpus.Documented: "Documented fix", corpus.Reference: "Documentation",
}

func statusName(status corpus.Status) string { return statusNames[status] }

func versionName(v version.Version) string { return strings.TrimSpace(v.Product + " " + v.Version) }

func authorName(name string) string { return cmp.Or(name, "Unknown author") }

func day(t time.Time) template.HTML { return timeElement(t, "2 Jan 2006") }

// moment takes midnight for a date whose time is not known.
func moment(t time.Time) template.HTML {
	if t.Equal(t.Truncate(24 * time.Hour)) {
		return day(t)
	}
	return timeElement(t, "2 Jan 2006, 15:04 UTC")
}

func timeElement(t time.Time, layout string) template.HTML {
	if t.IsZero() {
		return ""
	}
	return template.HTML(`<time datetime="` + t.UTC().Format(time.RFC3339) + `">` + t.UTC().Format(layout) + `</time>`)
}

var creativeCommons = lazy.Regexp(`^cc (by(?:-(?:nc|nd|sa))*) (\d\.\d)$`)

// licenseURL returns the deed of a Creative Commons licence, or "".
func licenseURL(license string) string {
	parts := creativeCommons().FindStringSubmatch(strings.ToLower(license))
	if parts == nil {
		return ""
	}
	return "https://creativecommons.org/licenses/" + parts[1] + "/" + parts[2] + "/"
}

// clip is shorten.Text for templates, which pipe the text in last.
func clip(size int, text string) string { return shorten.Text(text, size) }

func percent(part, whole int) int { return (100*part + whole/2) / max(whole, 1) }
