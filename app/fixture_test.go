package app

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/index/opensearch"
	"errlore/ingest"
	"errlore/ingest/file"
	"errlore/ingest/post"
	"errlore/internal/errtest"
	"errlore/internal/services"
	"errlore/search"
)

// backend is a kind of store and engine. Tests that go through onEachBackend are their contract.
type backend struct {
	name string
	// config returns that of a new, empty installation, or skips the test.
	config func(t *testing.T) Config
}

var backends = []backend{
	{"sqlite+bleve", func(t *testing.T) Config { return Config{Data: t.TempDir()} }},
	{"postgres+bleve", func(t *testing.T) Config { return Config{Data: t.TempDir(), Database: services.Postgres(t)} }},
	{"postgres+opensearch", func(t *testing.T) Config {
		return Config{Data: t.TempDir(), Database: services.Postgres(t), OpenSearch: opensearch.Config{URL: services.OpenSearch(t)}}
	}},
}

// installation is an installation under test.
type installation struct {
	*App
	t       *testing.T
	backend backend
}

func onEachBackend(t *testing.T, test func(s installation)) {
	for _, b := range backends {
		t.Run(b.name, func(t *testing.T) { test(installation{t: t, backend: b}.another()) })
	}
}

// another returns a new, empty installation of the same kind.
func (s installation) another() installation { return s.opened(s.backend.config(s.t)) }

func (s installation) opened(config Config) installation {
	s.App = errtest.Got(Open(s.t.Context(), config))(s.t)
	s.t.Cleanup(func() { errtest.Check(s.t, s.Close()) })
	return s
}

var (
	public  = auth.Actor{}
	reader  = auth.Actor{Name: "rae", Scopes: auth.Read}
	curator = auth.Actor{Name: "cam", Scopes: auth.Read | auth.Curate}
)

// letter is a mail of a test mailbox. Its sender is from@example.org.
type letter struct {
	id, from, subject, body, replyTo, list string
	hour                                   int
}

func (l letter) String() string {
	date := time.Date(2024, 3, 1, 9+l.hour, 0, 0, 0, time.UTC)
	header := fmt.Sprintf("From %s@example.org %s\nFrom: %s Sample <%[1]s@example.org>\nDate: %[4]s\nSubject: %s\nMessage-ID: <%s@example.org>\n",
		l.from, date.Format(time.ANSIC), strings.ToUpper(l.from[:1])+l.from[1:], date.Format(time.RFC1123Z), l.subject, l.id)
	if l.replyTo != "" {
		header += "In-Reply-To: <" + l.replyTo + "@example.org>\n"
	}
	if l.list == "" {
		l.list = "users"
	}
	return header + "List-Id: <" + l.list + ".lists.example.org>\n\n" + l.body + "\n\n"
}

const (
	gridError  = "./regrid: error while loading shared libraries: libgridio.so.3: cannot open shared object file: No such file or directory"
	quotaError = "ValueError: unrecognised size suffix in quota table 'scratch'"
)

var (
	question = letter{id: "q", from: "pat", subject: "regrid will not start", body: "Since Monday every job of mine stops with:\n\n" + gridError}
	answer   = letter{id: "a", from: "sam", subject: "Re: regrid will not start", replyTo: "q", hour: 1,
		body: "Pat Sample wrote:\n> Since Monday every job of mine stops with:\n\nYou need to run `module load gridio/3` in the job script first."}
	thanks = letter{id: "t", from: "pat", subject: "Re: regrid will not start", replyTo: "a", hour: 2, body: "That worked, thanks!"}
	other  = letter{id: "o", from: "kim", subject: "Quota report fails", hour: 3, body: "The nightly report ends with:\n\n" + quotaError}
)

func mailbox(letters ...letter) string {
	return strings.Join(mapped(letters, letter.String), "")
}

func (s installation) ingest(options ingest.Options, content string) ingest.Summary {
	s.t.Helper()
	return s.read(options, func(sink post.Sink) error {
		return file.ReadStream(s.t.Context(), "test", strings.NewReader(content), sink)
	})
}

func (s installation) read(options ingest.Options, read func(post.Sink) error) ingest.Summary {
	s.t.Helper()
	summary := errtest.Got(s.Import(s.t.Context(), options, read))(s.t)
	errtest.Check(s.t, s.MakeSearchable(s.t.Context(), nil))
	return summary
}

func (s installation) receive(letters ...letter) ingest.Summary {
	s.t.Helper()
	return s.ingest(ingest.Options{}, mailbox(letters...))
}

func (s installation) export(all bool) string {
	s.t.Helper()
	var out bytes.Buffer
	errtest.Check(s.t, s.Export(s.t.Context(), &out, all))
	return out.String()
}

// shape writes the stored messages of each public thread, as "q a t | o".
func (s installation) shape() string {
	s.t.Helper()
	var threads []string
	for line := range strings.Lines(s.export(false)) {
		var thread struct {
			Messages []struct {
				ID        string
				Recovered bool
			}
		}
		errtest.Check(s.t, json.Unmarshal([]byte(line), &thread))
		var names []string
		for _, m := range thread.Messages {
			if !m.Recovered {
				names = append(names, strings.Split(m.ID, "@")[0])
			}
		}
		threads = append(threads, strings.Join(names, " "))
	}
	return strings.Join(threads, " | ")
}

func idOf(root letter) string { return corpus.ThreadID(corpus.NewKey("", root.id+"@example.org")) }

func (s installation) thread(id string) Thread {
	s.t.Helper()
	return errtest.Got(s.Thread(s.t.Context(), auth.Operator, id))(s.t)
}

func (s installation) search(actor auth.Actor, paste string) Reply {
	s.t.Helper()
	return errtest.Got(s.Search(s.t.Context(), actor, search.Query{Text: paste}))(s.t)
}

// top returns the first result, or an empty record.
func (s installation) top(actor auth.Actor, paste string) *corpus.Record {
	s.t.Helper()
	if reply := s.search(actor, paste); len(reply.Results) > 0 {
		return reply.Results[0].Record
	}
	return &corpus.Record{}
}

// curate makes an edit at the thread's current revision.
func (s installation) curate(edit Edit) corpus.Decision {
	s.t.Helper()
	edit.Revision = s.thread(edit.Thread).Revision
	return errtest.Got(s.Curate(s.t.Context(), curator, edit))(s.t)
}

func equal[T comparable](t *testing.T, what string, have, want T) {
	t.Helper()
	if have != want {
		t.Errorf("%s = %v, want %v", what, have, want)
	}
}
