package search_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/search"
	"errlore/text/version"
)

const spoolError = "spoold: error: cannot seal journal segment: lease generation mismatch"

// add indexes threads, each given as its title and messages. They are all of one day.
func (f fixture) add(threads map[string][]string) {
	for id, texts := range threads {
		thread := newThread(id+" - storage 2024-01-01", texts[0]+"\n"+strings.Join(texts[1:], "\n====\n"))
		f.corpus.set(id, thread)
	}
	f.catchUp()
}

func (f fixture) ask(paste string) search.Answer { return f.search(search.Query{Text: paste}) }

func excerpts(answer search.Answer) (all []string) {
	for _, remedy := range answer.Remedies {
		all = append(all, remedy.Excerpt)
	}
	return all
}

func TestTheRemedyIsTheOneForThePastedError(t *testing.T) {
	f := newFixture(t)
	f.add(map[string][]string{"two": {"Trouble with the spool", "It will not start:\n\nspoold: error: cannot open control socket: Permission denied",
		"You need to add your user to the spool group.",
		"That worked, thanks. Now I get another error:\n\n" + spoolError,
		"Two daemons share that folder. You need to stop the second one with spoolctl stop --all."}})
	answer := f.ask(spoolError)
	if len(answer.Remedies) == 0 {
		t.Fatal(answer.Headline)
	}
	first := answer.Remedies[0]
	if first.MessageID != "two/3" || first.Answers != spoolError || first.Matched.Match.Text != spoolError {
		t.Errorf("got %q, which answers %q and matched %q", first.Excerpt, first.Answers, first.Matched.Match.Text)
	}
}

func TestTheSameAdviceIsOfferedOnce(t *testing.T) {
	f := newFixture(t)
	const clocks = "You need to run chronyc makestep on both nodes, since their clocks have drifted."
	f.add(map[string][]string{
		"a": {"Spool stops", spoolError, clocks},
		"b": {"Cannot seal", spoolError, "Hi,\n\n" + clocks + " Then restart."},
		"c": {"Journal trouble", spoolError, "You need to remove the stale file /var/spool/LOCK by hand."},
		"d": {"Unanswered", spoolError},
	})
	answer := f.ask(spoolError)
	if len(answer.Remedies) != 2 || !strings.Contains(answer.Remedies[0].Excerpt, "chronyc") || answer.Remedies[0].Agreeing != 2 {
		t.Fatalf("got %q", excerpts(answer))
	}
	if a, b := answer.Remedies[0], answer.Remedies[1]; a.Confidence < b.Confidence || b.Agreeing != 1 {
		t.Errorf("got %+v and then %+v", a, b)
	}
}

func TestAdviceAboutAnotherThingSinks(t *testing.T) {
	f := newFixture(t)
	const missing = "spoold: error: cannot load the plug-in %s: no such module"
	f.add(map[string][]string{
		"a": {"Spool stops", fmt.Sprintf(missing, "zebrafs"), "You need to install zebrafs, since zebrafs was renamed."},
		"b": {"Spool stops", fmt.Sprintf(missing, "quokkafs"), "You need to set SPOOL_PATH to where the plug-ins are."},
	})
	if got := f.ask(fmt.Sprintf(missing, "lemurfs")); len(got.Remedies) == 0 || got.Remedies[0].Record.ID != "b" {
		t.Errorf("got %q", excerpts(got))
	}
}

func TestAMessageWithAnotherNameIsSimilar(t *testing.T) {
	f := newFixture(t)
	const missing = "Error: there is no package called '%s'"
	f.add(map[string][]string{"a": {"Check fails", fmt.Sprintf(missing, "zebra"), "You need to list the package under Suggests."}})
	got := f.ask(fmt.Sprintf(missing, "lemur"))
	if got.Verdict != search.Similar || !strings.Contains(got.Headline, "another name") {
		t.Errorf("got %s: %s", got.Verdict, got.Headline)
	}
}

