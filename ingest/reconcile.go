package ingest

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"errlore/corpus"
	"errlore/derive"
	"errlore/ingest/erased"
	"errlore/text"
	"errlore/text/ascii"
)

// sameMessage tells copies of one message from different messages that share a Message-ID. Copies
// differ in what each list and archive added, scrubbed or disguised.
func sameMessage(a, b *corpus.Message) bool {
	switch {
	case a.Kind.Editable(), maskedOtherwise(a, b), decodedOtherwise(a, b):
		return true
	case a.Author == b.Author && sameTime(a, b) && eitherScrubbed(a, b):
		return true
	case a.Author != b.Author && a.Fidelity == b.Fidelity && !sameSubject(a, b):
		return false
	case a.Text == b.Text, body(a.Text) == body(b.Text) && sameHeaders(a, b):
		return true
	}
	fewer, more := bodyWords(garbledLike(a.Text, b.Text)), bodyWords(garbledLike(b.Text, a.Text))
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	missing := missingFrom(more, fewer)
	switch {
	case a.Fidelity != b.Fidelity:
		return sameHeaders(a, b) || 4*missing <= len(fewer)
	case hasOwnWord(fewer, more) && hasOwnWord(more, fewer):
		return false
	case sameHeaders(a, b):
		return 12*missing <= len(fewer)
	}
	return 50*(missing+len(more)-len(fewer)) <= len(fewer)
}

// eitherScrubbed says that the texts of two copies cannot be compared, since an erasure has cut one.
func eitherScrubbed(a, b *corpus.Message) bool { return erased.Scrubbed(a) || erased.Scrubbed(b) }

// maskedOtherwise reports whether two messages differ only in what masking hid of the first, as when it
// was stored under older rules.
func maskedOtherwise(stored, arrived *corpus.Message) bool {
	return stored.Date.Equal(arrived.Date) && text.MayHide(stored.Author, arrived.Author) &&
		text.MayHide(stored.Subject, arrived.Subject) && text.MayHide(stored.Text, arrived.Text)
}

// decodedOtherwise reports whether two messages of one moment differ only in the letters that a wrong charset garbles.
func decodedOtherwise(a, b *corpus.Message) bool {
	return !a.Date.IsZero() && a.Date.Equal(b.Date) &&
		onlyASCII(a.Subject) == onlyASCII(b.Subject) && text.MayHide(onlyASCII(a.Text), onlyASCII(b.Text))
}

func onlyASCII(words string) string { return replaceWide(words, -1) }

// replaceWide is strings.Map with one rune for all that are outside ASCII.
func replaceWide(words string, with rune) string {
	if !ascii.Wide.Any(words) {
		return words
	}
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return with
		}
		return r
	}, words)
}

// missingFrom counts the wanted words that a set lacks.
func missingFrom(set, wanted map[string]bool) (missing int) {
	for word := range wanted {
		if !set[word] {
			missing++
		}
	}
	return missing
}

// garbledLike gives a text as an archive would have that wrote the other with "?" for all but ASCII.
func garbledLike(text, other string) string {
	if !strings.Contains(other, "?") || ascii.Wide.Any(other) {
		return text
	}
	return replaceWide(text, '?')
}

// hasOwnWord reports whether words has a plain word that others lacks. Lists and archives add, cut
// and garble, but they never put one plain word in the place of another.
func hasOwnWord(words, others map[string]bool) bool {
	for word := range words {
		if !others[word] && !strings.ContainsFunc(word, notPlain) {
			return true
		}
	}
	return false
}

func notPlain(r rune) bool {
	plain := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.", r)
	return r > unicode.MaxASCII || !plain
}

func sameHeaders(a, b *corpus.Message) bool { return sameTime(a, b) && sameSubject(a, b) }

// sameTime compares dates by the quarter hour's remainder, since archives rewrite time zones.
func sameTime(a, b *corpus.Message) bool {
	return a.Date.IsZero() || b.Date.IsZero() || (a.Date.Unix()-b.Date.Unix())%900 == 0
}

func sameSubject(a, b *corpus.Message) bool {
	return a.Subject == "" || b.Subject == "" || derive.SubjectKey(a.Subject) == derive.SubjectKey(b.Subject)
}

// listAdditions start the lines from which a list or its archive has had a hand in the text.
var listAdditions = []string{
	"__________", "-------------- next part", "An embedded and charset", "An HTML attachment was", "A non-text attachment was",
	"To unsubscribe",
}

// body returns a text down to any footer.
func body(text string) string {
	end := 0
	for line := range strings.Lines(text) {
		if line == "-- \n" || slices.ContainsFunc(listAdditions, func(start string) bool { return strings.HasPrefix(line, start) }) {
			break
		}
		end += len(line)
	}
	return strings.TrimSpace(text[:end])
}

// bodyWords leaves out the words that are masked, or that an archive may have garbled.
func bodyWords(whole string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(body(whole)) {
		masked := strings.Contains(word, "]") && text.Shown(word) < len(word)
		word = strings.TrimFunc(word, unicode.IsPunct)
		if word != "" && !masked && !strings.ContainsAny(word, "@?<>") {
			words[word] = true
		}
	}
	return words
}

