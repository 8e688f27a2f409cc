package app

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"errlore/corpus"
	"errlore/internal/errtest"
)

func TestServersThatShareAStoreAnnounceEachFixOnce(t *testing.T) {
	onEachBackend(t, func(s installation) {
		ctx, stop := context.WithCancel(s.t.Context())
		titles := make(chan string, 100)
		var servers sync.WaitGroup
		for _, server := range []installation{s, s.opened(s.Config()), s.opened(s.Config())} {
			errtest.Check(s.t, server.StartNews(ctx))
			servers.Go(func() {
				server.Announce(ctx, func(_ context.Context, news []*corpus.Record) error {
					titles <- news[0].Title
					time.Sleep(50 * time.Millisecond) // so that the others look while this one delivers
					return nil
				})
			})
		}
		defer servers.Wait()
		defer stop()
		for i := range 3 {
			title := fmt.Sprint("Issue ", i)
			errtest.Got(s.Publish(ctx, curator, KnownIssue{Title: title, Problem: gridError, Fix: "Load the module."}))(s.t)
			select {
			case announced := <-titles:
				if announced != title {
					s.t.Fatalf("announced %q, want %q", announced, title)
				}
			case <-time.After(time.Minute):
				s.t.Fatalf("%q was not announced", title)
			}
		}
	})
}
