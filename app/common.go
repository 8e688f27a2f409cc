package app

import (
	"context"
	"slices"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/corpus/store"
)

const maxCommonErrors = 200

// CommonError is an error, and how many threads show it.
type CommonError struct {
	store.CommonError
	// ID is the corpus.ErrorID, and Text the line as the example shows it.
	ID, Text string
}

// CommonErrors returns the most reported errors. The result is shared.
func (a *App) CommonErrors(ctx context.Context, actor auth.Actor) ([]CommonError, error) {
	return a.commonErrors.get(ctx, a, actor, func(viewer corpus.Viewer, last []CommonError) ([]CommonError, error) {
		counts, err := a.store.CommonErrors(ctx, viewer, maxCommonErrors)
		if err != nil {
			return nil, err
		}
		return a.withTexts(ctx, viewer, mapped(counts, func(count store.CommonError) CommonError {
			return CommonError{CommonError: count, ID: count.Hash.String(), Text: textIn(last, count)}
		}))
	})
}

// textIn spares the reading of an example that has not changed. In a large corpus, searches soon push it out of memory.
func textIn(last []CommonError, count store.CommonError) string {
	for i := range last {
		if last[i].Hash == count.Hash && last[i].Seq == count.Seq {
			return last[i].Text
		}
	}
	return ""
}

// withTexts reads the texts that are missing, and leaves out an error whose example has just gone.
func (a *App) withTexts(ctx context.Context, viewer corpus.Viewer, common []CommonError) ([]CommonError, error) {
	var unread []string
	for _, e := range common {
		if e.Text == "" {
			unread = append(unread, e.Example)
		}
	}
	records, err := a.store.Records(ctx, viewer, unread)
	examples := byID(records)
	for i, e := range common {
		if example := examples[e.Example]; example != nil {
			common[i].Text = errorText(example, e.Hash)
		}
	}
	return slices.DeleteFunc(common, func(e CommonError) bool { return e.Text == "" }), err
}

func errorText(record *corpus.Record, hash corpus.Hash) string {
	for _, finding := range record.Findings {
		for _, shown := range finding.Clues.Errors {
			if corpus.HashOf(shown.Key) == hash {
				return shown.Text
			}
		}
	}
	return ""
}