// storedWins chooses between two copies. Mail never changes, so the better copy wins whichever came
// first. A forum post can be edited, so the later wins, unless it is in a worse form.
func storedWins(stored, arrived *corpus.Message) bool {
	if stored.Kind.Editable() {
		return stored.Fidelity > arrived.Fidelity
	}
	return eitherScrubbed(stored, arrived) || compareCopies(stored, arrived) >= 0
}

// reconcile makes one message of two copies: the one that wins, with what only the other has.
func reconcile(stored, arrived corpus.Message, whole bool) corpus.Message {
	best, other := arrived, stored
	if storedWins(&stored, &arrived) {
		best, other = stored, arrived
	}
	best.Kind, best.Pin = stored.Kind, stored.Pin
	best.Internal = stored.Internal || arrived.Internal // not every export shows the mark
	if best.Topic == "" && other.Topic != "" && other.Position == 0 {
		best.Subject, best.OwnSubject = "", other.OwnSubject // the thread was given with its title
	}
	best.Topic, best.Position = placeInTopic(&best, &other)
	best.Subject, best.Author = cmp.Or(best.Subject, other.Subject), cmp.Or(best.Author, other.Author)
	best.Sender, best.ReplyTo = cmp.Or(best.Sender, other.Sender), cmp.Or(best.ReplyTo, other.ReplyTo)
	if arrived.Topic == "" && arrived.Text == stored.Text && arrived.Fidelity == stored.Fidelity {
		best.ReplyTo = cmp.Or(arrived.ReplyTo, best.ReplyTo) // the same header, which an older errlore may have misread
	}
	best.License, best.Person = cmp.Or(best.License, other.License), cmp.Or(best.Person, other.Person)
	if best.Date.IsZero() {
		best.Date = other.Date
	}
	if len(best.References) == 0 {
		best.References = other.References
	}
	if best.Kind == corpus.Mail && attachedText(&other) > attachedText(&best) {
		best.Attachments = other.Attachments
	}
	best.Places = unitePlaces(best.Places, other.Places)
	best.SetOrigins(append(stored.Brought(), arrived.Brought()...))
	// Feeds and later pages do not show the mark, so only a reading of the whole topic can lift it.
	lifts := whole && arrived.Fidelity >= stored.Fidelity
	stays := stored.Accepted && !lifts
	best.Accepted = arrived.Accepted || stays
	return best
}

// placeInTopic keeps a position with the topic that it counts in. A post's topic at its forum, which
// its key names, outranks the thread of an export.
func placeInTopic(best, other *corpus.Message) (topic string, position int) {
	switch {
	case best.Topic == other.Topic:
		return best.Topic, cmp.Or(best.Position, other.Position)
	case best.Topic == "", other.Topic != "" && strings.HasSuffix(other.Key, other.Topic+"/"+other.ID):
		return other.Topic, other.Position
	}
	return best.Topic, best.Position
}

// compareCopies is positive when a is the better copy of a mail.
func compareCopies(a, b *corpus.Message) int {
	return cmp.Or(
		cmp.Compare(min(1, len(body(a.Text))), min(1, len(body(b.Text)))),
		cmp.Compare(a.Fidelity, b.Fidelity),
		cmp.Compare(shown(a), shown(b)),
		cmp.Compare(len(a.References), len(b.References)),
		cmp.Compare(a.Text, b.Text), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Author, b.Author), b.Date.Compare(a.Date),
	)
}

// shown is how much of a message's words neither masking nor a wrong charset has taken.
func shown(m *corpus.Message) int { return legible(m.Subject) + legible(m.Author) + legible(m.Text) }

func legible(words string) int {
	// A misread letter takes more bytes than the right one, which must not make it the better copy.
	misread := 5*strings.Count(words, "â€") + 2*strings.Count(words, "Ã\xc2") + 2*strings.Count(words, "\ufffd")
	return text.Shown(words) - misread
}

func attachedText(m *corpus.Message) (size int) {
	for _, file := range m.Attachments {
		size += 1 + legible(file.Name) + legible(file.Text)
	}
	return size
}

// edited reports whether a forum post has changed in a way that its readers would see.
func edited(stored, updated *corpus.Message) bool {
	differs := stored.Text != updated.Text || stored.Accepted != updated.Accepted
	return stored.Kind.Editable() && stored.Fidelity == updated.Fidelity && differs
}

// unitePlaces keeps one place for each source, with the first address that either list gives it.
func unitePlaces(preferred, others []corpus.Place) []corpus.Place {
	places := slices.Clone(preferred)
	for _, place := range others {
		if i := slices.IndexFunc(places, func(p corpus.Place) bool { return p.Source == place.Source }); i >= 0 {
			places[i].URL = cmp.Or(places[i].URL, place.URL)
		} else {
			places = append(places, place)
		}
	}
	slices.SortFunc(places, func(a, b corpus.Place) int { return cmp.Compare(a.Source, b.Source) })
	return places
}
