package app

import (
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/internal/errtest"
)

func TestACommonErrorsTextFollowsItsExample(t *testing.T) {
	onEachBackend(t, func(s installation) {
		elsewhere := strings.Replace(gridError, "./regrid", "/opt/bin/regrid", 1)
		expect := func(text string, threads int) {
			s.t.Helper()
			common := errtest.Got(s.CommonErrors(s.t.Context(), public))(s.t)[0]
			equal(s.t, "text", common.Text, text)
			equal(s.t, "threads", common.Threads, threads)
		}
		s.receive(question)
		expect(gridError, 1)
		s.receive(letter{id: "e", from: "kim", subject: "No job starts", hour: 5, body: "It ends with:\n\n" + elsewhere})
		expect(gridError, 2)
		s.curate(Edit{Thread: idOf(question), Action: corpus.Hide})
		expect(elsewhere, 1)
	})
}

func TestAnErrorsPageMarksTheWordsThatMatched(t *testing.T) {
	onEachBackend(t, func(s installation) {
		ctx := s.t.Context()
		s.receive(question, answer, thanks)
		failure := errtest.Got(s.Failure(ctx, public, errtest.Got(s.CommonErrors(ctx, public))(s.t)[0].ID))(s.t)
		matched := errtest.Got(s.AnswerTo(ctx, public, failure))(s.t).Remedies[0].Matched
		if len(matched.Evidence.Words) == 0 {
			s.t.Errorf("no word of %q is marked", matched.Match.Text)
		}
	})
}
