package guide

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/text/clue"
)

func find(paste string) *Match { return Find(paste, clue.Read(paste).Errors) }

func nameOf(m *Match) string {
	if m == nil {
		return "nothing"
	}
	return m.Name
}

func routine(lines int) string {
	var log strings.Builder
	for i := range lines {
		fmt.Fprintf(&log, "step %d of the run: residual 0.%06d, wrote frame %d\n", i, i, i/10)
	}
	return log.String()
}

var damages = map[string]func(string) string{
	"as it is":     func(s string) string { return s },
	"quoted":       func(s string) string { return "> " + strings.ReplaceAll(s, "\n", "\n> ") },
	"with CRLF":    strings.NewReplacer("\n", "\r\n").Replace,
	"by Pipermail": strings.NewReplacer("‘", "?", "’", "?").Replace,
	"after a log":  func(s string) string { return routine(600) + s },
	"before a log": func(s string) string { return s + "\n" + routine(600) },
}

func TestEachEntryAnswersItsSamplesAndNotItsNearMisses(t *testing.T) {
	for _, e := range Entries() {
		for _, sample := range e.Samples {
			for how, damage := range damages {
				if got := nameOf(find(damage(sample))); got != e.Name {
					t.Errorf("%s, %s: got %s for\n%s", e.Name, how, got, sample)
				}
			}
		}
		for _, miss := range e.NearMisses {
			if nameOf(find(miss)) == e.Name {
				t.Errorf("%s answers its near miss\n%s", e.Name, miss)
			}
		}
	}
}

func TestEachEntryIsWhole(t *testing.T) {
	manual, err := os.ReadFile("../../docs/using/guide.md")
	if err != nil {
		t.Fatal(err)
	}
	code, placeholder := regexp.MustCompile("`[^`]*`"), regexp.MustCompile(`[^$]\{[a-z]+\}`)
	for _, e := range Entries() {
		for fault, has := range map[string]bool{
			"lacks a part":               e.Title == "" || e.Checked == "" || len(e.signs)*len(e.Samples)*len(e.NearMisses) == 0,
			"is too long for an excerpt": len(e.RemedyFor(strings.Repeat("x", maxWord))) > corpus.MaxRemedy,
			"has a {name} outside code":  placeholder.MatchString(code.ReplaceAllString(e.Remedy, "")),
			"has a {name} with no sign":  placeholder.MatchString(e.RemedyFor("")),
			"is a root with no about":    e.role == root && len(e.about) == 0,
			"is a warning, yet sure":     e.role == warning && slices.ContainsFunc(e.signs, func(s sign) bool { return s.confidence >= 0.6 }),
			"is not in the manual":       !strings.Contains(string(manual), "`"+e.Name+"`"),
		} {
			if has {
				t.Errorf("%s %s", e.Name, fault)
			}
		}
	}
}

// A sign that another entry's outranks would never answer.
func TestEachSignLeadsToItsOwnEntry(t *testing.T) {
	fill := regexp.MustCompile(`\*|\{\w+\}`)
	for _, e := range Entries() {
		for _, s := range e.signs {
			paste := strings.ReplaceAll(fill.ReplaceAllString(string(s.phrase), "x1-"), "#", "42")
			if got := nameOf(find(paste)); got != e.Name || s.confidence <= 0 || s.confidence >= 1 {
				t.Errorf("%s: %q, with the confidence %v, gives %s", e.Name, paste, s.confidence, got)
			}
		}
	}
}

