// Package origin finds the messages that one source has brought, and deletes them or changes who may
// read them. A message that another source has brought too stays as it is for that one.
package origin

import (
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/derive"
)

// Selector reports whether one of a message's origins is the source's.
type Selector func(*corpus.Message, corpus.Origin) bool

// Count counts the messages of a source.
type Count struct {
	// Messages are those that it alone has brought, and Shared those that another source has too.
	Messages, Shared int
	// Internal are the further ones that stay staff-only when it is made public.
	Internal int
}

// Plan is what a source has brought. It holds only within the transaction that made it.
type Plan struct {
	Count
	selects Selector
	keys    []string
	// audiences has those of the selected messages, each true if other messages have it too.
	audiences corpus.Audiences
}

// Find reads every stored message, and changes nothing.
func Find(tx *store.Tx, selects Selector) (*Plan, error) {
	p, others := &Plan{selects: selects, audiences: corpus.Audiences{}}, corpus.Audiences{}
	err := tx.EachMessage(func(m *corpus.Message) {
		own, rest := p.divide(m)
		note(p.audiences, m, own)
		note(others, m, rest)
		if len(own) == 0 {
			return
		}
		if p.keys = append(p.keys, m.Key); len(rest) == 0 {
			p.Messages++
		} else {
			p.Shared++
		}
	})
	for audience := range p.audiences {
		p.audiences[audience] = others[audience]
	}
	return p, err
}

func note(audiences corpus.Audiences, m *corpus.Message, origins []corpus.Origin) {
	for _, origin := range origins {
		audiences[corpus.Audience{Source: origin.Source, Staff: corpus.IsStaff(m.Key)}] = true
	}
}

func (p *Plan) divide(m *corpus.Message) (own, rest []corpus.Origin) {
	for _, origin := range m.Brought() {
		if p.selects(m, origin) {
			own = append(own, origin)
		} else {
			rest = append(rest, origin)
		}
	}
	return own, rest
}

// Purge deletes the messages. Unlike an erasure, it lets them be imported again, and keeps their decisions for then.
func (p *Plan) Purge(tx *store.Tx) error {
	err := tx.Revise(p.keys, func(family corpus.Family) ([]corpus.Message, error) {
		_, left := p.take(family)
		return left, keepHidden(tx, family)
	})
	if err != nil {
		return err
	}
	return p.finish(tx)
}

// keepHidden comes before taking messages from a family, whose threads may then fall apart.
func keepHidden(tx *store.Tx, family corpus.Family) error {
	if len(family.Decisions) == 0 {
		return nil
	}
	return tx.Decide(derive.Hides(family)...)
}

// take returns the source's copies of a family's messages, and what is left in their places.
func (p *Plan) take(family corpus.Family) (taken, left []corpus.Message) {
	for _, m := range family.Messages {
		own, rest := p.divide(&m)
		if len(own) == 0 {
			continue
		}
		remainder := corpus.Message{Member: m.Member}
		if len(rest) > 0 {
			remainder = m
			remainder.SetOrigins(rest)
		}
		m.SetOrigins(own)
		taken, left = append(taken, m), append(left, remainder)
	}
	return taken, left
}

func (p *Plan) finish(tx *store.Tx) error {
	if err := tx.SetAudiences(p.audiences); err != nil {
		return err
	}
	return tx.Refresh(derive.Families)
}
