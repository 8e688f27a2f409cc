package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/ingest"
	"errlore/ingest/forums/forumtest"
	"errlore/internal/errtest"
)

var siteAdmin = auth.Actor{Name: "ada", Scopes: auth.Manage}

func (s installation) keep(settings synced.Settings) {
	s.t.Helper()
	errtest.Got(s.AddSource(s.t.Context(), auth.Operator, settings))(s.t)
}

func (s installation) sync(name string) ingest.Summary {
	s.t.Helper()
	summary := errtest.Got(s.Sync(s.t.Context(), name, SyncOptions{}))(s.t)
	errtest.Check(s.t, s.MakeSearchable(s.t.Context(), nil))
	return summary
}

func (s installation) kept(name string) synced.Source {
	s.t.Helper()
	for _, source := range errtest.Got(s.SyncedSources(s.t.Context(), auth.Operator))(s.t) {
		if source.Name == name {
			return source
		}
	}
	return synced.Source{}
}

func (s installation) startSyncing() {
	ctx, stop := context.WithCancel(s.t.Context())
	var tasks sync.WaitGroup
	tasks.Go(func() { s.keepInSync(ctx) })
	s.t.Cleanup(func() { stop(); tasks.Wait() })
}

func (s installation) await(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("gave up waiting until " + what)
		}
	}
}

func anyRequest(*http.Request) bool { return true }

