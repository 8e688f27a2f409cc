package ui

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/gin-gonic/gin"

	"errlore/app"
	"errlore/app/auth"
	"errlore/internal/errtest"
	"errlore/search"
)

const (
	gridError  = "./regrid: error while loading shared libraries: libgridio.so.3: cannot open shared object file: No such file or directory"
	quotaError = "ValueError: unrecognised size suffix in quota table 'scratch' of cluster ledger"
	password   = "a long password"
)

const mailbox = `From pat@example.org Fri Mar  1 09:00:00 2024
From: Pat Sample <pat@example.org>
Date: Fri, 01 Mar 2024 09:00:00 +0000
Subject: regrid will not start
Message-ID: <q@example.org>

Since Monday every job of mine stops with:

` + gridError + `

Write to me at pat.private@example.org

From sam@example.org Fri Mar  1 10:00:00 2024
From: Sam Sample <sam@example.org>
Date: Fri, 01 Mar 2024 10:00:00 +0000
Subject: Re: regrid will not start
Message-ID: <a@example.org>
In-Reply-To: <q@example.org>

Pat Sample <pat@example.org> wrote:
> Since Monday every job of mine stops with:

You need to load the library's module in the job script first:

  module load gridio/3

From pat@example.org Fri Mar  1 11:00:00 2024
From: Pat Sample <pat@example.org>
Date: Fri, 01 Mar 2024 11:00:00 +0000
Subject: Re: regrid will not start
Message-ID: <t@example.org>
In-Reply-To: <a@example.org>

That worked, thanks!

From kim@example.org Fri Mar  1 12:00:00 2024
From: Kim Sample <kim@example.org>
Date: Fri, 01 Mar 2024 12:00:00 +0000
Subject: Quota report fails
Message-ID: <o@example.org>

The nightly report ends with:

` + quotaError + "\n"

// testSite is a served installation that holds a solved thread and an open one.
type testSite struct {
	t      *testing.T
	app    *app.App
	router *gin.Engine
	// host is the server's address, and url the site's, with any prefix.
	host, url    string
	solved, open string
}

func newTestSite(t *testing.T, config app.Config, options Options) *testSite {
	gin.SetMode(gin.TestMode)
	config.Data = t.TempDir()
	s := &testSite{t: t, app: errtest.Got(app.Open(t.Context(), config))(t), router: gin.New()}
	t.Cleanup(func() { errtest.Check(t, s.app.Close()) })
	// The site stands behind a proxy that strips the prefix.
	server := httptest.NewServer(http.StripPrefix(options.Prefix, errtest.Got(Mount(s.router, s.app, options))(t)))
	t.Cleanup(server.Close)
	s.host, s.url = server.URL, server.URL+options.Prefix
	s.push(app.ImportOptions{Source: "users"}, mailbox)
	s.solved, s.open = s.find(gridError), s.find(quotaError)
	return s
}

func plainSite(t *testing.T) *testSite { return newTestSite(t, app.Config{}, Options{}) }

func (s *testSite) push(options app.ImportOptions, content string) {
	errtest.Got(s.app.Push(s.t.Context(), auth.Operator, options, strings.NewReader(content)))(s.t)
}

type post struct {
	ID      string `json:"id"`
	Author  string `json:"author,omitempty"`
	Text    string `json:"text"`
	URL     string `json:"url,omitempty"`
	License string `json:"license,omitempty"`
	// Accepted marks the answer.
	Accepted bool `json:"accepted,omitempty"`
}

// addThread stores a forum's thread, and returns its id.
func (s *testSite) addThread(options app.ImportOptions, title string, posts ...post) string {
	line := errtest.Got(json.Marshal(map[string]any{"id": posts[0].ID, "title": title, "messages": posts}))(s.t)
	s.push(options, string(line))
	for _, thread := range errtest.Got(s.app.Threads(s.t.Context(), auth.Operator, app.Listing{Limit: 50}))(s.t) {
		if thread.Title == title {
			return thread.ID
		}
	}
	s.t.Fatalf("%q was not stored", title)
	return ""
}

func (s *testSite) answer(paste string) app.Reply {
	return errtest.Got(s.app.Search(s.t.Context(), auth.Operator, search.Query{Text: paste}))(s.t)
}

func (s *testSite) find(paste string) string { return s.answer(paste).Results[0].Record.ID }

func (s *testSite) thread(id string) app.Thread {
	return errtest.Got(s.app.Thread(s.t.Context(), auth.Operator, id))(s.t)
}

// visitor is a browser without JavaScript.
type visitor struct {
	*testSite
	client *http.Client
}

func (s *testSite) visitor() visitor {
	return visitor{s, &http.Client{Jar: errtest.Got(cookiejar.New(nil))(s.t)}}
}

func (s *testSite) addUser(name string, role auth.Role) {
	s.t.Helper()
	errtest.Check(s.t, s.app.Auth.AddUser(s.t.Context(), auth.Operator, name, role, password))
}

