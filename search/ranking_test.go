package search_test

import (
	"slices"
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/search"
)

const (
	lockError = "ckpt: error: advisory lock refused on stripe manifest (errno 38)"

	haloInGDB = `Program received signal SIGSEGV, Segmentation fault.
#0  0x000055555555a1c0 in copy_edge_cells (tile=0x7ffe10, n=96) at edges.c:31
#1  0x000055555555a3f2 in swap_borders (tile=0x7ffe10) at edges.c:58
#2  0x000055555555a610 in relax_grid (steps=400) at relax.c:20
#3  0x000055555555a8aa in main () at heat.c:77
`
	routine = `checking for gcc... gcc
checking whether the C compiler works... yes
checking for sys/types.h... yes
checking for unistd.h... yes
checking how to run the C preprocessor... gcc -E
gcc -O2 -g -Wall -I/usr/include -c grid.c -o grid.o
gcc -O2 -g -Wall -I/usr/include -c solver.c -o solver.o
gcc -O2 -g -Wall -I/usr/include -c output.c -o output.o
`
	missingHeader = "src/writer.c:14:10: fatal error: ncslab.h: No such file or directory\n"
)

// TestRanking is the golden suite. Each case gives the verdict and the first results, with "=" before
// those that show the same error; no later result may show it.
func TestRanking(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		name, paste string
		verdict     search.Verdict
		first       string
	}{
		{"a crash in another layout", haloInGDB, search.Known, "=halo"},
		{"colour codes and CRLF", "\x1b[1;31mckpt: error:\x1b[0m advisory lock refused on stripe manifest (errno 38)\r\n", search.Known, "=lock-solved =lock-open"},
		{"solved breaks a tie, and lifts no other error", lockError, search.Known, "=lock-solved =lock-open lock-other"},
		{"wrapped and quoted", "> ckpt: error: advisory lock refused on\n> stripe manifest (errno 38)", search.Known, "=lock-solved =lock-open"},
		{"the library tells two errors apart", "/opt/x/bin/ripple: error while loading shared libraries: libtidal.so.3: cannot open shared object file: No such file or directory", search.Known, "=loader loader-other"},
		{"a library that no thread names", "./a.out: error while loading shared libraries: libspume.so.9: cannot open shared object file: No such file or directory", search.Similar, ""},
		{"an error in a long log", strings.Repeat(routine, 12) + missingHeader + strings.Repeat(routine, 8) + "make: *** [all] Error 2\n", search.Known, "=header"},
		{"an error in a huge log", strings.Repeat(routine, 5000) + missingHeader + strings.Repeat(routine, 500), search.Known, "=header"},
		{"an error among notes that look like errors", strings.Repeat("-- Probing the toolchain\n", 20) + "-- " + lockError + "\n" + missingHeader, search.Known, "=header"},
		{"a log whose every line has a prefix", strings.Repeat("Mar  3 10:00:01 n01 job[12]: wrote one more tile\n", 30) + "Mar  3 10:00:09 n01 job[12]: " + lockError, search.Known, "=lock-solved =lock-open"},
		{"other paths and lines", "Traceback (most recent call last):\n  File \"/srv/usage.py\", line 31, in summarise_groups\n  File \"/srv/usage.py\", line 12, in lookup_quota\nAttributeError: 'NoneType' object has no attribute 'hard'", search.Known, "=quota"},
		{"a generic line", "Segmentation fault (core dumped)", search.Similar, "killed"},
		{"a launcher's echo", "MPI_ABORT was invoked on rank 3 in communicator MPI_COMM_WORLD\nwith errorcode 1.", search.Similar, "abort"},
		{"the same signal in another program", "Program received signal SIGSEGV, Segmentation fault.\n#0  0x401000 in fold_protein (p=0x0) at fold.c:3\n#1  0x401100 in anneal () at fold.c:9\n#2  0x401200 in main () at fold.c:20", search.None, ""},
		{"a question, stemmed", "why does my hybrid job pin its thread to a single core?", search.Similar, "pinning"},
		{"keywords", "reading meshes", search.Similar, "mesh"},
		{"parts of an identifier", "affinity mask", search.Similar, "pinning"},
		{"an identifier", "parse_vertex_block", search.Similar, "mesh"},
		{"other scripts", "GRÖSSE größe 绑定", search.Similar, "pinning"},
		{"nothing close", "java.sql.SQLException: tablespace ledger is offline", search.None, ""},
		{"query syntax is text", `-np +title:"halo AND (`, search.None, ""},
	} {
		reply := f.search(search.Query{Text: c.paste})
		got := listed(reply.Results)
		if rest, ok := strings.CutPrefix(got, c.first); !ok || strings.Contains(rest, "=") || reply.Verdict != c.verdict {
			t.Errorf("%s: got %s, %q; want %s, %q", c.name, reply.Verdict, got, c.verdict, c.first)
		}
		for i, result := range reply.Results {
			outOfOrder := i > 0 && result.Score > reply.Results[i-1].Score
			if result.Score <= 0 || result.Score > 1 || outOfOrder {
				t.Errorf("%s: result %d has score %v", c.name, i, result.Score)
			}
		}
	}
}

