package ui

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/gin-gonic/gin"

	"errlore/app"
	"errlore/app/auth"
	"errlore/internal/errtest"
)

func (s *testSite) tokenCount() int {
	return len(errtest.Got(s.app.Auth.Tokens(s.t.Context(), auth.Operator))(s.t))
}

// endLogins is what a new password, or a fortnight, does.
func (s *testSite) endLogins(name string) {
	errtest.Check(s.t, s.app.Auth.SetPassword(s.t.Context(), auth.Operator, name, password))
}

// twin serves the same database from a second errlore. Cookies do not tell ports apart, so a login holds on both.
func (s *testSite) twin() *testSite {
	twin := &testSite{t: s.t, app: errtest.Got(app.Open(s.t.Context(), s.app.Config()))(s.t), router: gin.New()}
	s.t.Cleanup(func() { errtest.Check(s.t, twin.app.Close()) })
	server := httptest.NewServer(errtest.Got(Mount(twin.router, twin.app, Options{}))(s.t))
	s.t.Cleanup(server.Close)
	twin.host, twin.url = server.URL, server.URL
	return twin
}

func TestAFormThatReachesTwoServersAtOnceActsOnce(t *testing.T) {
	s := plainSite(t)
	admin, twin := s.as(auth.Admin), s.twin()
	page := admin.get("/admin/tokens")
	values := url.Values{"token": {admin.token()}, "once": {page.Find("[name=once]").AttrOr("value", "")}, "label": {"bot"}, "days": {"30"}}
	var senders sync.WaitGroup
	for _, site := range []*testSite{s, twin, s, twin} {
		request := visitor{site, admin.client}.form("/admin/tokens", values)
		senders.Go(func() {
			if reply, err := admin.client.Do(request); err != nil || reply.Body.Close() != nil || reply.StatusCode != http.StatusOK {
				t.Errorf("one sending ended with %v, %v", reply, err)
			}
		})
	}
	senders.Wait()
	if count := s.tokenCount(); count != 1 {
		t.Errorf("%d tokens were made", count)
	}
}

func TestTheSecondOfTwoClicksIsAnsweredAsTheFirst(t *testing.T) {
	s := plainSite(t)
	admin := s.as(auth.Admin)
	page := admin.get("/admin/tokens")
	first := page.press("Make the token", "label", "bot").Find(".secret pre").Text()
	second := page.press("Make the token", "label", "bot").want(200, "acted on once", first)
	errtest.Got(s.app.Auth.Bearer(t.Context(), second.Find(".secret pre").Text()))(t)
	admin.get("/admin/tokens").lacks(first, "notice")
	if page.press("Make the token", "label", "another").lacks(first, "acted on once"); s.tokenCount() != 2 {
		t.Errorf("there are %d tokens", s.tokenCount())
	}

	results := s.visitor().search(gridError)
	results.press("This did not help")
	results.press("This did not help").want(200, "Thank you")
	admin.get("/admin/review").want(200, "1 said it did not help")

	const changed = "another long password"
	account := admin.get("/account")
	for range 2 {
		account.press("Change it", "old", password, "password", changed, "repeat", changed).want(200, "Your password is changed")
	}
}

func TestTwoClicksMakeTheFirstAdminAndLogOut(t *testing.T) {
	s := plainSite(t)
	v := s.visitor()
	page := v.get("/setup?secret=" + errtest.Got(s.app.Auth.SetupSecret(t.Context()))(t))
	for range 2 {
		page.press("Make the admin", "name", "ada", "password", password, "repeat", password).want(200, "Dashboard")
	}
	page = v.get("/account")
	for range 2 {
		page.press("Log out").want(200, "Log in")
	}
}

func TestARefusedFormKeepsAllButPasswords(t *testing.T) {
	s := plainSite(t)
	s.as(auth.Reader)
	admin := s.as(auth.Admin)
	refused := admin.get("/admin/tokens").press("Make the token", "label", `"bot"`, "owner", "reader", "days", "30", "scope", "curate").want(422, "cannot have")
	if kept := refused.Find(`#label[value='"bot"'], #owner [selected]:contains(reader), #days [selected][value="30"], [checked][value=curate]`); kept.Length() != 4 {
		t.Errorf("%d of 4 fields were kept", kept.Length())
	}
	refused = admin.get("/admin/users").press("Add the user", "name", "reader", "role", "curator", "password", password).want(422, "already").lacks(password)
	if chosen := refused.Find("select [selected]").Text(); chosen != "adminreadercurator" {
		t.Errorf("the roles shown are %q", chosen)
	}
	admin.get("/admin/sources").press("Preview", "url", strings.Replace(s.host, "//", "//pat:walnut@", 1)).want(422, "must not hold a password").lacks("walnut")
	if refused = admin.get("/admin/users").press("Set", "password", "short").want(422); !strings.Contains(refused.Find("details[open]").Text(), "Remove reader") {
		t.Error("the refused form is folded away")
	}
}

func TestAFormOutlivesItsLogin(t *testing.T) {
	s := plainSite(t)
	admin := s.as(auth.Admin)
	page := admin.get("/admin/users")
	s.endLogins("admin")
	const theirs = "the new user's password"
	held := page.press("Add the user", "name", "kim", "role", "curator", "password", theirs).want(401, "Log in to go on").lacks("the new user").
		press("Log in and send it", "login-name", "admin", "login-password", "not the password").want(401, "is wrong").lacks("not the password")
	held.press("Log in and send it", "login-password", password, "password", theirs).want(200, "kim is added as a curator")
	held.press("Log in and send it", "login-password", password, "password", theirs).want(200, "acted on once")
	errtest.Got(s.app.Auth.Login(t.Context(), "", "kim", theirs))(t)

	page.press("Add the user", "name", "lou").want(403, "before your latest login").press("Send it").want(200, "lou is added")
}

func TestAFormOutlivesItsRole(t *testing.T) {
	s := plainSite(t)
	page := s.as(auth.Admin).get("/admin/tokens")
	s.addUser("ada", auth.Admin)
	page.by.get("/admin/users").press("Change role", "role", "reader").want(200, "admin is now a reader", "Your role is reader")
	page.by.get("/admin").want(403, "needs another role", "Log in as someone else")
	page.press("Make the token", "label", "nightly import").want(403, "needs another role", "nightly import").
		press("Log in and send it", "login-name", "ada", "login-password", password).want(200, "made by ada")
}

func TestAPasteOutlivesItsLogin(t *testing.T) {
	s := newTestSite(t, app.Config{Private: true}, Options{})
	page := s.as(auth.Reader).get("/")
	s.endLogins("reader")
	page.press("Find the fix", "query", gridError).want(401, gridError).
		press("Log in and send it", "login-name", "reader", "login-password", password).want(200, "module load gridio/3")
}

func TestSingleSignOnInAnotherTabFreesAForm(t *testing.T) {
	p := newProvider(t)
	s := p.site(t, auth.OIDC{Admins: []string{"ops"}})
	v := p.signIn(s, map[string]any{"groups": "ops"}).by
	page := v.get("/admin/tokens")
	v.get("/account").press("Log out")
	held := page.press("Make the token", "label", "bot").want(401)
	held.follow("single sign-on").want(200, "Your role is admin")
	held.press("Send it").want(200, "The token is made")
}
