package search

import (
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/text/version"
)

// versionAdvice compares the paste's versions with what a fix or a remedy says of its own. Versions tell
// nothing of another failure. Of those that no admin stated, only one kind is right often enough: a newer
// release that a proven fix names in the quoted words, and that the asker does not name already.
func (p *paste) versionAdvice(thread *found, told []version.Version, status corpus.Status, excerpt string) string {
	if !thread.same || !status.Solved() {
		return ""
	}
	if status == corpus.Curated {
		return version.Advice(p.clues.Versions, told)
	}
	return version.Upgrade(p.clues.Versions, slices.DeleteFunc(slices.Clone(told), func(v version.Version) bool {
		isNews := strings.Contains(excerpt, v.Version) && p.wordAt.Get(p.lexicon.LookUp(v.Version).Hash) == nil
		return v.Role != version.Fails && !isNews
	}))
}

// showVersions lists the thread's versions of the products that the paste names.
func (p *paste) showVersions(r *Result, thread *found) {
	if len(p.clues.Versions) == 0 {
		return
	}
	fix := &r.Record.Resolution
	r.VersionAdvice = p.versionAdvice(thread, fix.Versions, fix.Status, fix.Excerpt)
	for _, theirs := range r.Record.Versions() {
		named := slices.ContainsFunc(p.clues.Versions, func(ours version.Version) bool { return ours.Product == theirs.Product })
		listed := slices.ContainsFunc(r.Evidence.Versions, func(v version.Version) bool { return v.Product == theirs.Product && v.Version == theirs.Version })
		if named && !listed {
			r.Evidence.Versions = append(r.Evidence.Versions, theirs)
		}
	}
}
