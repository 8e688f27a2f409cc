package store

import (
	"context"
	"database/sql"

	"errlore/corpus"
)

// Audiences returns who can read the messages of each source.
func (tx *Tx) Audiences() (corpus.Audiences, error) {
	found := corpus.Audiences{}
	return found, tx.each(func(rows *sql.Rows) error {
		var audience corpus.Audience
		err := rows.Scan(&audience.Source, &audience.Staff)
		found[audience] = true
		return err
	}, `SELECT source, staff FROM audiences`)
}

// Audiences is Tx.Audiences on a snapshot.
func (s *Store) Audiences(ctx context.Context) (corpus.Audiences, error) {
	return view(ctx, s, (*Tx).Audiences)
}

// SetAudiences notes the audiences that are true, and forgets those that are false.
func (tx *Tx) SetAudiences(changes corpus.Audiences) error {
	for audience, has := range changes {
		query := `DELETE FROM audiences WHERE source = $1 AND staff = $2`
		if has {
			query = `INSERT INTO audiences VALUES ($1, $2) ON CONFLICT DO NOTHING`
		}
		if err := tx.exec(query, audience.Source, audience.Staff); err != nil {
			return err
		}
	}
	return nil
}
