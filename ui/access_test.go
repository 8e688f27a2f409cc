package ui

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"errlore/app"
	"errlore/app/auth"
	"errlore/corpus"
	"errlore/internal/errtest"
)

// state is all that a form could change, but for the counts of feedback.
func (s *testSite) state() string {
	ctx := s.t.Context()
	return fmt.Sprint(errtest.Got(s.app.Version(ctx))(s.t), errtest.Got(s.app.Auth.Users(ctx, auth.Operator))(s.t), errtest.Got(s.app.Auth.Tokens(ctx, auth.Operator))(s.t),
		errtest.Got(s.app.SyncedSources(ctx, auth.Operator))(s.t), len(errtest.Got(s.app.ReviewQueue(ctx, auth.Operator, 0, 10))(s.t)))
}

func (s *testSite) curate(id string, action corpus.Action) corpus.Decision {
	return errtest.Got(s.app.Curate(s.t.Context(), auth.Operator, app.Edit{Thread: id, Revision: s.thread(id).Revision, Action: action}))(s.t)
}

// routes lists the patterns of one method.
func (s *testSite) routes(method string) (patterns []string) {
	for _, route := range s.router.Routes() {
		if route.Method == method {
			patterns = append(patterns, route.Path)
		}
	}
	return patterns
}

func (v visitor) token() string { return v.get("/login").Find("[name=token]").AttrOr("value", "") }

func TestNothingChangesWithoutTheRoleAndTheToken(t *testing.T) {
	s := plainSite(t)
	visitors := []visitor{s.visitor(), s.as(auth.Reader), s.as(auth.Curator), s.as(auth.Admin)}
	const curator, admin = 2, 3
	errtest.Check(t, s.app.Feedback(t.Context(), auth.Actor{}, s.solved, false))
	spare := s.addThread(app.ImportOptions{}, "Spare", post{ID: "s", Text: "Nothing much."})
	doomed := s.addThread(app.ImportOptions{}, "Doomed", post{ID: "d", Text: "Not for long."})
	issue := errtest.Got(s.app.Publish(t.Context(), auth.Operator, app.KnownIssue{Title: "Slow", Problem: "It is slow", Fix: "Wait"}))(t)
	changes := map[string]struct {
		id, form string
		least    int
	}{
		"/threads/:id/curate":    {s.open, "action=hide&revision=0", curator},
		"/admin/review/:id":      {s.solved, "action=dismiss", curator},
		"/admin/known-issue":     {"", "title=Full&problem=No+space&text=Tidy+up", curator},
		"/admin/known-issue/:id": {issue, "title=Slower&problem=It+is+slow&text=Wait+more&revision=1", curator},
		"/admin/audit/:id/undo":  {s.curate(spare, corpus.Hide).ID, "", curator},
		"/admin/erase":           {"", "what=thread&sure=on&thread=" + doomed, admin},
		"/admin/users":           {"", "action=add&name=new&role=admin", admin},
		"/admin/tokens":          {"", "label=bot&days=0&scope=read", admin},
		"/admin/sources":         {"", "action=add&interval=1h&url=" + s.host + "/archive", admin},
	}
	// These take a password, a set-up secret or nothing, and have tests of their own.
	open := []string{"/search", "/threads/:id/feedback", "/login", "/logout", "/setup", "/account"}
	for _, route := range s.routes(http.MethodPost) {
		change, listed := changes[route]
		if !listed && !slices.Contains(open, route) {
			t.Errorf("POST %s is not tested", route)
		}
		if !listed {
			continue
		}
		send := func(v visitor, token, site string) reply {
			values := errtest.Got(url.ParseQuery(change.form + "&token=" + token))(t)
			request := v.form(strings.Replace(route, ":id", change.id, 1), values)
			request.Header.Set("Sec-Fetch-Site", site)
			return v.send(request)
		}
		before, allowed := s.state(), visitors[change.least]
		send(visitors[0], visitors[0].token(), "same-origin").want(401, "Log in to go on")
		for _, v := range visitors[1:change.least] {
			send(v, v.token(), "same-origin").want(403)
		}
		send(allowed, "", "same-origin").want(403)
		send(allowed, visitors[1].token(), "same-origin").want(403)
		send(allowed, allowed.token(), "cross-site").want(403)
		send(allowed, allowed.token(), "same-site").want(403)
		allowed.get(strings.Replace(route, ":id", change.id, 1) + "?" + change.form + "&token=" + allowed.token())
		if s.state() != before {
			t.Errorf("a refused %s changed something", route)
		}
		if send(allowed, allowed.token(), "same-origin").want(200); s.state() == before {
			t.Errorf("%s changed nothing when it was allowed", route)
		}
	}
}

