// Package app holds errlore's use cases, and decides who may do what. The web pages, the REST API,
// MCP, chat and the command line are thin adapters over it.
package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"errlore/app/auth"
	"errlore/app/throttle"
	"errlore/corpus/store"
	"errlore/derive"
	"errlore/index/live"
	"errlore/index/opensearch"
	"errlore/internal/lock"
	"errlore/text"
)

// Config says where errlore keeps its data, and how it treats the public.
type Config struct {
	// Data is the data folder.
	Data string
	// Database is a postgres:// address to use in place of the folder's SQLite file.
	Database string
	// OpenSearch, when it has a URL, is the index to use in place of the folder's own.
	OpenSearch opensearch.Config
	// Private puts everything behind a login.
	Private bool
	// RateLimit is the searches a minute that one client may make; 0 is no limit.
	RateLimit int
	// NoMisses stops errlore from listing the error lines that found nothing.
	NoMisses bool
	// NoGuide switches the built-in guide off.
	NoGuide bool
}

// App is an open errlore. It is safe for concurrent use.
type App struct {
	// Auth manages users and their credentials.
	Auth *auth.Service

	config   Config
	readOnly bool
	store    *store.Store
	index    *live.Index
	activity *activity
	// searches and feedback limit each client.
	searches, feedback *throttle.Limiter
	sourceCounts       memo[[]Source]
	commonErrors       memo[[]CommonError]
	health             health
	// titles has those of the renamed sources, by their stored names.
	titles atomic.Pointer[map[string]string]
	// refreshing is locked while stale threads are being made again.
	refreshing lock.Mutex
}

const databaseFile = "errlore.db"

// ErrNoData says that a command which only reads was pointed at a folder that holds nothing.
var ErrNoData = errors.New("nothing has been ingested here")

// Exists returns ErrNoData unless the configuration names a store that is already there.
func (c Config) Exists() error {
	if _, err := os.Stat(filepath.Join(c.Data, databaseFile)); c.Database == "" && errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s: %w; run `errlore ingest SOURCE` first, or name another folder with --data", c.Data, ErrNoData)
	}
	return nil
}

// Open opens the store, creating it if need be. The index is opened when it is first needed.
func Open(ctx context.Context, config Config) (*App, error) {
	// The folder may come to hold staff-only mail.
	if err := os.MkdirAll(config.Data, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	readOnly := config.Database == "" && isReadOnly(config.Data)
	opened, err := openStore(ctx, config, readOnly)
	if err != nil {
		return nil, err
	}
	liveIndex, err := live.New(opened, config.Data, config.OpenSearch)
	a := &App{
		Auth: auth.New(opened), config: config, readOnly: readOnly, store: opened, activity: newActivity(), refreshing: lock.NewMutex(),
		index:    liveIndex,
		searches: throttle.New(config.RateLimit, time.Minute), feedback: throttle.New(feedbackPerHour, time.Hour),
	}
	if readOnly {
		liveIndex.ReadOnly()
	}
	if err := errors.Join(err, a.useRules(ctx), a.loadTitles(ctx)); err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return a, nil
}

func (a *App) useRules(ctx context.Context) error {
	return a.store.UseRules(ctx, derive.Rules, text.Mask)
}

// isReadOnly reports whether a folder has a database that this user cannot change, or that is not meant to be changed.
func isReadOnly(folder string) bool {
	database, err := os.Stat(filepath.Join(folder, databaseFile))
	if err != nil {
		return false
	}
	return database.Mode()&0o222 == 0 || lock.NewFile(folder, "open").IsAnothers()
}

func openStore(ctx context.Context, config Config, readOnly bool) (*store.Store, error) {
	if config.Database != "" {
		return store.OpenPostgres(ctx, config.Database)
	}
	open := store.OpenSQLiteReadOnly
	if !readOnly {
		// Two processes must not both create the tables.
		opening := lock.NewFile(config.Data, "open")
		if err := opening.Wait(ctx); err != nil {
			return nil, fmt.Errorf("lock the data folder: %w", err)
		}
		defer opening.Close()
		open = store.OpenSQLite
	}
	opened, err := open(ctx, filepath.Join(config.Data, databaseFile))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.Data, err)
	}
	return opened, nil
}

// Close closes the index and the store.
func (a *App) Close() error { return errors.Join(a.index.Close(), a.store.Close()) }

// Config returns what the App was opened with.
func (a *App) Config() Config { return a.config }

// MayRead refuses the public on a private site.
func (a *App) MayRead(actor auth.Actor) error {
	if a.config.Private {
		return actor.Need(auth.Read)
	}
	return nil
}
