package erase

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/derive"
	"errlore/ingest/erased"
)

// findChanges looks at every message for what may change, and then decides within its family.
func (p *Plan) findChanges(tx *store.Tx) (err error) {
	if p.decisions, err = readDecisions(tx); err != nil {
		return err
	}
	keys, err := p.compareAll(tx)
	if err != nil {
		return err
	}
	p.filter.Extend(&p.erasure, corpus.Erasure{Traces: p.drafts.Traces()})
	p.drafts = nil // they are large
	for _, decision := range p.decisions.stored {
		keys = append(keys, decision.Key)
	}
	return tx.EachFamily(keys, func(family corpus.Family) error {
		if revised := p.revise(family); len(revised) > 0 {
			first := family.Messages[0].Key
			p.keys, p.revised[first] = append(p.keys, first), revised
		}
		return nil
	})
}

// compareAll returns the keys of the messages that may change. It also traces any copy of an erased message
// that lies in another family.
func (p *Plan) compareAll(tx *store.Tx) (keys []string, err error) {
	var copies []string
	err = tx.EachMessage(func(m *corpus.Message) {
		banned := p.drafts.MayBeCopy(m) && p.filter.Bans(m)
		if banned && !p.found[m.Key] {
			copies = append(copies, m.Key)
			p.ban(erased.CopyBans(m)...)
		}
		if banned || p.drafts.Compare(m) || p.found[m.Key] {
			keys = append(keys, m.Key)
		}
	})
	if err != nil {
		return nil, err
	}
	return keys, p.traceFamilies(tx, copies)
}

// revise returns the messages of a family that change, in the form that Tx.Revise takes.
func (p *Plan) revise(family corpus.Family) (revised []corpus.Message) {
	after := slices.Clone(family.Messages)
	for i := range after {
		if p.filter.Bans(&after[i]) {
			after[i] = corpus.Message{Member: i}
			p.Messages++
		}
	}
	parts := partsOf(family)
	p.scrub(after, inOrderOfWriting(parts))
	wasSplit := slices.ContainsFunc(family.Decisions, func(d corpus.Decision) bool { return d.Action == corpus.Split })
	for _, part := range parts {
		holdTogether(part, after, wasSplit)
	}
	keepGrouping(family, after)
	p.Quoting += p.decisions.follow(family, parts, after, p.filter)
	for i := range after {
		if !reflect.DeepEqual(after[i], family.Messages[i]) {
			revised = append(revised, after[i])
		}
	}
	return revised
}

// scrub takes the messages in order, so that a copy is gone before it could pass for somebody else's words.
func (p *Plan) scrub(messages []corpus.Message, order []int) {
	order = slices.DeleteFunc(order, func(i int) bool { return messages[i].ID == "" })
	var others erased.Others
	for _, i := range order {
		others.AddAuthor(&messages[i])
	}
	added := 0
	for n, i := range order {
		p.filter.Disown(&messages[i])
		changed := p.filter.Scrub(&messages[i], func() *erased.Others {
			for ; added < n; added++ {
				others.Add(&messages[order[added]])
			}
			return &others
		})
		if changed {
			p.Quoting++
		}
	}
}

// inOrderOfWriting returns the members of a family by date, but each conversation's in reading order.
func inOrderOfWriting(parts []part) (order []int) {
	written := map[int]int64{}
	for _, part := range parts {
		var latest int64
		for _, m := range part.messages {
			latest = max(latest, m.Date.Unix())
			order, written[m.Member] = append(order, m.Member), latest
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(written[a], written[b]) })
	return order
}

// part is the share that one conversation has in one thread. Only an admin's merge gives a thread several.
type part struct {
	messages, thread []corpus.Message
}

func partsOf(family corpus.Family) (parts []part) {
	unmerged := family
	unmerged.Decisions = slices.DeleteFunc(slices.Clone(family.Decisions), func(d corpus.Decision) bool { return d.Action == corpus.Merge })
	threadOf := map[int][]corpus.Message{}
	for _, thread := range derive.Conversations(family) {
		for _, m := range thread {
			threadOf[m.Member] = thread
		}
	}
	for _, messages := range derive.Conversations(unmerged) {
		parts = append(parts, part{messages, threadOf[messages[0].Member]})
	}
	return parts
}

// holdTogether makes the first mail that stays an ancestor of those that hung on an erased one. A mail
// that names no parent gets one only where an admin's split goes by that, since no export would carry it.
func holdTogether(part part, after []corpus.Message, wasSplit bool) {
	lost := slices.IndexFunc(part.messages, func(m corpus.Message) bool { return after[m.Member].ID == "" })
	if lost < 0 {
		return
	}
	var first string
	stays := map[string]bool{}
	for _, member := range part.messages {
		m := &after[member.Member]
		hangsOn := stays[m.ReplyTo] || slices.ContainsFunc(m.References, func(id string) bool { return stays[id] })
		needsParent := m.ReplyTo != "" || wasSplit
		switch {
		case m.ID == "":
			continue
		case first == "":
			first = m.ID
		case !hangsOn && needsParent && m.Topic == "":
			m.References = append(slices.Clone(m.References), first, erased.Pseudonym(part.messages[lost].Key))
		}
		stays[m.ID] = true
	}
}

// keepGrouping pins a family's conversations if they would change. Threading also goes by subjects and
// quotes, which an erasure takes away.
func keepGrouping(family corpus.Family, after []corpus.Message) {
	decisions := slices.DeleteFunc(slices.Clone(family.Decisions), func(d corpus.Decision) bool { return !d.AboutHiding() })
	before := derive.Conversations(corpus.Family{Messages: family.Messages, Decisions: decisions})
	staying := slices.DeleteFunc(slices.Clone(after), func(m corpus.Message) bool { return m.ID == "" })
	if maps.Equal(grouping(before, after), grouping(derive.Conversations(corpus.Family{Messages: staying, Decisions: decisions}), after)) {
		return
	}
	for _, conversation := range before {
		for _, member := range conversation {
			if m := &after[member.Member]; m.ID != "" && m.Topic == "" {
				m.Pin = corpus.ThreadID(conversation[0].Key)
			}
		}
	}
}

// grouping gives each member that stays the lowest one of its conversation.
func grouping(conversations [][]corpus.Message, after []corpus.Message) map[int]int {
	lowest := map[int]int{}
	for _, conversation := range conversations {
		var members []int
		for _, m := range conversation {
			if after[m.Member].ID != "" {
				members = append(members, m.Member)
			}
		}
		slices.Sort(members)
		for _, member := range members {
			lowest[member] = members[0]
		}
	}
	return lowest
}

// Apply makes the erasure, with its threads. The index has them until it follows.
func (p *Plan) Apply(tx *store.Tx) error {
	err := tx.Revise(p.keys, func(family corpus.Family) ([]corpus.Message, error) { return p.revised[family.Messages[0].Key], nil })
	if err != nil {
		return err
	}
	if err := p.decisions.apply(tx); err != nil {
		return err
	}
	p.erasure.Bans = slices.Compact(slices.Sorted(slices.Values(p.erasure.Bans)))
	if err := tx.AddErasure(p.erasure); err != nil {
		return err
	}
	return tx.Refresh(derive.Families)
}