func TestFormsBeforeALoginNeedProofToo(t *testing.T) {
	s := plainSite(t)
	reader, stranger := s.as(auth.Reader), s.visitor()
	for _, path := range []string{"/login", "/logout", "/setup", "/account"} {
		values := url.Values{"name": {"reader"}, "password": {password}}
		stranger.send(stranger.form(path, values)).lacks(password)
		reader.send(reader.form(path, values)).lacks(password)
		stranger.get("/account").want(200, "For staff and curators")
		reader.get("/account").want(200, "Your role is reader")
	}
	feedback := stranger.form("/threads/"+s.solved+"/feedback", url.Values{"helped": {"no"}})
	feedback.Header.Set("Origin", "https://elsewhere.example.org")
	stranger.send(feedback).want(403)
}

func TestAdminPagesNeedTheirRole(t *testing.T) {
	s := plainSite(t)
	public, reader, curator, admin := s.visitor(), s.as(auth.Reader), s.as(auth.Curator), s.as(auth.Admin)
	adminsOnly := []string{"/admin/sources", "/admin/erase", "/admin/users", "/admin/tokens"}
	issue := errtest.Got(s.app.Publish(t.Context(), auth.Operator, app.KnownIssue{Title: "Slow", Problem: "It is slow", Fix: "Wait"}))(t)
	for _, route := range s.routes(http.MethodGet) {
		if path := strings.Replace(route, ":id", issue, 1); strings.HasPrefix(route, "/admin") || strings.HasSuffix(route, "/curate") {
			public.get(path).want(200, "For staff and curators")
			reader.get(path).want(403)
			curator.get(path).want(map[bool]int{true: 403, false: 200}[slices.Contains(adminsOnly, route)])
			admin.get(path).want(200)
		}
	}
}

// everything reads every route with every id, every page linked from those, and some searches.
func (v visitor) everything(ids ...string) []reply {
	var paths []string
	for _, route := range v.routes(http.MethodGet) {
		for _, id := range ids {
			path, name := strings.Replace(route, ":id", id, 1), messageName(v.thread(id).Root())
			paths = append(paths, path, path+"?m="+name, strings.Replace(route, ":id", v.solved, 1)+"?m="+name)
			for _, shown := range v.thread(id).Errors(5) {
				paths = append(paths, "/errors/"+corpus.ErrorID(shown.Key))
			}
		}
	}
	return append(v.crawl(paths...), v.search(gridError), v.search(quotaError), v.search("mount the volume"))
}

func TestThePublicSeesNothingHiddenStaffOnlyOrPersonal(t *testing.T) {
	s := plainSite(t)
	add := func(word string, staff bool) string {
		return s.addThread(app.ImportOptions{Source: word + "-desk", Staff: staff}, word+" title",
			post{ID: word, Author: word + " asker", Text: gridError + "\n\n" + quotaError + "\n\nKeyError: no " + word + " entry in the allocation register"},
			post{ID: word + "/1", Text: "Mount the " + word + " volume.", Accepted: true})
	}
	staff, hidden := add("walnut", true), add("juniper", false)
	s.curate(hidden, corpus.Hide)
	for _, page := range s.visitor().everything(staff, hidden, s.solved) {
		page.lacks("walnut", "juniper", "@example.org", "%40example.org")
		if asked := page.Request.URL.String(); !strings.Contains(asked, staff) && !strings.Contains(asked, hidden) {
			page.lacks(staff, hidden)
		}
		if page.StatusCode >= 500 {
			t.Errorf("%s: status %d", page.Request.URL, page.StatusCode)
		}
	}
	s.visitor().get("/").want(200, "Search 2 threads from 1 source")
	reader := s.as(auth.Reader)
	for _, page := range reader.everything(hidden) {
		page.lacks("juniper")
	}
	reader.search(gridError).want(200, "walnut title", "Staff only")
	if page := reader.get("/threads/" + staff); page.Header.Get("Cache-Control") != "no-store" || page.Find("[content=noindex]").Length() != 1 {
		t.Error("a staff-only page may be cached or indexed")
	}
	s.as(auth.Curator).get("/admin/hidden").follow("juniper title").want(200, "Hidden")
}

