package origin

import (
	"errors"
	"maps"
	"slices"
	"time"

	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/derive"
	"errlore/ingest"
)

// moveBytes is how much text is stored at a time.
const moveBytes = 4 << 20

// move is a change of visibility under way.
type move struct {
	*Plan
	tx    *store.Tx
	staff bool
	// waiting holds size bytes of messages that are yet to be stored.
	waiting []corpus.Message
	size    int
	// gone has the keys that no message is left under.
	gone map[string]bool
	// carried are the decisions that go along, by id. Those in staying also hold where they were.
	carried map[string]corpus.Decision
	staying map[string]bool
}

// FindToMove is Find for the messages that are not yet staff-only, or not yet public. It leaves internal
// notes with the staff, and all of a confidential ticket, whose comments may have come without the mark.
func FindToMove(tx *store.Tx, selects Selector, staff bool) (*Plan, error) {
	if staff {
		return Find(tx, func(m *corpus.Message, o corpus.Origin) bool { return !corpus.IsStaff(m.Key) && selects(m, o) })
	}
	confidential, withheld := map[string]bool{}, map[string]bool{}
	err := tx.EachMessage(func(m *corpus.Message) {
		if m.Internal && m.Position == 0 && m.Topic != "" {
			confidential[m.Topic] = true
		}
	})
	if err != nil {
		return nil, err
	}
	plan, err := Find(tx, func(m *corpus.Message, o corpus.Origin) bool {
		wanted := corpus.IsStaff(m.Key) && selects(m, o)
		internal := m.Internal || confidential[m.Topic]
		if wanted && internal {
			withheld[m.Key] = true
			return false
		}
		return wanted
	})
	plan.Internal = len(withheld)
	return plan, err
}

// Move makes the messages that FindToMove found staff-only or public, with the decisions on them.
func (p *Plan) Move(tx *store.Tx, staff bool) error {
	m := &move{Plan: p, tx: tx, staff: staff, gone: map[string]bool{}, carried: map[string]corpus.Decision{}, staying: map[string]bool{}}
	if err := tx.Revise(p.keys, m.family); err != nil {
		return err
	}
	if err := ingest.Copy(tx, m.waiting, staff); err != nil {
		return err
	}
	if err := m.carryDecisions(); err != nil {
		return err
	}
	for _, audience := range slices.Collect(maps.Keys(p.audiences)) {
		p.audiences[corpus.Audience{Source: audience.Source, Staff: staff}] = true
	}
	return p.finish(tx)
}

func (m *move) family(family corpus.Family) (left []corpus.Message, err error) {
	taken, left := m.take(family)
	m.noteDecisions(family, left)
	for i := range taken {
		m.waiting, m.size = append(m.waiting, taken[i]), m.size+taken[i].Size()
	}
	if m.size >= moveBytes {
		err, m.waiting, m.size = ingest.Copy(m.tx, m.waiting, m.staff), nil, 0
	}
	return left, errors.Join(err, keepHidden(m.tx, family))
}

func (m *move) noteDecisions(family corpus.Family, left []corpus.Message) {
	moves, goes := map[int]bool{}, map[int]bool{}
	for _, remainder := range left {
		moves[remainder.Member], goes[remainder.Member] = true, remainder.ID == ""
	}
	// An Unhide stays behind, where it cannot show a copy that is hidden on the other side.
	portable := slices.DeleteFunc(slices.Clone(family.Decisions), func(d corpus.Decision) bool { return d.AboutHiding() })
	portable = append(portable, derive.Hides(family)...)
	for _, messages := range derive.Conversations(family) {
		someMove := slices.ContainsFunc(messages, func(message corpus.Message) bool { return moves[message.Member] })
		someStay := slices.ContainsFunc(messages, func(message corpus.Message) bool { return !goes[message.Member] })
		for _, decision := range (&corpus.Thread{Messages: messages}).Decided(portable) {
			if m.staying[decision.ID] = m.staying[decision.ID] || someStay; someMove {
				m.carried[decision.ID] = decision
			}
		}
		for _, message := range messages {
			m.gone[message.Key] = goes[message.Member]
		}
	}
}

func (m *move) carryDecisions() error {
	all, err := m.tx.Decisions()
	for _, decision := range all {
		if err != nil {
			break
		}
		if decision.PointsElsewhere() && m.gone[decision.Target] {
			decision.Target = m.rekey(decision.Target)
			err = m.tx.Decide(decision)
		}
		if carried, ok := m.carried[decision.ID]; ok && err == nil {
			err = m.tx.Decide(afterUnhides(m.across(carried, decision.Target), all))
		}
	}
	return err
}

func (m *move) rekey(key string) string { return corpus.ForAudience(m.staff, key) }

// across returns a decision as it is to be on the other side.
func (m *move) across(decision corpus.Decision, pointsTo string) corpus.Decision {
	if decision.Rekey(m.rekey); decision.PointsElsewhere() {
		decision.Target = pointsTo
	}
	if m.staying[decision.ID] {
		decision.ID = twinID(decision.ID)
	}
	return decision
}

// afterUnhides makes a Hide the last word on its messages, whatever was said of their copies on this side.
func afterUnhides(decision corpus.Decision, all []corpus.Decision) corpus.Decision {
	covers := func(key string) bool { return slices.Contains(decision.Covers, key) }
	for _, other := range all {
		if other.Action == corpus.Unhide && !other.At.Before(decision.At) && slices.ContainsFunc(other.Keys(), covers) {
			decision.At = other.At.Add(time.Microsecond)
		}
	}
	return decision
}

// twinID gives a decision's copy an id. The copy's own copy gets the first id back, so moving to and
// fro makes no more of them.
func twinID(id string) string {
	hash, ok := corpus.ParseHash(id)
	if !ok {
		hash = corpus.HashOf(id)
	}
	return (^hash).String()
}
