package ui

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/gin-gonic/gin"

	"errlore/app"
	"errlore/app/auth"
	"errlore/corpus"
	"errlore/text"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Limits on a form's body. A paste may have tripled on its way, by percent-encoding.
const (
	maxForm      = 1 << 20
	maxPasteForm = 3*app.MaxPaste + maxForm
)

// visit is one request.
type visit struct {
	*website
	c     *gin.Context
	ctx   context.Context
	actor auth.Actor
	// secret is what the forms' token is made from: the login's, or the form cookie's before a login.
	secret string
	// refused is why a form that is being shown again was not taken.
	refused error
	// remark is a notice about the address that was asked for.
	remark string
	// sent is the form that is being acted on, if there is one.
	sent *submission
}

type handler func(*visit) error

func (s *website) serve(handle handler) gin.HandlerFunc {
	return func(c *gin.Context) {
		v := &visit{website: s, c: c, ctx: c.Request.Context()}
		err := v.identify()
		v.setHeaders()
		if err == nil {
			err = handle(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

func (v *visit) setHeaders() {
	v.c.Header("Content-Security-Policy", contentSecurityPolicy)
	v.c.Header("X-Content-Type-Options", "nosniff")
	v.c.Header("Referrer-Policy", "same-origin")
	v.c.Header("Vary", "Cookie")
	if v.loggedIn() {
		v.c.Header("Cache-Control", "no-store")
	} else {
		v.c.Header("Cache-Control", "private, no-cache")
	}
}

var errUnreadable = corpus.Invalid("the form could not be read; please send it again")

// readForm keeps the whole body in memory: a paste must never reach a temporary file.
func (v *visit) readForm(limit int64) error {
	request := v.c.Request
	request.Body = http.MaxBytesReader(v.c.Writer, request.Body, limit)
	err := request.ParseForm()
	if err == nil && v.c.ContentType() == "multipart/form-data" {
		err = request.ParseMultipartForm(limit)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return app.ErrPasteTooLarge
	} else if err != nil {
		return errUnreadable
	}
	return nil
}

// field returns a value of the posted form.
func (v *visit) field(name string) string { return text.Clean(v.c.Request.PostForm.Get(name)) }

// query returns a parameter of the address.
func (v *visit) query(name string) string { return text.Clean(v.c.Query(name)) }

// address makes a path of this site absolute.
func (v *visit) address(path string) string {
	scheme, host := "http", v.c.Request.Host
	if v.secure() {
		scheme = "https"
	}
	if v.URL != nil {
		host = v.URL.Host
	}
	return scheme + "://" + host + v.router.Link(path)
}

func (v *visit) secure() bool {
	if v.URL != nil {
		return v.URL.Scheme == "https"
	}
	return v.c.Request.TLS != nil || v.c.GetHeader("X-Forwarded-Proto") == "https"
}

// here is the path and query of this request, without the prefix.
func (v *visit) here() string { return v.c.Request.URL.RequestURI() }

func (v *visit) redirect(status int, path string) error {
	v.c.Redirect(status, v.router.Link(path))
	return nil
}

func withParameter(path, name, value string) string {
	address, err := url.Parse(path)
	if err != nil {
		return "/"
	}
	query := address.Query()
	if query.Set(name, value); value == "" {
		query.Del(name)
	}
	address.RawQuery = query.Encode()
	return address.String()
}

// localPath keeps a form or link from leading off the site.
func localPath(path, otherwise string) string {
	if _, err := url.Parse(path); err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return otherwise
	}
	return path
}
