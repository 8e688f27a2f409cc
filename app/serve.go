package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

// How often a server looks for changes that others have made, and writes its counts of use.
const (
	followEvery = 100 * time.Millisecond
	flushEvery  = 5 * time.Second
)

// ErrStarting is why a server that has just started is not ready.
var ErrStarting = errors.New("the index is catching up")

// health is what a server knows of its own state.
type health struct {
	serving atomic.Bool
	// starting counts the imports that must end before the server is ready.
	starting atomic.Int32
	mu       sync.Mutex
	fault    error
}

// Serve keeps the index following the store, syncs the sources, and keeps counts of use, until the context ends.
func (a *App) Serve(ctx context.Context) {
	a.health.serving.Store(true)
	defer a.health.serving.Store(false)
	var tasks sync.WaitGroup
	tasks.Go(func() { every(ctx, followEvery, func() { a.health.note(ctx, a.OpenIndex(ctx, nil)) }) })
	tasks.Go(func() { every(ctx, flushEvery, func() { chores(ctx, a.flush, a.Auth.SaveUses, a.loadTitles) }) })
	tasks.Go(func() { every(ctx, time.Hour, func() { chores(ctx, a.expireMisses) }) })
	tasks.Go(func() { a.keepInSync(ctx) })
	tasks.Wait()
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushEvery)
	defer cancel()
	chores(last, a.flush, a.Auth.SaveUses)
}

// chores runs tasks that nobody waits for, and logs those that fail.
func chores(ctx context.Context, tasks ...func(context.Context) error) {
	for _, task := range tasks {
		if err := task(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("the server's bookkeeping failed", "cause", err)
		}
	}
}

func every(ctx context.Context, interval time.Duration, run func()) {
	for {
		run()
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
	}
}

// note logs when following starts to fail, and when it works again.
func (h *health) note(ctx context.Context, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case ctx.Err() != nil:
	case err != nil && h.fault == nil:
		slog.Warn("the index cannot follow the store; trying again", "cause", err)
	case err == nil && h.fault != nil:
		slog.Info("the index follows the store again")
	}
	h.fault = err
}

// DelayReady keeps Ready from saying yes until release is called, as while a server reads the sources
// that it was started with.
func (a *App) DelayReady() (release func()) {
	a.health.starting.Add(1)
	return sync.OnceFunc(func() { a.health.starting.Add(-1) })
}

// Ready returns why searches would fail or be incomplete, or nil. Once the index has caught up, it
// stays ready while it follows later changes.
func (a *App) Ready(ctx context.Context) error {
	if _, err := a.store.Head(ctx); err != nil {
		return fmt.Errorf("the database does not answer: %w", err)
	}
	a.health.mu.Lock()
	defer a.health.mu.Unlock()
	if a.health.fault == nil && a.partial() {
		return ErrStarting
	}
	return a.health.fault
}

func (a *App) partial() bool { return !a.index.Complete() || a.health.starting.Load() > 0 }
