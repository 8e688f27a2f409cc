package ui

import (
	"errors"
	"net/http"
	"strconv"

	"errlore/app"
	"errlore/app/auth"
	"errlore/corpus"
	"errlore/search/wording"
)

func statusOf(err error) int {
	switch {
	case errors.Is(err, errForgery), errors.Is(err, errStale):
		return http.StatusForbidden
	case errors.Is(err, auth.ErrProvider):
		return http.StatusBadGateway
	}
	return app.Status(err)
}

// status sets the headers that go with an error, and returns its HTTP status.
func (v *visit) status(err error) int {
	if seconds, throttled := app.RetryAfter(err); throttled {
		v.c.Header("Retry-After", strconv.Itoa(seconds))
	}
	return statusOf(err)
}

func (v *visit) notFound() error { return corpus.ErrNotFound }

// problemPage explains a failed request.
type problemPage struct {
	Status        int
	Title, Detail string
	// LogIn says that another login may help.
	LogIn bool
}

// problemOf words a failure, and logs one that is the server's.
func (v *visit) problemOf(err error) problemPage {
	p := problemPage{Status: v.status(err), Title: "That did not work", Detail: wording.Sentence(err.Error())}
	switch {
	case p.Status == http.StatusNotFound:
		p.Title, p.Detail = "There is no such page", "The link may be mistyped, or what it led to has been removed or needs a login."
		p.LogIn = !v.loggedIn()
	case errors.Is(err, auth.ErrForbidden):
		p.Title, p.LogIn = "That needs another role", true
		p.Detail = "You are logged in as " + v.actor.Name + ", whose role does not allow this. Ask an admin of this site, or log in as someone else."
	case p.Status == http.StatusBadGateway:
		p.Detail = "The identity provider could not be reached, or its answer was not accepted. The server's log has the cause."
	case p.Status == http.StatusServiceUnavailable:
		p.Title, p.Detail = "The archive is busy", "Please try again in a moment."
	case p.Status >= http.StatusInternalServerError:
		p.Title, p.Detail = "Something went wrong", "The fault is ours. The server's log has the cause."
	}
	if p.Status >= http.StatusInternalServerError && v.ctx.Err() == nil {
		_ = v.c.Error(err)
	}
	return p
}

func (v *visit) fail(err error) {
	if errors.Is(err, auth.ErrLoginNeeded) {
		_ = v.askToLogIn() // a redirect cannot fail
		return
	}
	v.refused = nil
	problem := v.problemOf(err)
	if err := v.write(problem.Status, "problem", head{Title: problem.Title}, problem); err != nil {
		v.c.String(problem.Status, "%s", problem.Title)
	}
}

func (v *visit) askToLogIn() error {
	// A search's address may hold a paste, which must not travel on.
	if v.c.Request.Method == http.MethodPost || v.c.FullPath() == "/search" || v.here() == "/" {
		return v.redirect(http.StatusSeeOther, "/login")
	}
	return v.redirect(http.StatusSeeOther, withParameter("/login", "next", v.here()))
}
