package ui

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"errlore/app"
	"errlore/app/auth"
	"errlore/internal/errtest"
)

func TestSetupLoginAndLogout(t *testing.T) {
	s := plainSite(t)
	link, v := "/setup?secret="+errtest.Got(s.app.Auth.SetupSecret(t.Context()))(t), s.visitor()
	v.get(link).press("Make the admin", "name", "ada", "password", password, "repeat", "another").want(422, "The two passwords differ").
		press("Make the admin", "password", password, "repeat", password).want(200, "Dashboard")
	s.visitor().get(link).want(200, "has been used", "For staff and curators")

	const changed = "another long password"
	v.get("/account").press("Change it", "old", password, "password", changed, "repeat", changed).want(200, "Your password is changed").
		press("Log in", "name", "ada", "password", password).want(401, "is wrong").press("Log in", "password", changed).want(200, "ada")

	address := errtest.Got(url.Parse(s.url))(t)
	cookies := v.client.Jar.Cookies(address)
	v.get("/account").press("Log out")
	v.client.Jar.SetCookies(address, cookies)
	v.get("/admin").want(200, "For staff and curators")
}

func TestGuessesAreThrottled(t *testing.T) {
	page := plainSite(t).visitor().get("/login")
	for range 11 {
		page = page.press("Log in", "name", "no one", "password", password)
	}
	if page.want(429, "try again").Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
}

func TestALoginLeadsOnlyToThisSite(t *testing.T) {
	for _, next := range []string{"https://example.org/", "//example.org", `/\example.org`, "/\t/example.org", ""} {
		if path := localPath(next, "/"); path != "/" {
			t.Errorf("%q leads to %q", next, path)
		}
	}
}

func TestCookies(t *testing.T) {
	s := newTestSite(t, app.Config{}, Options{URL: &url.URL{Scheme: "https", Host: "help.example.org"}})
	if cookies := append(s.visitor().get("/").Cookies(), s.visitor().search(gridError).Cookies()...); len(cookies) > 0 {
		t.Errorf("a reader got %v", cookies)
	}
	if c := s.visitor().get("/login").Cookies()[0]; c.Name != "__Host-errlore_form" || !c.Secure || !c.HttpOnly || c.SameSite != http.SameSiteLaxMode {
		t.Errorf("the cookie is %v", c)
	}
}

// provider signs in whoever its claims describe.
type provider struct {
	url    string
	claims map[string]any
	asked  url.Values
}

func newProvider(t *testing.T) *provider {
	key := errtest.Got(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	discovery := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.ES256}}, Algorithms: []string{oidc.ES256}}
	p, mux := &provider{}, http.NewServeMux()
	mux.Handle("/", discovery)
	mux.HandleFunc("/auth", func(w http.ResponseWriter, r *http.Request) {
		p.asked = r.URL.Query()
		http.Redirect(w, r, p.asked.Get("redirect_uri")+"?code=c&state="+p.asked.Get("state"), http.StatusFound)
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		if _, secret, _ := r.BasicAuth(); secret != "shared" || oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != p.asked.Get("code_challenge") {
			http.Error(w, "refused", http.StatusBadRequest)
			return
		}
		claims := map[string]any{"iss": p.url, "aud": "errlore", "exp": time.Now().Add(time.Hour).Unix(), "nonce": p.asked.Get("nonce")}
		maps.Copy(claims, p.claims)
		maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
		encoded, _ := json.Marshal(claims)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]string{"access_token": "a", "id_token": oidctest.SignIDToken(key, "k", oidc.ES256, string(encoded))})
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	discovery.SetIssuer(server.URL)
	p.url = server.URL
	return p
}

func (p *provider) site(t *testing.T, config auth.OIDC) *testSite {
	config.Issuer, config.ClientID, config.ClientSecret = p.url, "errlore", "shared"
	return newTestSite(t, app.Config{}, Options{Prefix: "/errors", OIDC: config})
}

// signIn is by Ada, but for some claims.
func (p *provider) signIn(s *testSite, claims map[string]any) reply {
	p.claims = map[string]any{"sub": "1", "email": "Ada@example.org", "email_verified": true}
	maps.Copy(p.claims, claims)
	return s.visitor().get("/account").follow("single sign-on")
}

func TestSignOnAdmitsOnlyThoseAdded(t *testing.T) {
	p := newProvider(t)
	s := p.site(t, auth.OIDC{})
	p.signIn(s, nil).want(422, "has no access here")
	errtest.Check(t, s.app.Auth.AddUser(t.Context(), auth.Operator, "ada@example.org", auth.Curator, ""))
	s.addUser("local@example.org", auth.Admin)
	p.signIn(s, map[string]any{"email_verified": false, "preferred_username": "ada@example.org"}).want(422)
	p.signIn(s, map[string]any{"email": "local@example.org"}).want(422)
	for claim, wrong := range map[string]any{"aud": "another", "nonce": "old", "exp": 1, "iss": p.url + "/other"} {
		p.signIn(s, map[string]any{claim: wrong}).want(502)
	}
	p.signIn(s, nil).want(200, "Your role is curator", "through single sign-on")
	p.signIn(s, map[string]any{"email": "renamed@example.org"}).want(200, "ada@example.org")
	p.signIn(s, map[string]any{"sub": "2"}).want(422)
	s.visitor().get(callbackPath+"?code=c&state="+p.asked.Get("state")).want(422, "another browser")
}

func TestGroupsDecideTheRoleAtEachSignOn(t *testing.T) {
	p := newProvider(t)
	s := p.site(t, auth.OIDC{Readers: []string{"staff"}, Admins: []string{"ops"}})
	first := p.signIn(s, map[string]any{"groups": []string{"staff", "ops"}}).want(200, "Your role is admin")
	p.signIn(s, map[string]any{"groups": "staff"}).want(200, "Your role is reader")
	first.by.get("/admin").want(403)
	p.signIn(s, map[string]any{"groups": []string{"*"}}).want(422, "has no access here")
	first.by.get("/account").want(200, "For staff and curators")
}

func TestSignOnTakesEachProvidersClaims(t *testing.T) {
	p := newProvider(t)
	s := p.site(t, auth.OIDC{Readers: []string{"staff"}})
	ciLogon := map[string]any{"sub": "http://id.example.org/serverA/users/5", "email_verified": nil, "name": "Ada Doe", "groups": "staff"}
	p.signIn(s, ciLogon).want(200, "Ada-Doe-", "Your role is reader")
	p.signIn(s, map[string]any{"groups": "/staff"}).want(200, "Your role is reader")
	p.signIn(s, map[string]any{"groups": "/guests/staff"}).want(422, "/guests/staff", "email_verified, exp, groups")

	s = p.site(t, auth.OIDC{})
	errtest.Check(t, s.app.Auth.AddUser(t.Context(), auth.Operator, "ada@example.org", auth.Curator, ""))
	p.signIn(s, map[string]any{"email_verified": nil}).want(422, "no verified address")
	p.signIn(s, map[string]any{"email_verified": nil, "xms_edov": false}).want(422)
	p.signIn(s, map[string]any{"email_verified": nil, "xms_edov": true}).want(200, "Your role is curator")
}
