package store

import (
	"slices"

	"errlore/corpus"
)

// familiesAtOnce bounds the families, and so the packs, that a long transaction holds in memory.
const familiesAtOnce = 40

// EachMessage calls visit for every stored message, a pack at a time.
func (tx *Tx) EachMessage(visit func(*corpus.Message)) error {
	ids, err := column[int64](tx, `SELECT id FROM packs ORDER BY id`)
	for _, id := range ids {
		opened, err := tx.pack(id)
		if err != nil {
			return err
		}
		for i := range opened.messages {
			if opened.messages[i].ID != "" {
				visit(&opened.messages[i])
			}
		}
		tx.packs = packs{}
	}
	return err
}

// EachFamily calls visit once for each family that mentions one of the keys.
func (tx *Tx) EachFamily(keys []string, visit func(corpus.Family) error) error {
	return tx.Revise(keys, func(family corpus.Family) ([]corpus.Message, error) { return nil, visit(family) })
}

// Revise is EachFamily, and stores each message that revise returns in the place of its Member. One
// with no ID deletes that member.
func (tx *Tx) Revise(keys []string, revise func(corpus.Family) ([]corpus.Message, error)) error {
	return tx.eachFamily(keys, func(families []*loadedFamily) error {
		var members []Member
		var messages []corpus.Message
		for _, family := range families {
			revised, err := revise(family.Family)
			if err != nil {
				return err
			}
			for _, m := range revised {
				members, messages = append(members, family.members[m.Member]), append(messages, m)
			}
		}
		return tx.rewrite(members, messages)
	})
}

func (tx *Tx) rewrite(members []Member, messages []corpus.Message) error {
	if len(members) == 0 {
		return nil
	}
	links := make([]corpus.Hash, len(members))
	for i, member := range members {
		links[i] = member.KeyHash
	}
	families, err := tx.Families(links)
	for i := 0; err == nil && i < len(members); i++ {
		if family := families.Find(links[i]); messages[i].ID == "" {
			err = families.Remove(family, members[i])
		} else {
			err = families.Replace(family, members[i], messages[i])
		}
	}
	if err != nil {
		return err
	}
	return families.Save()
}

// Refresh makes the threads of the families that this transaction has changed, so that its commit
// changes messages and threads as one.
func (tx *Tx) Refresh(derive Deriver) error {
	slices.Sort(tx.changed)
	for ids := range slices.Chunk(slices.Compact(tx.changed), familiesAtOnce) {
		families, err := tx.loadFamilies(ids)
		if tx.packs = (packs{}); err != nil {
			return err
		}
		derived := inParallel(slices.Collect(slices.Chunk(families, 1)), derive.encode)
		if _, err := tx.saveThreads(slices.Concat(derived...)); err != nil {
			return err
		}
	}
	tx.changed = nil
	return nil
}

func (tx *Tx) eachFamily(keys []string, visit func([]*loadedFamily) error) error {
	seen := map[int64]bool{}
	for some := range slices.Chunk(keys, familiesAtOnce) {
		ids, err := column[int64](tx, `SELECT DISTINCT family FROM links WHERE name IN `+list(linksTo(some)))
		if err != nil {
			return err
		}
		ids = slices.DeleteFunc(ids, func(id int64) bool { return seen[id] })
		for _, id := range ids {
			seen[id] = true
		}
		families, err := tx.loadFamilies(ids)
		if err == nil {
			err = visit(families)
		}
		if tx.packs = (packs{}); err != nil {
			return err
		}
	}
	return nil
}

// linksTo returns the links that lead to some messages. Namesakes are stored under the key that they share.
func linksTo(keys []string) (links []corpus.Hash) {
	for _, key := range keys {
		links = append(links, Hashes(key, corpus.SharedID(key))...)
	}
	return links
}
