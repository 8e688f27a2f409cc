package resolve

import (
	"slices"
	"strings"
	"unicode"

	"errlore/corpus"
	"errlore/text/ascii"
	"errlore/text/lines"
	"errlore/text/prose"
)

// passage is a sentence of a message's own words, or a run of lines of code or output.
type passage struct {
	start, end int // byte offsets into the message's text
	code       bool
	// resumes marks the first passage after a quote, or after other lines that are not the author's.
	resumes bool
	// manners marks a greeting or a sign-off.
	manners bool
	cues    cues
	words   int
	// technical counts the paths, numbers and identifiers.
	technical int
	// taken counts the new words that the asker used afterwards.
	taken int
	// introduced counts the words that are new to the thread, and repeated those of the question.
	introduced, repeated int
	// wording is the log-odds that it is part of a remedy by its words alone, and merit the chance, all told.
	wording, merit float32
}

const (
	// maxPassages and maxPassageSize bound the work on one message, whatever its size.
	maxPassages    = 200
	maxPassageSize = 2000
)

// readSize is how much of a passage is read. The start of a program's output says enough.
func (p *passage) readSize() int {
	if p.code {
		return maxPassageSize / 4
	}
	return maxPassageSize
}

// splitter cuts the text of one message into passages.
type splitter struct {
	text     string
	passages []passage
	most     int
	resumes  bool
}

// split returns up to most passages of a message, with only their extent and kind filled in.
func split(message *corpus.Message, most int) []passage {
	s := splitter{text: message.Text, most: most, passages: make([]passage, 0, 8)}
	start := 0
	for role, block := range message.Blocks() {
		switch {
		case role == corpus.Own:
			s.prose(start, block)
		case role == corpus.Output, role == corpus.NewQuote && s.awaitsMore(): // people set a command off with ">"
			s.code(start, start+len(block))
		default:
			s.resumes = true
		}
		start += len(block)
	}
	return slices.DeleteFunc(s.passages, func(p passage) bool { return isEmptyBlock(s.text[p.start:p.end]) })
}

// isEmptyBlock recognises fences with no code between them, which a forum leaves when it loses the code.
func isEmptyBlock(text string) bool { return text[0] == '`' && strings.Trim(text, "` \t\r\n") == "" }

// prose joins wrapped lines, and cuts what they make into sentences.
func (s *splitter) prose(start int, block string) {
	at, previous := start, ""
	for raw := range strings.Lines(block) {
		if len(s.passages) >= s.most {
			return
		}
		line := strings.TrimSpace(raw)
		followsCode := line != "" && start == at && s.endsInCode() && (goesOnCoding(raw, line) || s.isInBody(raw))
		code := followsCode || lines.IsCode(line)
		if code || !continues(previous, line) {
			s.sentences(start, at)
			start = at
		}
		at, previous = at+len(raw), line
		if line == "" {
			start = at
		} else if code {
			s.code(start, at)
			start, previous = at, ""
		}
	}
	s.sentences(start, at)
}

// continues reports whether a line carries on the sentence of the line before it.
func continues(previous, line string) bool {
	return lines.Continues(previous, line) && !isSalutation(previous)
}

func (s *splitter) sentences(start, end int) {
	from := start
	for i, c := range []byte(s.text[from:end]) {
		if c != '.' && c != '!' && c != '?' {
			continue
		}
		if next := from + i + 1; len(s.passages) < s.most && endsSentence(s.text[start:next], s.text[next:end]) {
			s.add(start, next, false)
			start = next
		}
	}
	s.add(start, end, false)
}

var abbreviations = []string{"e.g.", "i.e.", " eg.", " ie.", " cf.", " vs.", "Dr.", "Mr.", " ..."}

func endsSentence(before, after string) bool {
	isTooShort := len(before) < 16 && len(strings.TrimSpace(before)) < 4
	if after == "" || isTooShort || strings.HasSuffix(before, ": 1.") {
		return false
	}
	if !ascii.Spaces[after[0]] {
		return runsOn(before, after)
	}
	if before[len(before)-1] == '?' { // archives turn dashes and curly quotes into "?"
		rest := strings.TrimLeft(after, " ")
		standsForMark := ascii.Spaces[before[len(before)-2]] || strings.Contains(before[max(0, len(before)-60):], " ?")
		return rest == "" || rest[0] < 'a' || !standsForMark
	}
	return !slices.ContainsFunc(abbreviations, func(short string) bool { return strings.HasSuffix(before, short) })
}

func isItemNumber(text string) bool { return len(text) == 2 && ascii.Shaped(text, "9.") }

// runsOn recognises two sentences that lost the space between them, as in "it failed.Then I tried".
func runsOn(before, after string) bool {
	if !prose.StartsCapitalised(after) {
		return false
	}
	last := before[max(0, len(before)-20) : len(before)-1]
	last = last[strings.LastIndexByte(last, ' ')+1:]
	next, _, spaced := strings.Cut(after[:min(len(after), 12)], " ")
	const small = "abcdefghijklmnopqrstuvwxyz'"
	return spaced && last != "" && strings.Trim(last, small) == "" && strings.Trim(next[1:], small) == "" &&
		phrases().term(prose.Hash(next)) != otherWord
}

// awaitsMore reports whether the last passage ends in a colon, with nothing after it yet.
func (s *splitter) awaitsMore() bool {
	return len(s.passages) > 0 && !s.resumes && s.text[s.passages[len(s.passages)-1].end-1] == ':'
}

// isInBody reports whether a line belongs to a block that the code above it has opened, whatever it looks like.
func (s *splitter) isInBody(raw string) bool {
	code := s.passages[len(s.passages)-1]
	margin := indentAt(s.text, code.start)
	isOpen := s.awaitsMore() || indentAt(s.text, code.end) > margin
	return isOpen && indentAt(raw, 0) > margin
}

// indentAt returns the indent of the line that holds an offset.
func indentAt(text string, offset int) int {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

func (s *splitter) endsInCode() bool {
	return len(s.passages) > 0 && s.passages[len(s.passages)-1].code && !s.resumes
}

// code adds lines of code, as part of any that stand just before them.
func (s *splitter) code(start, end int) {
	if last := len(s.passages) - 1; last < s.most-1 && s.endsInCode() {
		start, s.resumes = s.passages[last].start, s.passages[last].resumes
		s.passages = s.passages[:last]
	}
	s.add(start, end, true)
}

func (s *splitter) add(start, end int, code bool) {
	text := strings.TrimLeftFunc(s.text[start:end], unicode.IsSpace)
	start = end - len(text)
	if text = strings.TrimSpace(text); text == "" || len(s.passages) >= s.most {
		return
	}
	if isRule := !ascii.Alnums.Any(text) && ascii.OneOf(text[0], ".-=_~*["); isRule && !code && s.awaitsMore() {
		return // it stands between a colon and what that announces
	}
	if len(s.passages) == 0 && !code {
		if size := salutationSize(text); size > 0 {
			s.passages = append(s.passages, passage{start: start, end: start + size, manners: true})
			s.add(start+size, end, false)
			return
		}
	}
	s.passages = append(s.passages, passage{start: start, end: start + len(text), code: code, resumes: s.resumes})
	s.resumes = false
}
