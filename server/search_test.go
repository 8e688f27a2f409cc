package server

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"errlore/api/wire"
	"errlore/app"
	"errlore/app/auth"
	"errlore/internal/errtest"
	"errlore/search"
)

// BenchmarkSearch shows what HTTP adds to a search: the difference between its two parts.
func BenchmarkSearch(b *testing.B) {
	ctx, paste := b.Context(), app.SamplePastes()[0].Text
	a, err := app.Open(ctx, app.Config{Data: b.TempDir()})
	errtest.Check(b, err)
	defer a.Close()
	errtest.Check(b, a.ImportSample(ctx))
	handler, err := New(a, Options{Loopback: true})
	errtest.Check(b, err)
	server := httptest.NewServer(handler)
	defer server.Close()
	body, err := json.Marshal(wire.Paste{Query: paste})
	errtest.Check(b, err)

	b.Run("app", func(b *testing.B) {
		for b.Loop() {
			_, err := a.Search(ctx, auth.Actor{}, search.Query{Text: paste})
			errtest.Check(b, err)
		}
	})
	b.Run("http", func(b *testing.B) {
		for b.Loop() {
			response, err := http.Post(server.URL+wire.Root+"/search", "application/json", bytes.NewReader(body))
			errtest.Check(b, err)
			_, err = io.Copy(io.Discard, response.Body)
			errtest.Check(b, err)
			if errtest.Check(b, response.Body.Close()); response.StatusCode != http.StatusOK {
				b.Fatal(response.Status)
			}
		}
	})
}
