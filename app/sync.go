package app

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/ingest/crawl"
	"errlore/internal/lock"
)

// dueEvery is how often a server looks for sources that are due.
const dueEvery = time.Second

// SyncPace is how fast a site is being read, why, and how long the rest will take.
type SyncPace = crawl.Pace

// SyncOptions says how to run one sync.
type SyncOptions struct {
	// Full reads everything again, so that no edit or deletion is missed.
	Full bool
	// Report and Progress are as for an import.
	Report   func(ImportProblem)
	Progress func(ImportSummary)
	// Paced is told how fast the site is being read.
	Paced func(SyncPace)
	// Waiting is called when another errlore has the source, before this one waits its turn.
	Waiting func()

	// background says to sync only a source that is due and free, and never to wait.
	background bool
	// address is the URL with its password, which is not stored.
	address string
}

// Sync reads what is new in a synced source, for the operator. It is searchable after the next MakeSearchable.
func (a *App) Sync(ctx context.Context, name string, options SyncOptions) (ImportSummary, error) {
	lease, unlock, err := a.leaseSource(ctx, name, &options)
	if err != nil {
		return ImportSummary{}, err
	}
	defer unlock()
	source, err := synced.Decode(lease.Source)
	if err != nil {
		return ImportSummary{}, err
	}
	options.Full = options.Full || lease.Requested == store.FullRequest
	return (&syncRun{app: a, lease: lease, settings: source.Settings, status: source.Status, options: options}).run(ctx)
}

// Crawl reads an address once, for the operator. It still keeps a checkpoint, so that reading it again
// goes on from there. The address of a synced source is read as that source.
func (a *App) Crawl(ctx context.Context, settings synced.Settings, options SyncOptions) (ImportSummary, error) {
	sources, err := a.SyncedSources(ctx, auth.Operator)
	if err != nil {
		return ImportSummary{}, err
	}
	kept := mapped(sources, func(s synced.Source) synced.Settings { return s.Settings })
	settings = settings.Inherit(kept)
	if err := settings.Check(); err != nil {
		return ImportSummary{}, err
	}
	if i := slices.IndexFunc(kept, func(s synced.Settings) bool {
		return s.ReadsAs(&settings) && s.Rate == settings.Rate && s.PublishedAt == settings.PublishedAt
	}); i >= 0 {
		return a.Sync(ctx, sources[i].Name, options)
	}
	options.address, settings.URL = settings.URL, settings.Address().Redacted()
	name := "/" + a.shortHash(fmt.Sprint(settings.URL, "\n", settings.Name, settings.Staff(), settings.Reader, settings.Selectors))
	err = a.store.Write(ctx, func(tx *store.Tx) error {
		return tx.PutSource(name, (&synced.Source{Settings: settings}).Stored(), false)
	})
	if err != nil {
		return ImportSummary{}, err
	}
	return a.Sync(ctx, name, options)
}

func (a *App) shortHash(text string) string {
	return hex.EncodeToString(corpus.Sign(a.store.Secret(), "source", text)[:8])
}

// lockSource keeps other processes on this data folder from the source.
func (a *App) lockSource(name string) (unlock func(), err error) {
	file := lock.NewFile(a.config.Data, "sync-"+a.shortHash(name))
	taken, err := file.Try()
	if err == nil && !taken {
		err = store.ErrLeased
	}
	return func() { _ = file.Close() }, err // at worst, the lock ends with this process
}

// leaseSource takes the source for this process alone.
func (a *App) leaseSource(ctx context.Context, name string, options *SyncOptions) (*store.SourceLease, func(), error) {
	// All who use one SQLite file share its folder, where the lock already shows that a lease's holder
	// has died. Across machines only time can show that.
	owner := "this folder"
	if a.config.Database != "" {
		owner = rand.Text()
	}
	for first := true; ; first = false {
		var lease *store.SourceLease
		unlock, err := a.lockSource(name)
		if err == nil {
			if lease, err = a.store.LeaseSource(ctx, name, owner, options.background); err == nil {
				return lease, unlock, nil
			}
		}
		unlock()
		if !errors.Is(err, store.ErrLeased) || options.background {
			return nil, nil, err
		}
		if first && options.Waiting != nil {
			options.Waiting()
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(dueEvery / 4):
		}
	}
}

// keepInSync syncs each source when it is due, each in its own goroutine so that none waits for
// another, until the context ends.
func (a *App) keepInSync(ctx context.Context) {
	var tasks sync.WaitGroup
	var running sync.Map
	every(ctx, dueEvery, func() {
		sources, _ := a.store.Sources(ctx) // Following the index reports a database that is down.
		for _, source := range sources {
			elsewhere := a.config.Database != "" && source.LeasedUntil.After(time.Now())
			if !source.Due() || elsewhere {
				continue
			}
			if _, busy := running.LoadOrStore(source.Name, true); !busy {
				tasks.Go(func() {
					defer running.Delete(source.Name)
					a.syncInBackground(ctx, source.Name)
				})
			}
		}
	})
	tasks.Wait()
}

func (a *App) syncInBackground(ctx context.Context, name string) {
	summary, err := a.Sync(ctx, name, SyncOptions{background: true})
	switch {
	case ctx.Err() != nil || errors.Is(err, store.ErrLeased):
	case err != nil:
		slog.Warn("a sync failed", "source", name, "cause", err)
	case summary.Stored > 0:
		slog.Info("synced", "source", name, "stored", summary.Stored, "skipped", summary.Skipped)
	}
}
