package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"errlore/app"
	"errlore/app/auth"
	"errlore/internal/errtest"
)

func TestALogFileOutlivesItsLogin(t *testing.T) {
	b, s := browser{t, newBrowser(t)}, newTestSite(t, app.Config{Private: true, RateLimit: 2}, Options{})
	s.addUser("rae", auth.Reader)
	log := filepath.Join(t.TempDir(), "job.out")
	errtest.Check(t, os.WriteFile(log, []byte(strings.Repeat("step done\n", app.MaxPaste/8)+quotaError), 0o600))
	b.do(chromedp.Navigate(s.url))
	b.logInAs("rae")
	s.endLogins("rae")
	b.do(chromedp.SetUploadFiles("input[type=file]", []string{log}))
	b.logInAs("rae")
	b.sees(".list", "Quota report fails")
	b.sees(".notice", "too long to search whole")
}

func TestPagesThatShareThePrefixsName(t *testing.T) {
	b := browser{t, newBrowser(t)}
	follow := func(link, heading string) {
		t.Helper()
		b.do(chromedp.Click(link))
		b.sees("h1", heading)
	}

	b.do(chromedp.Navigate(newTestSite(t, app.Config{}, Options{Prefix: "/errors"}).url))
	follow(".top nav a:nth-child(2)", "Most reported errors")
	b.do(chromedp.Click(".table a"))
	b.sees(".title .lede", "Shown in 1 thread")
	follow(".brand", "Someone has probably")

	s := newTestSite(t, app.Config{}, Options{Prefix: "/admin"})
	s.addUser("ada", auth.Admin)
	b.do(chromedp.Navigate(s.url + "/login"))
	b.logInAs("ada")
	follow(".top nav a:nth-child(4)", "Dashboard")
	follow(".tabs a[href$=sources]", "Sources")
	b.sees("#add", "Add a source")
	b.do(chromedp.Click(".top nav a:nth-child(3)"))
	b.sees(".table", "List or forum")
}

func TestARoleThatGroupsGiveInChromium(t *testing.T) {
	b, p := browser{t, newBrowser(t)}, newProvider(t)
	s := p.site(t, auth.OIDC{Readers: []string{"staff"}, Admins: []string{"ops"}})
	errtest.Check(t, s.app.Auth.AddUser(t.Context(), auth.Operator, "kim@example.org", auth.Curator, ""))
	p.claims = map[string]any{"sub": "1", "email": "ada@example.org", "email_verified": true, "groups": "ops"}
	b.do(chromedp.Navigate(s.url+"/admin/users"), chromedp.Click(".card a.primary"))
	const ada, kim = `.entries li:has([value="ada@example.org"])`, `.entries li:has([value="kim@example.org"])`
	b.sees(ada, "admin by their groups")
	b.until(`!document.querySelector('` + ada + ` select')`)

	// Kim's first sign-in comes while this page still offers to change the role.
	p.signIn(s, map[string]any{"sub": "2", "email": "kim@example.org", "groups": "staff"}).want(200, "Your role is reader")
	b.do(chromedp.SetValue(kim+" select", "admin"), chromedp.Click(kim+" [value=role]"))
	b.sees(".refused", "change the groups there")
	b.sees(kim, "reader by their groups")
}

func TestAPreviewOrItsRefusalIsInViewOnAPhone(t *testing.T) {
	b, s := browser{t, newBrowser(t)}, plainSite(t)
	s.addUser("cam", auth.Curator)
	b.do(chromedp.EmulateViewport(390, 700, chromedp.EmulateMobile), chromedp.Navigate(s.url+"/threads/"+s.solved+"/curate"))
	b.logInAs("cam")
	for _, step := range []struct{ typed, shown string }{{"gridio 3.1", "#preview"}, {"soonish", ".refused"}, {"gridio 3.2", "#preview"}} {
		b.do(chromedp.SetValue("#fixed", step.typed), chromedp.Click("[name=preview]"))
		b.sees(step.shown, step.typed)
		b.until(`(box => box.top >= 0 && box.bottom <= innerHeight)(document.querySelector("` + step.shown + `").getBoundingClientRect())`)
	}
}
