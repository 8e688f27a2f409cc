package erased

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"errlore/corpus"
	"errlore/internal/lazy"
	"errlore/text"
	"errlore/text/ascii"
	"errlore/text/lines"
)

// Name holds the words of a person's name: the given name first, in lower case, and without accents,
// titles, initials or remarks. It is empty for an author who is nobody in particular.
type Name []string

var (
	remark   = lazy.Regexp(`\(.*\)|\[.*\]|<.*>| via .*`)
	titles   = []string{"dr", "prof", "mr", "mrs", "ms", "jr", "sr", "phd"}
	nobodies = []string{"anonymous", "bogus", "guest", "ghost", "unknown", "deleted", "deleted user", "unknown user"}
)

// NameOf reads an author's name.
func NameOf(author string) Name {
	author = strings.ReplaceAll(author, text.MaskedAddress, "")
	if strings.ContainsAny(author, "([<") || strings.Contains(author, " via ") {
		author = remark().ReplaceAllString(author, "")
	}
	if family, given, inverted := strings.Cut(author, ","); inverted {
		author = given + " " + family
	}
	all := strings.FieldsFunc(fold(author), isGap)
	name := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return isInitial(word) || slices.Contains(titles, word) })
	if len(name) == 0 {
		name = all
	}
	if slices.Contains(nobodies, strings.Join(name, " ")) {
		return nil
	}
	return name
}

func isInitial(word string) bool { return len(word) == 1 && unicode.IsLetter(rune(word[0])) }

// fold lowers the case and drops accents, and the "?" that Pipermail leaves for an accented letter.
func fold(text string) string {
	if !ascii.Wide.Any(text) {
		return strings.ReplaceAll(string(ascii.AppendLower(make([]byte, 0, len(text)), text)), "?", "")
	}
	return strings.Map(func(r rune) rune {
		if r == '?' || unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// Forms returns an author's name as it is written, and as an archive may have garbled it. Nobody has none.
func Forms(author string) (forms Names) {
	garbled := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '?'
		}
		return r
	}, author)
	if name := NameOf(author); len(name) > 0 {
		forms = append(forms, name)
	}
	if name := NameOf(garbled); garbled != author && name.Full() {
		forms = append(forms, name)
	}
	return forms
}

// Full tells a first and a last name from a nickname, which may as well be a plain word.
func (n Name) Full() bool { return len(n) > 1 }

// Key is the same for a name with and without middle names, and in either order.
func (n Name) Key() string {
	if !n.Full() {
		return strings.Join(n, "")
	}
	first, last := n[0], n[len(n)-1]
	return min(first, last) + " " + max(first, last)
}

// Resembles reports whether two names under one address may be one person's, as Mike and Michael Doe are.
func (n Name) Resembles(other Name) bool {
	shared := slices.ContainsFunc(n, func(word string) bool { return slices.Contains(other, word) })
	if !shared || !n.Full() || !other.Full() {
		return shared
	}
	return n.Key() == other.Key() || n[0][0] == other[0][0]
}

// HasAuthor reports whether a message can tell one person from another.
func HasAuthor(m *corpus.Message) bool {
	showsOnlyAddress := m.Author == "" || strings.Contains(m.Author, text.MaskedAddress)
	knownByAddress := m.Sender != "" && showsOnlyAddress
	return knownByAddress || len(NameOf(m.Author)) > 0
}

// Names are the forms of one person's name.
type Names []Name

// Has reports whether a name is the person's.
func (n Names) Has(name Name) bool {
	return len(name) > 0 && slices.ContainsFunc(n, func(form Name) bool { return form.Key() == name.Key() })
}

// QuotedIn reports whether a message attributes a quote to the person.
func (n Names) QuotedIn(m *corpus.Message) bool {
	// Most messages are not worth taking apart.
	folded := fold(m.Text)
	if !slices.ContainsFunc(n, func(form Name) bool { return strings.Contains(folded, form[len(form)-1]) }) {
		return false
	}
	var reader lines.Reader
	return slices.ContainsFunc(reader.Read(m.Text, false).Voices[1:], func(voice lines.Voice) bool {
		return voice.Headed && n.Has(NameOf(voice.Author()))
	})
}