// as logs in a new user who is named for a role.
func (s *testSite) as(role auth.Role) visitor {
	s.addUser(string(role), role)
	v := s.visitor()
	v.get("/login").press("Log in", "name", string(role), "password", password).want(200, string(role))
	return v
}

// reply is the page at the end of any redirects.
type reply struct {
	*http.Response
	*goquery.Document
	by   visitor
	body string
}

func (v visitor) send(request *http.Request) reply {
	v.t.Helper()
	response := errtest.Got(v.client.Do(request))(v.t)
	defer response.Body.Close()
	body := string(errtest.Got(io.ReadAll(response.Body))(v.t))
	return reply{response, errtest.Got(goquery.NewDocumentFromReader(strings.NewReader(body)))(v.t), v, body}
}

func (v visitor) get(path string) reply {
	return v.send(errtest.Got(http.NewRequest(http.MethodGet, v.url+path, nil))(v.t))
}

func (v visitor) form(path string, values url.Values) *http.Request {
	request := errtest.Got(http.NewRequest(http.MethodPost, v.url+path, strings.NewReader(values.Encode())))(v.t)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func (v visitor) search(paste string) reply {
	return v.send(v.form("/search", url.Values{"query": {paste}}))
}

func (r reply) labelled(selector, label string) *goquery.Selection {
	r.by.t.Helper()
	found := r.Find(selector).FilterFunction(func(_ int, s *goquery.Selection) bool { return strings.Contains(s.Text(), label) })
	if found.Length() == 0 {
		r.by.t.Fatalf("%s has no %s %q:\n%s", r.Request.URL, selector, label, r.words())
	}
	return found.Last()
}

func (r reply) follow(label string) reply {
	r.by.t.Helper()
	return r.by.send(errtest.Got(http.NewRequest(http.MethodGet, r.by.host+r.labelled("a", label).AttrOr("href", ""), nil))(r.by.t))
}

// press sends the form of the last button with a label, after typing names' values into it.
func (r reply) press(label string, typed ...string) reply {
	r.by.t.Helper()
	button := r.labelled("button", label)
	form, values := button.Closest("form"), url.Values{}
	if id, outside := button.Attr("form"); outside {
		form = r.Find("#" + id)
	}
	const sent = "input:not([type=checkbox]):not([type=radio]):not([type=file]), input[checked], textarea, select"
	for _, field := range form.Find(sent).AddSelection(r.Find(sent).Filter(`[form="` + form.AttrOr("id", "-") + `"]`)).AddSelection(button.Filter("[name]")).EachIter() {
		value := field.AttrOr("value", field.Text())
		if option := field.Find("option[selected]").AddSelection(field.Find("option")).First(); option.Length() > 0 {
			value = option.AttrOr("value", option.Text())
		}
		values.Add(field.AttrOr("name", ""), value)
	}
	for i := 0; i < len(typed); i += 2 {
		values.Set(typed[i], typed[i+1])
	}
	return r.by.send(r.by.form(strings.TrimPrefix(r.by.host+form.AttrOr("action", ""), r.by.url), values))
}

func (r reply) words() string { return strings.Join(strings.Fields(r.Find("body").Text()), " ") }

func (r reply) want(status int, phrases ...string) reply {
	r.by.t.Helper()
	if r.StatusCode != status {
		r.by.t.Fatalf("%s: status %d, want %d:\n%s", r.Request.URL, r.StatusCode, status, r.words())
	}
	for _, phrase := range phrases {
		if !strings.Contains(r.words(), phrase) {
			r.by.t.Errorf("%s lacks %q:\n%s", r.Request.URL, phrase, r.words())
		}
	}
	return r
}

func (r reply) lacks(phrases ...string) reply {
	r.by.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(r.body, phrase) {
			r.by.t.Errorf("%s holds %q", r.Request.URL, phrase)
		}
	}
	return r
}

// crawl reads every page that links lead to from some paths, the feeds' and sitemaps' too.
func (v visitor) crawl(paths ...string) (pages []reply) {
	seen := map[string]bool{}
	for ; len(paths) > 0; paths = paths[1:] {
		path, _, _ := strings.Cut(paths[0], "#")
		if path == "" || seen[path] || strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/login?") {
			continue
		}
		seen[path] = true
		page := v.get(path)
		pages = append(pages, page)
		for _, link := range page.Find("[href], [src], loc").EachIter() {
			address := link.AttrOr("href", link.AttrOr("src", link.Text()))
			if strings.HasPrefix(address, "/") {
				address = v.host + address
			}
			if rest, ours := strings.CutPrefix(address, v.url); ours {
				paths = append(paths, rest)
			} else if strings.HasPrefix(address, v.host) {
				v.t.Errorf("%s links to %s, outside the prefix", path, address)
			}
		}
	}
	return pages
}
