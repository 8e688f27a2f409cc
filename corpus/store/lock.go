package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
)

// Shared reports whether the store is one that several machines can use.
func (s *Store) Shared() bool { return s.postgres }

// Exclusively runs work while no other process does so under the same name. The lock lasts as long as
// its connection, so a process that dies lets go of it. Only a Shared store has such locks.
func (s *Store) Exclusively(ctx context.Context, name string, work func() error) error {
	connection, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	// Ending the session is the one way to unlock that cannot fail.
	defer connection.Raw(func(any) error { return driver.ErrBadConn }) //nolint:errcheck // returns that same error
	if _, err := connection.ExecContext(ctx, `SELECT pg_advisory_lock(hashtext(current_schema()), hashtext($1))`, name); err != nil {
		return err
	}
	return work()
}

// Unreachable reports whether an error means that the database could not be reached, hung up or is restarting.
func Unreachable(err error) bool {
	var state interface{ SQLState() string }
	restarting := errors.As(err, &state) && state.SQLState()[:2] == "57"
	hungUp := errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, errDamaged)
	return errors.Is(err, driver.ErrBadConn) || hungUp || restarting
}
