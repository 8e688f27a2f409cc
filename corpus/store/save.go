package store

import (
	"database/sql"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"errlore/corpus"
)

// The kinds of mention.
const (
	errorMention = iota
	pageMention
)

// errorsPerThread bounds the errors under which one thread is listed.
const errorsPerThread = 12

// entry is one message in a thread's layout: where it lies, and what was derived of it.
type entry struct {
	At    location      `cbor:"1,keyasint,omitzero"`
	Spans []corpus.Span `cbor:"2,keyasint,omitempty"`
	// Recovered is the whole of a message that lies in no pack.
	Recovered *corpus.Message `cbor:"3,keyasint,omitempty"`
	// ID is set when the message shares its stored ID with a different one.
	ID string `cbor:"4,keyasint,omitempty"`
}

// threadRow is a thread made ready to write, so that the write lock is held for SQL alone.
type threadRow struct {
	*corpus.Thread
	record, layout []byte
	family, digest int64
	mentions       [][]int64
}

type derivedFamily struct {
	id, revision int64
	threads      []threadRow
}

// oldThread is a row of the threads table, which may be that of a thread that is gone.
type oldThread struct {
	seq, family, digest int64
	id, redirect        string
	gone                bool
}

// encode derives some families, and makes their threads ready to write.
func (derive Deriver) encode(loaded []*loadedFamily) []derivedFamily {
	families, storedIDs := make([]corpus.Family, len(loaded)), make([][]string, len(loaded))
	for i, family := range loaded {
		families[i] = family.Family
		for j := range family.Messages {
			storedIDs[i] = append(storedIDs[i], family.Messages[j].ID)
		}
	}
	derived := make([]derivedFamily, len(loaded))
	for i, threads := range derive(families) {
		derived[i] = derivedFamily{id: loaded[i].id, revision: loaded[i].revision}
		for _, thread := range threads {
			derived[i].threads = append(derived[i].threads, encodeThread(thread, loaded[i].members, storedIDs[i]))
		}
	}
	return derived
}

func encodeThread(thread *corpus.Thread, members []Member, storedIDs []string) threadRow {
	digest := xxhash.New()
	layout := make([]entry, len(thread.Messages))
	for i := range thread.Messages {
		message := &thread.Messages[i]
		layout[i].Spans = message.Spans
		if message.Recovered {
			layout[i].Recovered = message
			continue
		}
		layout[i].At = members[message.Member].At
		if message.ID != storedIDs[message.Member] {
			layout[i].ID = message.ID
		}
		_, _ = digest.Write(binary.AppendVarint(nil, members[message.Member].Digest)) // a hash takes everything
	}
	row := threadRow{Thread: thread, record: compress(&thread.Record), layout: compress(layout), mentions: mentions(thread)}
	_, _ = digest.Write(row.record)
	_, _ = digest.Write(row.layout)
	row.digest = int64(digest.Sum64())
	return row
}

// mentions returns rows of the mentions table, less their sequence number.
func mentions(thread *corpus.Thread) [][]int64 {
	var rows [][]int64
	for _, shown := range thread.Errors(errorsPerThread) {
		rows = append(rows, []int64{errorMention, int64(corpus.HashOf(shown.Key))})
	}
	for i := range thread.Messages {
		for _, place := range thread.Messages[i].Places {
			if place.URL != "" {
				rows = append(rows, []int64{pageMention, int64(corpus.PageHash(place.URL))})
			}
		}
	}
	return rows
}

// saveThreads writes the threads of those families that have not changed since they were read.
func (tx *Tx) saveThreads(families []derivedFamily) (saved int, err error) {
	ids := make([]int64, len(families))
	for i, family := range families {
		ids[i] = family.id
	}
	revisions, err := tx.staleRevisions(ids)
	if err != nil {
		return 0, err
	}
	old, err := tx.oldThreads(ids)
	if err != nil {
		return 0, err
	}
	var fresh []int64
	var changes threadChanges
	for _, family := range families {
		if revisions[family.id] == family.revision {
			fresh = append(fresh, family.id)
			changes.add(family, old[family.id])
		}
	}
	if err := tx.applyChanges(changes); err != nil {
		return 0, err
	}
	return len(fresh), tx.exec(`UPDATE families SET stale = FALSE WHERE id IN ` + list(fresh))
}

