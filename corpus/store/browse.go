package store

import (
	"context"
	"time"

	"errlore/corpus"
)

// visible is the condition on a live thread t that the viewer in $1 and $2 may see.
const visible = `t.status <> '' AND (NOT t.staff OR $1) AND (NOT t.hidden OR $2)`

// Listing picks threads, the latest first. Its empty fields let everything through.
type Listing struct {
	Source string
	Status corpus.Status
	// Hidden lists only hidden threads.
	Hidden bool
	// Solved lists only threads whose fix someone vouches for, by the date of that.
	Solved        bool
	Offset, Limit int
}

// Entry is a thread in a listing.
type Entry struct {
	ID      string
	Updated time.Time
}

// List returns a page of threads.
func (s *Store) List(ctx context.Context, viewer corpus.Viewer, listing Listing) ([]Entry, error) {
	where, order := visible, "t.updated"
	if listing.Hidden {
		where += " AND t.hidden"
	}
	if listing.Solved {
		where, order = where+" AND t.solved > 0", "t.solved"
	}
	return collect(ctx, s, func(e *Entry) []any { return []any{&e.ID, unixTime{&e.Updated}} },
		`SELECT t.id, t.updated FROM threads t WHERE `+where+` AND ($3 = '' OR t.source = $3) AND ($4 = '' OR t.status = $4)
		ORDER BY `+order+` DESC, t.id DESC LIMIT $5 OFFSET $6`,
		viewer.Staff, viewer.Hidden, listing.Source, string(listing.Status), listing.Limit, listing.Offset)
}

// Tally counts the threads of one source that have one status.
type Tally struct {
	Source  string
	Staff   bool
	Status  corpus.Status
	Threads int
	// Updated is the date of the source's latest message, whatever its status.
	Updated time.Time
}

// CountThreads counts the threads that are not hidden, by source and status.
func (s *Store) CountThreads(ctx context.Context, viewer corpus.Viewer) ([]Tally, error) {
	return collect(ctx, s, func(t *Tally) []any { return []any{&t.Source, &t.Staff, &t.Status, &t.Threads, unixTime{&t.Updated}} },
		`SELECT n.source, n.staff, n.status, n.threads, (SELECT t.updated FROM threads t
			WHERE t.source = n.source AND t.staff = n.staff AND NOT t.hidden ORDER BY t.updated DESC LIMIT 1)
		FROM thread_totals n WHERE NOT n.staff OR $1 ORDER BY n.source, n.staff, n.status`, viewer.Staff)
}

// ThreadsShowing returns the ids of the threads that show an error, the solved first, then the latest.
func (s *Store) ThreadsShowing(ctx context.Context, viewer corpus.Viewer, errorHash corpus.Hash, limit int) ([]string, error) {
	return s.mentioning(ctx, viewer, errorMention, errorHash, limit)
}

// ThreadsAt returns the ids of the threads that have a page at an address.
func (s *Store) ThreadsAt(ctx context.Context, viewer corpus.Viewer, address string) ([]string, error) {
	return s.mentioning(ctx, viewer, pageMention, corpus.PageHash(address), 2)
}

// mentionsQuery is prepared once, since most searches follow a link with it.
const mentionsQuery = `SELECT t.id FROM mentions m JOIN threads t ON t.seq = m.seq
	WHERE ` + visible + ` AND m.kind = $3 AND m.name = $4 ORDER BY t.solved DESC, t.updated DESC LIMIT $5`

func (s *Store) mentioning(ctx context.Context, viewer corpus.Viewer, kind int, hash corpus.Hash, limit int) ([]string, error) {
	rows, err := s.mentions.QueryContext(s.briefly(ctx), viewer.Staff, viewer.Hidden, kind, hash, limit)
	if err != nil {
		return nil, err
	}
	return allRows(rows, only[string])
}

// CommonError counts the threads that show one error.
type CommonError struct {
	Hash            corpus.Hash
	Threads, Solved int
	// Example is the id of one of them, and Seq the number of its latest change.
	Example string
	Seq     int64
}

// CommonErrors returns the errors that the most threads show, hidden ones apart.
func (s *Store) CommonErrors(ctx context.Context, viewer corpus.Viewer, limit int) ([]CommonError, error) {
	threads, solved := "public_threads", "public_solved"
	if viewer.Staff {
		threads, solved = "threads", "solved"
	}
	return collect(ctx, s, func(e *CommonError) []any { return []any{&e.Hash, &e.Threads, &e.Solved, &e.Example, &e.Seq} },
		`SELECT name, threads, solved, (SELECT t.id FROM threads t WHERE t.seq = top.seq), seq FROM (
			SELECT n.name, n.`+threads+` AS threads, n.`+solved+` AS solved, (SELECT t.seq FROM mentions m JOIN threads t ON t.seq = m.seq
				WHERE `+visible+` AND m.kind = $3 AND m.name = n.name ORDER BY m.seq LIMIT 1) AS seq
			FROM error_totals n WHERE n.`+threads+` > 0 ORDER BY n.`+threads+` DESC, n.name LIMIT $4
		) top ORDER BY threads DESC, name`,
		viewer.Staff, false, errorMention, limit)
}
