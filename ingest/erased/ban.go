// Package erased knows erased messages, and quotes of them, by hashes. An erasure uses it to find what
// must go, and an import to keep that out. Package app/erase plans and makes erasures.
package erased

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"errlore/corpus"
	"errlore/text"
)

// The bans are stored, so their spelling never changes. Each holds among public and staff-only messages alike.

func ban(parts ...string) corpus.Hash { return corpus.HashOf(strings.Join(parts, "\n")) }

func plainKey(key string) string { return corpus.ForAudience(false, corpus.SharedID(key)) }

// keyBan keeps out whatever comes under a key.
func keyBan(key string) corpus.Hash { return corpus.HashOf(plainKey(key)) }

// IDBan has a Message-ID replaced in the replies that name it.
func IDBan(key string) corpus.Hash { return ban("id", plainKey(key)) }

// TopicBan keeps a forum's topic out.
func TopicBan(topic string) corpus.Hash { return corpus.HashOf("topic:" + topic) }

// SenderBan keeps out all that comes from an address.
func SenderBan(sender string) corpus.Hash { return corpus.HashOf("sender:" + sender) }

// NameBan keeps out one of the people who share an address.
func NameBan(sender string, name Name) corpus.Hash { return ban("name", sender, name.Key()) }

// AliasBans keep out what comes from an address under any word of a name, or under a nickname. If the
// address turns out to be shared, the other people get in.
func AliasBans(sender string, name Name) []corpus.Hash {
	bans := []corpus.Hash{ban("alias", sender)}
	for _, word := range name {
		bans = append(bans, ban("alias", sender, word))
	}
	return bans
}

// UserBan keeps out an author who has no address, by the name that is theirs on one source.
func UserBan(source, author string) corpus.Hash {
	return corpus.HashOf("author:" + source + "/" + author)
}

// QuoteBan keeps out the quotes that are attributed to a name: anywhere for a full name, and else on one source.
func QuoteBan(source string, name Name) corpus.Hash {
	if name.Full() {
		source = ""
	}
	return ban("quote", source, name.Key())
}

// How many of its first words know a message again, and how few say nothing.
const (
	openingWords = 24
	minOpening   = 8
)

// CopyBans keep out the copies of one message, but no other message under its Message-ID.
func CopyBans(m *corpus.Message) []corpus.Hash {
	key, name := plainKey(m.Key), NameOf(m.Author).Key()
	bans := []corpus.Hash{keyBan(key)}
	if !m.Kind.Editable() {
		// Archives rewrite time zones.
		moment := fmt.Sprint(m.Date.Unix() % 900)
		bans = []corpus.Hash{ban("mail", key, name, moment)}
		if m.Sender != "" && name == "" {
			bans = []corpus.Hash{ban("mail", key, m.Sender, moment)}
		}
	}
	if opening := openingOf(m); opening != "" {
		bans = append(bans, ban("opening", key, opening))
		if name != "" && !m.Date.IsZero() {
			bans = append(bans, ban("opening", name, m.Date.UTC().Format(time.DateTime), opening))
		}
	}
	return bans
}

func openingOf(m *corpus.Message) string {
	words := make([]string, 0, openingWords)
	for word := range strings.FieldsFuncSeq(m.Text, isGap) {
		if words = append(words, word); len(words) == openingWords {
			break
		}
	}
	if len(words) < minOpening {
		return ""
	}
	return strings.ToLower(strings.Join(words, " "))
}

// bansOnAuthor returns every hash under which a message's author may have been erased.
func bansOnAuthor(m *corpus.Message) (bans []corpus.Hash) {
	name := NameOf(m.Author)
	if m.Sender != "" {
		aliases := AliasBans(m.Sender, name)
		if name.Full() {
			aliases = aliases[1:]
		}
		bans = append(aliases, SenderBan(m.Sender), NameBan(m.Sender, name))
	}
	// An address inside the author's name did not always count as the sender's.
	knownByName := m.Sender == "" || strings.Contains(m.Author, text.MaskedAddress)
	if knownByName && len(name) > 0 {
		for _, place := range m.Places {
			bans = append(bans, UserBan(place.Source, m.Author))
		}
	}
	return bans
}

// pseudonymDomain ends the id that stands for an erased Message-ID, which may hold its author's name.
const pseudonymDomain = "@erased.invalid"

// Pseudonym returns the id that replies give an erased mail, by which they still belong together.
func Pseudonym(key string) string { return keyBan(key).String() + pseudonymDomain }

// Scrubbed reports whether an erasure has changed a message, so that no other copy may replace it.
func Scrubbed(m *corpus.Message) bool {
	isPseudonym := func(id string) bool { return strings.HasSuffix(id, pseudonymDomain) }
	return strings.Contains(m.Text, Mark) || isPseudonym(m.ReplyTo) || slices.ContainsFunc(m.References, isPseudonym)
}
