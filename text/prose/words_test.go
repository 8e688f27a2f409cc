package prose_test

import (
	"strings"
	"testing"

	"errlore/text/prose"
)

func TestWordsAndClauses(t *testing.T) {
	const text = "No luck, try FROB_FAST in /etc/frob.conf"
	var got []string
	for w := range prose.Words(text) {
		switch {
		case w.Technical:
			got = append(got, "#")
		case w.Hash == prose.ClauseStart:
			got = append(got, "^")
		default:
			got = append(got, text[w.Start:w.End])
		}
	}
	if want := "No luck ^ try # in #"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestApostrophesAndCaseDoNotCount(t *testing.T) {
	for _, spelling := range []string{"doesn't", "Doesn’t", "doesn?t"} {
		if prose.Hash(spelling) != prose.Hash("doesnt") {
			t.Errorf("%q is another word", spelling)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("It doesn?t work, see /etc/frob.conf: naïve \xff")
	f.Fuzz(func(t *testing.T, text string) {
		at := 0
		for w := range prose.Words(text) {
			if w.Start < at || w.End < w.Start || w.End > len(text) {
				t.Fatalf("a word lies at %d to %d, after %d", w.Start, w.End, at)
			}
			at = w.End
		}
	})
}
