package ui

import (
	"slices"
	"strings"

	"errlore/app/auth"
	"errlore/corpus"
)

const usersPath = "/admin/users"

var errNoAction = corpus.Invalid("the form does not say what to do")

type usersPage struct {
	Users  []auth.User
	Roles  []auth.Role
	SignOn *auth.SignOn
	tokens []auth.Token
}

// MadeBy lists the tokens that a user has made for others.
func (p usersPage) MadeBy(name string) []string { return labels(auth.MadeBy(p.tokens, name)) }

func labels(tokens []auth.Token) (quoted []string) {
	for _, token := range tokens {
		quoted = append(quoted, "“"+token.Label+"”")
	}
	return quoted
}

func (v *visit) users() (err error) {
	data := usersPage{Roles: []auth.Role{auth.Reader, auth.Curator, auth.Admin}, SignOn: v.signOn}
	if data.Users, err = v.app.Auth.Users(v.ctx, v.actor); err != nil {
		return err
	}
	if data.tokens, err = v.app.Auth.Tokens(v.ctx, v.actor); err != nil {
		return err
	}
	return v.render("users", head{Title: "Users"}, data)
}

var userChanges = map[string]func(v *visit, name string) (said string, err error){
	"add": (*visit).addUser, "role": (*visit).setRole, "password": (*visit).setPassword, "remove": (*visit).removeUser,
}

func (v *visit) changeUsers() error {
	change, name := userChanges[v.field("action")], strings.TrimSpace(v.field("name"))
	if change == nil {
		return errNoAction
	}
	said, err := change(v, name)
	switch {
	case err != nil:
		return err
	case name == v.actor.Name && v.field("role") != string(auth.Admin):
		// Admins who step down, or end their own login, cannot see the list any more.
		return v.report("/account", said)
	}
	return v.report(usersPath, said)
}

func (v *visit) addUser(name string) (string, error) {
	role, password := auth.Role(v.field("role")), v.field("password")
	said := name + " is added as " + withArticle(role) + "."
	if password == "" && v.signOn == nil {
		said += " With no password they cannot log in, but can own tokens."
	}
	return said, v.app.Auth.AddUser(v.ctx, v.actor, name, role, password)
}

func (v *visit) setRole(name string) (string, error) {
	users, err := v.app.Auth.Users(v.ctx, v.actor)
	if err != nil {
		return "", err
	}
	role := auth.Role(v.field("role"))
	if slices.ContainsFunc(users, func(u auth.User) bool { return u.Name == name && u.Role == role }) {
		return "Nothing changed: " + name + " was " + withArticle(role) + " already.", nil
	}
	tokens, err := v.app.Auth.Tokens(v.ctx, v.actor)
	if err != nil {
		return "", err
	}
	said := name + " is now " + withArticle(role) + "."
	if made := auth.MadeBy(tokens, name); role != auth.Admin {
		said += tokensRemark(made, "still work")
	}
	return said, v.app.Auth.SetRole(v.ctx, v.actor, name, role)
}

func (v *visit) setPassword(name string) (string, error) {
	return name + " has a new password, and is logged out everywhere.", v.app.Auth.SetPassword(v.ctx, v.actor, name, v.field("password"))
}

func (v *visit) removeUser(name string) (string, error) {
	keep, fate := v.field("keep-tokens") != "", "are revoked"
	if keep {
		fate = "still work"
	}
	made, err := v.app.Auth.RemoveUser(v.ctx, v.actor, name, keep)
	return name + " is removed, with their logins and their own tokens." + tokensRemark(made, fate), err
}

func tokensRemark(made []auth.Token, fate string) string {
	if len(made) == 0 {
		return ""
	}
	return " The tokens that they made for others " + fate + ": " + strings.Join(labels(made), ", ") + "."
}

func withArticle(role auth.Role) string {
	if role == auth.Admin {
		return "an admin"
	}
	return "a " + string(role)
}
