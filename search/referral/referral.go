// Package referral follows a thread to the one that holds its fix: by an admin's mark, or by a link in its reply.
package referral

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"errlore/corpus"
)

// Corpus is what it needs of the store.
type Corpus interface {
	// Records returns, in the order asked, those of the threads that exist and that the viewer may
	// see. Records are shared: a caller must not change them.
	Records(ctx context.Context, viewer corpus.Viewer, ids []string) ([]*corpus.Record, error)
	// ThreadOf returns the thread that holds the message with a key, or corpus.ErrNotFound.
	ThreadOf(ctx context.Context, viewer corpus.Viewer, key string) (*corpus.Thread, error)
	// ThreadsAt returns the ids of the threads that have a page at a web address.
	ThreadsAt(ctx context.Context, viewer corpus.Viewer, address string) ([]string, error)
}

// Referral leads from a thread to another that holds its fix.
type Referral struct {
	Record *corpus.Record
	// Why is a phrase for users, such as "the same error was solved in another thread".
	Why     string
	ByAdmin bool
}

// From follows what an admin or the thread itself says of where the fix is. It returns nil if that is nowhere else.
func From(ctx context.Context, store Corpus, viewer corpus.Viewer, record *corpus.Record) (*Referral, error) {
	switch {
	case record.Resolution.SupersededBy != "":
		return referByAdmin(ctx, store, viewer, record, "an admin says that a newer fix replaces this one")
	case record.DuplicateOf != "":
		return referByAdmin(ctx, store, viewer, record, "an admin marked this thread as a duplicate")
	case record.Resolution.Link == "" || record.Status() == corpus.Curated:
		return nil, nil
	}
	linked, err := recordAt(ctx, store, viewer, record.Resolution.Link)
	if linked == nil || linked.ID == record.ID || !linked.Status().HasFix() {
		return nil, err
	}
	return &Referral{Record: linked, Why: "the reply links to another thread"}, nil
}

// referByAdmin leads to the last thread along a chain that is solved, or else that has advice, or else to its end.
// A hidden duplicate does not break the chain.
func referByAdmin(ctx context.Context, store Corpus, viewer corpus.Viewer, record *corpus.Record, why string) (*Referral, error) {
	chain, err := Chain(ctx, store, corpus.Viewer{Staff: viewer.Staff, Hidden: true}, record)
	chain = slices.DeleteFunc(chain, func(r *corpus.Record) bool { return !viewer.Sees(r) })
	if len(chain) == 0 {
		return nil, err
	}
	slices.Reverse(chain)
	best := slices.IndexFunc(chain, func(r *corpus.Record) bool { return r.Status().Solved() })
	if best < 0 {
		best = max(slices.IndexFunc(chain, func(r *corpus.Record) bool { return r.Status() != corpus.Open }), 0)
	}
	return &Referral{Record: chain[best], Why: why, ByAdmin: true}, err
}

// Chain returns the threads to which admins have pointed, one from another, starting at a thread.
func Chain(ctx context.Context, store Corpus, viewer corpus.Viewer, start *corpus.Record) (chain []*corpus.Record, err error) {
	seen := map[string]bool{start.ID: true}
	for at := start; ; chain = append(chain, at) {
		key := cmp.Or(at.Resolution.SupersededBy, at.DuplicateOf)
		if key == "" {
			return chain, nil
		}
		if at, err = RecordOf(ctx, store, viewer, key); at == nil || seen[at.ID] {
			return chain, err
		}
		seen[at.ID] = true
	}
}

// RecordOf returns the record of the thread that holds a message, or nil.
func RecordOf(ctx context.Context, store Corpus, viewer corpus.Viewer, key string) (*corpus.Record, error) {
	thread, err := store.ThreadOf(ctx, viewer, key)
	if errors.Is(err, corpus.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &thread.Record, nil
}

// recordAt returns the record of the thread that a link leads to, or nil. It knows a link by its
// address, or by a Message-ID in it, as many archives have.
func recordAt(ctx context.Context, store Corpus, viewer corpus.Viewer, link string) (*corpus.Record, error) {
	ids, err := store.ThreadsAt(ctx, viewer, link)
	if err != nil {
		return nil, err
	}
	if len(ids) == 1 {
		records, err := store.Records(ctx, viewer, ids)
		if len(records) == 0 {
			return nil, err
		}
		return records[0], err
	}
	for part := range strings.FieldsFuncSeq(link, func(r rune) bool { return strings.ContainsRune("/?#&", r) }) {
		if id, _ := url.PathUnescape(part); corpus.IsMessageID(id) {
			return RecordOf(ctx, store, viewer, corpus.NewKey("", strings.Trim(id, "<>")))
		}
	}
	return nil, nil
}
