package ascii

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSetsAgreeWithTheStandardLibrary(t *testing.T) {
	const members = "ab \xff"
	set := SetOf(members)
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOfN(rapid.RuneFrom([]rune("abc 1é")), 0, 12, -1).Draw(t, "s")
		if got, want := s[set.Skip(s, 0):], strings.TrimLeft(s, "ab "); got != want {
			t.Fatalf("Skip leaves %q, want %q", got, want)
		}
		if got, want := s[:set.SkipBack(s, len(s))], strings.TrimRight(s, "ab "); got != want {
			t.Fatalf("SkipBack leaves %q, want %q", got, want)
		}
		if set.Any(s) != strings.ContainsAny(s, "ab ") || set.Count(s)+AllBut(members).Count(s) != len(s) {
			t.Fatalf("Any or Count is wrong for %q", s)
		}
		if set.At(s, -1) || set.At(s, len(s)) || set.SkipUpTo(s, 0, 2) > 2 || set.SkipBackUpTo(s, len(s), 2) < len(s)-2 {
			t.Fatalf("a scan of %q left its bounds", s)
		}
	})
}

func TestWords(t *testing.T) {
	words := WordsOf("fatal\n\terror", "panic")
	if !words.Has("panic") || words.Has("Error") || !words.HasFold("ERROR") || words.HasFold(strings.Repeat("error", 9)) {
		t.Error("Has must mind the case of a word, and HasFold must not")
	}
}

func TestSqueezeAgreesWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOfN(rapid.RuneFrom([]rune("ab  \t\n\v\u00a0\u2003é")), 0, 8, -1).Draw(t, "s")
		if got, want := Squeeze(s), strings.Join(strings.Fields(s), " "); got != want {
			t.Fatalf("Squeeze(%q) = %q, want %q", s, got, want)
		}
	})
}
