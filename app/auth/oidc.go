package auth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"errlore/app/throttle"
	"errlore/corpus"
	"errlore/corpus/store"
)

// Everyone, in place of a group, stands for all whom the provider signs in.
const Everyone = "*"

const providerTimeout = 10 * time.Second

// ErrProvider wraps a failure to reach the identity provider, or to trust its answer.
var ErrProvider = errors.New("single sign-on failed")

// OIDC configures single sign-on. It is off when Issuer is empty.
//
// A provider may sign in the whole world, so being signed in gives no access by itself. With groups,
// the provider decides each role at each sign-in. Without, an admin adds each user beforehand, with
// no password and named by e-mail address.
type OIDC struct {
	Issuer, ClientID, ClientSecret string
	// Scopes are asked for besides openid, email and profile.
	Scopes []string
	// GroupsClaim names the list of groups; "groups" if empty.
	GroupsClaim               string
	Readers, Curators, Admins []string
}

// SignOn signs users in through an OpenID Connect provider, by the code flow with PKCE.
type SignOn struct {
	users    *Service
	config   OIDC
	client   *http.Client
	attempts *throttle.Limiter
	provider atomic.Pointer[oidc.Provider]
}

// SignOn returns nil when single sign-on is off. The provider is first asked when someone signs in,
// so a server starts while it is down.
func (s *Service) SignOn(ctx context.Context, config OIDC) (*SignOn, error) {
	if (config.Issuer == "") != (config.ClientID == "") {
		return nil, corpus.Invalid("single sign-on needs both an issuer and a client id")
	}
	byGroups := config.Issuer != "" && config.byGroups()
	if err := s.noteGroups(ctx, byGroups); err != nil || config.Issuer == "" {
		return nil, err
	}
	return &SignOn{users: s, config: config, client: &http.Client{Timeout: providerTimeout}, attempts: throttle.New(60, time.Minute)}, nil
}

// noteGroups stores whether groups set roles, since the command line has no other way to know.
func (s *Service) noteGroups(ctx context.Context, byGroups bool) error {
	users, err := s.store.Users(ctx)
	if !slices.ContainsFunc(users, func(u store.User) bool { return u.Subject != "" && u.ByGroups != byGroups }) {
		return err
	}
	return s.store.Write(ctx, func(tx *store.Tx) error { return tx.SetByGroups(byGroups) })
}

// ByGroups reports whether the provider's groups set the roles of those who sign in.
func (o *SignOn) ByGroups() bool { return o.config.byGroups() }

func (c OIDC) byGroups() bool { return len(c.Admins)+len(c.Curators)+len(c.Readers) > 0 }

// Attempt is one sign-in under way. The browser keeps Secret meanwhile, so any server can finish it.
type Attempt struct {
	Secret string
	// Callback is where the provider sends the browser back to.
	Callback string
	Client   string
}

func (a Attempt) derive(purpose string) string { return hashSecret(purpose + ":" + a.Secret) }

// Begin returns the provider's page to send the browser to.
func (o *SignOn) Begin(ctx context.Context, attempt Attempt) (string, error) {
	_, flow, err := o.flow(ctx, attempt)
	if err != nil {
		return "", err
	}
	return flow.AuthCodeURL(attempt.derive("state"), oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.derive("verifier"))), nil
}

// Finish takes what the browser came back with, and returns the secret of a new login.
func (o *SignOn) Finish(ctx context.Context, attempt Attempt, state, code string) (string, error) {
	if attempt.Secret == "" || subtle.ConstantTimeCompare([]byte(state), []byte(attempt.derive("state"))) != 1 {
		return "", corpus.Invalid("this sign-in has expired, or was begun in another browser; please try again")
	}
	provider, flow, err := o.flow(ctx, attempt)
	if err != nil {
		return "", err
	}
	who, err := o.identify(oidc.ClientContext(ctx, o.client), provider, flow, attempt, code)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrProvider, err)
	}
	name, err := o.admit(ctx, who)
	if err != nil {
		return "", err
	}
	o.attempts.Return(attempt.Client, 2) // those of Begin and Finish
	return o.users.startLogin(ctx, name)
}

