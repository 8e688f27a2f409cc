package drills

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"

	"errlore/internal/services"
)

// relay stands before a service. While it is failing, it takes each request and hangs up, as a dying server does.
type relay struct {
	address string
	failing atomic.Bool
}

func newRelay(t *testing.T, service string) *relay {
	address, err := url.Parse(service)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	host := address.Host
	address.Host = listener.Addr().String()
	r := &relay{address: address.String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go r.serve(client, host)
		}
	}()
	return r
}

func (r *relay) serve(client net.Conn, host string) {
	defer client.Close()
	server, err := net.Dial("tcp", host)
	if err != nil {
		return
	}
	defer server.Close()
	go io.Copy(client, server) //nolint:errcheck // ends when either side hangs up
	for request := make([]byte, 1<<16); ; {
		n, err := client.Read(request)
		if err != nil || r.failing.Load() {
			return
		}
		if _, err := server.Write(request[:n]); err != nil {
			return
		}
	}
}

func TestAServiceThatHangsUpIsAnOutage(t *testing.T) {
	postgres, opensearch := newRelay(t, services.Postgres(t)), newRelay(t, services.OpenSearch(t))
	home := node(t, postgres.address, opensearch.address)
	server := home.Serve(months(home, "files", 0, 1, threadsPerMonth))
	paste := query(errorOf("files", 0, 1))
	for name, service := range map[string]*relay{"PostgreSQL": postgres, "OpenSearch": opensearch} {
		known(t, server.Post("/api/v1/search", paste).Body)
		service.failing.Store(true)
		if search := server.Post("/api/v1/search", paste); search.Status != http.StatusServiceUnavailable {
			t.Errorf("when %s hangs up, a search is %d: %s", name, search.Status, search.Body)
		}
		service.failing.Store(false)
	}
}
