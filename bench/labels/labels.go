// Package labels holds the project's own labels on public archives. All are model-labelled.
//
// They hold none of the archives' words. A message is named by the start of the SHA-256 of its id. A
// passage is named by that of its first six words, and by its length in words: "9f86d0+14".
package labels

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"iter"
	"slices"
	"strconv"
	"strings"

	"errlore/corpus"
	"errlore/text/ascii"
)

var (
	//go:embed later-errors.txt
	laterErrors string
	//go:embed remedies.txt
	remedies string
	//go:embed fixes.txt
	fixes string
	//go:embed held-out-fixes.txt
	heldOutFixes string
)

// Name returns what a message is known by in its whole archive. Some forums number each topic's posts from 1.
func Name(m *corpus.Message) string {
	if m.Topic == "" || strings.ContainsAny(m.ID, "@/") {
		return m.ID
	}
	return m.Topic + "/" + m.ID
}

// Of returns the digest of a message's name.
func Of(m *corpus.Message) string { return Digest(Name(m)) }

// Digest names a message without giving away its Message-ID, which often holds an address.
func Digest(id string) string {
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:6])
}

// Passage names some words of a message.
type Passage struct {
	start string
	words int
}

const namingWords = 6

// In returns where a text first holds the passage.
func (p Passage) In(text string) (start, end int, found bool) {
	words := strings.Fields(text)
	offsets := make([]int, len(words))
	for i, at := 0, 0; i < len(words); i++ {
		offsets[i] = at + strings.Index(text[at:], words[i])
		at = offsets[i] + len(words[i])
	}
	size := min(p.words, namingWords)
	for i := 0; i+size <= len(words); i++ {
		if strings.HasPrefix(Digest(strings.Join(words[i:i+size], " ")), p.start) {
			last := min(i+p.words, len(words)) - 1
			return offsets[i], offsets[last] + len(words[last]), true
		}
	}
	return 0, 0, false
}

// Quotation is some passages of one message.
type Quotation struct {
	Message  string
	Passages []Passage
	// Outcome is "worked" or "failed" where the thread shows that.
	Outcome string
}

// Phrases returns the heart of each passage in the message's text: up to eight words from its middle.
func (q Quotation) Phrases(text string) (phrases []string) {
	const most = 8
	for _, passage := range q.Passages {
		if start, end, found := passage.In(text); found {
			words := strings.Fields(text[start:end])
			words = words[min(max(len(words)-most, 0)/2, 2*most):]
			phrases = append(phrases, strings.Join(words[:min(len(words), most)], " "))
		}
	}
	return phrases
}

// Holds reports whether an excerpt holds one of some phrases, however it is wrapped.
func Holds(excerpt string, phrases []string) bool {
	excerpt = ascii.Squeeze(excerpt)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(excerpt, phrase) })
}

func parseQuotation(field string) Quotation {
	message, rest, _ := strings.Cut(field, ":")
	passages, outcome, _ := strings.Cut(rest, ":")
	quotation := Quotation{Message: message, Outcome: outcome}
	for name := range strings.SplitSeq(passages, ",") {
		start, length, _ := strings.Cut(name, "+")
		if words, err := strconv.Atoi(length); err == nil && words > 0 {
			quotation.Passages = append(quotation.Passages, Passage{start, words})
		}
	}
	return quotation
}

// Thread says which replies of a thread hold a remedy. The others hold none.
type Thread struct {
	Community string
	// Message is any message of the thread.
	Message  string
	Remedies []Quotation
}

// Threads returns the threads whose remedies are labelled. Only the first 1,100 bytes of each reply were read.
func Threads() []Thread {
	var threads []Thread
	for fields := range rows(remedies) {
		thread := Thread{Community: fields[0], Message: fields[1]}
		for _, field := range fields[2:] {
			thread.Remedies = append(thread.Remedies, parseQuotation(field))
		}
		threads = append(threads, thread)
	}
	return threads
}

// LaterError is a report, and what the earlier years of its community hold for it.
type LaterError struct {
	Community string
	// Paste is the program's output in the report.
	Paste Quotation
	// Same holds a message of each thread that shows the same problem.
	Same     []string
	Remedies []Quotation
}

// LaterErrors returns the labelled reports.
func LaterErrors() []LaterError {
	var reports []LaterError
	for fields := range rows(laterErrors) {
		report := LaterError{Community: fields[0], Paste: parseQuotation(fields[1])}
		for _, field := range fields[2:] {
			if strings.Contains(field, ":") {
				report.Remedies = append(report.Remedies, parseQuotation(field))
			} else {
				report.Same = append(report.Same, field)
			}
		}
		reports = append(reports, report)
	}
	return reports
}

// Fix says how a thread was resolved.
type Fix struct {
	// Message is any message of the thread.
	Message string `json:"thread"`
	// Status is empty where the source only says which message is the fix.
	Status corpus.Status `json:"status"`
	// Fixes lists every message that would serve as the fix.
	Fixes []string `json:"fix"`
}

// Fixes returns the mail threads whose fix is labelled.
func Fixes() []Fix { return parseFixes(fixes) }

// HeldOutFixes returns more of them, which only measure.
func HeldOutFixes() []Fix { return parseFixes(heldOutFixes) }

func parseFixes(table string) (all []Fix) {
	for fields := range rows(table) {
		all = append(all, Fix{Message: fields[0], Status: corpus.Status(fields[1]), Fixes: fields[2:]})
	}
	return all
}

// rows yields the fields of each line that is no comment.
func rows(table string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(table) {
			fields := strings.Fields(line)
			if len(fields) > 1 && fields[0] != "#" && !yield(fields) {
				return
			}
		}
	}
}
