package app

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/internal/errtest"
	"errlore/search"
)

func (s installation) edit(actor auth.Actor, name string, change func(*synced.Settings)) error {
	_, _, err := s.EditSource(s.t.Context(), actor, name, change)
	return err
}

func TestASourceThatMovesKeepsItsNameAndItsMessages(t *testing.T) {
	onEachBackend(t, func(s installation) {
		first := s.mirror("", question, answer)
		equal(s.t, "its title", s.kept(first.Key()).Title, "example-users")
		moved := archive(s.t, func() string { return mailbox(other) })
		errtest.Check(s.t, s.edit(siteAdmin, "example-users", func(to *synced.Settings) { to.URL = moved }))
		s.sync("example-users")
		equal(s.t, "threads", s.shape(), "q a | o")
		equal(s.t, "its own", s.remove("example-users", Removal{Purge: true, DryRun: true}), SourceCount{Messages: 3})
	})
}

func TestAnEditLeavesAloneWhatItDoesNotName(t *testing.T) {
	onEachBackend(t, func(s installation) {
		address := archive(s.t, func() string { return mailbox(question) })
		s.keep(synced.Settings{Name: "desk", URL: address, TokenEnv: "DESK_TOKEN"})
		if s.edit(siteAdmin, "desk", func(to *synced.Settings) { to.URL += "x" }) == nil {
			s.t.Error("an admin pointed the operator's token elsewhere")
		}
		errtest.Check(s.t, s.edit(siteAdmin, "desk", func(to *synced.Settings) { to.Interval = time.Minute }))
		errtest.Check(s.t, s.edit(auth.Operator, "desk", func(to *synced.Settings) { to.TokenEnv, to.Name = "", "help" }))
		equal(s.t, "settings", s.kept("help").Settings, synced.Settings{Name: "help", URL: address, Interval: time.Minute, Visibility: synced.StaffOnly})

		s.sync("help")
		errtest.Check(s.t, s.edit(siteAdmin, "help", func(to *synced.Settings) { to.Interval = time.Hour }))
		equal(s.t, "still known to be in sync", s.kept("help").Succeeded.IsZero(), false)
		taken := s.mirror("taken", other)
		if s.edit(siteAdmin, "help", func(to *synced.Settings) { to.URL = taken.URL }) == nil {
			s.t.Error("two sources have one address")
		}
	})
}

func TestAFailureIsWordedByItsCause(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/robots.txt":
			fmt.Fprint(w, "User-agent: *\nDisallow: /banned")
		case "/locked":
			w.WriteHeader(http.StatusUnauthorized)
		case "/shop":
			fmt.Fprint(w, "<html><body><p>Welcome to our shop.</p></body></html>")
		case "/wall":
			fmt.Fprint(w, "<html><title>Just a moment...</title></html>")
		default:
			http.NotFound(w, r)
		}
	}))
	defer site.Close()
	for address, want := range map[string]string{
		site.URL + "/banned": "robots.txt", site.URL + "/locked": "refuses", site.URL + "/shop": "was recognised", site.URL + "/wall": "only browsers",
		site.URL + "/gone": "no such page", strings.Replace(site.URL, "http", "https", 1): "does not speak HTTPS",
	} {
		if _, err := PreviewURL(t.Context(), synced.Settings{URL: address}); !strings.Contains(synced.TroubleOf(err).What, want) {
			t.Errorf("%v is worded as %q, want %q", err, synced.TroubleOf(err).What, want)
		}
	}
}

func TestARenamedSourceGoesByEitherName(t *testing.T) {
	onEachBackend(t, func(s installation) {
		ctx, address := s.t.Context(), s.mirror("", question, answer)
		s.mirror("taken", other)
		before := s.export(false)
		rename := func(from, to string) error { return s.edit(siteAdmin, from, func(s *synced.Settings) { s.Name = to }) }
		for _, refused := range []string{"taken", "a/b"} {
			equal(s.t, "the status of renaming it to "+refused, Status(rename("example-users", refused)), http.StatusUnprocessableEntity)
		}
		errtest.Check(s.t, rename("example-users", "Grid users"))
		equal(s.t, "the status of taking that title", Status(s.RenameSource(ctx, siteAdmin, "taken", "Grid users")), http.StatusUnprocessableEntity)
		equal(s.t, "the status of a curator's try", Status(s.RenameSource(ctx, curator, "taken", "Mine")), http.StatusForbidden)
		errtest.Check(s.t, s.edit(siteAdmin, "Grid users", func(to *synced.Settings) { to.Interval = time.Minute }))
		errtest.Got(s.Sync(ctx, address.Key(), SyncOptions{Full: true}))(s.t)
		equal(s.t, "the export", s.export(false), before)
		equal(s.t, "its title in another process", s.opened(s.config).SourceTitle("example-users"), "Grid users")

		query := search.Query{Text: s.thread(idOf(question)).Title}
		query.Filter.Sources = []string{"Grid users"}
		equal(s.t, "the results of a filter by its title", errtest.Got(s.Search(ctx, auth.Actor{}, query))(s.t).Total, 1)
		equal(s.t, "what would become staff-only", errtest.Got(s.SetVisibility(ctx, siteAdmin, "Grid users", synced.StaffOnly, true))(s.t).Messages, 2)
		errtest.Check(s.t, rename("Grid users", ""))
		equal(s.t, "its title at last", s.kept(address.Key()).Title, "example-users")
	})
}

func TestASourceGetsBackAFirstNameThatNobodyCouldType(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.ingest(ImportOptions{Source: "grid/users"}, mailbox(question))
		for _, title := range []string{"Grid users", "grid/users"} {
			errtest.Check(s.t, s.RenameSource(s.t.Context(), siteAdmin, "grid/users", title))
			equal(s.t, "its title", s.SourceTitle("grid/users"), title)
		}
	})
}