func TestCurationBreaksTies(t *testing.T) {
	f := newFixture(t)
	f.edit("lock-open", func(thread *corpus.Thread) { thread.Resolution.Status = corpus.Curated })
	f.wantResults(search.Query{Text: lockError, Limit: 2}, "=lock-open =lock-solved")
	f.edit("lock-open", func(thread *corpus.Thread) { thread.Resolution.Obsolete = true })
	f.wantResults(search.Query{Text: lockError, Limit: 2}, "=lock-solved =lock-open")
}

func TestAdvice(t *testing.T) {
	f := newFixture(t)
	for paste, want := range map[string]string{
		"Segmentation fault (core dumped)": "backtrace",
		"segfault":                         "backtrace",
		"Killed":                           "memory",
		"make: *** [all] Error 2":          "build log",
		"MPI_ABORT was invoked on rank 3 in communicator MPI_COMM_WORLD": "printed earlier",
		"0x7ffe12345678": "not searched",
		haloInGDB:        "",
		"reading meshes": "",
	} {
		got := f.search(search.Query{Text: paste}).Advice
		unwanted := want == "" && got != ""
		if !strings.Contains(got, want) || unwanted {
			t.Errorf("%q: advice %q, want %q in it", paste, got, want)
		}
	}
}

func TestEvidence(t *testing.T) {
	f := newFixture(t)
	crash := f.search(search.Query{Text: haloInGDB + "This is openmpi-4.1.2."}).Results[0]
	if want := []string{"copy_edge_cells", "swap_borders", "relax_grid", "main"}; !slices.Equal(crash.Evidence.Frames, want) {
		t.Errorf("frames = %q, want %q", crash.Evidence.Frames, want)
	}
	if v := crash.Evidence.Versions; len(v) != 1 || v[0].Version != "4.1.2" || crash.VersionAdvice != "" {
		t.Errorf("versions = %v, advice %q", v, crash.VersionAdvice)
	}
	line := f.search(search.Query{Text: lockError}).Results[0]
	if line.Match != (corpus.Excerpt{MessageID: "lock-solved/0", Text: lockError}) || !slices.Equal(line.Evidence.Errors, []string{lockError}) {
		t.Errorf("match = %+v, errors %q", line.Match, line.Evidence.Errors)
	}
	words := f.search(search.Query{Highlight: true, Text: "affinity"}).Results[0]
	if words.Match.MessageID != "pinning/1" || !slices.Equal(words.Evidence.Words, []string{"setaffinitymask"}) {
		t.Errorf("match = %+v, words %q", words.Match, words.Evidence.Words)
	}
}
