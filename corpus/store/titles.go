package store

import (
	"context"
	"database/sql"
)

// SourceTitles returns the titles of the sources that have been renamed, by their stored names.
func (s *Store) SourceTitles(ctx context.Context) (map[string]string, error) {
	titles := map[string]string{}
	return titles, s.Read(ctx, func(tx *Tx) error {
		return tx.each(func(rows *sql.Rows) error {
			var name, title string
			err := rows.Scan(&name, &title)
			titles[name] = title
			return err
		}, `SELECT name, title FROM source_titles`)
	})
}

// SetSourceTitle gives a source a title, which a source that is gone may have had. An empty one takes it away.
func (tx *Tx) SetSourceTitle(name, title string) error {
	if err := tx.exec(`DELETE FROM source_titles WHERE name = $1 OR title = $2`, name, title); err != nil || title == "" {
		return err
	}
	return tx.exec(`INSERT INTO source_titles VALUES ($1, $2)`, name, title)
}
