package resolve

import (
	"math"
	"strings"

	"errlore/internal/hashed"
	"errlore/internal/linear"
	"errlore/text/prose"
)

// A passage's wording is its words, its pairs of words and its cues. Paths, numbers and identifiers all
// count as one word, "#", and the start of a clause as "^", so "Try FAST_IO" is: ^ try, try, try #, #.
// The words of code are weighed apart from those of sentences.

const (
	technicalName, clauseName, codePrefix, cuePrefix = "#", "^", "code: ", "cue: "
	technicalHash, codeSalt                          = 1, 0x9e3779b97f4a7c15
)

// vocabulary holds the weights of wording, in the form in which passages are read.
type vocabulary struct {
	byHash hashed.Table[uint64, float32]
	byCue  [64]float32
}

func newVocabulary(weights linear.Weights) *vocabulary {
	v := &vocabulary{}
	for name, weight := range weights {
		if !strings.HasPrefix(name, cuePrefix) {
			v.byHash.Put(hashOfWording(name), weight)
		}
	}
	for i, name := range cueNames {
		v.byCue[i] = weights[cuePrefix+name]
	}
	return v
}

func hashOfWording(name string) (hash uint64) {
	name, code := strings.CutPrefix(name, codePrefix)
	for i, word := range strings.Fields(name) {
		next := prose.Hash(word)
		switch word {
		case technicalName:
			next = technicalHash
		case clauseName:
			next = prose.ClauseStart
		}
		if i > 0 {
			next = pairHash(hash, next)
		}
		hash = next
	}
	return hash ^ saltOf(code)
}

func pairHash(first, second uint64) uint64 { return (first+2)*0xff51afd7ed558ccd ^ second }

func saltOf(code bool) uint64 {
	if code {
		return codeSalt
	}
	return 0
}

// wordShare is what each word counts for, so that a long passage does not outweigh a short one.
func wordShare(words int) float32 { return float32(2 / math.Sqrt(float64(words+4))) }

// weigh returns the log-odds that a passage is part of a remedy, by its wording alone.
func (v *vocabulary) weigh(text string, p passage) float32 {
	var sum float32
	previous, salt, count := uint64(prose.ClauseStart), saltOf(p.code), 0
	for w := range prose.Words(text) {
		if w.Technical {
			w.Hash = technicalHash
		}
		sum += v.byHash.Get(w.Hash^salt) + v.byHash.Get(pairHash(previous, w.Hash)^salt)
		previous, count = w.Hash, count+1
	}
	sum *= wordShare(count)
	for cue := range p.cues.numbers() {
		sum += v.byCue[cue]
	}
	return sum
}

// wordingOf names what weigh adds up, for fitting.
func wordingOf(text string, p passage) []linear.Term {
	var terms []linear.Term
	previous, prefix := clauseName, ""
	if p.code {
		prefix = codePrefix
	}
	for w := range prose.Words(text) {
		name := nameOf(w, text)
		terms = append(terms, linear.Term{Name: prefix + name}, linear.Term{Name: prefix + previous + " " + name})
		previous = name
	}
	for i := range terms {
		terms[i].Value = wordShare(len(terms) / 2)
	}
	for name := range p.cues.names() {
		terms = append(terms, linear.Term{Name: cuePrefix + name, Value: 1})
	}
	return terms
}

var apostrophes = strings.NewReplacer("'", "", "’", "", "?", "")

func nameOf(w prose.Word, text string) string {
	switch {
	case w.Technical:
		return technicalName
	case w.Hash == prose.ClauseStart:
		return clauseName
	}
	return strings.ToLower(apostrophes.Replace(text[w.Start:w.End]))
}
