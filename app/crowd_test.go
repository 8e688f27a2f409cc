package app

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/ingest"
	"errlore/internal/errtest"
)

func reports(count int) (all []letter) {
	for n := range count {
		name := strconv.Itoa(n)
		all = append(all, letter{id: name, from: "cron", subject: "Nightly backup of the cluster", hour: n,
			body: "The backup with the number " + name + " has ended with errors."})
	}
	return all
}

func (s installation) familySize(l letter) (size int) {
	errtest.Check(s.t, s.store.Read(s.t.Context(), func(tx *store.Tx) error {
		return tx.EachFamily([]string{"mail:" + l.id + "@example.org"}, func(family corpus.Family) error {
			size = len(family.Messages)
			return nil
		})
	}))
	return size
}

func TestAMuchUsedSubjectMakesNoLargeFamily(t *testing.T) {
	onEachBackend(t, func(s installation) {
		all := reports(200)
		s.receive(all...)
		equal(s.t, "the family of the last", s.familySize(all[199]), 1)
		lost := letter{id: "lost", from: "sam", subject: "Re: " + all[0].subject, hour: 180, body: "> " + all[170].body + "\n\nThe disk was full."}
		s.receive(lost)
		equal(s.t, "a reply with no headers finds its thread", len(s.thread(idOf(all[170])).Messages), 2)
		equal(s.t, "the family of an earlier one", s.familySize(all[140]), 1)

		all = append(all, lost)
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		shuffled := s.another()
		for some := range slices.Chunk(all, 70) {
			shuffled.receive(some...)
		}
		equal(s.t, "in another order", shuffled.export(false) == s.export(false), true)
	})
}

func TestCopiesAreFoundAmongManyMailsUnderOneID(t *testing.T) {
	onEachBackend(t, func(s installation) {
		all := reports(40)
		for i := range all {
			all[i].id = "report"
		}
		equal(s.t, "first", s.receive(all...), ingest.Summary{Read: 40, Stored: 40})
		for i := range all {
			all[i].list, all[i].body = "admins", all[i].body+"\n"+strings.Repeat("_", 40)+"\nThe admins' list"
		}
		equal(s.t, "from another list", s.receive(all...), ingest.Summary{Read: 40, Duplicate: 40})
	})
}

func TestBetterCopiesFromAllOverTheStoreAreTaken(t *testing.T) {
	onEachBackend(t, func(s installation) {
		all := reports(12)
		for _, l := range all {
			s.receive(l) // a pack for each
		}
		for i := range all {
			all[i].list = "admins"
		}
		equal(s.t, "summary", s.receive(all...), ingest.Summary{Read: 12, Duplicate: 12})
		for _, l := range all {
			equal(s.t, "sources", strings.Join(s.thread(idOf(l)).Sources, " "), "admins example-users")
		}
	})
}
