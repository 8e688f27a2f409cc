package lines

import (
	"slices"
	"strings"
	"testing"
)

func checkEach(t *testing.T, judge func(string) bool, yes, no []string) {
	t.Helper()
	for _, text := range slices.Concat(yes, no) {
		if want := slices.Contains(yes, text); judge(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestHasAttribution(t *testing.T) {
	checkEach(t, HasAttribution, []string{
		"Try 2.1.\n\nPat Doe wrote:\nIt stops.",
		"Am 04.05.20 um 14:41 schrieb Pat Doe:\n> Es hält an.",
		"Le 04/05/2020 ? 14:41, Pat Doe a ?crit?:\n> Il s'arr?te.",
		"Thanks.Pat Doe wrote:> It stops> at once.",
		"Pat Doe ?rta:\n> It stops.",
		"Von: Pat Doe\nBetreff: solver stops\n\nIt stops.",
		"-----原始邮件-----\n发件人: Pat Doe",
	}, []string{
		"The compiler said:\nerror: no such file",
		"I wrote: a small script, and it fails.",
	})
}

func TestIsCorrespondence(t *testing.T) {
	checkEach(t, IsCorrespondence, []string{
		"No.\n\n> Has anybody seen this\n> with the current release?",
		"Nej.\n\nDen 2020-05-04 kl. 14:41, skrev Pat Doe:\nHar någon sett detta?",
		"No.\n______________________________\nusers mailing list\nhttps://lists.example.org/mailman/listinfo/users",
	}, []string{
		"# Manual\n\n> Note: build it first.\n\nAs its author wrote:\nit is small.",
		"Load it:\n\n> library(grid)\n> f(1)\n[1] 2",
	})
}

func TestIsCode(t *testing.T) {
	checkEach(t, IsCode,
		[]string{"make install", "$ ls", "export PATH=/opt/bin", "x <- f(1)", "def main():", "free(grid);", "./configure --prefix=/opt", "END DO", "end subroutine step", "external rng"},
		[]string{"", "make sure that the path is set", "It is in main():", "https://example.org/?q=1", "Does f(x) work?", "end if you like", "external tools are slow"})
}

func TestContinues(t *testing.T) {
	const full = "The solver stops as soon as I run it on two nodes of our cluster and"
	continues := func(pair string) bool {
		above, line, _ := strings.Cut(pair, "\n")
		return Continues(above, line)
	}
	checkEach(t, continues,
		[]string{full + "\nI cannot see why.", "and then\nit prints nothing at all for about ten minutes."},
		[]string{full + ":\nmake", full + "\n2. Build it.", full + "\n  indented", full + "\n", "cd build\nmake install", "Hello Pat,\nthe solver stops as soon as I run it on two nodes."})
}

func TestQuoteMarks(t *testing.T) {
	const reply = "On Monday, Pat wrote:\n| It stops.\n| > Why?\nRebuild it.\n"
	if got, want := slices.Collect(Quoted(reply+"Betreff: old\nIt hangs.")), []string{"It stops.", "Why?", "It hangs."}; !slices.Equal(got, want) {
		t.Errorf("Quoted = %q, want %q", got, want)
	}
	if table := "| rank | state |\n| 0 | done |\n"; slices.Collect(Quoted(table)) != nil {
		t.Error("a table was taken for a quote")
	}
	if got := Dequote(">> It stops.\n>>\n> > > Why?\n"); got != "It stops.\n\n> Why?\n" {
		t.Errorf("Dequote = %q", got)
	}
}

func FuzzJudgements(f *testing.F) {
	f.Add(byPat + quote(question))
	f.Add("#1  0x00007f12 in solve (n=2) at a.c:4 #2 main () > > at a.b(C.java:1)")
	f.Fuzz(func(t *testing.T, text string) {
		above, line, _ := strings.Cut(text, "\n")
		HasAttribution(text)
		IsCorrespondence(text)
		Continues(above, line)
		IsCode(above)
		var kept strings.Builder
		for start, end := range Statements(text) {
			kept.WriteString(text[start:end])
		}
		if strings.Count(kept.String(), "a") != strings.Count(text, "a") {
			t.Errorf("the statements of %q are %q", text, kept.String())
		}
		IsSetOff(above)
		StartsMessage(above)
		InCode(above, len(above)/2)
		if first := FirstLine(text, true); !strings.HasPrefix(text, first) || (first == "") != (text == "") {
			t.Errorf("FirstLine(%q) = %q", text, first)
		}
		if got := Unflatten(text); !slices.Equal(strings.Fields(got), strings.Fields(text)) {
			t.Errorf("Unflatten changed the words of %q to %q", text, got)
		}
		if len(Dequote(text)) > len(text) {
			t.Errorf("%q grew", text)
		}
	})
}
