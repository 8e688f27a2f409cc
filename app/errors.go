package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"errlore/app/auth"
	"errlore/app/throttle"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/index/live"
	"errlore/index/opensearch"
)

// MaxPaste is the limit on a paste, in bytes.
const MaxPaste = 4 << 20

// Refusals that every interface must word for its users.
var (
	ErrPasteTooLarge = fmt.Errorf("the paste is larger than the limit of %d MiB", MaxPaste>>20)
	ErrConflict      = store.ErrConflict
	// ErrIndexBusy says that another errlore process has the data folder's index open.
	ErrIndexBusy = live.ErrBusy
)

// Status returns the HTTP status that stands for an error of this package. Below 500, the error's
// text is meant for whoever asked; from 500 on, it is for the log alone.
func Status(err error) int {
	var invalid *corpus.InvalidError
	var throttled *throttle.Error
	var unreachable *net.OpError
	switch {
	case errors.As(err, &invalid):
		return http.StatusUnprocessableEntity
	case errors.As(err, &throttled):
		return http.StatusTooManyRequests
	case errors.Is(err, corpus.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, auth.ErrLoginNeeded), errors.Is(err, auth.ErrBadCredential), errors.Is(err, auth.ErrWrongPassword):
		return http.StatusUnauthorized
	case errors.Is(err, auth.ErrForbidden):
		return http.StatusForbidden
	case errors.Is(err, ErrConflict):
		return http.StatusConflict
	case errors.Is(err, ErrPasteTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, ErrIndexBusy), errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled),
		errors.As(err, &unreachable), store.Unreachable(err), errors.Is(err, opensearch.ErrUnreachable):
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

// RetryAfter returns the seconds that a client must wait, if the error refuses it for asking too often.
func RetryAfter(err error) (seconds int, throttled bool) {
	if refusal, ok := errors.AsType[*throttle.Error](err); ok {
		return refusal.Seconds(), true
	}
	return 0, false
}
