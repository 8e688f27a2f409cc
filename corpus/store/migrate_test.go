package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"testing"

	"errlore/corpus"
	"errlore/internal/errtest"
	"errlore/internal/lock"
)

// openAtSchema opens a database without the migrations past a version.
func (d database) openAtSchema(t *testing.T, version int64) fixture {
	driver, address := "sqlite", d.address+"?_pragma=busy_timeout(60000)"
	if d.postgres {
		driver, address = "pgx", d.address
	}
	s := &Store{db: errtest.Got(sql.Open(driver, address))(t), postgres: d.postgres, writer: lock.NewMutex()}
	errtest.Got(errtest.Got(s.migrator())(t).UpTo(t.Context(), version))(t)
	errtest.Got(s.db.Exec(`ALTER TABLE meta RENAME COLUMN next_id TO next_row`))(t) // so that today's code can write to it
	errtest.Got(s.db.Exec(`CREATE TABLE thread_totals (source TEXT, staff BOOLEAN, status TEXT, threads BIGINT, PRIMARY KEY (source, staff, status));
		CREATE TABLE error_totals (name BIGINT PRIMARY KEY, threads BIGINT, solved BIGINT, public_threads BIGINT, public_solved BIGINT)`))(t)
	return fixture{Store: s, t: t, database: d}
}

// closeOld leaves a database of openAtSchema as its own errlore would have.
func (f fixture) closeOld() {
	errtest.Got(f.db.Exec(`ALTER TABLE meta RENAME COLUMN next_row TO next_id; DROP TABLE thread_totals; DROP TABLE error_totals`))(f.t)
	errtest.Check(f.t, f.db.Close())
}

func TestAnUpgradeCountsObsoleteFixesAsOpen(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d database) {
		old := d.openAtSchema(t, 3)
		old.add(mail("a", 0, "confirmed"), mail("b", 1, "suggested"), mail("c", 2, "confirmed"))
		for name, status := range map[string]string{"a": "confirmed", "b": "suggested"} {
			old.decide(decisionOn(name, corpus.Obsolete))
			old.exec(`UPDATE threads SET status = $1 WHERE id = $2`, status, idOf(name))
		}
		old.closeOld()

		f := d.open(t)
		before := f.head()
		f.derive()
		equal(t, "counts", f.counts(public), map[corpus.Status]int{corpus.Open: 2, corpus.Confirmed: 1})
		equal(t, "threads made again", f.changes(before), []string{"a", "b"})
	})
}

func TestAnUpgradeKeepsSourcesAndWhatWasAnnounced(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d database) {
		old := d.openAtSchema(t, 3)
		old.exec(`INSERT INTO sources VALUES ('users', 1, '{}', '"fine"', $1, $2, 1, 'dead', $2)`, []byte("March"), firstDay.Unix())
		old.exec(`INSERT INTO announcer VALUES (0)`)
		old.exec(`INSERT INTO announced VALUES (7)`)
		old.closeOld()

		f := d.open(t)
		lease := errtest.Got(f.leaseSource("one"))(t)
		equal(t, "source", lease.Source, Source{
			Name: "users", Settings: "{}", Status: `"fine"`, Scheduled: true, NextSync: firstDay, Requested: SyncRequest,
		})
		equal(t, "checkpoint", string(lease.State), "March")
		equal(t, "announced", errtest.Got(f.Announced(t.Context(), []corpus.Hash{6, 7}))(t), []corpus.Hash{7})
		f.write(func(tx *Tx) error {
			equal(t, "a webhook's first start", errtest.Got(tx.StartAnnouncer())(t), false)
			return nil
		})
	})
}

func TestAnUpgradeKeepsErasuresAndKnowsTheAudiences(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d database) {
		old := d.openAtSchema(t, 3)
		old.add(mail("a", 0, ""))
		old.exec(`INSERT INTO erased VALUES (8), (-7)`)
		old.exec(`INSERT INTO families VALUES (900, 1, FALSE, 0, $1)`, encode(roster{Erased: []corpus.Hash{42, 41}}))
		old.exec(`INSERT INTO links VALUES (5, 900)`)
		old.closeOld()

		f := d.open(t)
		trace := corpus.Trace{Ties: []corpus.Hash{5}, Phrases: []corpus.Hash{41, 42}, Seed: binary.BigEndian.Uint64(corpus.Sign(f.Secret(), "phrase", ""))}
		f.write(func(tx *Tx) error {
			equal(t, "erasures", errtest.Got(tx.Erasures())(t), []corpus.Erasure{{Bans: []corpus.Hash{-7, 8}, Traces: []corpus.Trace{trace}}})
			equal(t, "keys", errtest.Got(tx.SenderKeys())(t), [][]byte{f.Secret()})
			equal(t, "audiences", errtest.Got(tx.Audiences())(t), corpus.Audiences{{Source: "users"}: true})
			return nil
		})
	})
}

func TestANewerSchemaIsRefused(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.exec(`INSERT INTO schema_version (version_id, is_applied) VALUES (9999, TRUE)`)
		equal(f.t, "error", errorOf(f.database.tryOpen(f.t)), ErrNewerFormat)
	})
}

func TestACopyToEitherDatabaseIsWhole(t *testing.T) {
	onEachStore(t, func(from fixture) {
		from.add(mail("a", 0, ""), mail("b", 1, "confirmed", "a"), mail("c", 2, ""))
		from.decide(decisionOn("c", corpus.Hide))
		from.write(func(tx *Tx) error {
			return errors.Join(tx.AddUser(User{Name: "ada"}), tx.PutSource("users", "{}", true))
		})
		onEachStore(from.t, func(to fixture) {
			ctx := to.t.Context()
			errtest.Check(to.t, from.CopyTo(ctx, to.Store))
			equal(to.t, "same identity", to.head().Store == from.head().Store, false)
			equal(to.t, "signature", to.Secret(), from.Secret())
			equal(to.t, "thread", to.thread("a"), from.thread("a"))
			equal(to.t, "users", errtest.Got(to.Users(ctx))(to.t), errtest.Got(from.Users(ctx))(to.t))
			equal(to.t, "sources", errtest.Got(to.Sources(ctx))(to.t), errtest.Got(from.Sources(ctx))(to.t))
			to.add(mail("d", 3, ""))
			equal(to.t, "public threads", to.list(public, Listing{}), "d | a b")
			equal(to.t, "copying again", from.CopyTo(ctx, to.Store), ErrNotEmpty)
		})
	})
}

func TestVerifyFindsADamagedPack(t *testing.T) {
	for name, data := range map[string][]byte{
		"garbled": []byte("not zstd"), "too short": compress([]corpus.Message{}), "of other messages": compress([]corpus.Message{mail("b", 0, "")}),
	} {
		onEachStore(t, func(f fixture) {
			f.add(mail("a", 0, ""))
			f.exec(`UPDATE packs SET data = $1`, data)
			if _, err := f.Verify(f.t.Context()); err == nil {
				f.t.Errorf("a pack that is %s passes", name)
			}
		})
	}
}
