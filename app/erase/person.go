package erase

import (
	"cmp"
	"maps"
	"slices"

	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/ingest"
	"errlore/ingest/erased"
	"errlore/ingest/mail"
)

// Author is one name under one address or, with no address, on one source.
type Author struct {
	// ID names the author in Request.Also.
	ID, Name string
	// Address is the one that the admin gave, or a tag that tells addresses apart: only their hashes are stored.
	Address  string
	Sources  []string
	Messages int

	sender string
	name   erased.Name
	// spellings are the ways in which the name was written.
	spellings []string
	onForum   bool
}

// authors tallies messages by their Author.
type authors map[string]*Author

func authorID(m *corpus.Message) string {
	if m.Sender != "" {
		return erased.NameBan(m.Sender, erased.NameOf(m.Author)).String()
	}
	return erased.UserBan(m.Place().Source, m.Author).String()
}

func (all authors) add(m *corpus.Message) {
	id := authorID(m)
	if all[id] == nil {
		all[id] = &Author{ID: id, Name: m.Author, sender: m.Sender, name: erased.NameOf(m.Author), onForum: m.Kind.Posted()}
	}
	a := all[id]
	a.Messages++
	a.spellings = appendNew(a.spellings, m.Author)
	for _, place := range m.Places {
		a.Sources = appendNew(a.Sources, place.Source)
	}
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// where returns some of the authors, the busiest first.
func (all authors) where(wanted func(*Author) bool) []*Author {
	found := slices.DeleteFunc(slices.Collect(maps.Values(all)), func(a *Author) bool { return !wanted(a) })
	slices.SortFunc(found, func(a, b *Author) int { return cmp.Or(b.Messages-a.Messages, cmp.Compare(a.ID, b.ID)) })
	return found
}

// person is whom an erasure is about.
type person struct {
	all authors
	// own are the person's, and offered those that may be, for the admin to say.
	own, offered []*Author
	// names are those of own.
	names erased.Names
	// typed are the hashes of the address that the admin gave.
	typed []string
	// undecided says that the request fits several people alike.
	undecided bool
}

func findPerson(tx *store.Tx, request Request) (*person, error) {
	p := &person{all: authors{}}
	if err := tx.EachMessage(p.all.add); err != nil {
		return nil, err
	}
	keys, err := tx.SenderKeys()
	if err != nil {
		return nil, err
	}
	switch start := request.AuthorOf; {
	case start == nil:
		for _, form := range mail.Disguises(request.Address) {
			p.typed = append(p.typed, ingest.Senders(form, keys...)...)
		}
		p.takeAddress(p.all.where(func(a *Author) bool { return slices.Contains(p.typed, a.sender) }))
		p.undecided = len(p.offered) > 0
	case start.Recovered:
		p.takeQuoted(start)
	case p.all[authorID(start)] == nil:
		return nil, corpus.ErrNotFound
	default:
		p.take(p.all[authorID(start)])
	}
	p.takeNamesakes()
	return p, p.takeChosen(request.Also)
}

// take takes an author, with the other names under their address unless that is shared.
func (p *person) take(author *Author) {
	if author.sender != "" {
		p.takeAddress(p.at(author.sender))
	}
	p.include(author)
}

func (p *person) at(sender string) []*Author {
	return p.all.where(func(a *Author) bool { return a.sender == sender })
}

func (p *person) takeAddress(names []*Author) {
	if isShared(names) {
		p.offered = appendNew(p.offered, names...)
	} else {
		p.include(names...)
	}
}

func (p *person) include(some ...*Author) {
	for _, author := range slices.DeleteFunc(some, p.owns) {
		p.own = append(p.own, author)
		for _, spelling := range author.spellings {
			p.names = append(p.names, erased.Forms(spelling)...)
		}
	}
}

func (p *person) owns(a *Author) bool { return slices.Contains(p.own, a) }

func (p *person) doubtful() []*Author { return slices.DeleteFunc(slices.Clone(p.offered), p.owns) }

// isShared tells a relay, by the names under it, from an address whose owner also has a nickname or two.
func isShared(names []*Author) bool {
	const maxNicknames = 2
	var full, nicknames []erased.Name
	for _, author := range names {
		if author.name.Full() && !slices.ContainsFunc(full, author.name.Resembles) {
			full = append(full, author.name)
		}
	}
	for _, author := range names {
		if len(author.name) == 1 && !slices.ContainsFunc(full, author.name.Resembles) {
			nicknames = append(nicknames, author.name)
		}
	}
	if len(full) == 0 {
		return len(nicknames) > 1
	}
	return len(full) > 1 || len(nicknames) > maxNicknames
}

// takeQuoted finds the author of a message that survives only in a quote, and so has only a name.
func (p *person) takeQuoted(m *corpus.Message) {
	quoted := &Author{Name: m.Author, name: erased.NameOf(m.Author), spellings: []string{m.Author}}
	for _, place := range m.Places {
		quoted.Sources = append(quoted.Sources, place.Source)
	}
	p.include(quoted)
	namesakes := p.all.where(func(a *Author) bool { return quoted.isNamesake(a) && quoted.sharesSource(a) })
	if p.undecided = len(namesakes) > 1; len(namesakes) == 1 {
		p.take(namesakes[0])
	}
}

func (a *Author) sharesSource(other *Author) bool {
	return slices.ContainsFunc(a.Sources, func(source string) bool { return slices.Contains(other.Sources, source) })
}

// isNamesake compares nicknames only within a source.
func (a *Author) isNamesake(other *Author) bool {
	inReach := a.name.Full() || a.sharesSource(other)
	return len(a.name) > 0 && a.name.Key() == other.name.Key() && inReach
}

func (p *person) namesakes() []*Author {
	return p.all.where(func(a *Author) bool { return !p.owns(a) && slices.ContainsFunc(p.own, a.isNamesake) })
}

// takeNamesakes takes the person's mail of which an archive gave no address. The same name under
// another address, or on a forum, may be someone else's.
func (p *person) takeNamesakes() {
	namesakes := p.namesakes()
	for _, author := range namesakes {
		rival := func(a *Author) bool { return a.sender != "" && a.sharesSource(author) }
		bareMail := author.sender == "" && !author.onForum && author.name.Full()
		if bareMail && slices.ContainsFunc(p.own, author.sharesSource) && !slices.ContainsFunc(namesakes, rival) {
			p.include(author)
		} else {
			p.offered = appendNew(p.offered, author)
		}
	}
}

func (p *person) takeChosen(ids []string) error {
	for _, id := range ids {
		author := p.all[id]
		if author == nil {
			return corpus.Invalid("there is no author %q; take the ids from a preview", id)
		}
		p.take(author)
	}
	if len(ids) > 0 {
		p.undecided = false
		p.takeNamesakes()
	}
	return nil
}

// signed reports whether a scrap of mail is the person's: the first name in it that anyone on its source
// would sign with is theirs alone.
func (p *person) signed(m *corpus.Message) bool {
	names := erased.Signatures(m)
	signs := func(a *Author) bool {
		return slices.Contains(a.Sources, m.Place().Source) && slices.ContainsFunc(names, a.wouldSign)
	}
	if len(names) == 0 || !slices.ContainsFunc(p.own, signs) {
		return false
	}
	candidates := p.all.where(signs)
	for _, name := range names {
		if signers := slices.DeleteFunc(slices.Clone(candidates), func(a *Author) bool { return !a.wouldSign(name) }); len(signers) > 0 {
			return p.ownsAll(signers)
		}
	}
	return false
}

func (a *Author) wouldSign(name erased.Name) bool {
	if name.Full() {
		return a.name.Key() == name.Key()
	}
	return slices.Contains(a.name, name[0])
}

func (p *person) ownsAll(some []*Author) bool {
	return !slices.ContainsFunc(some, func(a *Author) bool { return !p.owns(a) })
}

// bans returns those that keep the person out, and nobody else.
func (p *person) bans() (bans []corpus.Hash) {
	namesakes := p.namesakes()
	for _, author := range p.own {
		bans = append(bans, p.addressBans(author)...)
		for _, source := range author.Sources {
			bans = append(bans, author.nameBans(source, slices.ContainsFunc(namesakes, author.isNamesake))...)
		}
	}
	return bans
}

func (a *Author) nameBans(source string, hasNamesake bool) (bans []corpus.Hash) {
	knownByName, nameIsTheirs := a.sender == "" && a.ID != "", !hasNamesake && a.name.Full()
	for _, spelling := range a.spellings {
		if knownByName || nameIsTheirs {
			bans = append(bans, erased.UserBan(source, spelling))
		}
		for _, name := range erased.Forms(spelling) {
			if !hasNamesake {
				bans = append(bans, erased.QuoteBan(source, name))
			}
		}
	}
	return bans
}

func (p *person) addressBans(author *Author) []corpus.Hash {
	if author.sender == "" {
		return nil
	}
	bans := []corpus.Hash{erased.NameBan(author.sender, author.name)}
	switch {
	case !p.ownsAll(p.at(author.sender)):
		return bans
	case slices.Contains(p.typed, author.sender):
		for _, sender := range p.typed {
			bans = append(bans, erased.SenderBan(sender))
		}
		return bans
	}
	return append(bans, erased.AliasBans(author.sender, author.name)...)
}
