package track

import (
	"maps"
	"slices"

	"errlore/corpus"
	"errlore/ingest/post"
	"errlore/ingest/site"
)

// Emit hands mail to the sink, as given by the part that is being read.
func (l *Ledger) Emit(where string, posts []post.Post) error {
	for i := range posts {
		l.attribute(&posts[i])
	}
	return post.AddParsed(l.Sink, where, post.Batch{Posts: posts, Staff: l.Options.Staff})
}

func (l *Ledger) attribute(p *post.Post) {
	if len(l.reading) == 0 {
		return
	}
	if own := l.reading[len(l.reading)-1]; corpus.IsMessageID(p.ID) {
		own.mail[p.Source] = append(own.mail[p.Source], post.MailKey(p.ID, l.Options.Staff))
	}
	for _, part := range l.reading {
		if p.Date.Before(site.Now()) {
			part.active = max(part.active, p.Date.UnixMilli())
		}
	}
}

// replaceMail notes what a part has given. What it gave before has left it, or else is still its own.
func (l *Ledger) replaceMail(known *knownPart, given map[string][]corpus.Hash, othersLeft bool) {
	for list, keys := range known.Mail {
		if othersLeft {
			l.Left[list] = append(l.Left[list], keys...)
		} else {
			given[list] = slices.Compact(slices.Sorted(slices.Values(append(given[list], keys...))))
		}
	}
	known.Mail = given
}

// Drop forgets parts that the archive no longer has. Their mail goes, unless another part gives it.
func (l *Ledger) Drop(ids ...string) {
	for _, id := range ids {
		l.replaceMail(l.Parts[id], nil, true)
		delete(l.Parts, id)
	}
}

// DropInTime drops parts once the place that held them has been found empty or missing for a day, which an
// accident seldom is. Until then the place is owed.
func (l *Ledger) DropInTime(where string, ids ...string) {
	if !l.Lasts(where, ErrRemoved) {
		l.Owe(where, ErrRemoved)
		return
	}
	l.Drop(ids...)
	l.Got(where)
}

// removeLeft removes the mail that no part gives any more. While anything is owed, it may only have moved.
func (l *Ledger) removeLeft() error {
	if l.Gaps.Owed > 0 {
		return nil
	}
	return l.Remove(l.TakeLeft()...)
}

// TakeLeft returns the mail that no part gives any more, and forgets it.
func (l *Ledger) TakeLeft() []post.Gone {
	if len(l.Left) == 0 {
		return nil
	}
	left := map[post.Gone]bool{}
	for list, keys := range l.Left {
		for _, key := range keys {
			left[post.Gone{Source: list, Mail: key}] = true
		}
	}
	for _, known := range l.Parts {
		for list, keys := range known.Mail {
			for _, key := range keys {
				delete(left, post.Gone{Source: list, Mail: key})
			}
		}
	}
	clear(l.Left)
	return slices.Collect(maps.Keys(left))
}

// Remove tells the sink of what the source has deleted.
func (l *Ledger) Remove(gone ...post.Gone) error {
	if len(gone) == 0 {
		return nil
	}
	return post.AddParsed(l.Sink, l.Address.Redacted(), post.Batch{Gone: gone, Staff: l.Options.Staff})
}
