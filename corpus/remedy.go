package corpus

import (
	"slices"
	"time"

	"errlore/text/ascii"
	"errlore/text/clue"
	"errlore/text/platform"
	"errlore/text/version"
	"errlore/text/words"
)

// MaxRemedy is the length of the longest excerpt of a remedy, in bytes.
const MaxRemedy = 800

// notableFrom is the merit from which a message usually does tell what to do.
const notableFrom = 0.6

// Remedy is something to try: a passage of a thread, in its author's words. A thread holds any number.
type Remedy struct {
	// MessageID is empty when an admin wrote the remedy. Excerpt is then Markdown.
	MessageID string `cbor:"1,keyasint,omitempty"`
	// Position is the message's place in its thread, and Problem that of the message that it answers.
	Position int    `cbor:"2,keyasint,omitempty"`
	Problem  int    `cbor:"3,keyasint,omitempty"`
	Excerpt  string `cbor:"4,keyasint,omitempty"`
	// Status says what became of it, and Reason gives the grounds in words. It is never Open.
	Status  Status    `cbor:"5,keyasint,omitempty"`
	Reason  string    `cbor:"6,keyasint,omitempty"`
	Author  string    `cbor:"7,keyasint,omitempty"`
	Date    time.Time `cbor:"8,keyasint,omitzero"`
	URL     string    `cbor:"9,keyasint,omitempty"`
	License string    `cbor:"10,keyasint,omitempty"`
	// Platform is the one that the excerpt is for, and Seen the one on which the problem was seen.
	Platform platform.Platform `cbor:"11,keyasint,omitempty"`
	Seen     platform.Platform `cbor:"12,keyasint,omitempty"`
	// Versions are those that the thread says fail, work, or hold this remedy.
	Versions []version.Version `cbor:"13,keyasint,omitempty"`
	ByAsker  bool              `cbor:"14,keyasint,omitempty"`
	Merit    Merit             `cbor:"15,keyasint,omitzero"`
	// Named holds the lines of the error that a section of documentation gives it for.
	Named []string `cbor:"30,keyasint,omitempty"`
	// Words are the hashes of the excerpt's telling words, so that a search need not read it.
	Words []uint32 `cbor:"17,keyasint,omitempty"`
	// Asks is set when the excerpt also asks for more detail.
	Asks bool `cbor:"18,keyasint,omitempty"`
	// QuotesError is set when its message opens with an error of its problem in view, and so likely answers that.
	QuotesError bool `cbor:"19,keyasint,omitempty"`
}

// Quoting returns the remedy with an excerpt, and with what follows from that.
func (r Remedy) Quoting(excerpt string) Remedy {
	r.Excerpt, r.Platform, r.Words = excerpt, platform.Of(excerpt), words.Telling(ascii.Head(excerpt, MaxRemedy))
	return r
}

// Merit is how a remedy looks before any paste is known. Each part is a chance.
type Merit struct {
	_ struct{} `cbor:",toarray"`
	// Passage is the chance that the excerpt's best passage tells what to do, and Message that its message does.
	Passage, Message float32
	// Worked is the chance that the thread shows it to work, and Fix that it is the fix of the thread's first problem.
	Worked, Fix float32
}

// Written reports whether an admin wrote the remedy.
func (r *Remedy) Written() bool { return r.MessageID == "" }

// Notable reports whether it is worth pointing out to someone who reads its thread, with no paste to judge it by.
func (r *Remedy) Notable() bool { return r.Merit.Message >= notableFrom }

// ErrorsAt returns the errors that the message at a position shows.
func (r *Record) ErrorsAt(position int) []clue.Error {
	for _, finding := range r.Findings {
		if finding.Position == position {
			return finding.Clues.Errors
		}
	}
	return nil
}

// Fix returns the remedy that the resolution names, or nil.
func (r *Record) Fix() *Remedy {
	i := slices.IndexFunc(r.Remedies, func(remedy Remedy) bool { return remedy.MessageID == r.Resolution.MessageID })
	if i < 0 || !r.Status().HasFix() {
		return nil
	}
	return &r.Remedies[i]
}

// ProblemAt says what the message at a position reports: its most telling error, or else the thread's title.
func (r *Record) ProblemAt(position int) string {
	errors := r.ErrorsAt(position)
	if i := slices.IndexFunc(errors, func(e clue.Error) bool { return !e.Generic }); i >= 0 {
		return errors[i].Text
	}
	return r.Title
}

// ProblemOf says what one of the thread's remedies answers.
func (r *Record) ProblemOf(remedy *Remedy) string {
	if len(remedy.Named) > 0 {
		return remedy.Named[0]
	}
	return r.ProblemAt(remedy.Problem)
}
