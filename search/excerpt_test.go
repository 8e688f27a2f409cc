package search_test

import (
	"fmt"
	"strings"
	"testing"

	"errlore/search"
)

const longOpening = "We moved the cluster to the new building over the weekend, and since then a number of things have been odd. " +
	"I will go through them in the order in which our users came across them, as far as anyone can remember that.\n\n"

func TestAWeakMatchShowsItsLineAndReadsNoThread(t *testing.T) {
	const line = "The spooler drops the lease on its journal whenever the quorum flaps."
	f := newFixture(t)
	f.add(map[string][]string{"moved": {"After the move", longOpening + line, "You need to raise heartbeat_grace to 30 in spool.conf.", "That worked, thanks."}})
	f.corpus.reads.Store(0)
	for _, paste := range []string{"spooler: error: journal lease dropped: quorum unstable", "quorum flaps", "Why does my spooler lose its journal lease every night?"} {
		answer := f.ask(paste)
		shown := []search.Result{answer.Results[0]}
		for _, remedy := range answer.Remedies {
			shown = append(shown, remedy.Matched)
		}
		for i, r := range shown {
			if aboutMove := i == 0 || r.Record.ID == "moved"; aboutMove && r.Match.Text != line {
				t.Errorf("%q: %s shows %q", paste, r.Record.ID, r.Match.Text)
			}
		}
	}
	if reads := f.corpus.reads.Load(); reads > 0 {
		t.Errorf("%d whole threads were read", reads)
	}
}

func TestARepeatedLineIsShownThoughTheRecordLacksIt(t *testing.T) {
	const line = "the second reader waits while the first holds the barrier"
	var log strings.Builder
	for i := range 400 {
		fmt.Fprintf(&log, "loaded plugin_%c%c from the site folder\n", 'a'+i%26, 'a'+i/26)
	}
	f := newFixture(t)
	f.add(map[string][]string{"log": {"After the move", longOpening + log.String() + line}})
	if got := f.ask(line).Results[0].Match.Text; !strings.Contains(got, line) {
		t.Errorf("the excerpt is %q", got)
	}
}

func TestASharedWrapperIsNotTheMatch(t *testing.T) {
	const line, wrapper = "It began when the quorum of the spooler was lost.", "\ncollect2: error: ld returned 1 exit status"
	f := newFixture(t)
	f.add(map[string][]string{"link": {"After the move", longOpening + line + "\n" + wrapper}})
	first := f.ask("spooler.c:12: undefined reference to `quorum'" + wrapper).Results[0]
	if first.Record.ID != "link" || first.Match.Text != line || len(first.Evidence.Errors) > 0 {
		t.Errorf("%s shows %q, and shares %q", first.Record.ID, first.Match.Text, first.Evidence.Errors)
	}
}