func TestAPrivateSiteShowsNothingBeforeALogin(t *testing.T) {
	s := newTestSite(t, app.Config{Private: true}, Options{})
	for _, page := range s.visitor().everything(s.solved, s.open) {
		page.lacks("regrid will", "gridio/3", "Quota", "Sample", "2 threads")
	}
	s.addUser("rae", auth.Reader)
	s.visitor().get("/threads/"+s.solved).want(200, "This site is private").press("Log in", "name", "rae", "password", password).want(200, "module load gridio/3")
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `"'></textarea></pre></script><blink onclick=x>`
	const line = "ValueError: unbalanced template bracket " + markup + " in ledger parser"
	s := newTestSite(t, app.Config{}, Options{Title: markup})
	id := s.addThread(app.ImportOptions{Source: markup}, "Title "+markup,
		post{ID: "x", Author: markup, URL: "javascript:x()", License: markup, Text: "It fails " + markup + "\n\n" + line + "\n\n> " + markup + "\n"},
		post{ID: "x/1", Author: markup, URL: "https://example.org/" + markup, License: markup, Accepted: true,
			Text: "Run `" + markup + "` as in https://example.org/" + markup + "\n\n-- \n" + markup})
	admin := s.as(auth.Admin)
	admin.get("/threads/"+s.open+"/curate").press("Save the resolution", "fixed", markup+" 1.0").want(422, markup).press("Save the resolution", "fixed", "",
		"text", markup+"\n\n<blink>\n\n[a](javascript:x()) <javascript:x()> ![b](https://example.org/b.png) [c](data:text/html,x)").want(200, markup)
	errtest.Check(t, s.app.Feedback(t.Context(), auth.Actor{}, id, false))
	pages := append(admin.crawl("/"), admin.search(line).want(200, line, "Title "+markup), admin.search("\n"+markup), admin.search(quotaError),
		admin.get("/search?q=a&source="+url.QueryEscape(markup)+"&product="+url.QueryEscape(markup)), admin.get("/login?next=/"+url.QueryEscape(markup)))
	for _, page := range pages {
		if bad := page.Find(`blink, [onclick], [href^="javascript"], [href^="data"], main img`); bad.Length() > 0 || page.StatusCode != 200 {
			t.Errorf("%s: status %d, markup %s", page.Request.URL, page.StatusCode, errtest.Got(bad.Parent().Html())(t))
		}
		if strings.HasPrefix(page.Header.Get("Content-Type"), "text/html") && page.Header.Get("Content-Security-Policy") != contentSecurityPolicy {
			t.Errorf("%s has no policy", page.Request.URL)
		}
	}
	if box := admin.search("\n" + markup).Find("#query").Text(); box != "\n"+markup {
		t.Errorf("the box holds %q", box)
	}
}

func TestEveryLinkAndFormKeepsThePrefix(t *testing.T) {
	s := newTestSite(t, app.Config{}, Options{Prefix: "/help/errors", Demo: true})
	admin := s.as(auth.Admin)
	pages := append(admin.crawl("/", "/sitemap.xml"), admin.search(gridError), s.visitor().get("/login"))
	for _, page := range pages {
		if page.want(200).Find(`form:not([action^="/help/errors/"])`).Length() > 0 {
			t.Errorf("%s has a form outside the prefix", page.Request.URL)
		}
	}
	if len(pages) < 30 {
		t.Errorf("only %d pages were reached", len(pages))
	}
	if canonical := admin.get("/threads/"+s.solved+"?page=1").Find("[rel=canonical]").AttrOr("href", ""); canonical != s.url+"/threads/"+s.solved {
		t.Errorf("the canonical link is %q", canonical)
	}
}
