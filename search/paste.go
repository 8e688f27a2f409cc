package search

import (
	"math"
	"slices"
	"strings"
	"sync"

	"errlore/index"
	"errlore/index/sketch"
	"errlore/internal/hashed"
	"errlore/search/focus"
	"errlore/text/clue"
	"errlore/text/platform"
	"errlore/text/words"
)

// Limits on what is taken from a paste.
const (
	maxPasteErrors = 8 // as many as word.errors has bits
	maxPasteTraces = 3
)

// partEmphasis and incidentalEmphasis are how much less than a word count the parts of an
// identifier, and numbers and directories.
const (
	partEmphasis       = 0.3
	incidentalEmphasis = 0.25
)

// paste is a query, read and ready to be compared with threads.
type paste struct {
	clues    clue.Clues
	form     focus.Form
	platform platform.Platform
	words    []*word
	pairs    []pair // of the lines in focus, in their order
	errors   []pasteError
	traces   []pasteTrace
	frames   []*frame
	// details are numbers, directories and positions, each paired with the word before it.
	details []pair
	// lines are whole lines. Each is paired from two of its words, which a thread must hold too.
	lines []pair

	lexicon *index.Lexicon
	wordAt  hashed.Table[sketch.Hash, *word]
	starts  words.Starts
	frameAt hashed.Table[sketch.Hash, *frame]
	seen    hashed.Table[sketch.Hash, bool]
	// sought is every term that may go into the request for candidates.
	sought []*sought
	// best holds each feature's highest value among the candidates.
	best [featureCount]float32
	// program is the name before the error, where a generic one is all that the paste has. It may be nil.
	program *word
	// showing counts the candidates that show the same failure.
	showing int
	// hasKnownIssues is set when the archive holds any that the viewer may see.
	hasKnownIssues bool
	// crowded says that the engine had more candidates than were asked for.
	crowded bool
}

// sought is a term, and what the corpus says of it.
type sought struct {
	term string
	// emphasis is how much the paste stresses the term.
	emphasis float32
	// count is the number of threads that hold the term; rarity is its IDF, scaled to about 0..1.
	count  int
	rarity float32
	// slot is the term's position in the request, or -1.
	slot int
}

func (s *sought) weight() float32 { return s.emphasis * s.rarity }

// knownWeight is nothing for a term that no thread holds.
func (s *sought) knownWeight() float32 {
	if s.count == 0 {
		return 0
	}
	return s.weight()
}

// untested reports whether the request left the term out, so that nothing is known of who holds it.
func (s *sought) untested() bool { return s.slot < 0 && s.count > 0 }

// ruledOut reports whether a thread is known to lack the term.
func (s *sought) ruledOut(hit *index.Hit) bool {
	if s.slot >= 0 {
		return !hit.Holds.Has(s.slot)
	}
	return s.count == 0
}

type word struct {
	sought
	probe sketch.Probe
	// uses asks whether a thread uses it as often as each of index.UseLevels.
	uses [len(index.UseLevels)]sketch.Probe
	stop bool
	// whole marks a word that the paste holds as such, and not only as part of an identifier.
	whole bool
	// heading marks a word of a letter's title.
	heading bool
	// errors has a bit for each of the paste's errors that holds the word.
	errors uint8
}

// pair is two words that follow each other.
type pair struct {
	first, second *word
	probe         sketch.Probe
	// emphasis is zero for a repeat of an earlier pair.
	emphasis float32
	erring   bool

	// The rest follows from the plan. A thread can hold the pair only if it holds these terms of the
	// request, and none can if it is absent.
	needs  index.TermSet
	absent bool
	rarity float32
}

type pasteError struct {
	clue.Error
	focus.ErrorSpan
	key, spelling sketch.Hash
	// term is the key's.
	term  *sought
	words []*word
	pairs []pair
	// rarity is the sum of its words'.
	rarity float32
	// wraps is set when the archive shows it beside many different errors, so that it names no cause.
	wraps bool
}

type pasteTrace struct {
	weight float32
	frames []*frame
}

type frame struct {
	sought
	named bool
	// depths lists where each of the paste's traces holds the frame.
	depths [maxPasteTraces][]uint8
	// taken counts the depths that the alignment in progress has used.
	taken uint8
}

var lexicons = sync.Pool{New: func() any { return index.NewLexicon() }}

func newPaste(text string) *paste { return readPaste(focus.Read(text)) }

// release gives back what the paste borrowed. It must not be used afterwards.
func (p *paste) release() { lexicons.Put(p.lexicon) }

func readPaste(text string, clues clue.Clues) *paste {
	p := &paste{clues: clues, lexicon: lexicons.Get().(*index.Lexicon)}
	p.lexicon.Trim(index.SearchLexicon)
	errors, traces := clues.Errors[:min(len(clues.Errors), maxPasteErrors)], clues.Traces[:min(len(clues.Traces), maxPasteTraces)]
	p.form, p.platform = focus.FormOf(text, clues), platform.Of(text)
	lines, spans := focus.Pick(text, p.form, errors, traces)
	for rank, e := range errors {
		p.addError(rank, e, spans[rank])
	}
	for rank, trace := range traces {
		p.addTrace(rank, trace)
	}
	p.addText(text, lines)
	p.findProgram()
	return p
}

func (p *paste) findProgram() {
	if len(p.errors) != 1 || p.specific() || len(p.traces) > 0 {
		return
	}
	name, _, named := strings.Cut(p.errors[0].Text, ": ")
	if stems := p.lexicon.Line(name); named && len(stems) == 1 && !stems[0].Stop {
		p.program = p.wordAt.Get(stems[0].Hash)
	}
}

