package store

import (
	"testing"
	"time"

	"errlore/corpus"
	"errlore/internal/errtest"
)

func (f fixture) expireLeases() { f.exec(`UPDATE leases SET expires = $1`, time.Now().Unix()-1) }

func (f fixture) leaseSource(owner string) (*SourceLease, error) {
	return f.LeaseSource(f.t.Context(), "users", owner, false)
}

func TestALeaseHasOneOwnerUntilItIsReleasedOrRunsOut(t *testing.T) {
	onEachStore(t, func(f fixture) {
		ctx, other := f.t.Context(), f.database.open(f.t)
		first := errtest.Got(f.LeaseAnnouncer(ctx))(f.t)
		equal(f.t, "while it lasts", errorOf(other.LeaseAnnouncer(ctx)), ErrLeased)
		f.expireLeases()
		second := errtest.Got(other.LeaseAnnouncer(ctx))(f.t)
		equal(f.t, "release by the old owner", first.Release(ctx), ErrLeaseLost)
		equal(f.t, "after that", errorOf(f.LeaseAnnouncer(ctx)), ErrLeased)
		errtest.Check(f.t, second.Release(ctx))
		equal(f.t, "after a release", errorOf(f.LeaseAnnouncer(ctx)), nil)
	})
}

func TestASyncThatDiesGoesOnFromItsCheckpoint(t *testing.T) {
	onEachStore(t, func(f fixture) {
		ctx := f.t.Context()
		f.write(func(tx *Tx) error { return tx.PutSource("users", "{}", true) })
		errtest.Got(f.LeaseAnnouncer(ctx))(f.t) // another job
		first := errtest.Got(f.leaseSource("one"))(f.t)
		errtest.Check(f.t, first.Checkpoint(ctx, []byte("March")))
		f.expireLeases()
		errtest.Check(f.t, first.Renew(ctx, "{}"))
		equal(f.t, "running", errtest.Got(f.Sources(ctx))(f.t)[0].LeasedUntil.After(time.Now()), true)
		equal(f.t, "another owner, once renewed", errorOf(f.leaseSource("two")), ErrLeased)
		equal(f.t, "the same owner", errorOf(f.leaseSource("one")), nil)
		f.expireLeases()
		equal(f.t, "state", string(errtest.Got(f.LeaseSource(ctx, "users", "two", true))(f.t).State), "March")
		equal(f.t, "checkpoint by the old owner", first.Checkpoint(ctx, []byte("April")), ErrLeaseLost)
	})
}

func TestASyncedSourceIsDueOnlyWhenAskedFor(t *testing.T) {
	onEachStore(t, func(f fixture) {
		ctx, next := f.t.Context(), time.Now().Add(time.Hour).Truncate(time.Second)
		f.write(func(tx *Tx) error { return tx.PutSource("users", "{}", true) })
		errtest.Check(f.t, errtest.Got(f.leaseSource("one"))(f.t).Release(ctx, `"done"`, next))
		equal(f.t, "sources", errtest.Got(f.Sources(ctx))(f.t), []Source{{Name: "users", Settings: "{}", Status: `"done"`, Scheduled: true, NextSync: next}})
		equal(f.t, "before it is due", errorOf(f.LeaseSource(ctx, "users", "two", true)), ErrLeased)
		errtest.Check(f.t, f.RequestSync(ctx, "users", FullRequest))
		errtest.Check(f.t, f.RequestSync(ctx, "users", SyncRequest))
		equal(f.t, "request", errtest.Got(f.LeaseSource(ctx, "users", "two", true))(f.t).Requested, FullRequest)
		equal(f.t, "request for no source", f.RequestSync(ctx, "absent", SyncRequest), corpus.ErrNotFound)
	})
}

func TestChangingASourceEndsItsSync(t *testing.T) {
	for name, change := range map[string]func(*Tx) error{
		"restart": func(tx *Tx) error { return tx.RestartSource("users") },
		"remove":  func(tx *Tx) error { return tx.RemoveSource("users") },
		"forget":  (*Tx).ForgetIngested,
	} {
		onEachStore(t, func(f fixture) {
			put := func(tx *Tx) error { return tx.PutSource("users", "{}", false) }
			f.write(put)
			lease := errtest.Got(f.leaseSource("one"))(f.t)
			errtest.Check(f.t, lease.Checkpoint(f.t.Context(), []byte("March")))
			f.write(change)
			f.write(put)
			equal(f.t, "checkpoint after "+name, lease.Checkpoint(f.t.Context(), []byte("April")), ErrLeaseLost)
			equal(f.t, "state after "+name, errtest.Got(f.leaseSource("two"))(f.t).State, nil)
		})
	}
}
