package search_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"errlore/corpus"
	"errlore/search"
	"errlore/search/filter"
	"errlore/search/referral"
	"errlore/text/clue"
	"errlore/text/version"
	"errlore/text/words"
)

func TestFilters(t *testing.T) {
	f := newFixture(t)
	at := func(text string) time.Time {
		date, _ := time.Parse("2006-01-02 15", text)
		return date
	}
	for _, c := range []struct {
		filter filter.Filter
		want   string
	}{
		{filter.Filter{}, "halo killed mesh reversed"},
		{filter.Filter{Sources: []string{"builds", "mpi-users"}, Statuses: []corpus.Status{corpus.Open}}, "killed reversed"},
		{filter.Filter{Sources: []string{"builds"}}, ""},
		{filter.Filter{After: at("2021-03-04 12"), Before: at("2022-01-15 12")}, "halo mesh"},
		{filter.Filter{After: at("2021-03-04 13")}, "killed mesh reversed"},
		{filter.Filter{Before: at("2021-03-04 13")}, "halo"},
		{filter.Filter{After: at("2023-01-01 00"), Before: at("2020-01-01 00")}, ""},
		{filter.Filter{Product: "Open MPI"}, "halo"},
		{filter.Filter{Product: "openmpi", Version: "4.1"}, "halo"},
		{filter.Filter{Version: "v4.1.x"}, "halo"},
		{filter.Filter{Version: "4.1.2"}, "halo"},
		{filter.Filter{Product: "openmpi", Version: "4.10"}, ""},
		{filter.Filter{Product: "mpich", Version: "4.1"}, ""},
	} {
		got := strings.Fields(listed(f.search(search.Query{Text: "segmentation", Filter: c.filter}).Results))
		if slices.Sort(got); strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q, want %q", c.filter, got, c.want)
		}
	}
}

func TestAFilterReachesPastTheCandidates(t *testing.T) {
	f := newFixture(t)
	for i := range 450 {
		thread := newThread(fmt.Sprint(i, " confirmed crowd 2020-01-01"), "Segmentation\nsegmentation")
		f.corpus.set(thread.ID, thread)
	}
	f.catchUp()
	f.wantResults(search.Query{Text: "segmentation", Filter: filter.Filter{Product: "openmpi"}}, "halo")
}

func TestPagingAndFacets(t *testing.T) {
	f := newFixture(t)
	all := f.search(search.Query{Text: "segmentation"})
	want := search.Facets{Sources: []search.Count{{"mpi-users", 4}}, Statuses: []search.Count{{"confirmed", 2}, {"open", 2}}}
	if diff := cmp.Diff(want, all.Facets); diff != "" || all.Total != 4 {
		t.Errorf("total %d, facets (-want +got):\n%s", all.Total, diff)
	}
	f.wantResults(search.Query{Text: "segmentation", Offset: 1, Limit: 2}, listed(all.Results[1:3]))
	f.wantResults(search.Query{Text: "segmentation", Offset: 9}, "")
}

func TestExact(t *testing.T) {
	f := newFixture(t)
	for text, want := range map[string]string{
		"libtidal.so.3: cannot open":         "=loader",
		"libtidal.so.3 cannot open":          "",
		"slot:PE=8, or call setAffinityMask": "pinning", // across a line break
		"manifest stripe":                    "",
		"the tidal Module":                   "",
		"Pinning threads":                    "pinning",
	} {
		f.wantResults(search.Query{Text: text, Exact: true}, want)
	}
}

func TestExactFindsAnyStretchOfWords(t *testing.T) {
	f := newFixture(t)
	rapid.Check(t, func(t *rapid.T) {
		thread := rapid.SampledFrom(f.corpus.changes()).Draw(t, "change").Thread
		fields := strings.Fields(thread.Messages[0].Evidence())
		from := rapid.IntRange(0, len(fields)-1).Draw(t, "from")
		text := strings.Join(fields[from:rapid.IntRange(from+1, len(fields)).Draw(t, "to")], " ")
		reply := f.search(search.Query{Text: text, Exact: true, Limit: 100})
		found := slices.ContainsFunc(reply.Results, func(r search.Result) bool { return r.Record.ID == thread.ID })
		if !found && hasWord(text) {
			t.Errorf("%q does not find %s", text, thread.ID)
		}
	})
}

