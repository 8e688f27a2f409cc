package ui

import (
	"testing"

	"errlore/app/auth"
	"errlore/internal/errtest"
)

func TestATokenShowsItsMakerAndGoesWithThem(t *testing.T) {
	s := plainSite(t)
	admin, secrets := s.as(auth.Admin), map[string]string{}
	for _, name := range []string{"kim", "lou"} {
		s.addUser(name, auth.Admin)
		page := s.visitor().get("/admin/tokens").press("Log in", "name", name, "password", password)
		secrets[name] = page.press("Make the token", "label", name+"-bot").want(200, "made by "+name, "never used").Find(".secret pre").Text()
		errtest.Got(s.app.Auth.Bearer(t.Context(), secrets[name]))(t)
	}
	errtest.Check(t, s.app.Auth.SaveUses(t.Context()))
	admin.get("/admin/tokens").want(200, "last used").lacks("never used", "no longer an admin")
	admin.get("/admin/users").press("Change role", "role", "reader").want(200, "still work: “lou-bot”").
		press("Change role").want(200, "Nothing changed").
		press("Remove lou", "keep-tokens", "on").want(200, "still work: “lou-bot”").
		press("Remove kim").want(200, "are revoked: “kim-bot”")
	admin.get("/admin/tokens").want(200, "lou is no longer an admin").lacks("kim-bot")
	if _, err := s.app.Auth.Bearer(t.Context(), secrets["kim"]); err == nil {
		t.Error("the removed admin's site token works")
	}
}

func TestARoleThatGroupsGiveCannotBeChangedHere(t *testing.T) {
	p := newProvider(t)
	s := p.site(t, auth.OIDC{Readers: []string{"staff"}})
	p.signIn(s, map[string]any{"groups": "staff"})
	if page := s.as(auth.Admin).get("/admin/users").want(200, "reader by their groups"); page.Find(".entries select").Length() != 1 {
		t.Error("the page offers to change the role")
	}
	promote := func() error { return s.app.Auth.SetRole(t.Context(), auth.Operator, "ada@example.org", auth.Curator) }
	if promote() == nil {
		t.Error("the role was changed, and would revert")
	}
	errtest.Got(s.app.Auth.SignOn(t.Context(), auth.OIDC{}))(t)
	errtest.Check(t, promote())
}
