package app

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"errlore/app/auth"
	"errlore/internal/errtest"
)

func TestAFormActsOnceEvenWhenItsSenderHasGone(t *testing.T) {
	onEachBackend(t, func(s installation) {
		ctx, hangUp := context.WithCancel(s.t.Context())
		var acts atomic.Int32
		send := func(ctx context.Context, path string) {
			_, err := s.Auth.Once(ctx, siteAdmin, "form", func(ctx context.Context) auth.Outcome {
				if path == "/done" {
					hangUp()
				}
				if ctx.Err() == nil {
					acts.Add(1)
				}
				return auth.Outcome{Path: path}
			})
			if err != nil {
				s.t.Error(err)
			}
		}
		send(ctx, "") // A refusal leaves the form free to be sent again.
		send(ctx, "/done")
		equal(s.t, "acts", acts.Load(), 2)
		equal(s.t, "outcome", errtest.Got(s.Auth.Earlier(s.t.Context(), "form"))(s.t).Path, "/done")

		var senders sync.WaitGroup
		for range 8 {
			senders.Go(func() {
				_, _ = s.Auth.Once(s.t.Context(), siteAdmin, "another", func(context.Context) auth.Outcome { acts.Add(1); return auth.Outcome{Path: "/"} })
			})
		}
		senders.Wait()
		equal(s.t, "acts after eight at once", acts.Load(), 3)
	})
}
