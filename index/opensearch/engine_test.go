package opensearch

import (
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errlore/index"
	"errlore/index/enginetest"
	"errlore/internal/services"
)

func open(t *testing.T, config Config) *Engine {
	engine, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func TestContract(t *testing.T) {
	enginetest.Run(t, func(t *testing.T) index.Engine { return open(t, Config{URL: services.OpenSearch(t), Shards: 2}) })
}

func TestALateWriterLoses(t *testing.T) {
	engine := open(t, Config{URL: services.OpenSearch(t)})
	for _, change := range []index.Document{{ID: "a", Seq: 9, Gone: true}, {ID: "a", Seq: 4, Terms: []string{"old"}, Weight: 1}} {
		var reached index.Checkpoint
		reached.Seq = change.Seq
		if err := engine.Apply(t.Context(), []index.Document{change}, reached); err != nil {
			t.Fatal(err)
		}
	}
	counts, err := engine.Count(t.Context(), nil, nil)
	if at, _ := engine.Checkpoint(t.Context()); err != nil || counts.Documents != 0 || at.Seq != 9 {
		t.Errorf("%d documents at %d (%v); want none at 9", counts.Documents, at.Seq, err)
	}
}

func TestCredentialsTravelOverTLSAndStayOutOfErrors(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter22" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = w.Write([]byte(`{"seq": 5}`))
	}))
	defer server.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	address := strings.Replace(server.URL, "://", "://errlore:hunter22@", 1)
	if at, err := open(t, Config{URL: address, CAFile: ca}).Checkpoint(t.Context()); err != nil || at.Seq != 5 {
		t.Errorf("checkpoint = %v, %v", at, err)
	}
	if _, err := open(t, Config{URL: address}).Checkpoint(t.Context()); err == nil || strings.Contains(err.Error(), "hunter22") {
		t.Errorf("with an unknown certificate, the error is %v", err)
	}
}

func TestOnlyAPassingFailureIsAnOutage(t *testing.T) {
	for status, want := range map[int]bool{http.StatusServiceUnavailable: true, http.StatusBadGateway: true, http.StatusForbidden: false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		if _, err := open(t, Config{URL: server.URL}).Checkpoint(t.Context()); err == nil || errors.Is(err, ErrUnreachable) != want {
			t.Errorf("status %d gives %v; an outage: want %t", status, err, want)
		}
		server.Close()
	}
}

func TestAServerSeesWhatAnotherChanged(t *testing.T) {
	config := Config{URL: services.OpenSearch(t)}
	reader, writer := open(t, config), open(t, config)
	var docs []index.Document
	for round, sketch := range []string{"old", "new"} {
		for i := range commonFrom {
			docs = append(docs, index.Document{ID: fmt.Sprint(round, "-", i), Terms: []string{"word"}, Weight: 1})
		}
		var reached index.Checkpoint
		reached.Seq = int64(round + 1)
		for i := range docs {
			docs[i].Seq, docs[i].Sketch = reached.Seq, []byte(sketch)
		}
		applied := writer.Apply(t.Context(), docs, reached)
		_, followed := reader.Checkpoint(t.Context())
		counts, counted := reader.Count(t.Context(), []string{"word"}, nil)
		hits, err := reader.Top(t.Context(), index.Request{Terms: []index.Term{{Text: "word", Weight: 1}}, Limit: 1})
		if err := errors.Join(applied, followed, counted, err); err != nil {
			t.Fatal(err)
		}
		if counts.Documents != len(docs) || counts.Terms[0] != len(docs) || string(hits[0].Sketch) != sketch {
			t.Errorf("round %d: got %v and the sketch %q", round, counts, hits[0].Sketch)
		}
	}
}
