package app

import (
	"bufio"
	"context"
	"errors"
	"io"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/ingest/jsonl"
	"errlore/ingest/mail"
	"errlore/search"
	"errlore/search/referral"
)

const maxRelated = 6

// Thread is a whole thread, with where else to look.
type Thread struct {
	// Its ID is not the one asked for when a merge has retired that.
	*corpus.Thread
	// Elsewhere is nil unless another thread holds the fix.
	Elsewhere *referral.Referral
	// Related are other threads that show the same error, solved ones first.
	Related []search.Result
}

// Thread returns a thread by its id.
func (a *App) Thread(ctx context.Context, actor auth.Actor, id string) (thread Thread, err error) {
	if thread.Thread, err = a.Conversation(ctx, actor, id); err != nil {
		return thread, err
	}
	err = a.searching(func(x *search.Searcher) (err error) {
		thread.Related, thread.Elsewhere, err = x.Related(ctx, actor.Viewer(), &thread.Record, maxRelated)
		return err
	})
	if errors.Is(err, ErrIndexBusy) {
		thread.Elsewhere, err = referral.From(ctx, a.store, actor.Viewer(), &thread.Record)
	}
	return thread, err
}

// Conversation returns a thread by its id, without looking for others like it.
func (a *App) Conversation(ctx context.Context, actor auth.Actor, id string) (*corpus.Thread, error) {
	if err := a.MayRead(actor); err != nil {
		return nil, err
	}
	return a.store.Thread(ctx, actor.Inspector(), id)
}

// ConversationHolding finds a message by the hash of its key, wherever a split has taken it.
func (a *App) ConversationHolding(ctx context.Context, actor auth.Actor, message corpus.Hash) (*corpus.Thread, error) {
	if err := a.MayRead(actor); err != nil {
		return nil, err
	}
	return a.store.ThreadHolding(ctx, actor.Inspector(), message)
}

// ArchivedCopy returns where an archive says that it put the text which it took out of a message, or "".
func ArchivedCopy(m *corpus.Message) string {
	if notes := mail.Scrubs(m.Text + "\n"); len(notes) > 0 {
		return notes[0].URL
	}
	return ""
}

// Export writes the public threads as thread JSONL, oldest first, so that equal stores
// give equal exports. With all, it adds staff-only and hidden threads and the admins' decisions and erasures.
func (a *App) Export(ctx context.Context, w io.Writer, all bool) error {
	if err := a.refreshAbandoned(ctx, nil); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 256<<10)
	if all {
		return errors.Join(a.exportAll(ctx, out), out.Flush())
	}
	err := a.store.Threads(ctx, corpus.Viewer{}, func(thread *corpus.Thread) error { return jsonl.Write(out, thread) })
	return errors.Join(err, out.Flush())
}

func (a *App) exportAll(ctx context.Context, out io.Writer) error {
	unwritten, err := a.store.Safeguards(ctx)
	if err != nil {
		return err
	}
	err = a.store.Threads(ctx, corpus.Everything, func(thread *corpus.Thread) error {
		decisions, err := a.store.ThreadDecisions(ctx, thread)
		if err == nil {
			err, unwritten = jsonl.WriteAll(out, thread, decisions, unwritten), corpus.Safeguards{Stamp: unwritten.Stamp}
		}
		return err
	})
	if err != nil || len(unwritten.Erasures) == 0 {
		return err
	}
	return jsonl.WriteSafeguards(out, unwritten)
}
