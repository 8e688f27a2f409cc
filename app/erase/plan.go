// Package erase deletes messages for good, with the quotes of them in other people's messages.
//
// A plan is made in three steps. Bans say which messages go: some that were named, or a person's. Their
// conversations give the traces by which quotes are known, less what others had written before. Then every
// message that shares some of their words is put through the filter that later imports go through too.
package erase

import (
	"slices"
	"time"

	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/derive"
	"errlore/derive/roles"
	"errlore/ingest/erased"
	"errlore/text/ascii"
	"errlore/text/shorten"
)

// Request names what to erase: Messages, or a person by AuthorOf or by Address.
type Request struct {
	// Messages are some messages of the thread Within, or with Whole all of them.
	Messages []corpus.Message
	Whole    bool
	Within   *corpus.Thread
	AuthorOf *corpus.Message
	Address  string
	// Also has the ids of further authors who are the same person.
	Also []string
}

// Summary says what an erasure takes.
type Summary struct {
	// Messages counts all that go, and Recovered those of them that survive only inside quotes.
	Messages, Recovered int
	// Threads counts the threads that lose one.
	Threads int
	// Quoting counts other people's messages, and admins' texts, that lose a quote, a name or a subject.
	Quoting int
	// Authors are whose messages go. Others may be the same person, and stay unless Request.Also names them.
	Authors, Others []Author
	// Undecided says that the request fits several of Others alike, so that the admin must choose.
	Undecided bool
	Samples   []Sample
}

// Sample is the start of one message that goes.
type Sample struct {
	Author, Subject, Text string
	Date                  time.Time
}

const (
	maxSamples  = 5
	sampleBytes = 200
)

// Plan is an erasure that has been worked out. It holds only within the transaction that made it.
type Plan struct {
	Summary
	request Request
	who     *person
	erasure corpus.Erasure
	filter  *erased.Filter
	drafts  *erased.Drafts
	// found has the keys of the messages whose conversations are traced.
	found map[string]bool
	// keys lead to the families that change. revised has the messages that do, by their family's first key.
	keys      []string
	revised   map[string][]corpus.Message
	decisions decisions
	authors   authors
}

// NewPlan works out an erasure, and changes nothing.
func NewPlan(tx *store.Tx, request Request) (*Plan, error) {
	p := &Plan{request: request, who: &person{}, filter: erased.NewFilter(), drafts: erased.NewDrafts(),
		found: map[string]bool{}, revised: map[string][]corpus.Message{}, authors: authors{}}
	if err := p.findTraces(tx); err != nil {
		return nil, err
	}
	if err := p.findChanges(tx); err != nil {
		return nil, err
	}
	p.Authors, p.Others = p.listed(p.authors.where(func(*Author) bool { return true })), p.listed(p.who.doubtful())
	p.Undecided = p.who.undecided
	return p, nil
}

func (p *Plan) listed(authors []*Author) []Author {
	const tagLength = 4
	list := make([]Author, len(authors))
	for i, author := range authors {
		if list[i] = *author; slices.Contains(p.who.typed, author.sender) {
			list[i].Address = p.request.Address
		} else if author.sender != "" {
			list[i].Address = "#" + corpus.HashOf(author.sender).String()[:tagLength]
		}
	}
	return list
}

func (p *Plan) ban(bans ...corpus.Hash) { p.filter.Extend(&p.erasure, corpus.Erasure{Bans: bans}) }

// findTraces reads the conversations that hold a named message, or one of the person's or a quote of it.
func (p *Plan) findTraces(tx *store.Tx) (err error) {
	var keys []string
	if p.request.Within != nil {
		keys = append(keys, p.request.Within.Root().Key)
	}
	for _, m := range p.request.Messages {
		if !m.Recovered {
			p.ban(erased.CopyBans(&m)...)
		}
	}
	if p.request.Messages != nil {
		return p.traceFamilies(tx, keys)
	}
	if p.who, err = findPerson(tx, p.request); err != nil {
		return err
	}
	p.ban(p.who.bans()...)
	err = tx.EachMessage(func(m *corpus.Message) {
		if p.filter.BansAuthor(m) || p.who.signed(m) {
			keys = append(keys, m.Key)
			p.ban(erased.CopyBans(m)...)
		} else if p.who.names.QuotedIn(m) {
			keys = append(keys, m.Key)
		}
	})
	if err != nil {
		return err
	}
	return p.traceFamilies(tx, keys)
}