func TestTheMessageComesBeforeMereMentionsOfItsName(t *testing.T) {
	f := newFixture(t)
	threads := map[string][]string{"wording": {"Check fails", "Error: there is no package called 'zebra'"}}
	for i := range 30 { // so that the message's words are common ones
		threads[fmt.Sprint("other", i)] = []string{"Naming", "What is the package called? No error is given."}
	}
	for i := range 3 {
		threads[fmt.Sprint("name", i)] = []string{"News", "We wrote our tests with lemur, and lemur runs them every night."}
	}
	f.add(threads)
	got := f.ask("Error: there is no package called 'lemur'")
	if got.Verdict != search.Similar || got.Results[0].Record.ID != "wording" {
		t.Errorf("got %s: %s", got.Verdict, listed(got.Results))
	}
}

func TestAThreadAboutTheErrorBeatsOneThatShowsItInPassing(t *testing.T) {
	f := newFixture(t)
	f.add(map[string][]string{
		"a": {"Spool stops", "spoold: error: mirror disk was pulled out of its bay\n" + spoolError, "You need to run bayctl attach --mirror."},
		"b": {"Spool stops", spoolError + "\nThe mirror disk sits in its bay, and was not pulled out.", "You need to run spoolctl renew --journal."},
	})
	if got := f.ask(spoolError); len(got.Remedies) == 0 || got.Remedies[0].Record.ID != "b" {
		t.Errorf("got %q", excerpts(got))
	}
}

func TestAdviceThatOtherThreadsBackIsSurer(t *testing.T) {
	confidence := func(others string) float64 {
		f := newFixture(t)
		f.add(map[string][]string{
			"a": {"Cannot seal journal segment", spoolError, "The lease is stale. You need to run spoolctl renew --journal."},
			"b": {"Spool stops", spoolError, others},
		})
		return f.ask(spoolError).Remedies[0].Confidence
	}
	backed := confidence("You need to run spoolctl renew on the head node, as root, once the backup has finished.")
	if alone := confidence("You need to run bayctl attach on the head node, as root, once the backup has finished."); backed <= alone {
		t.Errorf("backed advice has %v, and advice that stands alone %v", backed, alone)
	}
}

func TestAdviceForAnotherPlatformSinks(t *testing.T) {
	f := newFixture(t)
	f.add(map[string][]string{
		"mac":   {"Spool stops", spoolError, "You need to reinstall it with Homebrew on macOS."},
		"linux": {"Spool stops", spoolError, "You need to upgrade the package with apt on Ubuntu."},
	})
	for path, want := range map[string]string{"/Users/pat/spool": "mac", "/home/pat/spool": "linux"} {
		if got := f.ask("$ spoold " + path + "\n" + spoolError); len(got.Remedies) == 0 || got.Remedies[0].Record.ID != want {
			t.Errorf("for %s: got %q", path, excerpts(got))
		}
	}
}

func curate(text string, versions ...version.Version) func(*corpus.Thread) {
	return func(thread *corpus.Thread) {
		thread.Resolution = corpus.Resolution{Status: corpus.Curated, Excerpt: text, Markdown: true, Versions: versions}
		thread.Remedies = []corpus.Remedy{{Position: len(thread.Messages), Excerpt: text, Status: corpus.Curated, Versions: versions}}
	}
}

func TestACuratedFixLeadsForItsErrorAlone(t *testing.T) {
	f := newFixture(t)
	f.edit("lock-open", curate("Ask for the lock daemon."))
	if got := f.ask(lockError); !got.Sure() || got.Remedies[0].Record.ID != "lock-open" || got.Headline != "Known error, with a fix." {
		t.Errorf("%s: %q", got.Headline, excerpts(got))
	}
	if got := f.ask("ckpt: error: cannot create stripe directory: Read-only file system"); got.Sure() {
		t.Errorf("another error gets %q", excerpts(got))
	}
}

func TestAChainOfDuplicatesLeadsToTheFix(t *testing.T) {
	f := newFixture(t)
	f.edit("lock-open", func(thread *corpus.Thread) { thread.DuplicateOf = "chatter/0" })
	f.edit("chatter", func(thread *corpus.Thread) { thread.DuplicateOf = "pinning/0" })
	f.edit("pinning", curate("Unpin it."))
	got := f.ask(lockError)
	if !got.Sure() || got.Remedies[0].Excerpt != "Unpin it." || got.Remedies[0].Matched.Record.ID != "lock-open" {
		t.Errorf("got %q", excerpts(got))
	}
}