func (tx *Tx) staleRevisions(ids []int64) (map[int64]int64, error) {
	revisions := map[int64]int64{}
	return revisions, tx.each(func(rows *sql.Rows) error {
		var id, revision int64
		err := rows.Scan(&id, &revision)
		revisions[id] = revision
		return err
	}, `SELECT id, revision FROM families WHERE stale AND id IN `+list(ids))
}

func (tx *Tx) oldThreads(families []int64) (map[int64]map[string]oldThread, error) {
	old := map[int64]map[string]oldThread{}
	return old, tx.each(func(rows *sql.Rows) error {
		var t oldThread
		err := rows.Scan(&t.seq, &t.id, &t.family, &t.digest, &t.redirect, &t.gone)
		if old[t.family] == nil {
			old[t.family] = map[string]oldThread{}
		}
		old[t.family][t.id] = t
		return err
	}, `SELECT seq, id, family, digest, redirect, status = '' FROM threads WHERE family IN `+list(families))
}

// threadChanges are the rows that some derived families drop and add. Each new row takes a sequence number.
type threadChanges struct {
	dropped []int64
	made    []threadRow
	retired []oldThread
}

func (c *threadChanges) add(family derivedFamily, old map[string]oldThread) {
	for _, row := range family.threads {
		before, existed := old[row.ID]
		delete(old, row.ID)
		if existed && before.digest == row.digest {
			continue
		}
		if row.family = family.id; existed {
			c.dropped = append(c.dropped, before.seq)
		}
		c.made = append(c.made, row)
	}
	c.retire(family, old)
}

// retire leaves each thread that is gone a row that points to where its first message went.
func (c *threadChanges) retire(family derivedFamily, old map[string]oldThread) {
	if len(old) == 0 {
		return
	}
	homes := map[string]string{}
	for _, row := range family.threads {
		for i := range row.Messages {
			homes[corpus.ThreadID(row.Messages[i].Key)] = row.ID
		}
	}
	for _, id := range sortedKeys(old) {
		home, survives := homes[id]
		if !survives && len(family.threads) == 1 {
			home = family.threads[0].ID
		}
		if old[id].gone && old[id].redirect == home {
			continue
		}
		c.dropped, c.retired = append(c.dropped, old[id].seq), append(c.retired, oldThread{id: id, family: family.id, redirect: home})
	}
}

func (tx *Tx) applyChanges(changes threadChanges) error {
	if err := tx.deleteThreads(changes.dropped); err != nil {
		return err
	}
	if err := tx.insertThreads(changes.made); err != nil {
		return err
	}
	for _, gone := range changes.retired {
		tx.seq++
		err := tx.exec(`INSERT INTO threads VALUES ($1, $2, $3, 0, $4, '', '', FALSE, FALSE, 0, 0)`, tx.seq, gone.id, gone.family, gone.redirect)
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) deleteThreads(seqs []int64) error {
	if len(seqs) == 0 {
		return nil
	}
	err := tx.count(-1, seqs)
	for _, table := range []string{"threads", "records", "mentions"} {
		if err == nil {
			err = tx.exec(`DELETE FROM ` + table + ` WHERE seq IN ` + list(seqs))
		}
	}
	return err
}

func (tx *Tx) insertThreads(rows []threadRow) error {
	var seqs []int64
	var mentioned [][]int64
	for _, row := range rows {
		if err := tx.insertThread(row); err != nil {
			return err
		}
		seqs = append(seqs, tx.seq)
		for _, mention := range row.mentions {
			mentioned = append(mentioned, append(mention, tx.seq))
		}
	}
	if err := tx.insertNumbers("mentions", mentioned); err != nil {
		return err
	}
	return tx.count(1, seqs)
}

func (tx *Tx) insertThread(row threadRow) error {
	tx.seq++
	var solved int64
	if row.Status().Solved() {
		solved = max(1, row.Resolution.SolvedAt().Unix())
	}
	err := tx.exec(`INSERT INTO threads VALUES ($1, $2, $3, $4, '', $5, $6, $7, $8, $9, $10)`, tx.seq, row.ID, row.family,
		row.digest, string(row.Status()), row.Source, row.Staff, row.Hidden, row.Updated.Unix(), solved)
	if err != nil {
		return err
	}
	return tx.exec(`INSERT INTO records VALUES ($1, $2, $3)`, tx.seq, row.record, row.layout)
}