func TestASyncBringsOnlyWhatChanged(t *testing.T) {
	onEachBackend(t, func(s installation) {
		forum := forumtest.Serve(s.t, forumtest.Discourse, 30)
		id := forum.Ask(gridError)
		s.keep(synced.Settings{Name: "help", URL: forum.URL})
		equal(s.t, "stored at first", s.sync("help").Stored, 61)
		forum.Requests()
		equal(s.t, "stored with nothing new", s.sync("help").Stored, 0)
		if requests := forum.Requests(); len(requests) > 6 {
			s.t.Errorf("a sync with nothing new made the requests %v", requests)
		}
		forum.Reply(id, "Load the gridio module.")
		forum.Change(id, func(t *forumtest.Topic) { t.Posts[1].Accepted = true })
		s.sync("help")
		equal(s.t, "status", s.top(public, gridError).Resolution.Status, corpus.Accepted)
		equal(s.t, "source", s.top(public, gridError).Source, "help")

		before := s.export(false)
		forum.Break(anyRequest, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Down for maintenance") })
		_, err := s.Sync(s.t.Context(), "help", SyncOptions{Full: true})
		if source := s.kept("help"); err == nil || source.Error == "" || source.Succeeded.IsZero() || source.Reader != "discourse" || source.Running {
			s.t.Errorf("an outage gave %v and %+v", err, source)
		}
		equal(s.t, "export after an outage", s.export(false), before)

		forum.Break(nil, nil)
		forum.Delete(id)
		s.sync("help")
		equal(s.t, "threads after a deletion", strings.Count(s.export(false), "\n"), 30)
		equal(s.t, "error after a success", s.kept("help").Error, "")
	})
}

func TestAnInterruptedCrawlResumesToTheSameCorpus(t *testing.T) {
	onEachBackend(t, func(s installation) {
		forum := forumtest.Serve(s.t, forumtest.PhpBB, 100)
		crawl := func(ctx context.Context, s installation) (requests int, err error) {
			_, err = s.Crawl(ctx, synced.Settings{URL: forum.URL}, SyncOptions{})
			return len(forum.Requests()), errors.Join(err, s.MakeSearchable(s.t.Context(), nil))
		}
		undisturbed := s.another()
		all := errtest.Got(crawl(s.t.Context(), undisturbed))(s.t)

		ctx, kill := context.WithCancel(s.t.Context())
		defer kill()
		count := 0
		forum.Break(func(*http.Request) bool { count++; return count == all*2/3 }, func(http.ResponseWriter, *http.Request) { kill() })
		if _, err := crawl(ctx, s); !errors.Is(err, context.Canceled) {
			s.t.Fatalf("got %v", err)
		}
		if rest := errtest.Got(crawl(s.t.Context(), s))(s.t); rest > all*2/3 {
			s.t.Errorf("the last third took %d requests, and the whole %d", rest, all)
		}
		equal(s.t, "export", s.export(false), undisturbed.export(false))
		equal(s.t, "kept sources", len(errtest.Got(s.SyncedSources(s.t.Context(), auth.Operator))(s.t)), 0)
	})
}

func TestAServerSyncsEachSourceOnItsOwn(t *testing.T) {
	onEachBackend(t, func(s installation) {
		good, hung := forumtest.Serve(s.t, forumtest.Discourse, 3), forumtest.Serve(s.t, forumtest.Discourse, 3)
		hung.Break(anyRequest, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		s.keep(synced.Settings{Name: "a hung", URL: hung.URL})
		s.keep(synced.Settings{Name: "b failing", URL: good.URL + "/absent"})
		s.keep(synced.Settings{Name: "c good", URL: good.URL})
		s.startSyncing()
		s.await("the good source is read", func() bool { return !s.kept("c good").Succeeded.IsZero() && s.kept("b failing").Failures == 1 })
		equal(s.t, "the hung source is running", s.kept("a hung").Running, true)
		equal(s.t, "messages", s.kept("c good").Progress.Stored, 6)
		if failing := s.kept("b failing"); !strings.Contains(failing.Error, "404") || time.Until(failing.Next) > firstRetry {
			s.t.Errorf("got %+v", failing)
		}
		good.Ask("something new")
		errtest.Got(s.SyncNow(s.t.Context(), siteAdmin, "c good", false))(s.t)
		s.await("the new thread is read", func() bool { return s.kept("c good").Progress.Stored == 1 })
	})
}

func TestOneServerAtATimeHasASource(t *testing.T) {
	onEachBackend(t, func(s installation) {
		forum := forumtest.Serve(s.t, forumtest.Discourse, 3)
		forum.Break(anyRequest, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		s.keep(synced.Settings{Name: "help", URL: forum.URL})
		config := s.Config()
		if config.Database != "" {
			config.Data = s.t.TempDir()
		}
		second, ended := s.opened(config), make(chan error, 1)
		go func() { _, err := s.Sync(s.t.Context(), "help", SyncOptions{}); ended <- err }()
		s.await("the sync runs", func() bool { return s.kept("help").Running })
		if _, err := second.Sync(s.t.Context(), "help", SyncOptions{background: true}); !errors.Is(err, store.ErrLeased) {
			s.t.Errorf("the second server got %v", err)
		}
		errtest.Got(second.RemoveSource(s.t.Context(), siteAdmin, "help", Removal{}))(s.t)
		if err := <-ended; !errors.Is(err, store.ErrLeaseLost) {
			s.t.Errorf("the sync of a removed source ended with %v", err)
		}
	})
}

func TestWhoMayAddWhichSource(t *testing.T) {
	s := installation{t: t, backend: backends[0]}.another()
	const address = "https://forum.example.org/c/help/5"
	for name, settings := range map[string]synced.Settings{
		"a path": {URL: "/etc/passwd"}, "a file URL": {URL: "file:///etc/passwd"}, "a mailbox": {URL: "imaps://pat@mail.example.org/INBOX"},
		"a variable": {URL: address, TokenEnv: "HOME"}, "a password": {URL: "https://pat:hunter2@forum.example.org"},
		"no unit": {URL: address, Interval: 60}, "a visibility": {URL: address, Visibility: "private"}, "a name": {URL: address, Name: "../x"},
	} {
		if _, err := s.AddSource(t.Context(), siteAdmin, settings); Status(err) != http.StatusUnprocessableEntity || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
	}
	_, err := s.AddSource(t.Context(), curator, synced.Settings{URL: address})
	equal(t, "a curator's status", Status(err), http.StatusForbidden)
	equal(t, "name", errtest.Got(s.AddSource(t.Context(), siteAdmin, synced.Settings{URL: " " + address}))(t).Name, "forum.example.org-c-help-5")
	_, err = s.AddSource(t.Context(), siteAdmin, synced.Settings{Name: "again", URL: address + "/"})
	equal(t, "status of the same address again", Status(err), http.StatusUnprocessableEntity)
}

func TestWhatTakesALoginIsStaffOnlyUnlessSaidOtherwise(t *testing.T) {
	t.Setenv("EXAMPLE_TOKEN", "s3cr3t")
	forum := forumtest.Serve(t, forumtest.Discourse, 2)
	forum.Break(func(r *http.Request) bool { return r.Header.Get("Authorization") == "" }, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	withPassword := strings.Replace(forum.URL, "//", "//pat:s3cr3t@", 1)
	for settings, want := range map[synced.Settings]int{
		{URL: forum.URL, TokenEnv: "EXAMPLE_TOKEN"}: 0, {URL: withPassword}: 0, {URL: withPassword, Visibility: synced.Public}: 2,
	} {
		s := installation{t: t, backend: backends[0]}.another()
		equal(t, "stored", errtest.Got(s.Crawl(t.Context(), settings, SyncOptions{}))(t).Stored, 3)
		errtest.Check(t, s.MakeSearchable(t.Context(), nil))
		equal(t, "public threads", strings.Count(s.export(false), "\n"), want)
		equal(t, "traces of the secret", len(s.traces("s3cr3t")), 0)
	}
}

func TestTheConfigFileOwnsItsSources(t *testing.T) {
	onEachBackend(t, func(s installation) {
		ctx, forum := s.t.Context(), forumtest.Serve(s.t, forumtest.PhpBB, 4)
		s.receive(question)
		s.keep(synced.Settings{Name: "added", URL: "https://lists.example.org/"})
		help := synced.Settings{Name: "help", URL: forum.URL}
		errtest.Check(s.t, s.Configure(ctx, []synced.Settings{help, {Name: "old", URL: "https://old.example.org/"}}))
		s.sync("help")
		help.Interval = time.Minute
		errtest.Check(s.t, s.Configure(ctx, []synced.Settings{help}))
		equal(s.t, "a source that left the file", s.kept("old").Name, "")
		equal(s.t, "a source that never was in it", s.kept("added").Name, "added")
		if summary := s.sync("help"); summary.Read >= 7 {
			s.t.Errorf("a new interval lost the checkpoint: %v", summary)
		}
		if _, err := s.RemoveSource(ctx, siteAdmin, "help", Removal{}); err == nil {
			s.t.Error("an admin removed a source of the config file")
		}

		help.Visibility = synced.StaffOnly
		errtest.Check(s.t, s.Configure(ctx, []synced.Settings{help}))
		equal(s.t, "what the public sees", s.shape(), "q")
		help.Visibility = synced.Public
		if err := s.Configure(ctx, []synced.Settings{help}); err == nil || !strings.Contains(err.Error(), "source visibility") {
			s.t.Errorf("turning a staff-only source public gave %v", err)
		}
		equal(s.t, "made public", errtest.Got(s.SetVisibility(ctx, auth.Operator, "help", synced.Public, false))(s.t).Messages, 7)
		errtest.Check(s.t, s.Configure(ctx, []synced.Settings{help}))
		equal(s.t, "stored again", s.sync("help").Stored, 0)
	})
}

func TestAFileAtAnAddressIsFetchedAgainOnlyWhenChangedOrCutShort(t *testing.T) {
	s := installation{t: t, backend: backends[0]}.another()
	content := mailbox(question, answer, other)
	var sent atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"1"`)
		switch {
		case r.URL.Path == "/robots.txt":
		case r.Header.Get("If-None-Match") == `"1"`:
			w.WriteHeader(http.StatusNotModified)
		case sent.Add(1) == 1:
			w.Header().Set("Content-Length", "900000")
			fmt.Fprint(w, content, strings.Repeat("more text\n", 9000))
		default:
			fmt.Fprint(w, content)
		}
	}))
	defer server.Close()
	s.keep(synced.Settings{Name: "list", URL: server.URL + "/users.mbox"})
	if _, err := s.Sync(t.Context(), "list", SyncOptions{}); err == nil {
		t.Error("a download that broke off passed for a success")
	}
	equal(t, "read", s.sync("list").Read, 3)
	equal(t, "read when unchanged", s.sync("list").Read, 0)
	equal(t, "engine", s.kept("list").Reader, "file")
}