func TestNothingIsOfferedForAGenericOrUnknownError(t *testing.T) {
	f := newFixture(t)
	for paste, want := range map[string]string{
		"Segmentation fault (core dumped)":                    "This error is too common to tell its cause.",
		"java.sql.SQLException: tablespace ledger is offline": "Nothing is known about this error.",
		"how do I renew a parking permit?":                    "No thread seems to be about this.",
	} {
		if got := f.ask(paste); len(got.Remedies) > 0 || got.Headline != want {
			t.Errorf("%q: %s %q", paste, got.Headline, excerpts(got))
		}
	}
}

func TestTheOnlyThreadOfAnArchiveIsNoAnswerToEverything(t *testing.T) {
	f := newFixture(t)
	for _, change := range f.corpus.changes() {
		f.corpus.set(change.ID, nil)
	}
	f.add(map[string][]string{"only": {"Spool stops", spoolError}})
	f.edit("only", curate("Stop the second daemon."))
	if got := f.ask("ValueError: unrecognised size suffix in quota table 'scratch'"); len(got.Remedies) > 0 {
		t.Errorf("%s: %q", got.Headline, excerpts(got))
	}
}

func TestAConfirmedFixForTheSameErrorNeedsNoCompany(t *testing.T) {
	f := newFixture(t)
	f.add(map[string][]string{"only": {"Cannot seal journal segment", spoolError,
		"The journal's lease is stale. You need to run spoolctl renew --journal."}})
	f.edit("only", func(thread *corpus.Thread) { thread.Remedies[0].Status = corpus.Confirmed })
	if got := f.ask(spoolError); !got.Sure() {
		t.Errorf("%s: %q", got.Headline, excerpts(got))
	}
}

func TestKnownNeedsTheErrorItself(t *testing.T) {
	f := newFixture(t)
	const stack = "Traceback (most recent call last):\n  File \"/srv/usage.py\", line 31, in summarise_groups\n  File \"/srv/usage.py\", line 12, in lookup_quota\n"
	if got := f.ask(stack + "ValueError: the ledger has no page for this month"); got.Verdict == search.Known {
		t.Errorf("a shared stack is known: %s", listed(got.Results))
	}
	const wrapper = "stagehand: error: the rehearsal step ended abnormally"
	threads := map[string][]string{}
	for i, cause := range []string{"curtain rail is jammed", "missing prop inventory", "understudy not registered", "lighting desk unreachable", "script has no third act"} {
		threads[fmt.Sprint("w", i)] = []string{"Rehearsal fails", "stagehand: error: " + cause + "\n" + wrapper}
	}
	f.add(threads)
	if got := f.ask("stagehand: error: orchestra pit flooded overnight\n" + wrapper); got.Verdict == search.Known {
		t.Errorf("a shared wrapper is known: %s", listed(got.Results))
	}
	if got := f.ask(wrapper); got.Verdict != search.Similar || !strings.Contains(got.Headline, "many causes") {
		t.Errorf("the wrapper alone is %s: %s", got.Verdict, got.Headline)
	}
	if got := f.ask("stagehand: error: curtain rail is jammed\n" + wrapper); got.Verdict != search.Known || got.Results[0].Record.ID != "w0" {
		t.Errorf("the cause inside the wrapper is %s: %s", got.Verdict, listed(got.Results))
	}
}

func TestAGenericErrorKeepsItsProgram(t *testing.T) {
	f := newFixture(t)
	f.add(map[string][]string{"tool": {"Which versions work?", "The older one crashes when I run mesh_to_tiles on our cluster."}})
	if got := f.ask("mesh_to_tiles: Segmentation fault (core dumped)"); got.Results[0].Record.ID != "tool" || got.Verdict == search.Known {
		t.Errorf("got %s: %s", got.Verdict, listed(got.Results))
	}
}

func TestOneOtherWordMakesAnotherShortError(t *testing.T) {
	f := newFixture(t)
	f.add(map[string][]string{"attribute": {"Cannot serve tiles", "I only want a Canvas, but get:\n\nAttributeError: 'module' object has no attribute 'fromfd'"}})
	if got := f.ask("AttributeError: 'module' object has no attribute 'Canvas'"); got.Verdict == search.Known {
		t.Errorf("got %s", listed(got.Results))
	}
}