func hasWord(text string) bool {
	return slices.ContainsFunc(slices.Collect(words.Scan(text)), func(token words.Token) bool {
		return token.Kind == words.Word && !words.Stop(words.Term(token.Text))
	})
}

func TestUnseenThreadsHaveNoEffect(t *testing.T) {
	f := newFixture(t)
	pastes := []string{lockError, haloInGDB, "stripe manifest secretword", "secretword"}
	replies := func() (all []search.Answer) {
		for _, paste := range pastes {
			all = append(all, f.search(search.Query{Text: paste}), f.search(search.Query{Text: paste, Exact: true}))
		}
		return all
	}
	before := replies()
	for i := range 150 {
		thread := newThread(fmt.Sprint(i, " curated tickets 2020-01-01"), "secretword\n"+lockError+"\n"+haloInGDB)
		thread.Staff, thread.Hidden = i > 0, i == 0
		f.corpus.set(thread.ID, thread)
	}
	f.catchUp()
	if diff := cmp.Diff(before, replies(), cmp.AllowUnexported(search.Result{}, referral.Referral{}, corpus.Merit{}, clue.Frame{}, version.Version{})); diff != "" {
		t.Errorf("public replies changed:\n%s", diff)
	}
	f.wantResults(search.Query{Text: "secretword", Viewer: corpus.Viewer{Hidden: true}}, "0")
	if total := f.search(search.Query{Text: "secretword", Viewer: corpus.Viewer{Staff: true}}).Total; total != 100 {
		t.Errorf("staff find %d threads, want 100", total)
	}
}

func TestTheStoreHasTheLastWord(t *testing.T) {
	f := newFixture(t)
	f.edit("lock-solved", func(thread *corpus.Thread) { thread.Hidden = true })
	f.corpus.set("lock-other", nil)
	f.wantResults(search.Query{Text: "stripe manifest"}, "lock-open")
}

func TestAnAdminsResolutionIsSearchable(t *testing.T) {
	f := newFixture(t)
	f.edit("abort", func(thread *corpus.Thread) {
		thread.Resolution = corpus.Resolution{Status: corpus.Curated, Markdown: true, Excerpt: "Correct the `namelist`."}
	})
	f.catchUp()
	f.wantResults(search.Query{Text: "namelist"}, "abort")
	f.wantResults(search.Query{Text: "the `namelist`", Exact: true}, "abort")
}

func TestRelated(t *testing.T) {
	f := newFixture(t)
	for _, thread := range []*corpus.Thread{
		newThread("lock-curated curated storage 2025-01-01", "Locks again\n"+lockError),
		newThread("halo-again open mpi-users 2025-01-01", "Heat\n"+haloInGDB),
	} {
		f.corpus.set(thread.ID, thread)
	}
	f.catchUp()
	for id, want := range map[string]string{"lock-open": "=lock-curated =lock-solved", "halo-again": "=halo", "killed": "", "pinning": ""} {
		related, _, err := f.Related(t.Context(), corpus.Viewer{}, &f.thread(id).Record, 5)
		if got := listed(related); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", id, got, err, want)
		}
	}
}

