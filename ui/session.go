package ui

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/gin-gonic/gin"

	"errlore/app"
	"errlore/app/auth"
)

// The cookies. Someone who only reads and searches gets none.
const (
	loginCookie  = "errlore_login"
	formCookie   = "errlore_form"
	signOnCookie = "errlore_signon"
	noticeCookie = "errlore_notice"
)

var (
	errForgery = errors.New("the form did not come from this site")
	errStale   = errors.New("the page had been open for too long; please send the form again")
)

// identify treats a login that has ended as none.
func (v *visit) identify() error {
	v.actor.Client, v.secret = v.c.ClientIP(), v.cookie(formCookie)
	secret := v.cookie(loginCookie)
	if secret == "" {
		return nil
	}
	if err := v.become(secret); !errors.Is(err, auth.ErrBadCredential) {
		return err
	}
	return nil
}

// become makes the rest of the request that of a login's holder.
func (v *visit) become(secret string) error {
	actor, err := v.app.Auth.Session(v.ctx, secret)
	if err == nil {
		actor.Client, actor.Counted = v.actor.Client, v.actor.Counted
		v.actor, v.secret = actor, secret
	}
	return err
}

func (v *visit) loggedIn() bool { return v.actor.Name != "" }

// cookieName uses, where it can, the prefix that keeps a neighbouring host from setting the cookie.
func (v *visit) cookieName(name string) string {
	if v.secure() && v.Prefix == "" {
		return "__Host-" + name
	}
	return name
}

func (v *visit) cookie(name string) string {
	value, _ := v.c.Cookie(v.cookieName(name)) // one that is not there is empty
	return value
}

// setCookie deletes the cookie when the value is empty. A lifetime of 0 is the browser's session.
func (v *visit) setCookie(name, value string, lifetime time.Duration) {
	if value == "" {
		lifetime = -time.Second
	}
	// A path with a final slash would keep the cookie from the site's own address, which has none.
	cookie := http.Cookie{
		Name: v.cookieName(name), Value: url.QueryEscape(value), Path: cmp.Or(v.Prefix, "/"), MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: v.secure(), SameSite: http.SameSiteLaxMode,
	}
	http.SetCookie(v.c.Writer, &cookie)
	if v.Prefix != "" && name == loginCookie {
		// A browser may still hold a login under that longer path, which would hide this one.
		cookie.Value, cookie.Path, cookie.MaxAge = "", v.Prefix+"/", -1
		http.SetCookie(v.c.Writer, &cookie)
	}
}

// ensureToken lets a form that comes before a login carry a token.
func (v *visit) ensureToken() {
	v.c.Header("Cache-Control", "no-store")
	if v.secret == "" {
		v.secret = rand.Text()
		v.setCookie(formCookie, v.secret, 0)
	}
}

// tokenOf proves that a form was read from this site by the browser whose cookie holds the secret.
func tokenOf(secret string) string { return sign(secret, "form", "") }

// sameOrigin refuses a form that a browser says came from another site, and reads any other.
func sameOrigin(next handler) handler {
	return func(v *visit) error {
		if v.origins.Check(v.c.Request) != nil {
			return errForgery
		}
		if err := v.readForm(maxForm); err != nil {
			return err
		}
		return next(v)
	}
}

// checkToken also takes the token from before a login, which may have happened in another tab.
func (v *visit) checkToken() error {
	if v.origins.Check(v.c.Request) != nil {
		return errForgery
	}
	for _, secret := range []string{v.secret, v.cookie(formCookie)} {
		if secret != "" && subtle.ConstantTimeCompare([]byte(v.field(tokenField)), []byte(tokenOf(secret))) == 1 {
			return nil
		}
	}
	return errStale
}

// MayBrowse returns a test of whether a request, with its cookie, may read the pages.
func MayBrowse(a *app.App, options Options) func(*gin.Context) bool {
	site := &website{Options: options, app: a}
	return func(c *gin.Context) bool {
		v := &visit{website: site, c: c, ctx: c.Request.Context()}
		return v.identify() == nil && a.MayRead(v.actor) == nil
	}
}
