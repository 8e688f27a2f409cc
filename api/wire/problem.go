package wire

import (
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"errlore/app"
)

// Problem is an RFC 9457 problem document.
type Problem = huma.ErrorModel

// Prepare makes huma describe and refuse as errlore does. Call it before making a schema.
var Prepare = sync.OnceFunc(func() {
	huma.DefaultArrayNullable = false
	standard := huma.NewError
	// Huma would quote the value at fault, which may be a whole body with a password in it.
	huma.NewError = func(status int, message string, errs ...error) huma.StatusError {
		problem := standard(status, message, errs...).(*Problem)
		for _, detail := range problem.Errors {
			if detail != nil {
				detail.Value = nil
				problem.Detail += "; " + strings.TrimPrefix(detail.Location+": "+detail.Message, ": ")
			}
		}
		return problem
	}
})

// NewProblem words an error for whoever asked. What went wrong inside is for the log alone.
func NewProblem(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	switch status := app.Status(err); status {
	case http.StatusServiceUnavailable:
		return Refusal(status, "errlore cannot answer just now; try again shortly")
	case http.StatusInternalServerError:
		return Refusal(status, "something went wrong; the server's log has the cause")
	default:
		return Refusal(status, err.Error())
	}
}

// LoggedProblem is NewProblem for a failure whose request succeeds, so that nothing else would log its cause.
func LoggedProblem(what string, err error) *Problem {
	problem := NewProblem(err)
	if problem.Status == http.StatusInternalServerError {
		slog.Error(what+" failed", "cause", err)
	}
	return problem
}

// Refusal returns a Problem.
func Refusal(status int, detail string) *Problem {
	return &Problem{Status: status, Title: http.StatusText(status), Detail: detail}
}
