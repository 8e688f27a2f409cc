package resolve

import (
	"errlore/corpus"
	"errlore/text/prose"
)

// conversation is a thread, read.
type conversation struct {
	thread *corpus.Thread
	turns  []turn
	people int
	forum  bool
}

// echoes counts the words that pass between messages. An asker who writes back with the name of a
// flag that one reply brought up is talking about that reply.
type echoes struct {
	// fresh counts the words that it brought to the thread, and ofQuestion those that it shares with the question.
	fresh, ofQuestion int
	// borrowed counts the words that it took from others' replies, and source is the reply that gave most.
	borrowed, source int
	// These count the fresh words that were later used by the asker, by the asker when content, and by others.
	toAsker, toContent, toOthers int
	// named is set when the asker later names its author.
	named bool
}

// origin is where a word first stood, and the last message that used it.
type origin struct{ turn, passage, last int32 }

func (m *Model) converse(thread *corpus.Thread) *conversation {
	c := &conversation{thread: thread, forum: thread.Root().Kind.Posted(), turns: make([]turn, len(thread.Messages))}
	origins := make(map[uint64]origin, 64*min(len(c.turns), 16))
	reused := make([][]origin, len(c.turns))
	for w := range prose.Words(thread.Title) {
		origins[w.Hash] = origin{}
	}
	for i := range c.turns {
		fresh := 0
		c.turns[i] = read(&thread.Messages[i], maxPassages, func(hash uint64, p *passage, number int) {
			first, seen := origins[hash]
			if !seen {
				origins[hash] = origin{int32(i), int32(number), int32(i)}
				fresh++
				p.introduced++
			} else if first.last != int32(i) {
				first.last = int32(i)
				origins[hash], reused[i] = first, append(reused[i], first)
			}
			if seen && first.turn == 0 {
				p.repeated++
			}
		})
		c.turns[i].fresh = fresh
	}
	c.people = numberPeople(c.turns)
	for i := range c.turns {
		if t := &c.turns[i]; i > 0 && t.byAsker() && t.said.has(released) {
			t.claimFixes()
		}
		c.countEchoes(&c.turns[i], reused[i])
	}
	c.markErrors()
	for i := range c.turns {
		c.turns[i].weighPassages(m)
		c.turns[i].excerpts = c.turns[i].findExcerpts()
	}
	c.linkReplies()
	c.findNamed()
	return c
}

func (c *conversation) countEchoes(t *turn, reused []origin) {
	given := map[int]int{}
	for _, first := range reused {
		from := &c.turns[first.turn]
		switch {
		case first.turn == 0:
			t.ofQuestion++
			continue
		case from.person == t.person || from.passages[first.passage].manners:
			continue
		case !t.byAsker():
			from.toOthers++
		default:
			from.toAsker++
			from.passages[first.passage].taken++
			if t.content() {
				from.toContent++
			}
		}
		t.borrowed++
		if given[int(first.turn)]++; given[int(first.turn)] > given[t.source] {
			t.source = int(first.turn)
		}
	}
}

// content reports whether a message sounds as if its author needs no more help.
func (t *turn) content() bool {
	pleased := t.verdict == 0 && t.said.has(thanks|bigThanks|praise|works) && !t.said.has(plea|newProblem)
	return t.verdict == worked || pleased
}

func (c *conversation) markErrors() {
	asked := map[string]bool{}
	for _, finding := range c.thread.Findings {
		t := &c.turns[finding.Position]
		for _, shown := range finding.Clues.Errors {
			t.showsError, t.repeatsError = true, t.repeatsError || asked[shown.Key]
			if finding.Position == 0 {
				asked[shown.Key] = true
			}
		}
	}
}

// linkReplies finds the message that each one answers: the one that its source names, or else the
// latest by someone else.
func (c *conversation) linkReplies() {
	positions := make(map[string]int, len(c.turns))
	latestOther := -1
	for i := range c.turns {
		t := &c.turns[i]
		if i > 0 && c.turns[i-1].person != t.person && !isRobot(c.turns[i-1].Message) {
			latestOther = i - 1
		}
		t.answers = latestOther
		if parent, ok := positions[t.ReplyTo]; ok && t.ReplyTo != "" && c.turns[parent].person != t.person {
			t.answers = parent
		}
		positions[t.ID] = i
	}
}

// findNamed marks each helper's latest message before the asker thanks them by name.
func (c *conversation) findNamed() {
	latest := map[uint64]int{}
	for i := range c.turns {
		t := &c.turns[i]
		if !t.byAsker() {
			for w := range prose.Words(t.Author) {
				if w.End-w.Start > 2 && phrases().term(w.Hash) == otherWord {
					latest[w.Hash] = i
				}
			}
			continue
		}
		for _, p := range t.passages {
			if !p.cues.has(gratitude|praise|success) || !t.content() {
				continue
			}
			for w := range prose.Words(t.textOf(p)) {
				if helper, ok := latest[w.Hash]; ok {
					c.turns[helper].named = true
				}
			}
		}
	}
}
