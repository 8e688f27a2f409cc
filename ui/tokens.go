package ui

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"errlore/app/auth"
	"errlore/corpus"
)

const tokensPath = "/admin/tokens"

type tokensPage struct {
	Tokens []auth.Token
	Users  []auth.User
	// Secret is that of the token just made.
	Secret string
}

func (v *visit) tokens() (err error) {
	var data tokensPage
	if data.Tokens, err = v.app.Auth.Tokens(v.ctx, v.actor); err != nil {
		return err
	}
	if data.Users, err = v.app.Auth.Users(v.ctx, v.actor); err != nil {
		return err
	}
	if form := v.flash().form; form != "" {
		data.Secret = v.app.Auth.SecretFrom(v.ctx, v.tokenSeed(form))
	}
	return v.render("tokens", head{Title: "API tokens"}, data)
}

// tokenSeed lets the page after a form work out the new token's secret, so that nothing need store or carry it.
// That takes both the login's secret and the form's hash, which the browser holds only until the page is shown.
func (v *visit) tokenSeed(form string) string { return sign(v.secret, "token", form) }

func (v *visit) changeTokens() error {
	said, change := "The token is made.", v.newToken
	if v.field("revoke") != "" {
		said, change = "The token is revoked.", v.revokeToken
	}
	if err := change(); err != nil {
		return err
	}
	return v.report(tokensPath, said)
}

func (v *visit) revokeToken() error {
	err := v.app.Auth.RevokeToken(v.ctx, v.actor, v.field("revoke"))
	if errors.Is(err, corpus.ErrNotFound) {
		return corpus.Invalid("that token had been revoked already")
	}
	return err
}

func (v *visit) newToken() error {
	const longest = 3650
	scopes, err := auth.ParseScopes(v.c.Request.PostForm["scope"])
	if err != nil {
		return err
	}
	days, err := strconv.Atoi(v.field("days"))
	if err != nil || days < 0 || days > longest {
		return corpus.Invalid("a token lasts from 1 to %d days, or 0 for ever", longest)
	}
	_, _, err = v.app.Auth.NewToken(v.ctx, v.actor, auth.TokenRequest{
		Owner: v.field("owner"), Label: strings.TrimSpace(v.field("label")), Scopes: scopes,
		Lifetime: time.Duration(days) * 24 * time.Hour, Seed: v.tokenSeed(v.sent.hash),
	})
	return err
}
