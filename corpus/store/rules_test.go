package store

import (
	"errors"
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/internal/errtest"
)

func TestNewRulesMaskWhatIsStored(t *testing.T) {
	onEachStore(t, func(f fixture) {
		f.add(mail("a", 0, "the word is sesame"))
		fix := corpus.Decision{ID: "d", Action: corpus.WriteFix, Key: f.thread("a").Messages[0].Key, Text: "say sesame"}
		errtest.Check(f.t, f.Write(f.t.Context(), func(tx *Tx) error { return tx.Decide(fix) }))
		errtest.Check(f.t, f.UseRules(f.t.Context(), 1, strings.NewReplacer("sesame", "[secret]").Replace))
		f.derive()
		equal(f.t, "text", f.thread("a").Messages[0].Text, "the word is [secret]")
		equal(f.t, "fix", errtest.Got(f.Decisions(f.t.Context(), 0, 1))(f.t)[0].Text, "say [secret]")
	})
}

func TestAProcessWithOlderRulesChangesNothing(t *testing.T) {
	onEachStore(t, func(older fixture) {
		t, ctx := older.t, older.t.Context()
		errtest.Check(t, older.UseRules(ctx, 1, strings.Clone))
		older.add(mail("a", 0, ""))
		errtest.Check(t, older.database.open(t).UseRules(ctx, 2, strings.Clone))
		for _, err := range []error{older.Refresh(ctx, oneThread, func(int) {}), older.database.open(t).UseRules(ctx, 1, strings.Clone)} {
			equal(t, "refused", errors.Is(err, ErrNewerFormat), true)
		}
		equal(t, "left for the newer", errtest.Got(older.Stale(ctx))(t), true)
	})
}
