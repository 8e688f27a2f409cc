package store

import (
	"context"
	"database/sql"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"errlore/corpus"
)

// cachedRecords bounds the decoded records in memory, at a few kilobytes each.
const cachedRecords = 20000

// recordCache holds records as they were at one checkpoint. Every read first asks the store what
// has changed since, so a thread that another process has just hidden is never served from it.
type recordCache struct {
	sync.Mutex
	at      corpus.Checkpoint
	records *simplelru.LRU[string, *corpus.Record]
}

func newRecordCache() *recordCache {
	return &recordCache{records: must(simplelru.NewLRU[string, *corpus.Record](cachedRecords, nil))}
}

// Records returns, in the order asked, those of the threads that exist and that the viewer may see.
// Records are shared: a caller must not change them.
func (s *Store) Records(ctx context.Context, viewer corpus.Viewer, ids []string) ([]*corpus.Record, error) {
	records, at, err := s.cached(ctx, ids)
	if err != nil {
		return nil, err
	}
	var missing []string
	for i, id := range ids {
		// The id goes into the query's text, so it must be nothing but an id.
		if hash, ok := corpus.ParseHash(id); ok && records[i] == nil {
			missing = append(missing, hash.String())
		}
	}
	loaded, err := s.loadRecords(ctx, missing, at)
	if err != nil {
		return nil, err
	}
	visible := records[:0]
	for i, record := range records {
		if record == nil {
			record = loaded[ids[i]]
		}
		if record != nil && viewer.Sees(record) {
			visible = append(visible, record)
		}
	}
	return visible, nil
}

// cached brings the cache up to the store's head, and returns what it holds of ids.
func (s *Store) cached(ctx context.Context, ids []string) ([]*corpus.Record, corpus.Checkpoint, error) {
	head, err := s.Head(ctx)
	if err != nil {
		return nil, head, err
	}
	s.records.Lock()
	defer s.records.Unlock()
	if err := s.forgetChanged(ctx, head); err != nil {
		return nil, head, err
	}
	records := make([]*corpus.Record, len(ids))
	for i, id := range ids {
		records[i], _ = s.records.records.Get(id)
	}
	return records, s.records.at, nil
}

func (s *Store) forgetChanged(ctx context.Context, head corpus.Checkpoint) error {
	cache := s.records
	if head.Store != cache.at.Store || head.Seq-cache.at.Seq > cachedRecords {
		cache.records.Purge()
		cache.at = head
	}
	if head.Seq <= cache.at.Seq {
		return nil
	}
	changed, err := collect(ctx, s, only[string], `SELECT id FROM threads WHERE seq > $1`, cache.at.Seq)
	if err != nil {
		return err
	}
	for _, id := range changed {
		cache.records.Remove(id)
	}
	cache.at = head
	return nil
}

func (s *Store) loadRecords(ctx context.Context, ids []string, at corpus.Checkpoint) (map[string]*corpus.Record, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	loaded := make(map[string]*corpus.Record, len(ids))
	err := s.Read(ctx, func(tx *Tx) error {
		return tx.each(func(rows *sql.Rows) error {
			var data sql.RawBytes
			record := &corpus.Record{}
			if err := rows.Scan(&record.Seq, &data); err != nil {
				return err
			}
			err := decompress(data, record)
			loaded[record.ID] = record
			return err
		}, `SELECT r.seq, r.record FROM threads t JOIN records r ON r.seq = t.seq WHERE t.id IN ('`+strings.Join(ids, "','")+`')`)
	})
	s.records.Lock()
	defer s.records.Unlock()
	// If the cache has moved on, it may already have been told to forget one of these.
	if err == nil && s.records.at == at {
		for id, record := range loaded {
			s.records.records.Add(id, record)
		}
	}
	return loaded, err
}
