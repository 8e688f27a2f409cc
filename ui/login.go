package ui

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"errlore/app/auth"
	"errlore/corpus"
)

const (
	callbackPath   = "/login/oidc/callback"
	signOnLifetime = 15 * time.Minute
)

type loginPage struct {
	Next   string
	SignOn bool
}

// next is where to go after a login.
func (v *visit) next() string { return localPath(cmp.Or(v.field("next"), v.query("next")), "/") }

func (v *visit) loginForm() error {
	v.ensureToken()
	return v.render("login", head{Title: "Log in"}, loginPage{Next: v.next(), SignOn: v.signOn != nil})
}

func (v *visit) login() error {
	err := v.checkToken()
	if err == nil {
		err = v.logIn(v.field("name"), v.field("password"))
	}
	if err != nil {
		return v.again(err, (*visit).loginForm)
	}
	return v.redirect(http.StatusSeeOther, v.next())
}

func (v *visit) logIn(name, password string) error {
	secret, err := v.app.Auth.Login(v.ctx, v.actor.Client, strings.TrimSpace(name), password)
	if err != nil {
		return err
	}
	v.setCookie(loginCookie, secret, auth.LoginLifetime)
	v.c.Header("Cache-Control", "no-store")
	return v.become(secret)
}

func (v *visit) enter(secret, next string) error {
	v.setCookie(loginCookie, secret, auth.LoginLifetime)
	return v.redirect(http.StatusSeeOther, next)
}

func (v *visit) logout() error {
	if v.loggedIn() {
		if err := v.checkToken(); err != nil {
			return v.again(err, (*visit).account)
		}
		// After a double click the login may have ended just now.
		if err := v.app.Auth.Logout(v.ctx, v.secret); err != nil && statusOf(err) >= http.StatusInternalServerError {
			return err
		}
	}
	v.setCookie(loginCookie, "", 0)
	// Results of searches may be in the browser's cache, staff-only ones among them.
	v.c.Header("Clear-Site-Data", `"cache"`)
	return v.redirect(http.StatusSeeOther, "/")
}

func (v *visit) attempt(secret string) auth.Attempt {
	return auth.Attempt{Secret: secret, Callback: v.address(callbackPath), Client: v.actor.Client}
}

func (v *visit) beginSignOn() error {
	if v.signOn == nil {
		return corpus.ErrNotFound
	}
	secret := rand.Text()
	address, err := v.signOn.Begin(v.ctx, v.attempt(secret))
	if err != nil {
		return err
	}
	v.setCookie(signOnCookie, url.Values{"secret": {secret}, "next": {v.next()}}.Encode(), signOnLifetime)
	v.c.Redirect(http.StatusSeeOther, address)
	return nil
}

func (v *visit) finishSignOn() error {
	if v.signOn == nil {
		return corpus.ErrNotFound
	}
	saved, _ := url.ParseQuery(v.cookie(signOnCookie)) // with no secret in it, the sign-in is refused
	v.setCookie(signOnCookie, "", 0)
	if v.query("error") != "" {
		return v.again(corpus.Invalid("the identity provider did not sign you in"), (*visit).loginForm)
	}
	secret, err := v.signOn.Finish(v.ctx, v.attempt(saved.Get("secret")), v.query("state"), v.query("code"))
	if err != nil {
		return v.again(err, (*visit).loginForm)
	}
	return v.enter(secret, localPath(saved.Get("next"), "/"))
}

func (v *visit) setupForm() error {
	secret := cmp.Or(v.field("secret"), v.query("secret"))
	if err := v.app.Auth.CheckSetup(v.ctx, secret); errors.Is(err, auth.ErrBadCredential) {
		return v.setupIsOver()
	} else if err != nil {
		return err
	}
	v.ensureToken()
	return v.render("setup", head{Title: "Make the first admin"}, secret)
}

func (v *visit) setupIsOver() error {
	return v.report("/login?next=/admin", "That set-up link has been used, or has expired. If there is no admin yet, start the server again for a new one.")
}

func (v *visit) setup() error {
	password, err := v.newPassword()
	var secret string
	if err = cmp.Or(v.checkToken(), err); err == nil {
		secret, err = v.app.Auth.Setup(v.ctx, v.field("secret"), strings.TrimSpace(v.field("name")), password)
	}
	switch {
	case err == nil:
		return v.enter(secret, "/admin")
	case !errors.Is(err, auth.ErrBadCredential):
		return v.again(err, (*visit).setupForm)
	case v.logIn(v.field("name"), password) == nil: // The first of two clicks has made this admin.
		return v.redirect(http.StatusSeeOther, "/admin")
	}
	return v.setupIsOver()
}

func (v *visit) newPassword() (string, error) {
	if v.field("password") != v.field("repeat") {
		return "", corpus.Invalid("the two passwords differ")
	}
	return v.field("password"), nil
}

func (v *visit) account() error {
	user, err := v.app.Auth.Self(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.render("account", head{Title: "Your account"}, user)
}

func (v *visit) changePassword() error {
	password, err := v.newPassword()
	if err == nil {
		err = v.app.Auth.ChangePassword(v.ctx, v.actor, v.field("old"), password)
	}
	if errors.Is(err, auth.ErrWrongPassword) {
		return corpus.Invalid("that is not your current password")
	} else if err != nil {
		return err
	}
	return v.report("/login", "Your password is changed. Please log in with the new one.")
}