func TestCatchUp(t *testing.T) {
	f := newFixture(t)
	all := len(f.corpus.log)
	step := func(name string, want int, change func()) {
		t.Helper()
		change()
		if current, _ := f.Current(t.Context()); current {
			t.Errorf("%s: current before catching up", name)
		}
		got := f.catchUp()
		if current, err := f.Current(t.Context()); got != want || !current || f.catchUp() != 0 {
			t.Errorf("%s: indexed %d threads, want %d; current %t, %v", name, got, want, current, err)
		}
	}
	step("a deletion", 1, func() { f.corpus.set("mesh", nil) })
	step("a number that no change has", 0, func() { f.corpus.head.Seq++ })
	step("other rules", all, func() { f.corpus.head.Rules++ })
	step("another store", all, func() { f.corpus.head.Store = "second" })
	step("an index that is ahead", all, func() { f.corpus.head.Seq-- })
	step("an empty store", 0, func() { f.corpus.head, f.corpus.log = corpus.Checkpoint{Store: "third"}, nil })
	if candidates, err := f.ObserveThreads(t.Context(), search.Query{Text: lockError}); err != nil || len(candidates) > 0 {
		t.Errorf("the engine still holds %v, %v", candidates, err)
	}
}

func TestCatchUpBesideItselfAndSearches(t *testing.T) {
	f := newFixture(t)
	var all sync.WaitGroup
	for worker := range 4 {
		all.Go(func() {
			for i := range 5 {
				word := fmt.Sprintf("w%dx%d", worker, i)
				f.corpus.set(word, newThread(word+" open list 2020-01-01", "Title\n"+word))
				err := f.CatchUp(t.Context(), nil)
				reply, _ := f.Search(t.Context(), search.Query{Text: word})
				if got := listed(reply.Results); err != nil || got != word {
					t.Errorf("%s: found %q, %v", word, got, err)
				}
			}
		})
	}
	all.Wait()
}

func FuzzSearch(fuzz *testing.F) {
	f := newFixture(fuzz)
	for _, seed := range []string{"", lockError, haloInGDB, routine + routine + missingHeader, "\x1b[", "é\xff_++ 0x"} {
		fuzz.Add(seed, false)
		fuzz.Add(seed, true)
	}
	fuzz.Fuzz(func(t *testing.T, text string, exact bool) {
		reply, err := f.Search(t.Context(), search.Query{Text: text, Exact: exact})
		if err != nil {
			t.Fatal(err)
		}
		checkAnswer(t, reply)
	})
}

func TestAnyMixOfLinesGetsASoundAnswer(t *testing.T) {
	f := newFixture(t)
	var lines []string
	for _, change := range f.corpus.changes() {
		for _, message := range change.Thread.Messages {
			lines = slices.AppendSeq(lines, strings.Lines(message.Text+"\n"))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		paste := strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 1, 12).Draw(t, "lines"), "")
		checkAnswer(t, f.search(search.Query{Text: paste}))
	})
}

// checkAnswer checks what every interface is promised.
func checkAnswer(t rapid.TB, answer search.Answer) {
	limit := 1.0
	for _, r := range answer.Results {
		if !(r.Score >= 0 && r.Score <= limit) {
			t.Errorf("the score %v follows %v", r.Score, limit)
		}
		limit = r.Score
	}
	limit = 1
	for _, r := range answer.Remedies {
		inOrder := r.Confidence > 0 && r.Confidence <= limit
		if !inOrder || r.Excerpt == "" || r.Matched.Match.Text == "" {
			t.Errorf("after the confidence %v comes %+v", limit, r)
		}
		limit = r.Confidence
	}
	if offered := excerpts(answer); len(offered) > search.MaxRemedies || len(slices.Compact(offered)) < len(answer.Remedies) {
		t.Errorf("offered %q", excerpts(answer))
	}
	showsSame := len(answer.Results) > 0 && answer.Results[0].Same
	if answer.Verdict == search.Known && !showsSame {
		t.Errorf("%q is said with no thread that shows the error", answer.Headline)
	}
	if answer.Verdict == search.None && len(answer.Remedies) > 0 {
		t.Errorf("%q is said with remedies", answer.Headline)
	}
}

func BenchmarkSearch(b *testing.B) {
	f := newFixture(b)
	for name, paste := range map[string]string{"line": lockError, "trace": haloInGDB, "log": strings.Repeat(routine, 20) + missingHeader} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.search(search.Query{Text: paste})
			}
		})
	}
}
