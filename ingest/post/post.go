// Package post is the contract between the readers of files and sites, and the import that takes
// what they read.
package post

import (
	"strings"

	"errlore/corpus"
	"errlore/text"
	"errlore/text/ascii"
)

// MaxSize is the limit on one message or page, after decompression.
const MaxSize = 64 << 20

// MaxDepth is the limit on MIME and HTML nesting.
const MaxDepth = 512

// Post is a message as a reader found it: decoded to UTF-8 text, but not masked.
//
// A reader sets the Kind, and fills what else it knows of the Message. Key, Sender and Places are for
// the reader of errlore's own export alone. An ID that holds an "@" is a Message-ID and names the message
// in every source. Any other ID names it within its source and Topic. With no ID, it is known by its content.
type Post struct {
	corpus.Message
	// Address is the sender's e-mail address, in whatever disguise the archive gave it. Only a keyed
	// hash of it is stored.
	Address string
	// Source names the list or forum. A name that the admin gave the source takes its place.
	Source string
	// URL is the message's own page at the origin.
	URL string
}

// lostSender is the sender that Pipermail gives a mail whose header it has lost.
const lostSender = "bogus@does.not.exist.com"

// Masker returns the masking for the post's words. An archive that hides its senders' "@" has spelled out
// those in the text too.
func (p *Post) Masker() func(string) string {
	showsAddress := strings.Contains(p.Address, "@") && !strings.Contains(p.Address, " ") && p.Address != lostSender
	if p.Kind == corpus.Mail && p.Topic == "" && !showsAddress {
		return text.MaskArchived
	}
	return text.Mask
}

// Batch is what one message, page or API reply contains.
type Batch struct {
	Posts []Post
	// Unread says why each further message could not be read. Each counts as skipped.
	Unread []error
	// Ignored says what could not be read of the posts that are there.
	Ignored []error
	// Unscoped says that Posts is a thread which names no source, so another may have the same ids.
	Unscoped bool
	// Whole says that Posts is all of their Topic, so its other stored messages have been deleted at
	// the origin. Set it only on a complete, successful reading.
	Whole bool
	// Gone lists what the origin says it has deleted.
	Gone []Gone
	// Decisions are the admins' decisions in an export. Only a trusted import takes them.
	Decisions []corpus.Decision
	// Safeguards are those of an export. Only a trusted import takes them.
	Safeguards corpus.Safeguards
	// Staff keeps the posts from the public, whatever their source is.
	Staff bool
	// Private keeps them from the public unless the admin has said that this import is public.
	Private bool
	// Hidden says that an admin hid the thread. An import that does not take the Decisions must keep
	// the posts from the public all the same.
	Hidden bool
}

// Gone is a message (ID, with its Topic if it has one) or a whole thread (Topic alone) that its
// origin has deleted.
type Gone struct {
	Source, ID, Topic string
	// Mail, in place of those two, is the MailKey of a mail. It stays in any other source that has it.
	Mail corpus.Hash
}

// MailKey names a mail in a checkpoint, which must not hold Message-IDs: an erasure does not reach it.
func MailKey(id string, staff bool) corpus.Hash {
	return corpus.HashOf(corpus.ForAudience(staff, corpus.NewKey("", corpus.SharedID(id))))
}

// AddParsed queues a batch that is already parsed, as it must be wherever its links are followed.
func AddParsed(sink Sink, where string, batch Batch) error {
	size := 0
	for i := range batch.Posts {
		size += len(batch.Posts[i].Text)
		for _, file := range batch.Posts[i].Attachments {
			size += len(file.Text)
		}
	}
	return sink.Add(where, size, func() (Batch, error) { return batch, nil })
}

// Sink takes what a reader finds. A reader calls it from one goroutine, and stops at the first
// error that it returns.
type Sink interface {
	// Add queues one item of about size bytes. parse runs later, on any core, so it must own its
	// data. If it fails, the item counts as one skipped message and is reported at where, such as
	// "2018-May.txt:1204". Items are stored in the order of the calls.
	Add(where string, size int, parse func() (Batch, error)) error
	// Ignore reports a file or page that holds no messages, and why.
	Ignore(where string, cause error)
	// Checkpoint stores everything added so far and then the reader's state, which the next sync of
	// the same source gets back. It costs a commit.
	Checkpoint(state []byte) error
}

// Curious is a Sink that wants to know which formats its files were recognised as.
type Curious interface {
	Recognized(kind string)
}

// OneLine makes one clean line of a subject, a name or another short field.
func OneLine(field string) string { return ascii.Squeeze(text.Clean(field)) }
