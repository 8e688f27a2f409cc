package words

import (
	"testing"

	"pgregory.net/rapid"
)

func TestStartsTurnAwayNoWordThatHoldsATerm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`_?([A-ZÉ]{0,3}[a-z]{2,8}[0-9_]?){1,3}`).Draw(t, "word")
		for _, term := range append(Parts(word), Term(word)) {
			var starts Starts
			if starts.Add(term); !starts.MayHold(word) {
				t.Errorf("%q is turned away, and holds %q", word, term)
			}
		}
	})
	var starts Starts
	if starts.Add("lock"); starts.MayHold("blocked") || !starts.MayHold("tryLocking") {
		t.Error("a term counts only where a word or a part starts")
	}
}