func (p *Plan) traceFamilies(tx *store.Tx, keys []string) error {
	return tx.EachFamily(keys, func(family corpus.Family) error {
		for i := range family.Messages {
			p.found[family.Messages[i].Key] = true
		}
		p.banNames(family.Messages)
		for _, conversation := range derive.Conversations(family) {
			p.trace(conversation, family.Decisions)
		}
		return nil
	})
}

// banNames bans the ids of a family's erased messages and, with a whole thread, their topic. It leaves
// those that a message which stays has too: a stranger's under the same id, or a part that was split off.
func (p *Plan) banNames(messages []corpus.Message) {
	var going []corpus.Message
	keyStays, topicStays := map[string]bool{}, map[string]bool{"": true}
	for _, m := range messages {
		if p.filter.Bans(&m) {
			going = append(going, m)
		} else {
			keyStays[m.Key], topicStays[m.Topic] = true, true
		}
	}
	for _, m := range going {
		if keyStays[m.Key] {
			p.ban(erased.SharedIDBan(m.Key))
		} else {
			p.ban(erased.IDBan(m.Key))
		}
		if p.request.Whole && !topicStays[m.Topic] {
			p.ban(erased.TopicBan(m.Topic))
		}
	}
}

func (p *Plan) trace(conversation []corpus.Message, decisions []corpus.Decision) {
	conversation = roles.Annotate(conversation)
	going := p.goingIn(conversation)
	if len(going) == 0 {
		return
	}
	p.Threads++
	var titles []string
	for _, decision := range (&corpus.Thread{Messages: conversation}).Decided(decisions) {
		if decision.Action == corpus.Retitle {
			titles = append(titles, decision.Text)
		}
	}
	p.drafts.Add(conversation, going, p.who.names, titles)
	for i := range conversation {
		if going[i] {
			p.count(&conversation[i])
		}
	}
}

// goingIn returns the places of the messages that go from a conversation.
func (p *Plan) goingIn(conversation []corpus.Message) map[int]bool {
	going, staying := map[int]bool{}, map[string]bool{}
	for i := range conversation {
		if m := &conversation[i]; !m.Recovered && p.filter.Bans(m) {
			going[i] = true
		} else if !m.Recovered {
			staying[erased.NameOf(m.Author).Key()] = true
		}
	}
	takesPart := len(going) > 0
	for i := range conversation {
		m, name := &conversation[i], erased.NameOf(conversation[i].Author)
		theirName := p.who.names.Has(name) && !staying[name.Key()]
		surelyThem := takesPart || p.filter.BansQuotesOf(name, m)
		theirs := theirName && surelyThem
		goes := theirs || p.wasNamed(m)
		if m.Recovered && goes {
			going[i] = true
		}
	}
	return going
}

// wasNamed reports whether the request points at a recovered message. Its id is unique only within its topic.
func (p *Plan) wasNamed(m *corpus.Message) bool {
	same := func(named corpus.Message) bool { return named.ID == m.ID && named.Text == m.Text }
	if p.request.AuthorOf != nil {
		return same(*p.request.AuthorOf)
	}
	return slices.ContainsFunc(p.request.Messages, same)
}

// count notes a message that goes. The samples make room for each new author's first.
func (p *Plan) count(m *corpus.Message) {
	if p.authors.add(m); m.Recovered {
		p.Messages, p.Recovered = p.Messages+1, p.Recovered+1
	}
	sample := Sample{Author: m.Author, Subject: m.Subject, Date: m.Date, Text: shorten.Text(ascii.Squeeze(m.Evidence()), sampleBytes)}
	if p.authors[authorID(m)].Messages == 1 && len(p.Samples) == maxSamples {
		p.Samples = p.Samples[1:]
	}
	if len(p.Samples) < maxSamples {
		p.Samples = append(p.Samples, sample)
	}
}
