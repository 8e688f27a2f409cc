package erased

import (
	"iter"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/derive"
)

// ownTies returns the names that a message gives to its conversation.
func ownTies(m *corpus.Message) []corpus.Hash {
	if m.Topic == "" {
		return []corpus.Hash{keyBan(m.Key)}
	}
	return []corpus.Hash{keyBan(m.Key), TopicBan(m.Topic)}
}

// tiesOn returns the names under which a message's conversation may be known.
func tiesOn(m *corpus.Message) []corpus.Hash {
	ties := ownTies(m)
	for _, id := range append([]string{m.ReplyTo}, m.References...) {
		if pseudonym, ok := strings.CutSuffix(id, pseudonymDomain); ok {
			tie, _ := corpus.ParseHash(pseudonym)
			ties = append(ties, tie)
		} else if id != "" {
			ties = append(ties, keyBan(m.KeyOf(id)))
		}
	}
	return ties
}

// hintsOf returns the ties that are not enough by themselves: strangers choose the same subjects, and
// people take part in many conversations.
func hintsOf(m *corpus.Message) (hints []corpus.Hash) {
	if derive.SubjectKey(m.Subject) != "" {
		hints = append(hints, subjectTie(m.Subject))
	}
	if len(NameOf(m.Author)) > 0 {
		hints = append(hints, partTie(m))
	}
	return hints
}

func partTie(m *corpus.Message) corpus.Hash { return ban("took part", NameOf(m.Author).Key()) }

func subjectTie(subject string) corpus.Hash { return ban("subject", derive.SubjectKey(subject)) }

func subjectHash(seed uint64, subject string) corpus.Hash {
	return hashText(seed, []byte("# "+derive.SubjectKey(subject)))
}

func nameHash(seed uint64, name string) corpus.Hash { return hashText(seed, []byte("= "+name)) }

// trace reads a corpus.Trace.
type trace struct{ corpus.Trace }

func has(sorted []corpus.Hash, hash corpus.Hash) bool {
	_, found := slices.BinarySearch(sorted, hash)
	return found
}

func (t *trace) match(words []word) match {
	return matchWords(words, t.Seed, func(phrase corpus.Hash) bool { return has(t.Phrases, phrase) })
}

// runs yields where each run of words starts and ends in which every phrase is the trace's. No run
// leads from a quote into the paragraph that answers it, or back.
func (t *trace) runs(words []word) iter.Seq2[int, int] {
	goesOn := func(phrase []word) bool {
		return !changesVoice(phrase[0], phrase[1]) && !changesVoice(phrase[1], phrase[2]) && has(t.Phrases, hashWords(t.Seed, phrase))
	}
	return func(yield func(int, int) bool) {
		start := 0
		for i := 0; i+phraseWords <= len(words)+1; i++ {
			if i+phraseWords <= len(words) && goesOn(words[i:i+phraseWords]) {
				continue
			}
			if i > start && !yield(start, i+phraseWords-1) {
				return
			}
			start = i + 1
		}
	}
}

func changesVoice(w, next word) bool {
	return w.line.Depth != next.line.Depth && w.line.End != next.line.Start
}

// hasProse reports whether a run of its words holds some of a sentence. Traces of the first format do not say.
func (t *trace) hasProse(run []word) bool {
	if t.Seed != 0 {
		return isProse(run[len(run)/2].line)
	}
	for i := 0; i+anchorWords <= len(run); i++ {
		if has(t.Anchors, hashWords(0, run[i:i+anchorWords])) {
			return true
		}
	}
	return false
}

// erases reports whether a name is that of a person who was erased from the conversation.
func (t *trace) erases(name Name) bool {
	known := has(t.Phrases, nameHash(t.Seed, name.Key())) || has(t.Phrases, nameHash(t.Seed, strings.Join(name, " ")))
	return known && len(name) > 0
}

// mayName reports whether a word may be in the name of one of its authors.
func (t *trace) mayName(word string) bool {
	return len(t.Authors) == 0 || has(t.Authors, nameHash(0, word))
}

// excludes reports whether a name is surely none of its authors'.
func (t *trace) excludes(name Name) bool { return name.Full() && !slices.ContainsFunc(name, t.mayName) }

// precedes takes a trace with no date for the latest.
func (t *trace) precedes(other *trace) bool {
	isEarlier := other.Since.IsZero() || t.Since.Before(other.Since)
	return isEarlier && !t.Since.IsZero()
}

// postdates reports whether a message is too old to quote the erased ones, even by a wrong clock.
func (t *trace) postdates(m *corpus.Message) bool {
	return writtenAt(m) < t.Since.AddDate(0, 0, -1).Unix()
}

// isRecentFor reports whether a message may have been written within a month of the erased ones.
func (t *trace) isRecentFor(m *corpus.Message) bool {
	return t.Since.IsZero() || writtenAt(m) == latest || m.Date.Before(t.Since.AddDate(0, 1, 0))
}

// latest is after any date, with room to count on.
const latest = 1 << 62

// writtenAt takes a message with no date to go by for the latest.
func writtenAt(m *corpus.Message) int64 {
	if m.Date.IsZero() || isScrap(m) {
		return latest
	}
	return m.Date.Unix()
}
