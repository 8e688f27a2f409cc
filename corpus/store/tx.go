package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"errlore/corpus"
)

// Tx is one transaction: a consistent view of the store and, under Write, the right to change it.
type Tx struct {
	// ctx never ends: the transaction itself is rolled back when its caller's context does, and the
	// SQLite driver would start a goroutine for each statement to watch one that can.
	ctx        context.Context
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	packs      packs
	// changed holds the ids of the families that this transaction has made stale.
	changed []int64
	// seq and nextID are the counters of the meta row, held while writing.
	seq, nextID int64
}

// Write runs change in a transaction, and commits unless it fails. Writers run one at a time.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	if s.readOnly {
		return ErrReadOnly
	}
	return s.writer.Do(ctx, func() error { return s.write(ctx, change) })
}

func (s *Store) write(ctx context.Context, change func(*Tx) error) error {
	return s.transact(ctx, nil, func(tx *Tx) error {
		var rules int64
		if err := tx.row(`UPDATE meta SET seq = seq RETURNING seq, next_row, rules`).Scan(&tx.seq, &tx.nextID, &rules); err != nil {
			return err
		}
		if err := s.checkRules(rules); err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		return tx.exec(`UPDATE meta SET seq = $1, next_row = $2`, tx.seq, tx.nextID)
	})
}

// Read runs read on a snapshot.
func (s *Store) Read(ctx context.Context, read func(*Tx) error) error {
	return s.transact(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, read)
}

// view is Read with a result.
func view[T any](ctx context.Context, s *Store, read func(*Tx) (T, error)) (value T, err error) {
	err = s.Read(ctx, func(tx *Tx) error {
		value, err = read(tx)
		return err
	})
	return value, err
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, run func(*Tx) error) error {
	inner, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	tx := &Tx{ctx: context.WithoutCancel(ctx), tx: inner, statements: map[string]*sql.Stmt{}}
	if err = run(tx); err == nil {
		err = inner.Commit()
	} else {
		_ = inner.Rollback() // the first error says more
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (tx *Tx) newID() int64 {
	tx.nextID++
	return tx.nextID - 1
}

// exec runs a statement. One with arguments is prepared once for the transaction.
func (tx *Tx) exec(query string, args ...any) (err error) {
	if len(args) == 0 {
		_, err = tx.tx.ExecContext(tx.ctx, query)
		return err
	}
	statement := tx.statements[query]
	if statement == nil {
		if statement, err = tx.tx.PrepareContext(tx.ctx, query); err != nil {
			return err
		}
		tx.statements[query] = statement
	}
	_, err = statement.ExecContext(tx.ctx, args...)
	return err
}

func (tx *Tx) row(query string, args ...any) *sql.Row {
	return tx.tx.QueryRowContext(tx.ctx, query, args...)
}

// each calls scan for every row of a query.
func (tx *Tx) each(scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := tx.tx.QueryContext(tx.ctx, query, args...)
	if err != nil {
		return err
	}
	return eachRow(rows, scan)
}

func eachRow(rows *sql.Rows, scan func(*sql.Rows) error) error {
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column returns the rows of a query that selects one value.
func column[T any](tx *Tx, query string, args ...any) ([]T, error) {
	return rowsOf(tx, only[T], query, args...)
}

// rowsOf returns the rows of a query. fields says where each column goes.
func rowsOf[T any](tx *Tx, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := tx.tx.QueryContext(tx.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return allRows(rows, fields)
}

func allRows[T any](rows *sql.Rows, fields func(*T) []any) ([]T, error) {
	var values []T
	err := eachRow(rows, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(fields(&value)...)
		values = append(values, value)
		return err
	})
	return values, err
}

// list writes numbers for an IN clause. Thousands of them parse faster than they bind.
func list[T ~int64](numbers []T) string {
	if len(numbers) == 0 {
		return "(NULL)"
	}
	text := make([]byte, 0, 21*len(numbers)+1)
	for _, number := range numbers {
		text = strconv.AppendInt(append(text, ','), int64(number), 10)
	}
	text[0] = '('
	return string(append(text, ')'))
}

func notFound(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return corpus.ErrNotFound
	}
	return err
}

// insertNumbers adds rows that hold only numbers, many to a statement, skipping those already there.
func (tx *Tx) insertNumbers(table string, rows [][]int64) error {
	for chunk := range slices.Chunk(rows, 500) {
		values := make([]string, len(chunk))
		for i, row := range chunk {
			values[i] = list(row)
		}
		if err := tx.exec(`INSERT INTO ` + table + ` VALUES ` + strings.Join(values, ",") + ` ON CONFLICT DO NOTHING`); err != nil {
			return err
		}
	}
	return nil
}

// insertHashes adds to a table that is a set of hashes.
func (tx *Tx) insertHashes(table string, hashes []corpus.Hash) error {
	rows := make([][]int64, len(hashes))
	for i, hash := range hashes {
		rows[i] = []int64{int64(hash)}
	}
	return tx.insertNumbers(table, rows)
}

// collect is rowsOf on a snapshot.
func collect[T any](ctx context.Context, s *Store, fields func(*T) []any, query string, args ...any) ([]T, error) {
	return view(ctx, s, func(tx *Tx) ([]T, error) { return rowsOf(tx, fields, query, args...) })
}

// first returns the first row that collect found.
func first[T any](values []T, err error) (value T, _ error) {
	if err != nil || len(values) == 0 {
		return value, cmp.Or(err, corpus.ErrNotFound)
	}
	return values[0], nil
}

func only[T any](value *T) []any { return []any{value} }

// change runs a statement that must find a row to change.
func (tx *Tx) change(query string, args ...any) error {
	result, err := tx.tx.ExecContext(tx.ctx, query, args...)
	if err != nil {
		return err
	}
	if changed, err := result.RowsAffected(); err != nil || changed == 0 {
		return cmp.Or(err, corpus.ErrNotFound)
	}
	return nil
}

// unixTime scans a column of seconds since 1970, in which 0 is no time.
type unixTime struct{ *time.Time }

func (t unixTime) Scan(value any) error {
	if seconds, _ := value.(int64); seconds > 0 {
		*t.Time = time.Unix(seconds, 0).UTC()
	}
	return nil
}
