// Package auth knows who someone is and what they may do: users, roles, logins and API tokens.
package auth

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"errlore/corpus"
)

// The refusals.
var (
	ErrLoginNeeded = errors.New("this needs a login or an API token")
	ErrForbidden   = errors.New("your role or your token does not allow this")
)

// Scope is a set of things that one may do.
type Scope int

// The scopes. Their values are stored.
const (
	Read   Scope = 1 << iota // read staff-only sources, and a private site
	Curate                   // decide about threads, and see hidden ones
	Ingest                   // push threads and mail
	Manage                   // sources, users, tokens and erasure
)

var scopeNames = []string{"read", "curate", "ingest", "admin"}

// ParseScopes reads names such as "read" and "curate".
func ParseScopes(names []string) (Scope, error) {
	var scopes Scope
	for _, name := range names {
		bit := slices.Index(scopeNames, name)
		if bit < 0 {
			return 0, corpus.Invalid("%q is no scope; there are %s", name, strings.Join(scopeNames, ", "))
		}
		scopes |= 1 << bit
	}
	return scopes, nil
}

// Names lists the scopes in the set.
func (s Scope) Names() []string {
	var names []string
	for bit, name := range scopeNames {
		if s&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Role is what a user may do.
type Role string

// The roles.
const (
	Reader  Role = "reader"
	Curator Role = "curator"
	Admin   Role = "admin"
)

var roleScopes = map[Role]Scope{Reader: Read, Curator: Read | Curate, Admin: Read | Curate | Ingest | Manage}

// Check refuses a role that does not exist.
func (r Role) Check() error {
	if roleScopes[r] == 0 {
		return corpus.Invalid("%q is no role; there are reader, curator and admin", r)
	}
	return nil
}

// Actor is who asks. The zero value is the public.
type Actor struct {
	Name   string
	Scopes Scope
	// Client is the network address, or the chat user, that limits are counted against.
	Client string
	// Counted says that the search which they are making has been counted against their limit already.
	Counted bool
}

// Operator is whoever runs errlore on the data folder itself, and so could read it all anyway.
var Operator = Actor{Name: "operator", Scopes: roleScopes[Admin]}

// Can reports whether the actor has a scope.
func (a Actor) Can(scope Scope) bool { return a.Scopes&scope == scope }

// Need returns the refusal for an actor who lacks a scope.
func (a Actor) Need(scope Scope) error {
	switch {
	case a.Can(scope):
		return nil
	case a.Name == "":
		return ErrLoginNeeded
	}
	return fmt.Errorf("%w: it needs the scope %s", ErrForbidden, strings.Join(scope.Names(), ", "))
}

// Viewer says which threads the actor finds in searches and lists. Hidden ones are never among them.
func (a Actor) Viewer() corpus.Viewer { return corpus.Viewer{Staff: a.Can(Read)} }

// Inspector says which threads the actor may open by their id.
func (a Actor) Inspector() corpus.Viewer {
	return corpus.Viewer{Staff: a.Can(Read), Hidden: a.Can(Curate)}
}
