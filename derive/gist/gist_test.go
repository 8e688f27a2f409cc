package gist_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"errlore/corpus"
	"errlore/derive"
)

func threadOf(texts ...string) *corpus.Thread {
	messages := make([]corpus.Message, len(texts))
	for i, text := range texts {
		id := fmt.Sprint("m", i, "@example.org")
		messages[i] = corpus.Message{ID: id, Key: id, Subject: "Trouble with the solver", Author: fmt.Sprint("Person ", i), Text: text}
	}
	return derive.Thread(messages)
}

func holds(thread *corpus.Thread, text string) bool {
	return slices.ContainsFunc(thread.Gist, func(e corpus.Excerpt) bool { return strings.Contains(e.Text, text) })
}

func TestTheGistKeepsWhatIsNewAndWhatFails(t *testing.T) {
	routine := strings.Repeat("The run takes a long time, and we have looked at it again and again.\n\n", 30)
	const wrapped = "After the restart, the checkpoint failed to load and the whole run was\nrolled back to where it began."
	thread := threadOf(routine + "We build against libtidal with the hydrostatic preconditioner.\n\n" + routine + wrapped +
		"\n\nError: cannot open stripe manifest\n\n-- \nPat Doe, Institute of Limnology\n")
	for text, want := range map[string]bool{"hydrostatic preconditioner": true, wrapped: true, "stripe manifest": false, "Limnology": false, "again and again": false} {
		if holds(thread, text) != want {
			t.Errorf("holds %q = %t in %q", text, !want, thread.Gist)
		}
	}
}

func TestTheGistIsShortAndInItsAuthorsWords(t *testing.T) {
	word := rapid.OneOf(rapid.StringMatching(`[a-zé]{1,9}`), rapid.SampledFrom([]string{"\n", "\n\n", "\n> ", ".", "failed", strings.Repeat("ü", 150)}))
	text := rapid.Map(rapid.SliceOfN(word, 0, 400), func(words []string) string { return strings.Join(words, " ") })
	rapid.Check(t, func(t *rapid.T) {
		thread, size := threadOf(rapid.SliceOfN(text, 1, 3).Draw(t, "texts")...), 0
		for _, e := range thread.Gist {
			size += len(e.Text)
			if !utf8.ValidString(e.Text) || !strings.Contains(thread.Messages[thread.Position(e.MessageID)].Evidence(), e.Text) {
				t.Errorf("%q is not in its message", e.Text)
			}
		}
		if size > 800 {
			t.Errorf("the gist has %d bytes", size)
		}
	})
}
