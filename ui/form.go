package ui

// Every form that changes something goes through submitted, which gives it four things:
//
//   - It is acted on once, however often it is sent (auth.Once).
//   - After a refusal, its page is shown with all that was typed and chosen (again, package refill).
//   - After an ended login or any other failure, a page holds it, ready to be sent again (held.go).
//   - Its notice is shown once, and only to the browser that sent it (notice.go).
//
// A form's template includes "token". Its handler ends with report, or returns why it refuses.

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"maps"
	"net/http"
	"net/url"

	"errlore/app/auth"
	"errlore/corpus"
)

// The fields that the mechanism adds to a form.
const (
	tokenField = "token"
	// onceField is random each time a form is shown.
	onceField = "once"
	// The page that holds a form asks for a login in these.
	loginNameField, loginPasswordField = "login-name", "login-password"
)

// bookkeeping are the hidden fields that differ each time one form is shown.
var bookkeeping = []string{tokenField, onceField, "revision", "back", "fresh", reducedField}

// submission is a form that is being acted on.
type submission struct {
	// hash is the same whenever the same form comes with the same content.
	hash    string
	outcome auth.Outcome
	// unfinished says that the page shows this form again though it was not refused, as a preview does.
	unfinished bool
}

// submitted is for a form that needs a login.
func submitted(act, page handler) handler {
	return sameOrigin(func(v *visit) error {
		if err := v.admit(); err != nil {
			// The form's first sending may be what ended the login, as a change of password does.
			if earlier, _ := v.app.Auth.Earlier(v.ctx, v.formHash()); earlier.Path != "" {
				return v.repeat(earlier)
			}
			return v.hold(err)
		}
		return v.hold(v.once(func(v *visit) error {
			if v.previewing() {
				return page(v)
			}
			return v.again(act(v), page)
		}))
	})
}

// submittedByAnyone is for a form of readers, who have no cookie that a token could be tied to.
func submittedByAnyone(act handler) handler {
	return sameOrigin(asReader(func(v *visit) error { return v.once(act) }))
}

// asReader holds a form that has been read, such as a search, until its sender has logged in to a private site.
func asReader(next handler) handler {
	return func(v *visit) error {
		if v.app.MayRead(v.actor) == nil {
			return next(v)
		}
		if err := v.admit(); err != nil {
			return v.hold(err)
		}
		return next(v)
	}
}

// admit wants a login, or the name and password for one, and the token that goes with the cookie.
func (v *visit) admit() error {
	logsIn := v.field(loginNameField) != ""
	if !v.loggedIn() && !logsIn {
		return auth.ErrLoginNeeded
	}
	if err := v.checkToken(); err != nil || !logsIn {
		return err
	}
	return v.logIn(v.field(loginNameField), v.field(loginPasswordField))
}

func (v *visit) once(act handler) (failure error) {
	hash := v.formHash()
	earlier, err := v.app.Auth.Once(v.ctx, v.actor, hash, func(ctx context.Context) auth.Outcome {
		v.ctx, v.sent = ctx, &submission{hash: hash}
		failure = act(v)
		return v.sent.outcome
	})
	if earlier.Path != "" {
		return v.repeat(earlier)
	}
	return errors.Join(err, failure)
}

// formHash is keyed by the form's random field, which is never stored. It therefore tells nothing of what was typed.
func (v *visit) formHash() string {
	key := v.field(onceField)
	if key == "" {
		key = rand.Text()
	}
	content := without(v.c.Request.PostForm, tokenField, loginNameField, loginPasswordField)
	return sign(key, v.c.Request.URL.Path, content.Encode())
}

func without(form url.Values, names ...string) url.Values {
	rest := maps.Clone(form)
	for _, name := range names {
		rest.Del(name)
	}
	return rest
}

func sign(key, purpose, text string) string {
	return hex.EncodeToString(corpus.Sign([]byte(key), purpose, text))
}

// again shows a form once more, with what was typed and why it was refused, if the user can mend that.
func (v *visit) again(refused error, form handler) error {
	if refused == nil || !mendable(refused) {
		return refused
	}
	v.refused = refused
	return form(v)
}

func mendable(refused error) bool {
	switch statusOf(refused) {
	case http.StatusUnprocessableEntity, http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusTooManyRequests:
		return true
	}
	return errors.Is(refused, auth.ErrWrongPassword) || errors.Is(refused, errStale)
}

func (v *visit) showsSentForm() bool {
	if v.sent == nil {
		return false
	}
	return v.refused != nil || v.sent.unfinished
}
