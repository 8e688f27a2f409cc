// Package store keeps the corpus in SQLite or PostgreSQL, with each query written once.
//
// Messages lie in compressed packs, in the order of their arrival. A family lists where the messages
// that mention each other are. Changing a family marks it stale, and Refresh makes its threads again,
// giving each changed thread the next sequence number; the index follows those numbers.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // registers "pgx"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"errlore/corpus"
	"errlore/internal/lock"
)

const maxConnections = 12

// ErrReadOnly refuses a change to a store that was opened only to be read.
var ErrReadOnly = errors.New("you can only read this data folder")

var errOutOfDate = fmt.Errorf("%w, and an earlier errlore wrote it; its owner must open it with this version, or write it again", ErrReadOnly)

// Store is safe for use by many goroutines, and one database by many processes.
type Store struct {
	db       *sql.DB
	postgres bool
	readOnly bool
	// secret is read again with each Head, since a restore replaces it.
	secret         atomic.Pointer[[]byte]
	head, mentions *sql.Stmt
	// rules is the version that this process has, or 0 before UseRules.
	rules atomic.Int64
	// writer queues this process's writers, which SQLite would have poll for its lock.
	writer  lock.Mutex
	records *recordCache
}

// OpenSQLite opens the database in a file, creating or migrating it as needed.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	// SQLite would let everyone read a new file. If this fails, so does opening, with a better message.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		file.Close()
	}
	options := url.Values{"_txlock": {"immediate"}, "_journal_mode": {"WAL"}, "_pragma": {
		"busy_timeout(120000)", "synchronous(FULL)", "cache_size(-16000)", "journal_size_limit(8000000)",
		"page_size(16384)",  // records of a few kilobytes leave a fifth of a smaller page empty
		"secure_delete(ON)", // erased text must not linger in free pages
	}}
	s, err := (&Store{}).open(ctx, "sqlite", sqliteAddress(path, options))
	// SQLite says only "disk I/O error" when there is no room for the file that its connections share.
	if cause, ok := errors.AsType[*sqlite.Error](err); ok && cause.Code() == sqlite3.SQLITE_IOERR_SHMSIZE {
		return nil, fmt.Errorf("the disk is full: %w", err)
	}
	return s, err
}

// OpenSQLiteReadOnly opens it for a user who can write neither the file nor its folder.
func OpenSQLiteReadOnly(ctx context.Context, path string) (*Store, error) {
	options := url.Values{"mode": {"ro"}, "_pragma": {"busy_timeout(120000)", "cache_size(-16000)"}}
	// With no log, nobody has the database open, and SQLite would want to make one.
	if _, err := os.Stat(path + "-wal"); err != nil {
		options.Set("immutable", "1")
	}
	return (&Store{readOnly: true}).open(ctx, "sqlite", sqliteAddress(path, options))
}

func sqliteAddress(path string, options url.Values) string {
	address := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), RawQuery: options.Encode()}
	return address.String()
}

// OpenPostgres opens the database at a postgres:// address, creating or migrating its tables as needed.
func OpenPostgres(ctx context.Context, address string) (*Store, error) {
	return (&Store{postgres: true}).open(ctx, "pgx", address)
}

func (s *Store) open(ctx context.Context, driver, address string) (*Store, error) {
	db, err := sql.Open(driver, address)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	db.SetConnMaxIdleTime(5 * time.Minute)
	s.db, s.writer, s.records = db, lock.NewMutex(), newRecordCache()
	if err := s.prepare(ctx); err != nil {
		db.Close()
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) (err error) {
	if err := s.migrate(ctx); err != nil {
		return err
	}
	if s.head, err = s.db.PrepareContext(ctx, `SELECT identity, seq, rules, secret FROM meta`); err != nil {
		return err
	}
	if s.mentions, err = s.db.PrepareContext(ctx, mentionsQuery); err != nil {
		return err
	}
	_, err = s.Head(ctx)
	return err
}

// Close closes the database.
func (s *Store) Close() error {
	s.head.Close()
	s.mentions.Close()
	return s.db.Close()
}

// Head returns the store's latest checkpoint.
func (s *Store) Head(ctx context.Context) (corpus.Checkpoint, error) {
	var head corpus.Checkpoint
	var secret []byte
	err := s.head.QueryRowContext(s.briefly(ctx)).Scan(&head.Store, &head.Seq, &head.Rules, &secret)
	if err == nil {
		s.secret.Store(&secret)
	}
	return head, err
}

// briefly is for a look-up that each search makes. On SQLite, it is over sooner than the goroutines that would
// watch its context could be started.
func (s *Store) briefly(ctx context.Context) context.Context {
	if s.postgres || ctx.Err() != nil {
		return ctx
	}
	return context.WithoutCancel(ctx)
}

// Secret returns the key of the hashes that this store makes. It guards no login.
func (s *Store) Secret() []byte { return *s.secret.Load() }
