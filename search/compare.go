package search

import (
	"math"

	"errlore/index"
	"errlore/index/sketch"
)

// comparison is a thread measured against a paste.
type comparison struct {
	*index.Hit
	features                    [featureCount]float32
	errors                      [maxPasteErrors]errorMatch
	traces                      [maxPasteTraces]traceMatch
	question, replies, problems sketch.Bloom
	pages, links                sketch.Hashes
	// length counts its words, and day is when it was started, or 0.
	length, day sketch.Hash
	// errorKeys are the keys of the specific errors in its question.
	errorKeys []sketch.Hash
	// same says that the thread shows the paste's error, on distinctive evidence.
	same bool
	// rank orders candidates. It has no meaning across pastes.
	rank float32
}

func (c *comparison) raise(f feature, value float32) { c.features[f] = max(c.features[f], value) }

func (p *paste) compare(c *comparison) {
	leading := true
	for kind, body := range sketch.Sketch(c.Sketch).Sections() {
		switch kind &^ (sketch.InReply | sketch.Generic) {
		case sketch.QuestionSection:
			c.question = body
		case sketch.RepliesSection:
			c.replies = body
		case sketch.SizeSection:
			c.readSizes(body)
		case sketch.ProblemSection:
			c.problems = body
		case sketch.PageSection:
			c.pages = body
		case sketch.LinkSection:
			c.links = body
		case sketch.TitleSection:
			p.compareTitle(c, body)
		case sketch.ErrorSection:
			p.compareErrorLine(c, body, leading && kind&sketch.InReply == 0)
			if kind&(sketch.InReply|sketch.Generic) == 0 {
				c.errorKeys = append(c.errorKeys, sketch.Hashes(body).At(0))
			}
			leading = false
		case sketch.TraceSection:
			p.compareTrace(c, body, kind&sketch.InReply == 0)
		}
	}
	p.compareWords(c)
	p.comparePairs(c)
	c.features[details], _ = c.shares(p.details)
	c.features[linesInThread], c.features[linesInQuestion] = c.shares(p.lines)
	p.compareWording(c)
	p.compareErrors(c)
	p.compareFrames(c)
}

func (c *comparison) readSizes(sizes sketch.Hashes) {
	c.features[threadWords] = logOf(sizes.At(sketch.DistinctWords)) / 5
	c.features[threadMessages] = logOf(min(sizes.At(sketch.Messages), 12)) / 3
	c.features[threadRemedies] = logOf(min(sizes.At(sketch.Remedies), 4))
	c.length, c.day = sizes.At(sketch.Words), sizes.At(sketch.Day)
}

func logOf(count sketch.Hash) float32 { return float32(math.Log1p(float64(count))) }

func share(part, whole float32) float32 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
