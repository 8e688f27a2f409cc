package ui

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"errlore/api/wire"
	"errlore/app"
	"errlore/app/auth"
	"errlore/internal/errtest"
)

func TestAnAdminAddsASiteOfDocumentationButNoFolder(t *testing.T) {
	manual := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, "<html><title>Quotas</title><body><main><h1>Quotas</h1><p>Write every size in the quota table in GiB, and then run the report again.</p></main></body></html>")
	}))
	defer manual.Close()
	s := plainSite(t)
	page := s.as(auth.Admin).get("/admin/sources")
	for _, folder := range []string{t.TempDir(), "file://" + t.TempDir()} {
		page.press("Preview", "url", folder, "kind", "docs").want(422)
	}
	page.press("Preview", "url", manual.URL+"/").want(200, "Documentation must be added as that kind").
		press("Preview", "kind", "docs", "name", "manual").want(200, "Recognised as docs", "in GiB").press("Add and sync").want(200, "The source is added")
	if stored := errtest.Got(s.app.Sync(t.Context(), "manual", app.SyncOptions{}))(t).Stored; stored != 1 {
		t.Errorf("%d sections were stored", stored)
	}
	page.by.get("/admin/sources").press("Save", "interval", "24h").want(200, "manual is changed")
	if kind := errtest.Got(s.app.SyncedSources(t.Context(), auth.Operator))(t)[0].Settings.Kind(); kind != "docs" {
		t.Errorf("after an edit its kind is %q", kind)
	}
}

func TestARenamedSourceHasOneNameEverywhere(t *testing.T) {
	s := plainSite(t)
	s.push(app.ImportOptions{Source: "mesh-l"}, scrubbedThread)
	admin := s.as(auth.Admin)
	rename := func(from, to string) reply {
		return admin.get("/admin/sources").press("Rename", "source", from, "name", to)
	}
	rename("mesh-l", "users").want(422, "already a source")
	rename("mesh-l", "Meshers").want(200, "mesh-l is now called Meshers")
	rename("mesh-l", "Meshers").want(200, "Nothing changed")
	for _, page := range append(admin.crawl("/", "/admin/sources"), admin.search("Linking the mesher").want(200, "Meshers")) {
		if isPage := strings.HasPrefix(page.Header.Get("Content-Type"), "text/html"); isPage && strings.Contains(page.words(), "mesh-l") {
			t.Errorf("%s shows the first name", page.Request.URL)
		}
	}
	reply := errtest.Got(wire.Local{App: s.app}.Search(t.Context(), wire.SearchRequest{Query: "Linking the mesher"}))(t)
	if heading := reply.Results[0].Thread; heading.Source != "mesh-l" || heading.SourceTitle != "Meshers" {
		t.Errorf("the API says %+v", heading)
	}
}
