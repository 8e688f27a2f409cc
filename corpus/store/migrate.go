package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"errlore/corpus"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// ErrNewerFormat says that a later version of errlore has written to the database.
var ErrNewerFormat = errors.New("it was written by a newer errlore; upgrade errlore to open it")

// The two dialects differ only in how to ask for a table that is stored in the order of its key.
var (
	sqliteTypes   = strings.NewReplacer("{{key}}", "INTEGER PRIMARY KEY", "{{clustered}}", "WITHOUT ROWID")
	postgresTypes = strings.NewReplacer("{{key}}", "BIGINT PRIMARY KEY", "{{clustered}}", "")
)

func (s *Store) migrate(ctx context.Context) error {
	provider, err := s.migrator()
	if err != nil {
		return err
	}
	var upErr error
	if !s.readOnly {
		_, upErr = provider.Up(ctx)
	}
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err == nil && current > latest: // says more than any error of Up
		return fmt.Errorf("%w (its schema is %d; this one knows %d)", ErrNewerFormat, current, latest)
	case upErr != nil:
		return fmt.Errorf("migrate: %w", upErr)
	case err == nil && current < latest:
		return errOutOfDate
	}
	return err
}

func (s *Store) migrator() (*goose.Provider, error) {
	dialect, types := goose.DialectSQLite3, sqliteTypes
	options := []goose.ProviderOption{goose.WithTableName("schema_version"), goose.WithDisableGlobalRegistry(true)}
	if s.postgres {
		locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
		if err != nil {
			return nil, err
		}
		dialect, types, options = goose.DialectPostgres, postgresTypes, append(options, goose.WithSessionLocker(locker))
	}
	paths, err := fs.Glob(migrationFiles, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		migration, err := readMigration(path, types)
		if err != nil {
			return nil, err
		}
		options = append(options, goose.WithGoMigrations(migration))
	}
	return goose.NewProvider(dialect, s.db, nil, options...)
}

func readMigration(path string, types *strings.Replacer) (*goose.Migration, error) {
	version, err := goose.NumericComponent(path)
	if err != nil {
		return nil, err
	}
	script, err := migrationFiles.ReadFile(path)
	if err != nil {
		return nil, err
	}
	up := func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, types.Replace(string(script))); err != nil || followUps[version] == nil {
			return err
		}
		return followUps[version](&Tx{ctx: ctx, tx: tx, statements: map[string]*sql.Stmt{}})
	}
	return goose.NewGoMigration(version, &goose.GoFunc{RunTx: up}, nil), nil
}

// followUps do what the script of a version cannot say in SQL.
var followUps = map[int64]func(*Tx) error{
	1: func(tx *Tx) error {
		return tx.exec(`INSERT INTO meta VALUES ($1, $2, 0, 1, 0)`, rand.Text(), []byte(rand.Text()+rand.Text()))
	},
	9:  gatherErasures,
	10: func(tx *Tx) error { return tx.countWhere(1, "TRUE") },
}

// gatherErasures makes one erasure of the bans and of the phrases that each family had to keep out.
func gatherErasures(tx *Tx) (err error) {
	var secret []byte
	var used bool
	if err := tx.row(`SELECT secret, EXISTS (SELECT 1 FROM packs) FROM meta`).Scan(&secret, &used); err != nil {
		return err
	}
	var erasure corpus.Erasure
	if erasure.Bans, err = column[corpus.Hash](tx, `SELECT name FROM erased ORDER BY name`); err != nil {
		return err
	}
	if erasure.Traces, err = familyTraces(tx, binary.BigEndian.Uint64(corpus.Sign(secret, "phrase", ""))); err != nil {
		return err
	}
	if len(erasure.Bans)+len(erasure.Traces) > 0 {
		used, err = true, tx.AddErasure(erasure)
	}
	if used && err == nil {
		err = tx.addBlobs("sender_keys", secret)
	}
	return errors.Join(err, tx.exec(`DROP TABLE erased`))
}

func familyTraces(tx *Tx, seed uint64) (traces []corpus.Trace, err error) {
	phrases := map[int64][]corpus.Hash{}
	ids, err := column[int64](tx, `SELECT id FROM families`)
	for some := range slices.Chunk(ids, chunkFamilies) {
		err = errors.Join(err, tx.eachRoster(some, func(id, _ int64, stored roster) {
			if len(stored.Erased) > 0 {
				phrases[id] = slices.Sorted(slices.Values(stored.Erased))
			}
		}))
	}
	for _, id := range sortedKeys(phrases) {
		ties, failure := column[corpus.Hash](tx, `SELECT name FROM links WHERE family = $1 ORDER BY name`, id)
		traces, err = append(traces, corpus.Trace{Ties: ties, Phrases: phrases[id], Seed: seed}), errors.Join(err, failure)
	}
	return traces, err
}
