package live

import (
	"context"
	"errors"
	"fmt"
	"time"

	"errlore/index"
	"errlore/index/bleve"
)

// ownersTurn is how long a reader waits for the folder's owner, who may be a server and never let go.
const ownersTurn = 10 * time.Second

var errOutOfDate = errors.New("the index is out of date, and you cannot write to the folder; its owner can run `errlore reindex`")

// ReadOnly makes it search the index as it is, for a user who cannot write to the data folder.
func (x *Index) ReadOnly() {
	if own, isLocal := x.location.(*local); isLocal {
		x.location = readOnly{own}
	}
	x.readOnly = true
}

// check takes the place of following the store. An index that is only behind is still worth searching.
func (x *Index) check(ctx context.Context) error {
	at, head, err := index.NewWriter(x.engine, x.store).Position(ctx)
	if err != nil {
		return err
	}
	if !at.Matches(head) {
		return errOutOfDate
	}
	x.complete.Store(at.Seq == head.Seq)
	return nil
}

// readOnly is the data folder's index, which any number of such users have open at once.
type readOnly struct{ *local }

func (r readOnly) open(ctx context.Context) (_ index.Engine, err error) {
	waiting, cancel := context.WithTimeout(ctx, ownersTurn)
	defer cancel()
	if err = r.lock.Share(waiting); errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("the folder's owner has the index open; if that is a server, ask it with --server")
	} else if err != nil {
		return nil, fmt.Errorf("lock the index for reading: %w", err)
	}
	if r.engine, err = bleve.OpenReadOnly(r.dir); err != nil {
		return nil, fmt.Errorf("%w; the folder's owner must let you read it, or run `errlore reindex`", err)
	}
	return r.engine, nil
}
