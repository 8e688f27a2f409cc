package ingest

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/derive"
	"errlore/ingest/erased"
)

var errErased = errors.New("an admin has erased it")

var disguises = strings.NewReplacer(" at ", "@", "(a)", "@", "_at_", "@", " dot ", ".", " ", "", "<", "", ">", "")

// Senders returns the hash of an e-mail address under each of some keys.
func Senders(address string, keys ...[]byte) []string {
	senders := make([]string, len(keys))
	for i, key := range keys {
		senders[i] = base64.RawURLEncoding.EncodeToString(corpus.Sign(key, "sender", disguises.Replace(strings.ToLower(address)))[:9])
	}
	return senders
}

// erasures keeps erased messages and quotes out of one import.
type erasures struct {
	*erased.Filter
	// stamp names the stored erasures in the filter.
	stamp string
	// keys are those of the senders' hashes, which exports bring too.
	keys [][]byte
}

// update stores the safeguards that some items bring, and catches up with any erasure since the last commit.
func (e *erasures) update(tx *store.Tx, items []item, secret []byte) (err error) {
	hasAddress := func(a arrival) bool { return a.address != "" }
	var brought corpus.Safeguards
	for _, it := range items {
		brought.Erasures = append(brought.Erasures, it.prepared.safeguards.Erasures...)
		brought.SenderKeys = append(brought.SenderKeys, it.prepared.safeguards.SenderKeys...)
	}
	if slices.ContainsFunc(items, func(it item) bool { return slices.ContainsFunc(it.prepared.arrivals, hasAddress) }) {
		brought.SenderKeys = append(brought.SenderKeys, secret)
	}
	if err := tx.AddSafeguards(brought); err != nil {
		return err
	}
	if e.keys, err = tx.SenderKeys(); err != nil {
		return err
	}
	stamp, err := tx.ErasureStamp()
	unchanged := e.Filter != nil && stamp == e.stamp
	if err != nil || unchanged {
		return err
	}
	stored, err := tx.Erasures()
	e.Filter, e.stamp = erased.NewFilter(stored...), stamp
	return err
}

// screen marks the arrivals that are erased, and takes their ids out of the others.
func (e *erasures) screen(tx *store.Tx, items []item) (err error) {
	if e.stamp == "" {
		return nil
	}
	var learned corpus.Erasure
	for a := range arrivalsIn(items) {
		a.banned = e.bans(a)
	}
	for _, it := range items {
		for _, a := range it.prepared.arrivals {
			if keyIsSure := len(it.prepared.apart) == 0; a.banned && keyIsSure {
				e.Learn(a.Message, &learned)
			}
		}
	}
	for a := range arrivalsIn(items) {
		if e.Disown(&a.Message) {
			a.digest, a.links = a.Digest(), append(a.links, derive.Links(&a.Message)...)
		}
	}
	if len(learned.Traces) == 0 {
		return nil
	}
	if err = tx.AddErasure(learned); err == nil {
		e.stamp, err = tx.ErasureStamp()
	}
	return err
}

func (e *erasures) bans(a *arrival) bool {
	if a.address == "" {
		return e.Bans(&a.Message)
	}
	m := a.Message
	return slices.ContainsFunc(Senders(a.address, e.keys...), func(sender string) bool {
		m.Sender = sender
		return e.Bans(&m)
	})
}

// familyWords is what has been read of a family's stored messages, to judge the quotes in new ones.
type familyWords struct {
	erased.Others
	read map[store.Member]bool
}

// scrub takes the quotes of erased messages out of an arrival.
func (c *commit) scrub(family *store.Family, arrived *arrival) (err error) {
	changed := c.erasures.Scrub(&arrived.Message, func() *erased.Others {
		if c.words[family] == nil {
			c.words[family] = &familyWords{read: map[store.Member]bool{}}
		}
		words := c.words[family]
		for _, member := range family.Members() {
			if !words.read[member] {
				stored, failure := c.families.Message(member)
				words.read[member], err = true, errors.Join(err, failure)
				words.Add(&stored)
			}
		}
		return &words.Others
	})
	if changed {
		arrived.digest = arrived.Digest()
	}
	return err
}

// decision fits an export's decision to the erasures. Only hiding outlives an erased message.
func (e *erasures) decision(decision corpus.Decision, on []arrival) (_ corpus.Decision, keep bool) {
	keep = decision.AboutHiding() || !e.BansKey(decision.Key)
	if decision.Rekey(e.Key); len(on) > 0 && decision.Text != "" {
		e.ScrubDecision(&decision, on[0].Message)
	}
	return decision, keep
}