// The names are many, since a Bloom filter errs for only some of them.
func TestANameElsewhereInTheThreadMakesNoSameError(t *testing.T) {
	const wording = "AttributeError: module 'stagehand' has no attribute "
	var names []string
	for i := range 60 {
		names = append(names, fmt.Sprintf("cue%c%c", 'a'+i/8, 'k'+i%8))
	}
	f := newFixture(t)
	f.add(map[string][]string{"other": {"Rehearsal fails", wording + "'curtain'", "We call these: " + strings.Join(names, ", ")}})
	for _, name := range names {
		if got := f.ask(wording + "'" + name + "'"); got.Verdict == search.Known {
			t.Errorf("%s is known", name)
		}
	}
	if got := f.ask(wording + "'curtain'"); got.Verdict != search.Known {
		t.Errorf("the thread's own error is %s", got.Verdict)
	}
}

func TestAWholeQuestionIsAnsweredAsItsOutputIs(t *testing.T) {
	f := newFixture(t)
	letter := "Jobs stop at night\n\nHello,\n\nI am new to the cluster, and my advisor told me to ask here. Our simulation ran well all\n" +
		"spring, but since Tuesday I see this in my log:\n\n" + lockError + "\n\nWhat am I doing wrong?\n\nThanks,\nPat"
	bare, whole := f.ask(lockError), f.ask(letter)
	if whole.Verdict != search.Known || len(whole.Remedies) == 0 || whole.Remedies[0].Excerpt != bare.Remedies[0].Excerpt {
		t.Errorf("%s: %q; the output alone gets %q", whole.Verdict, excerpts(whole), excerpts(bare))
	}
}

func TestVersionAdviceIsOnlyForANamedFix(t *testing.T) {
	f := newFixture(t)
	f.add(map[string][]string{"v": {"Spool stops", "With Open MPI 4.0.1 I get:\n\n" + spoolError, "This was a bug. It is fixed in Open MPI 4.0.3."}})
	for paste, want := range map[string]string{
		"Open MPI 4.0.2\n" + spoolError:                                  "you have openmpi 4.0.2; fixed in 4.0.3",
		"Open MPI 4.1.0\n" + spoolError:                                  "",
		"We went from Open MPI 4.0.2 to 4.0.3\n" + spoolError:            "",
		"Open MPI 4.0.2\nspoold: error: cannot seal the envelope: stuck": "",
	} {
		if got := f.ask(paste).Results; len(got) > 0 && got[0].VersionAdvice != want {
			t.Errorf("%q: got %q, want %q", paste, got[0].VersionAdvice, want)
		}
	}
}

func TestWhyAddsUpToTheConfidence(t *testing.T) {
	remedy := newFixture(t).search(search.Query{Text: lockError, Why: true}).Remedies[0]
	sum := func(factors []search.Factor) (points float64) {
		for _, factor := range factors {
			points += factor.Points()
		}
		return points
	}
	score := remedy.WhySure[slices.IndexFunc(remedy.WhySure, func(f search.Factor) bool { return f.Name == "score" })]
	chance := 1 / (1 + math.Exp(-sum(remedy.WhySure)))
	if sum(remedy.Why) < float64(score.Value)-0.001 || math.Abs(chance-remedy.Confidence) > 0.011 {
		t.Errorf("the factors give %v and %v, for the score %v and the confidence %v", sum(remedy.Why), chance, score.Value, remedy.Confidence)
	}
}

func TestTheHeadlineSaysWhenAKnownErrorsRemediesAreForOthers(t *testing.T) {
	f := newFixture(t)
	f.add(map[string][]string{
		"asked": {"It stops at night", "It stops with:\n\n" + spoolError},
		"near": {"Cannot seal journal segment", "spoold: error: cannot seal journal segment: lease expired, generation unknown",
			"Two daemons share that journal, so the lease is lost. You need to stop the second one with spoolctl stop --all.", "That worked, thanks!"},
	})
	if answer := f.ask(spoolError); answer.Headline != "Known error, but no fix is known. Here are things to try from similar threads." {
		t.Errorf("%q heads %q", answer.Headline, excerpts(answer))
	}
}
