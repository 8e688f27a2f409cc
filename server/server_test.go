package server

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"errlore/app"
	"errlore/app/auth"
	"errlore/ui"

	"github.com/PuerkitoBio/goquery"
)

func newSite(t *testing.T, config app.Config, address string) (*app.App, http.Handler) {
	config.Data = t.TempDir()
	a, err := app.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	public, _ := url.Parse(address)
	site, err := New(a, Options{UI: ui.Options{URL: public}})
	if err != nil {
		t.Fatal(err)
	}
	return a, site
}

func ask(site http.Handler, path string, headers ...string) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	site.ServeHTTP(reply, request)
	return reply
}

func TestALinkLeadsToThePageThatSharesThePrefixsName(t *testing.T) {
	for prefix, label := range map[string]string{"/errors": "Errors", "/sources": "Sources", "/threads": "All threads"} {
		_, site := newSite(t, app.Config{}, "https://example.org"+prefix)
		home, _ := goquery.NewDocumentFromReader(ask(site, prefix).Body)
		link := home.Find(`nav a:contains("`+label+`")`).AttrOr("href", "")
		for _, path := range []string{link, strings.TrimPrefix(link, prefix)} {
			if reply := ask(site, path); reply.Code != http.StatusOK || strings.Contains(reply.Body.String(), `id="query"`) {
				t.Errorf("under %s, %s gives the home page or status %d", prefix, path, reply.Code)
			}
		}
	}
}

func TestAPrivateSiteKeepsItsAPIDocumentsForReaders(t *testing.T) {
	a, site := newSite(t, app.Config{Private: true}, "https://example.org/help")
	token, _, err := a.Auth.NewToken(t.Context(), auth.Operator, auth.TokenRequest{Label: "bot", Scopes: auth.Read})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/help/api/v1/docs", "/help/api/v1/openapi.json", "/help/api/v1/docs.js"} {
		statuses := [...]int{ask(site, path).Code, ask(site, path, "Accept", "text/html").Code, ask(site, path, "Authorization", "Bearer "+token).Code}
		if statuses != [...]int{http.StatusUnauthorized, http.StatusSeeOther, http.StatusOK} {
			t.Errorf("%s gives a program, a browser and a token %v", path, statuses)
		}
	}
}
