package wording

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"errlore/corpus"
	"errlore/search"
	"errlore/search/referral"
)

func TestNotesSayOnlyWhatAddsToTheMatch(t *testing.T) {
	home, duplicate := &corpus.Record{ID: "t1", Title: "Kiln stops"}, &corpus.Record{ID: "t2", Title: "Cold kiln"}
	match := corpus.Excerpt{Text: "kilnd: error: too cold"}
	suggested := &corpus.Remedy{Status: corpus.Suggested, Reason: "nobody said that it worked"}
	for _, answers := range []string{"Kiln stops", "error: too cold", ""} {
		plain := search.Remedy{Remedy: suggested, Record: home, Matched: search.Result{Record: home, Match: match}, Answers: answers, Agreeing: 1}
		if diff := cmp.Diff([]Note{{"Not confirmed", "nobody said that it worked"}}, Notes(plain)); diff != "" {
			t.Errorf("answering %q: %s", answers, diff)
		}
	}
	full := search.Remedy{
		Remedy: &corpus.Remedy{Status: corpus.Confirmed, Reason: "the asker said so"}, Record: home,
		Matched: search.Result{Record: duplicate, Match: match, Elsewhere: &referral.Referral{Record: home, Why: "it is a duplicate"}},
		Answers: "kilnd: no gas", Applies: "macOS", Agreeing: 3, VersionAdvice: "you have 1.0; fixed in 1.1",
	}
	want := []Note{
		{"Versions", "you have 1.0; fixed in 1.1"}, {"It answered", "kilnd: no gas"}, {"Applies to", "macOS"}, {"Worked there", "the asker said so"},
		{"Agreement", "3 threads give this advice"}, {"Found through", "“Cold kiln”: it is a duplicate"},
	}
	if diff := cmp.Diff(want, Notes(full)); diff != "" {
		t.Error(diff)
	}
}