// prose reports whether the paste is a question or keywords, and not a program's output.
func (p *paste) prose() bool { return len(p.errors)+len(p.traces) == 0 }

// specific reports whether the paste has an error that is not generic.
func (p *paste) specific() bool {
	return slices.ContainsFunc(p.errors, func(e pasteError) bool { return !e.Generic })
}

func (p *paste) word(s *index.Stem, emphasis float32) *word {
	w := p.wordAt.Get(s.Hash)
	if w == nil {
		w = &word{sought: sought{term: s.Term, slot: -1}, probe: sketch.NewProbe(s.Hash), stop: s.Stop}
		p.wordAt.Put(s.Hash, w)
		if w.stop {
			w.count, w.rarity = math.MaxInt, 0.05
		} else {
			p.words = append(p.words, w)
			p.starts.Add(w.term)
			for i, level := range index.UseLevels {
				w.uses[i] = sketch.NewProbe(index.UsedOften(s.Hash, level))
			}
			p.sought = append(p.sought, &w.sought)
		}
	}
	w.emphasis = max(w.emphasis, emphasis)
	return w
}

func (p *paste) addText(text string, lines []focus.Passage) {
	var previous *word
	for _, line := range lines {
		whole, longest := index.LineSeed(text[line.Start:line.End]), (*word)(nil)
		for token := range words.Scan(text[line.Start:line.End]) {
			if token.Kind == words.Position {
				p.addDetail(previous, sketch.HashOf(token.Text), line.Emphasis)
				continue
			}
			lexeme := p.lexicon.LookUp(token.Text)
			if token.Kind == words.Incidental {
				p.word(lexeme.Stem, line.Emphasis*incidentalEmphasis).whole = true
				p.addDetail(previous, lexeme.Hash, line.Emphasis)
				continue
			}
			for _, part := range lexeme.Parts {
				p.word(part, line.Emphasis*partEmphasis)
			}
			w := p.word(lexeme.Stem, line.Emphasis)
			w.whole, w.heading = true, w.heading || line.Heading
			p.addPair(previous, w, line)
			previous, whole = w, whole.Then(lexeme.Hash)
			if longest == nil || len(w.term) > len(longest.term) {
				longest = w
			}
		}
		if longest != nil && p.novel(whole) {
			p.lines = append(p.lines, pair{first: longest, second: previous, probe: sketch.NewProbe(whole), emphasis: line.Emphasis})
		}
	}
}

// novel reports whether this is the first time that the paste holds a pair or a detail.
func (p *paste) novel(h sketch.Hash) bool {
	if p.seen.Get(h) {
		return false
	}
	p.seen.Put(h, true)
	return true
}

func (p *paste) addPair(first, second *word, line focus.Passage) {
	if first == nil {
		return
	}
	next := newPair(first, second)
	if next.erring = line.Erring; p.novel(next.probe.Hash) {
		next.emphasis = line.Emphasis
	}
	p.pairs = append(p.pairs, next)
}

func (p *paste) addDetail(after *word, h sketch.Hash, emphasis float32) {
	if after == nil {
		return
	}
	if h = after.probe.Hash.Then(h); p.novel(h) {
		p.details = append(p.details, pair{first: after, second: after, probe: sketch.NewProbe(h), emphasis: emphasis})
	}
}

func newPair(first, second *word) pair {
	return pair{first: first, second: second, probe: sketch.NewProbe(first.probe.Hash.Then(second.probe.Hash))}
}

func (p *paste) addError(rank int, e clue.Error, at focus.ErrorSpan) {
	entry := pasteError{Error: e, key: sketch.HashOf(e.Key), spelling: index.Spelling(e.Text), ErrorSpan: at}
	entry.term = p.seek(index.ErrorField.Hashed(entry.key), 3*entry.Weight)
	key := p.lexicon.Line(e.Key)
	for i, s := range key {
		if w := p.word(s, entry.Weight); w.errors&(1<<rank) == 0 {
			w.errors |= 1 << rank
			entry.words = append(entry.words, w)
		}
		if i > 0 {
			p.seek(index.ErrorPairField.Hashed(key[i-1].Hash.Then(s.Hash)), 0.6*entry.Weight)
		}
	}
	// Threads hold the line as it was printed, so its pairs come from there, less what the key masks.
	line := p.lexicon.Line(e.Text)
	for i := 1; i < len(line); i++ {
		if slices.Contains(key, line[i-1]) && slices.Contains(key, line[i]) {
			entry.pairs = append(entry.pairs, newPair(p.word(line[i-1], 0), p.word(line[i], 0)))
		}
	}
	p.errors = append(p.errors, entry)
}

func (p *paste) addTrace(rank int, trace clue.Trace) {
	entry := pasteTrace{weight: focus.TraceWeight(rank)}
	for depth, h := range index.FrameHashes(trace) {
		f := p.frameAt.Get(h)
		if f == nil {
			f = &frame{sought: sought{term: index.FrameField.Hashed(h), slot: -1}, named: h&index.Unnamed == 0}
			p.frameAt.Put(h, f)
			p.frames = append(p.frames, f)
			p.sought = append(p.sought, &f.sought)
		}
		f.emphasis = max(f.emphasis, 2*entry.weight*depthWeights[depth])
		f.depths[rank] = append(f.depths[rank], uint8(depth))
		entry.frames = append(entry.frames, f)
	}
	p.traces = append(p.traces, entry)
}

// seek adds a term that is neither a word nor a frame.
func (p *paste) seek(term string, emphasis float32) *sought {
	s := &sought{term: term, emphasis: emphasis, slot: -1}
	p.sought = append(p.sought, s)
	return s
}