func (o *SignOn) flow(ctx context.Context, attempt Attempt) (*oidc.Provider, *oauth2.Config, error) {
	if err := o.attempts.Take(attempt.Client); err != nil {
		return nil, nil, err
	}
	provider := o.provider.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, o.client), o.config.Issuer); err != nil {
			return nil, nil, fmt.Errorf("%w: %w", ErrProvider, err)
		}
		o.provider.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: o.config.ClientID, ClientSecret: o.config.ClientSecret, Endpoint: provider.Endpoint(), RedirectURL: attempt.Callback,
		Scopes: append([]string{oidc.ScopeOpenID, "email", "profile"}, o.config.Scopes...),
	}, nil
}

func (o *SignOn) identify(ctx context.Context, provider *oidc.Provider, flow *oauth2.Config, attempt Attempt, code string) (identity, error) {
	tokens, err := flow.Exchange(ctx, code, oauth2.VerifierOption(attempt.derive("verifier")))
	if err != nil {
		return identity{}, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: o.config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return identity{}, err
	}
	if token.Nonce != attempt.derive("nonce") || token.Subject == "" {
		return identity{}, errors.New("the ID token is not for this sign-in")
	}
	var said claims
	if err := token.Claims(&said); err != nil {
		return identity{}, err
	}
	more := o.userInfo(ctx, provider, tokens, said)
	return identityOf(token.Issuer+" "+token.Subject, o.groupsClaim(), said, more), nil
}

func (o *SignOn) groupsClaim() string { return cmp.Or(o.config.GroupsClaim, "groups") }

// userInfo asks for what the ID token lacks. An answer that fails, or is about someone else, adds nothing.
func (o *SignOn) userInfo(ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token, said claims) (more claims) {
	lacksGroups := o.ByGroups() && said[o.groupsClaim()] == nil
	enough := said.verifiedAddress() != "" && !lacksGroups
	if enough || provider.UserInfoEndpoint() == "" {
		return nil
	}
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil || info.Subject != said.text("sub") || info.Claims(&more) != nil {
		slog.Warn("the provider's UserInfo was of no use for a sign-in", "cause", err)
		return nil
	}
	return more
}

// roleOf returns the highest role that some groups give, or "".
func (c OIDC) roleOf(groups []string) (role Role) {
	holds := func(wanted []string) bool {
		return slices.ContainsFunc(wanted, func(group string) bool {
			// Keycloak gives a group by its path. Only a top-level one goes by its bare name, which another may share.
			return group == Everyone || slices.Contains(groups, group) || slices.Contains(groups, "/"+group)
		})
	}
	switch {
	case holds(c.Admins):
		role = Admin
	case holds(c.Curators):
		role = Curator
	case holds(c.Readers):
		role = Reader
	}
	return role
}

// admit returns the name of the user that an identity logs in as.
func (o *SignOn) admit(ctx context.Context, who identity) (string, error) {
	user, err := o.account(ctx, who)
	if err != nil {
		return "", err
	}
	role := o.config.roleOf(who.groups)
	if !o.ByGroups() {
		role = Role(user.Role)
	}
	if role == "" {
		return "", errors.Join(o.endLogins(ctx, user), corpus.Invalid("you signed in as %s, who has no access here; ask this site's admin. %s", who.name, who.describe()))
	}
	return cmp.Or(user.Name, who.name), o.users.store.Write(ctx, func(tx *store.Tx) error {
		if user.Name != "" {
			return errors.Join(tx.SetSubject(user.Name, who.subject), tx.SetRole(user.Name, string(role)), tx.SetByGroups(o.ByGroups()))
		}
		if user, err = newUser(who.name, role, ""); err != nil {
			return err
		}
		user.Subject, user.ByGroups = who.subject, o.ByGroups()
		return addUser(tx, user)
	})
}

// account returns the user that has an identity, or that was added for it, or the zero User. A user
// with a password, or with another identity, is never taken over.
func (o *SignOn) account(ctx context.Context, who identity) (store.User, error) {
	if user, err := o.users.store.UserBySubject(ctx, who.subject); !errors.Is(err, corpus.ErrNotFound) {
		return user, err
	}
	users, err := o.users.store.Users(ctx)
	for _, user := range users {
		if who.verified && strings.ToLower(user.Name) == who.name && user.Password == "" && user.Subject == "" {
			return user, nil
		}
	}
	return store.User{}, err
}

func (o *SignOn) endLogins(ctx context.Context, user store.User) error {
	if user.Name == "" {
		return nil
	}
	return o.users.store.Write(ctx, func(tx *store.Tx) error { return tx.RemoveCredentials(loginKind, user.Name) })
}
