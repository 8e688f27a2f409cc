package app

import (
	"cmp"
	"context"
	"slices"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/search"
	"errlore/text/version"
)

// MaxErrorThreads bounds the threads on an error's page.
const MaxErrorThreads = 500

// Failure is all that is known of one error.
type Failure struct {
	ID, Text string
	// Threads are those that show it, up to MaxErrorThreads: the solved first, then the latest.
	Threads []*corpus.Record
	// Affected are the versions that those who report it name; Fixed are those said to be free of it.
	Affected, Fixed []VersionCount
}

// VersionCount is a version, and how many threads name it.
type VersionCount struct {
	Product, Version string
	Threads          int
}

// Failure returns an error by its corpus.ErrorID.
func (a *App) Failure(ctx context.Context, actor auth.Actor, id string) (failure Failure, err error) {
	if err := a.MayRead(actor); err != nil {
		return failure, err
	}
	hash, _ := corpus.ParseHash(id)
	ids, err := a.store.ThreadsShowing(ctx, actor.Viewer(), hash, MaxErrorThreads)
	if err != nil {
		return failure, err
	}
	threads, err := a.store.Records(ctx, actor.Viewer(), ids)
	if err != nil || len(threads) == 0 {
		return failure, cmp.Or(err, corpus.ErrNotFound)
	}
	example := slices.MinFunc(threads, func(a, b *corpus.Record) int { return cmp.Compare(a.ID, b.ID) }) // as in CommonErrors
	return Failure{
		ID: hash.String(), Text: errorText(example, hash), Threads: threads,
		Affected: countVersions(threads, affected), Fixed: countVersions(threads, fixed),
	}, nil
}

// TextIn returns the error's line as one thread has it, if that thread does.
func (f Failure) TextIn(thread *corpus.Record) string {
	hash, _ := corpus.ParseHash(f.ID)
	return cmp.Or(errorText(thread, hash), f.Text)
}

// AnswerTo answers an error as if it had been pasted, but counts as no search. The answer is empty while the index is busy.
func (a *App) AnswerTo(ctx context.Context, actor auth.Actor, failure Failure) (answer search.Answer, err error) {
	if err := a.MayRead(actor); err != nil {
		return answer, err
	}
	return a.consult(ctx, search.Query{Text: failure.Text, Viewer: actor.Viewer(), Highlight: true, Limit: 1})
}

func affected(record *corpus.Record) []version.Version {
	versions := withRole(record.Resolution.Versions, version.Fails)
	if len(record.Findings) > 0 && record.Findings[0].Position == 0 {
		versions = append(versions, withRole(record.Findings[0].Clues.Versions, version.Fails, version.Mentioned)...)
	}
	return versions
}

func fixed(record *corpus.Record) []version.Version {
	if record.Resolution.Obsolete {
		return nil
	}
	return withRole(record.Resolution.Versions, version.FixedIn)
}

func withRole(versions []version.Version, roles ...version.Role) []version.Version {
	return slices.DeleteFunc(slices.Clone(versions), func(v version.Version) bool { return !slices.Contains(roles, v.Role) })
}

// countVersions orders versions by how often they are named, then by product and age.
func countVersions(threads []*corpus.Record, of func(*corpus.Record) []version.Version) []VersionCount {
	named := map[VersionCount]map[string]bool{}
	for _, thread := range threads {
		for _, version := range of(thread) {
			key := VersionCount{Product: version.Product, Version: version.Version}
			if named[key] == nil {
				named[key] = map[string]bool{}
			}
			named[key][thread.ID] = true
		}
	}
	var counts []VersionCount
	for count, ids := range named {
		count.Threads = len(ids)
		counts = append(counts, count)
	}
	slices.SortFunc(counts, func(a, b VersionCount) int {
		return cmp.Or(b.Threads-a.Threads, cmp.Compare(a.Product, b.Product), version.Compare(a.Version, b.Version), cmp.Compare(a.Version, b.Version))
	})
	return counts
}
