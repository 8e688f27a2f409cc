package ui

import (
	"net/http"
	"net/url"
	"time"

	"errlore/app/auth"
)

const (
	// noticeLifetime is how long a notice is news.
	noticeLifetime = time.Minute
	// maxNotice keeps a notice within what a cookie holds.
	maxNotice = 1000
)

// report ends a change by leading to a page that says so. The words are stored for a while, so they never quote a message or a paste.
func (v *visit) report(path, words string) error {
	var hash string
	if v.sent != nil {
		hash, v.sent.outcome = v.sent.hash, auth.Outcome{Path: path, Notice: words}
	}
	return v.leadTo(path, flash{words, hash})
}

// repeat answers a form that has been acted on already. After a double click, the browser shows only this answer.
func (v *visit) repeat(earlier auth.Outcome) error {
	if time.Since(earlier.At) > noticeLifetime {
		return v.leadTo(earlier.Path, flash{words: "That form had been sent before, so nothing was done this time."})
	}
	return v.leadTo(earlier.Path, flash{earlier.Notice + " The form came twice, and was acted on once.", v.formHash()})
}

// flash is what a form hands to the page that it leads to: a notice, and the form's hash.
type flash struct{ words, form string }

func (v *visit) leadTo(path string, next flash) error {
	v.setCookie(noticeCookie, url.Values{"words": {clip(maxNotice, next.words)}, "form": {next.form}}.Encode(), noticeLifetime)
	return v.redirect(http.StatusSeeOther, path)
}

func (v *visit) flash() flash {
	values, _ := url.ParseQuery(v.cookie(noticeCookie)) // what cannot be read is not shown
	return flash{values.Get("words"), values.Get("form")}
}

// takeNotice returns what this page is to say, and sees that no later one says it.
func (v *visit) takeNotice() string {
	inBackground := v.c.Query("poll") != ""
	if words := v.flash().words; words != "" && !inBackground {
		v.setCookie(noticeCookie, "", 0)
		return words
	}
	return v.remark
}