func TestTheCauseWins(t *testing.T) {
	const (
		unknown = "Fortran runtime error: Bad real number in item 1 of list input\n"
		timeUp  = "slurmstepd: error: *** JOB 1 ON n1 CANCELLED AT 2025-01-04T14:50:55 DUE TO TIME LIMIT ***\n"
		killed  = "job.sh: line 3: 4410 Killed ./solver\n"
		noRoom  = "slurmstepd: error: Detected 1 oom_kill event in StepId=1.batch.\n"
		noGrid  = "ModuleNotFoundError: No module named 'grid'\n"
	)
	for _, c := range []struct {
		paste, want string
		cause       bool
	}{
		{killed + noRoom, "job-out-of-memory", true},
		{unknown + routine(9) + noRoom, "job-out-of-memory", true},
		{killed + timeUp, "job-time-limit", true},
		{timeUp + unknown, "job-time-limit", true},
		{unknown + timeUp, "job-time-limit", false},
		{unknown + killed, "nothing", false},
		{"Segmentation fault (core dumped)\n" + timeUp, "job-time-limit", false},
		{"perl: warning: Setting locale failed.\nSegmentation fault (core dumped)\n", "nothing", false},
		{noGrid + killed, "python-module", true},
		{unknown + routine(9) + noGrid, "nothing", false},
		{"perl: warning: Setting locale failed.\n" + noGrid, "python-module", true},
	} {
		m := find(c.paste)
		if nameOf(m) != c.want {
			t.Errorf("got %s, want %s for\n%s", nameOf(m), c.want, c.paste)
		} else if m != nil && m.IsCause() != c.cause {
			t.Errorf("taken for the cause: %v, with the confidence %v, in\n%s", m.IsCause(), m.Confidence, c.paste)
		}
	}
}

func TestOnlyARootOverrulesAdviceAndOnlyOnOtherSubjects(t *testing.T) {
	for advice, want := range map[string]bool{
		"Add --oversubscribe; there is room for it.": true, "The job was OOM killed. Use the bigmem queue.": false, "Exceeded job memory limit": false,
	} {
		if Named("job-out-of-memory").Overrules(advice) != want || Named("mpi-slots").Overrules(advice) {
			t.Errorf("%q is not judged as it should be", advice)
		}
	}
}

func TestAnErrorIsFoundInTheMiddleOfAHugeLog(t *testing.T) {
	m := find(routine(5000) + "OSError: [Errno 122] Disk quota exceeded: 'out.h5'\n" + routine(5000))
	if nameOf(m) != "disk-quota" || m.Line != "OSError: [Errno 122] Disk quota exceeded: 'out.h5'" {
		t.Errorf("got %+v", m)
	}
}

func TestTheRemedyRepeatsOnlyAPlainWord(t *testing.T) {
	for paste, want := range map[string]string{
		"ModuleNotFoundError: No module named 'grid.io'":          "`grid.io`",
		"ModuleNotFoundError: No module named 'a`;$(b)'":          "`a`",
		"mpirun was unable to find the specified executable file": "`PROGRAM`",
	} {
		if m := find(paste); m == nil || !strings.Contains(m.RemedyFor(m.Word), want) {
			t.Errorf("%q: no %s in %+v", paste, want, m)
		}
	}
}

func TestAPhraseIsFoundHoweverItIsWrapped(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const line = "./a: error while loading shared libraries: libgrid.so.3: cannot open shared object file: No such file"
	for range 200 {
		var paste string
		for word := range strings.FieldsSeq(line) {
			paste += word + []string{" ", "  ", "\n", "\n> ", "\r\n>> ", "\u00a0"}[random.IntN(6)]
		}
		if m := Find(paste, nil); nameOf(m) != "shared-library" || m.Word != "libgrid.so.3" {
			t.Fatalf("got %+v for %q", m, paste)
		}
	}
}

func TestAFaultyFileIsRefused(t *testing.T) {
	for _, file := range []string{"colour: red", "role: boss", "sign: high Killed", "sign: 0.5 * Killed", "sign: 0.5 named {a", "unless: x", "title: A\n\nB\n=== example\nC"} {
		if _, err := parse("faulty", file); err == nil {
			t.Errorf("%q was accepted", file)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, e := range Entries() {
		f.Add(e.Samples[0])
	}
	f.Fuzz(func(t *testing.T, paste string) {
		m := find(paste)
		if m == nil {
			return
		}
		if m.Line == "" || !inWord.Only(m.Word) || len(m.RemedyFor(m.Word)) > corpus.MaxRemedy {
			t.Errorf("got %+v", m)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	sample := Named("job-out-of-memory").Samples[1]
	for name, paste := range map[string]string{
		"short": sample, "4MiB": routine(75000) + sample, "openings": strings.Repeat("srun: error: CANCELLED AT ", 160000),
	} {
		errors := clue.Read(paste).Errors
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Find(paste, errors)
			}
		})
	}
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		indexOpenings(readEntries())
	}
}
