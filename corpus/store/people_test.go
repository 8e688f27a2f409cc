package store

import (
	"errors"
	"testing"
	"time"

	"errlore/corpus"
	"errlore/internal/errtest"
)

func TestAUsersNameIsTheirsAlone(t *testing.T) {
	onEachStore(t, func(f fixture) {
		ctx, ada := f.t.Context(), User{Name: "ada", Role: "admin", Password: "hash", Created: firstDay}
		f.write(func(tx *Tx) error { return tx.AddUser(ada) })
		equal(f.t, "adding it again", f.Write(ctx, func(tx *Tx) error { return tx.AddUser(User{Name: "ada"}) }), corpus.ErrNotFound)
		equal(f.t, "users", errtest.Got(f.Users(ctx))(f.t), []User{ada})
		equal(f.t, "by an empty subject", errorOf(f.UserBySubject(ctx, "")), corpus.ErrNotFound)
		f.write(func(tx *Tx) error { return errors.Join(tx.SetSubject("ada", "sso|1"), tx.SetRole("ada", "reader")) })
		equal(f.t, "by subject", errtest.Got(f.UserBySubject(ctx, "sso|1"))(f.t).Role, "reader")
	})
}

func TestACredentialEndsWithItsTimeOrItsOwner(t *testing.T) {
	onEachStore(t, func(f fixture) {
		ctx := f.t.Context()
		lasting := Credential{Hash: "lasting", ID: "1", Kind: "token", Owner: "ada", Scopes: 3, Created: firstDay}
		expired := Credential{Hash: "expired", ID: "2", Kind: "token", Created: firstDay, Expires: time.Now().Add(-time.Minute)}
		f.write(func(tx *Tx) error {
			return errors.Join(tx.AddUser(User{Name: "ada"}), tx.AddCredential(lasting), tx.AddCredential(expired))
		})
		equal(f.t, "lasting", errtest.Got(f.Credential(ctx, "lasting"))(f.t), lasting)
		equal(f.t, "expired", errorOf(f.Credential(ctx, "expired")), corpus.ErrNotFound)
		f.write(func(tx *Tx) error { return tx.RemoveUser("ada") })
		equal(f.t, "of a removed user", errorOf(f.Credential(ctx, "lasting")), corpus.ErrNotFound)
	})
}
