package resolve

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/prose"
)

// maxSalutation is the size of the longest greeting, such as "Dear members of the mailing list,".
const maxSalutation = 48

// salutationSize returns the size of the greeting that a message's first sentence starts with, or 0.
func salutationSize(sentence string) int {
	head := sentence[:min(len(sentence), maxSalutation)]
	greets := lines.IsGreeting(head)
	name, _, inline := strings.Cut(head, ", ")
	addresses := inline && isFirstName(name)
	if !greets && !addresses && !isSalutation(sentence) {
		return 0
	}
	end := strings.IndexAny(head, ",:;!.\n")
	if end < 0 {
		end = len(sentence)
	}
	if dash := strings.Index(head, " -"); dash >= 0 {
		end = min(end, dash)
	}
	runsOn := end > maxSalutation || !namesOnly(head[:end])
	if greets && runsOn {
		end = len(strings.Fields(head)[0]) // "Hi I have a problem"
	}
	// In "Hi, Pat," and "Dear Pat, dear Sam," the rest is greeting too.
	rest := strings.TrimLeft(sentence[end:], ",:;!.- \t\r\n")
	isName := len(rest) < 12 && namesOnly(rest)
	if isName || isSalutation(rest) {
		rest = ""
	}
	return len(sentence) - len(rest)
}

// namesOnly reports whether a greeting is free of the words that would make it a sentence.
func namesOnly(text string) bool {
	fields := strings.Fields(strings.ToLower(text))
	for _, field := range fields {
		switch field {
		case "i", "i'm", "we", "my", "is", "you", "this", "it", "can", "thanks", "thank":
			return false
		}
	}
	return len(fields) <= 6
}

// isSalutation recognises a line that only addresses someone, such as "Pat,".
func isSalutation(line string) bool {
	if len(line) == 0 || len(line) > maxSalutation {
		return false
	}
	if lines.IsGreeting(line) {
		return namesOnly(line)
	}
	name := strings.TrimRight(line, ",:- ")
	return len(name) < len(line) && isName(name) && cuesOf(line) == 0
}

// openers are words that may stand before a comma at the start of a message without being a name.
const openers = " anyway besides first hm hmm otherwise second today yesterday "

func isFirstName(text string) bool {
	return isName(text) && !strings.Contains(text, " ") && prose.StartsCapitalised(text) && !strings.HasSuffix(text, "ly") &&
		phrases().term(prose.Hash(text)) == otherWord && !strings.Contains(openers, " "+strings.ToLower(text)+" ")
}

// isName recognises a person's name, or a few of them.
func isName(text string) bool {
	fields := strings.Fields(text)
	for _, field := range fields {
		first, _ := utf8.DecodeRuneInString(field)
		isLower := !unicode.IsUpper(first) && field != "and"
		if isLower || strings.ContainsAny(field, "0123456789/_=(") {
			return false
		}
	}
	return len(fields) > 0 && len(fields) <= 3
}

// maxSignOffWords is the length of the longest line of a sign-off.
const maxSignOffWords = 4

// markSignOff marks "Cheers," with the name under it, and a name that ends the message.
func (t *turn) markSignOff() {
	passages, signing := t.passages, false
	for i := range passages {
		p := &passages[i]
		short := !p.code && p.words <= maxSignOffWords && p.cues&^(grammar|gratitude|hopeHelps) == 0
		closes := short && t.isClosing(i)
		// What follows a sign-off is a signature, until a postscript or a quote.
		goesOnSigning := signing && !p.resumes && !p.code && p.words <= 2*maxSignOffWords && p.cues&^(grammar|link) == 0
		signing = closes || goesOnSigning
		named := short && t.isSignedName(i)
		empty := p.words == 0 && !p.code
		p.manners = p.manners || signing || named || empty
	}
}

// isClosing takes thanks for a closing only where a name is to follow.
func (t *turn) isClosing(i int) bool {
	p := t.passages[i]
	endsInComma := strings.HasSuffix(t.textOf(p), ",")
	if p.cues.has(gratitude) {
		return i > 1 && endsInComma
	}
	// "Have a nice day," and "Take care," are told by their place: only a name may follow.
	leadsToName := i > 0 && endsInComma && p.technical == 0 && (t.endsOwnWords(i) || t.isSignedName(i+1))
	wishesWell := i > 0 && p.cues.has(hopeHelps)
	return leadsToName || wishesWell || lines.IsClosing(t.textOf(p))
}

func (t *turn) isSignedName(i int) bool {
	p := t.passages[i]
	isTechnical := p.technical > 0 && !isInitials(t.textOf(p))
	if i == 0 || isTechnical || p.cues.has(gratitude) {
		return false
	}
	endsSigned := t.endsOwnWords(i) && isSigned(t.textOf(p))
	return endsSigned || t.isAuthor(t.textOf(p))
}

// endsOwnWords reports whether the message ends after a passage, or goes on with a quote.
func (t *turn) endsOwnWords(i int) bool { return i == len(t.passages)-1 || t.passages[i+1].resumes }

func (t *turn) isAuthor(line string) bool {
	name := strings.Trim(line, "-~/+. ")
	return len(name) > 2 && strings.Contains(t.Author, name)
}

// isInitials recognises "P.D.".
func isInitials(line string) bool {
	return len(line) == 4 && ascii.Uppers[line[0]] && line[1] == '.' && ascii.Uppers[line[2]] && line[3] == '.'
}

func isSigned(line string) bool {
	name := strings.TrimLeft(line, "-~/+ ")
	return len(name) < len(line) || isName(name) || !strings.ContainsAny(name, " .")
}
