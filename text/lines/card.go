package lines

import (
	"slices"
	"strings"

	"errlore/text/ascii"
	"errlore/text/lang"
)

// A card is a signature that no "-- " sets off: names, titles and addresses, with some way to reach the author.

// cardsIn returns the lines of the cards near the end of a stretch.
func cardsIn(lines []*Line, author string) (cards []*Line) {
	for i := max(0, len(lines)-2*MaxSignature); i < len(lines); i++ {
		if opensCard(lines, i, author) {
			card := cardAt(lines[i:], author)
			cards, i = append(cards, card...), i+max(0, len(card)-1)
		}
	}
	return cards
}

// opensCard reports whether a line names the author, is the rule above that, or follows "Regards," and a name.
func opensCard(lines []*Line, i int, author string) bool {
	if lines[i].Blank() {
		return false
	}
	rulesOffName := IsRule(lines[i].Text) && namesAuthor(textOf(lines, i+1), author)
	if rulesOffName || namesAuthor(lines[i].Text, author) {
		return true
	}
	name := filledAbove(lines, i)
	isName := strings.Count(textOf(lines, name), " ") <= 3 && !ascii.HasSuffix(textOf(lines, name), ":")
	return isName && !IsClosing(textOf(lines, name)) && IsClosing(textOf(lines, filledAbove(lines, name)))
}

// cardAt returns the card that the lines start with. It lasts to their end if all of them fit on one. Otherwise
// it lasts to the last telephone number in a paragraph under the author's name, whatever else that holds.
func cardAt(lines []*Line, author string) []*Line {
	notes := deviceNotesStart(lines)
	filled, reachable, fits := 0, false, true
	for i, l := range lines[:notes] {
		if l.Blank() {
			continue
		}
		isHomePage := ascii.HasPrefix(l.Text, "http") && namesAuthor(textOf(lines, i-1), author)
		filled, reachable = filled+1, reachable || isHomePage || isContact(l.Text)
		fits = fits && fitsOnCard(l) && !IsClosing(l.Text)
	}
	if fits && reachable && filled <= MaxSignature {
		return lines
	}
	isHeading := namesAuthor(ascii.Head(lines[0].Text, 40), author) && !ascii.HasSuffix(lines[0].Text, ":", ".")
	if !isHeading {
		return nil
	}
	end := 0
	for i := 0; i < min(MaxSignature, len(lines)) && !lines[i].Blank(); i++ {
		if strings.Contains(lines[i].Text, maskedPhone) {
			end = i + 1
		}
	}
	return lines[:end]
}

// filledAbove returns the nearest line above i that is not blank, or -1.
func filledAbove(lines []*Line, i int) int {
	for i--; i >= 0 && lines[i].Blank(); {
		i--
	}
	return i
}

func textOf(lines []*Line, i int) string {
	if i < 0 || i >= len(lines) {
		return ""
	}
	return lines[i].Text
}

// deviceNotesStart returns where the lines start that a phone or a mailer put at the end.
func deviceNotesStart(lines []*Line) int {
	start := len(lines)
	for i, l := range slices.Backward(lines) {
		above := textOf(lines, i-1)
		wrapped := isDeviceNote(above) && LacksRoom(len(above), l.Text) && len(l.Text) < 20
		if isDeviceNote(l.Text) {
			start = i
		} else if !l.Blank() && !wrapped {
			break
		}
	}
	return start
}

// isDeviceNote recognises "Sent from my phone", but not a sentence that goes on from there.
func isDeviceNote(text string) bool {
	goesOn := strings.Count(text, " ") > 6 && strings.Contains(text, ",")
	return len(text) < 90 && !goesOn && ascii.HasPrefix(text, lang.SentFrom...)
}

// fitsOnCard reports whether the line could be a name, a title or an address: it is no sentence and no output.
func fitsOnCard(l *Line) bool {
	isFootnote := ascii.Shaped(l.Text, "[9]")
	if l.Role == Output || isFootnote || len(l.Text) > 120 || endsSignature(l) || namesVersion(l.Text) || ascii.HasSuffix(l.Text, "?", ":", ";") {
		return false
	}
	lower := 0
	for word := range strings.FieldsSeq(l.Text) {
		if ascii.Lowers.Only(strings.TrimRight(word, ".,")) {
			lower++
		}
	}
	isSentence := lower >= 2 && ascii.HasSuffix(l.Text, ".")
	return lower <= 3 && !isSentence
}

func isContact(text string) bool {
	isPhone := ascii.Digits.Count(text) >= 9 && ascii.Contains(text, "+", "(", "-", "hone", "Tel", "Fax")
	return isPhone || hasAddress(text) || ascii.Contains(text, maskedPhone, "www.", "Universit", "Department", "Institut", "Laborator", "Engineer", "Professor", "Research", "Developer", "Manager", "Inc.")
}

// namesAuthor reports whether the line holds two parts of the author's name.
func namesAuthor(text, author string) bool {
	parts := 0
	for part := range strings.FieldsSeq(author) {
		if part = strings.Trim(part, ",."); len(part) > 1 && strings.Contains(text, part) {
			parts++
		}
	}
	return parts >= 2
}
