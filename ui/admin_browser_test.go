package ui

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"errlore/api"
	"errlore/app"
	"errlore/app/auth"
	"errlore/internal/errtest"
)

func (b browser) logInAs(name string) {
	b.t.Helper()
	b.sees("h1", "Log in")
	b.do(chromedp.SendKeys("[autocomplete=username]", name), chromedp.SendKeys("[autocomplete=current-password]", password+"\r"))
	b.sees(".user", name)
}

// sendTwice is the worst of double clicks: the first sending is acted on, and the browser drops its answer.
func (b browser) sendTwice(button string) {
	b.t.Helper()
	b.leave(`const button = document.querySelector(` + strconv.Quote(button) + `), form = button.form;
		fetch(form.getAttribute("action"), { method: "POST", body: new URLSearchParams(new FormData(form, button)), redirect: "manual" }).then(() => button.click())`)
}

func (b browser) reload() {
	b.t.Helper()
	b.leave(`window.reloading = true; location.reload()`)
	b.until(`performance.getEntriesByType("navigation")[0].type === "reload" && !window.reloading`)
}

func TestFormsInChromium(t *testing.T) {
	ctx := newBrowser(t)
	s := newTestSite(t, app.Config{Private: true}, Options{Prefix: "/help/errlore"})
	errtest.Got(api.Mount(s.router, s.app, api.Options{MayBrowse: MayBrowse(s.app, Options{Prefix: "/help/errlore"})}))(t)
	s.addUser("ada", auth.Admin)
	s.addUser("rae", auth.Reader)

	t.Run("a login holds at the site's own address", func(t *testing.T) {
		b := browser{t, ctx}
		b.do(chromedp.Navigate(s.url))
		b.logInAs("ada")
		b.do(chromedp.Navigate(s.url))
		b.sees(".user", "ada")
	})

	t.Run("a refusal, a double click and a reload", func(t *testing.T) {
		b := browser{t, ctx}
		b.do(chromedp.Navigate(s.url+"/admin/tokens"), chromedp.SendKeys("#label", "bot"), chromedp.SetValue("#owner", "rae"),
			chromedp.SetValue("#days", "30"), chromedp.Click("[value=admin]"), chromedp.Click(".actions .primary"))
		b.sees(".refused", "cannot have")
		b.until(`[label.value, owner.value, days.value, document.querySelector("[value=admin]").checked].join() === "bot,rae,30,true"`)
		b.do(chromedp.SetValue("#owner", "ada"))
		b.sendTwice(".actions .primary")
		b.sees(".secret", "errlore_")
		b.reload()
		b.until(`!document.querySelector(".notice") && document.querySelectorAll("[name=revoke]").length === 1`)
		b.sees(".entries", "made by ada")
	})

	t.Run("an ended login", func(t *testing.T) {
		b := browser{t, ctx}
		b.do(chromedp.Navigate(s.url+"/threads/"+s.open+"/curate"), chromedp.SetValue("#text", "Write sizes in GiB:\n\n```\nquota set 5GiB\n```"))
		s.endLogins("ada")
		b.do(chromedp.Click(".actions .primary"))
		b.logInAs("ada")
		b.sees(".fix .code", "quota set 5GiB")
	})

	t.Run("the API's page sends a request", func(t *testing.T) {
		b := browser{t, ctx}
		secret, _, err := s.app.Auth.NewToken(t.Context(), auth.Operator, auth.TokenRequest{Label: "trial", Scopes: auth.Read})
		errtest.Check(t, err)
		s.endLogins("ada")
		b.do(chromedp.Navigate(s.url + "/api/v1/docs"))
		b.sees("h1", "Log in")
		b.do(chromedp.SendKeys("#name", "rae"), chromedp.SendKeys("#password", password+"\r"))
		b.sees("h1", "REST API")
		b.do(chromedp.Click("#search-short .try summary"), chromedp.SendKeys("#search-short [name=q]", "regrid's\r"))
		b.sees("#search-short .reply", "401")
		b.do(chromedp.SendKeys("#token", secret), chromedp.Click("#search-short .send"))
		b.sees("#search-short .reply", "regrid will not start")
		b.sees("#search-short .curl", "curl '"+s.url+`/api/v1/search?q=regrid%27s' \`+"\n"+`  -H "Authorization: Bearer $ERRLORE_TOKEN"`)
	})
}

func TestSourcesInChromium(t *testing.T) {
	b, s := browser{t, newBrowser(t)}, plainSite(t)
	errtest.Got(s.app.RemoveSource(t.Context(), auth.Operator, "users", app.Removal{Purge: true}))(t)
	s.addUser("ada", auth.Admin)
	path := make(chan string, 1)
	path <- "/users.mbox"
	archive := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		current := <-path
		if path <- current; r.URL.Path != current {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, strings.ReplaceAll(mailbox, "\nSubject:", "\nList-Id: <grid.example.org>\nSubject:"))
	}))
	defer archive.Close()
	sync := func() {
		_, _ = s.app.Sync(t.Context(), errtest.Got(s.app.SyncedSources(t.Context(), auth.Operator))(t)[0].Name, app.SyncOptions{}) // the page shows how it went
		errtest.Check(t, s.app.MakeSearchable(t.Context(), nil))
	}

	b.do(chromedp.Navigate(s.url + "/admin"))
	b.logInAs("ada")
	b.do(chromedp.Click(".welcome .primary"))
	b.sees("#add", "Add a source")
	b.do(chromedp.SetValue("#interval-0", "6h0m0s"), chromedp.SendKeys("#url-0", archive.URL+"/users.mbox\r"))
	b.sees(".source-preview", "regrid will not start")
	b.until(`document.getElementById("interval-0").value === "6h0m0s"`)
	b.do(chromedp.Click("[value=add]"))
	b.sees("#sources", "Not read yet")
	sync()
	b.sees("#sources", "grid In sync")

	<-path
	path <- "/moved.mbox"
	b.do(chromedp.Click("[value=reread]"))
	b.sees(".notice", "grid is queued to be read again from the start")
	sync()
	b.do(chromedp.Navigate(s.url + "/admin"))
	b.sees(".failing", "no such page. The messages already stored are safe")

	b.do(chromedp.Navigate(s.url+"/admin/sources"), chromedp.Click("#sources li > div > details > summary"),
		chromedp.SetValue("#url-1", archive.URL+"/moved.mbox"), chromedp.Click("[value=edit]"))
	b.sees(".notice", "grid is changed")
	sync()
	b.sees("#sources", "grid In sync")
}

func TestAnOfficeInChromium(t *testing.T) {
	ctx := newBrowser(t)
	s := newTestSite(t, app.Config{}, Options{Prefix: "/errors"})
	for _, name := range []string{"ada", "bea"} {
		s.addUser(name, auth.Admin)
	}
	logIn := func(b browser, name string) {
		b.t.Helper()
		s.endLogins("ada")
		s.endLogins("bea")
		b.do(chromedp.Navigate(s.url + "/admin/tokens"))
		b.sees("h1", "Log in")
		b.do(chromedp.SendKeys("#name", name), chromedp.SendKeys("#password", password+"\r"))
		b.sees("h1", "API tokens")
	}

	t.Run("correct logins are no guesses", func(t *testing.T) {
		for range 12 {
			logIn(browser{t, ctx}, "ada")
		}
	})

	t.Run("a removed admin's site token goes too", func(t *testing.T) {
		b := browser{t, ctx}
		logIn(b, "bea")
		b.do(chromedp.SendKeys("#label", "bot"), chromedp.Click("[value=read]"), chromedp.Click(".actions .primary"))
		b.sees(".entries", "made by bea")
		logIn(b, "ada")
		const bea = `.entries li:has([name=name][value=bea]) `
		b.do(chromedp.Navigate(s.url+"/admin/users"), chromedp.Click(bea+"summary"))
		b.sees(bea+".removal", "also made “bot”")
		b.do(chromedp.Click(bea + "[value=remove]"))
		b.until(`document.querySelector(".notice")`)
		b.do(chromedp.Navigate(s.url + "/admin/tokens"))
		b.sees(".entries", "There are no tokens")
	})
}
