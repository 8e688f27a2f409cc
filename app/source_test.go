package app

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/ingest"
	"errlore/ingest/forums/forumtest"
	"errlore/ingest/post"
	"errlore/internal/errtest"
)

// archive serves a mailbox, and returns its address.
func archive(t *testing.T, content func() string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/robots.txt" {
			fmt.Fprint(w, content())
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/users.mbox"
}

func (s installation) mirror(name string, letters ...letter) synced.Settings {
	s.t.Helper()
	settings := synced.Settings{URL: archive(s.t, func() string { return mailbox(letters...) }), Name: name}
	s.keep(settings)
	s.sync(settings.Key())
	return settings
}

func (s installation) remove(name string, how Removal) SourceCount {
	s.t.Helper()
	return errtest.Got(s.RemoveSource(s.t.Context(), auth.Operator, name, how))(s.t)
}

func (s installation) setVisibility(name string, to synced.Visibility) SourceCount {
	s.t.Helper()
	return errtest.Got(s.SetVisibility(s.t.Context(), auth.Operator, name, to, false))(s.t)
}

func TestAPurgeDeletesOnlyWhatNoOtherSourceBrought(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer)
		first, second := s.mirror("", answer, thanks), s.mirror("", thanks, other)
		equal(s.t, "dry run", s.remove(second.Key(), Removal{Purge: true, DryRun: true}), SourceCount{Messages: 1, Shared: 1})
		equal(s.t, "after it", s.shape()+", "+s.kept(second.Key()).Name, "q a t | o, "+second.Key())
		equal(s.t, "purged", s.remove(second.Key(), Removal{Purge: true}), SourceCount{Messages: 1, Shared: 1})
		equal(s.t, "left", s.shape(), "q a t")
		equal(s.t, "purged by its title", s.remove(s.kept(first.Key()).Title, Removal{Purge: true}), SourceCount{Messages: 1, Shared: 1})
		equal(s.t, "left of the file", s.shape(), "q a")
		equal(s.t, "purged by the list's name", s.remove("example-users", Removal{Purge: true}), SourceCount{Messages: 2})
		equal(s.t, "read again", s.receive(question, answer).Stored, 2)
	})
}

// forgetOrigins leaves the messages as the first format stored them.
func (s installation) forgetOrigins() {
	errtest.Check(s.t, s.store.Write(s.t.Context(), func(tx *store.Tx) error {
		var keys []string
		errtest.Check(s.t, tx.EachMessage(func(m *corpus.Message) { keys = append(keys, m.Key) }))
		return tx.Revise(keys, func(family corpus.Family) ([]corpus.Message, error) {
			return mapped(family.Messages, func(m corpus.Message) corpus.Message { m.Origins = nil; return m }), nil
		})
	}))
}

func TestAPurgeOfOlderDataGoesByWhereItsPagesAre(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer, other)
		mirror := s.mirror("", answer)
		s.keep(synced.Settings{Name: "help", URL: forumtest.Serve(s.t, forumtest.PhpBB, 4).URL})
		s.sync("help")
		s.forgetOrigins()
		equal(s.t, "the forum", s.remove("help", Removal{Purge: true}), SourceCount{Messages: 7})
		equal(s.t, "the mirror", s.remove(mirror.Key(), Removal{Purge: true}), SourceCount{})
		equal(s.t, "left", s.shape(), "q a | o")
	})
}

func TestAStaffOnlySourceGetsNoPublicMessagesUnasked(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.ingest(ingest.Options{Staff: true, Source: "helpdesk"}, mailbox(question))
		var notices []string
		options := ingest.Options{Source: "helpdesk", Report: func(p ingest.Problem) { notices = append(notices, p.Notice()) }}
		equal(s.t, "summary", s.ingest(options, mailbox(question, other)), ingest.Summary{Read: 2, Stored: 1, Duplicate: 1})
		equal(s.t, "public", s.shape(), "")
		equal(s.t, "it is said once", len(notices) == 1 && strings.Contains(notices[0], "staff-only"), true)
		equal(s.t, "public after an export", s.restored().shape(), "")
	})
}

func TestAStaffOnlyImportTakesItsSourceFromThePublic(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.ingest(ingest.Options{Source: "helpdesk"}, mailbox(question, other))
		staffOnly := ingest.Options{Staff: true, Source: "helpdesk"}
		_, err := s.Push(s.t.Context(), auth.Actor{Name: "bot", Scopes: auth.Ingest}, staffOnly, strings.NewReader(mailbox(answer)))
		equal(s.t, "status for one who is no admin", Status(err), http.StatusUnprocessableEntity)
		equal(s.t, "summary", s.ingest(staffOnly, mailbox(question)), ingest.Summary{Read: 1, Duplicate: 1})
		equal(s.t, "public", s.shape(), "")
		equal(s.t, "staff find it", s.top(reader, quotaError).Staff, true)
	})
}

func TestASourceThatIsAddedAgainAsStaffOnlyIsSo(t *testing.T) {
	onEachBackend(t, func(s installation) {
		settings := s.mirror("", question, other)
		s.remove(settings.Key(), Removal{})
		settings.Name, settings.Visibility = "again", synced.StaffOnly
		s.keep(settings)
		equal(s.t, "public", s.shape(), "")
	})
}

func TestVisibilityChangesWholeWithItsDecisions(t *testing.T) {
	again := letter{id: "g", from: "lee", list: "devel", subject: "Library trouble", body: "Help, I get\n\n" + gridError, hour: 5}
	onEachBackend(t, func(s installation) {
		s.mirror("users", question, answer, other)
		s.receive(again)
		s.hide(other)
		s.curate(Edit{Thread: idOf(question), Action: corpus.WriteFix, Text: "Load it."})
		s.curate(Edit{Thread: idOf(again), Action: corpus.Duplicate, Target: idOf(question)})
		before := s.export(true)
		equal(s.t, "dry run", errtest.Got(s.SetVisibility(s.t.Context(), siteAdmin, "users", synced.StaffOnly, true))(s.t).Messages, 3)
		equal(s.t, "after it", s.export(true), before)
		equal(s.t, "narrowed", s.setVisibility("users", synced.StaffOnly).Messages, 3)
		equal(s.t, "stored by the next sync", errtest.Got(s.Sync(s.t.Context(), "users", SyncOptions{Full: true}))(s.t).Stored, 0)
		equal(s.t, "public", s.shape(), "g")
		equal(s.t, "the public's pointer", errtest.Got(s.Thread(s.t.Context(), public, idOf(again)))(s.t).Elsewhere, nil)
		equal(s.t, "the staff's fix", s.thread(idOf(again)).Elsewhere.Record.Resolution.Excerpt, "Load it.")
		equal(s.t, "staff find the hidden thread", s.top(reader, quotaError).ID, "")
		s.setVisibility("users", synced.Public)
		equal(s.t, "after moving back", s.export(true), before)
		_, err := s.SetVisibility(s.t.Context(), siteAdmin, "absent", synced.Public, false)
		equal(s.t, "status for no such source", Status(err), http.StatusNotFound)
	})
}

func TestAnImportUnderWayCannotUndoANarrowing(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.add(forumTopic)
		_, err := s.Import(s.t.Context(), ImportOptions{}, func(sink post.Sink) error {
			s.setVisibility("forum", synced.StaffOnly)
			return sink.Add("topic", 1, func() (post.Batch, error) { return forumTopic, nil })
		})
		equal(s.t, "it fails", err != nil, true)
		equal(s.t, "public", s.shape(), "")
	})
}
