package store

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/internal/errtest"
)

func TestScatteredFamiliesAreGathered(t *testing.T) {
	const threads, replies = 40, 70
	onEachStore(t, func(f fixture) {
		f.add(mail("old", 0, "disk full"))
		// Each pack gets one mail of every thread. The first also gets one of a thread that is already made.
		for reply := range replies {
			f.write(func(tx *Tx) error {
				var messages []corpus.Message
				var links []corpus.Hash
				for thread := range threads {
					name := strconv.Itoa(thread)
					messages = append(messages, mail(name+"."+strconv.Itoa(reply), reply, strings.Repeat(name+" ", 2000), name))
				}
				if reply == 0 {
					messages = append(messages, mail("new", 1, "", "old"))
				}
				for _, m := range messages {
					links = append(links, Hashes(m.Key, m.KeyOf(m.References[0]))...)
				}
				families, err := tx.Families(links)
				for i, m := range messages {
					families.Add(families.Join(links[2*i:2*i+2]...), links[2*i], m, m.Digest())
				}
				return errors.Join(err, families.Save())
			})
		}
		f.derive()
		equal(f.t, "inventory", errtest.Got(f.Verify(f.t.Context()))(f.t), Inventory{Messages: threads*replies + 2, Threads: threads + 1})
		equal(f.t, "the thread that was there", f.thread("old").Title, "old new")
		errtest.Check(f.t, f.Read(f.t.Context(), func(tx *Tx) error {
			thread, err := tx.assemble(errtest.Got(tx.storedThreads(`WHERE t.id = $1`, idOf("7.0")))(f.t)[0])
			equal(f.t, "a text", thread.Messages[replies-1].Text, strings.Repeat("7 ", 2000))
			equal(f.t, "one thread lies in a few packs", len(tx.packs.open) <= 3, true)
			return err
		}))
	})
}
