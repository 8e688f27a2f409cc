package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/derive"
	"errlore/text/platform"
)

func remedies(replies ...string) []corpus.Remedy {
	return derive.Thread(mail("frobd fails to start", append([]string{question}, replies...)...)).Remedies
}

func TestWhatIsNeverARemedy(t *testing.T) {
	for name, reply := range map[string]string{
		"a request":        asksLogs,
		"a log":            "Pat Doe: Here is the log:\n\nfrobd: starting\nfrobd: error: cannot bind socket: Address already in use\nfrobd: exiting with status 1",
		"a traceback":      "Kim Poe: Traceback (most recent call last):\n  File \"frob.py\", line 3, in bind\n    listen(port)\nOSError: [Errno 98] Address already in use",
		"a failure":        "Pat Doe: No luck, I still get the same error.",
		"thanks":           "Pat Doe: Thanks a lot, that worked!",
		"a bare success":   "Pat Doe: Never mind, I figured it out now.",
		"a promise":        "Sam Roe: I have submitted this to our developers for further investigation.",
		"a bare link":      "Sam Roe: https://wiki.example.org/frob/ports",
		"a signature":      "Sam Roe: Cheers,\nSam\n\n-- \nSam Roe, Example Lab\nPlease consider the environment before you print this",
		"a legal notice":   "Sam Roe: This message is confidential. If you are not the intended recipient, you must delete it and notify the sender.",
		"no way to repeat": "Sam Roe: I cannot reproduce this on my own host. This is what I ran:\n\n    $ frobd --port 7000 --check",
		"another's log":    "Kim Poe: Running that on node12 gives me this:\n\nfrobd: error: cannot read /etc/frob.conf: Permission denied",
		"a lost picture":   "Sam Roe: Try this:",
		"a timed log":      "Kim Poe: [DEBUG][net] 04.05.2020 09:14:00 (port.c:12) - For port 7000, will try using the default settings file",
		"curled frames":    "Kim Poe: File “/opt/frob/run.py”, line 17, in main\nFile “/opt/frob/net.py”, line 3, in bind",
		"pip's output":     "Kim Poe: Using cached frob-1.0-py3-none-any.whl (7 kB) Collecting frobd\nInstalling collected packages: frob, frobd",
		"only a smile":     "Kim Poe: :wink:",
		"a smile":          "Kim Poe: Nice! :slight_smile:",
		"a wish to know":   "Sam Roe: It would be helpful to know which release of frob-tools you are using.",
		"a wish to see":    "Sam Roe: It would be easiest for others to diagnose if you could make your frob.conf available.",
		"a leading ask":    "Sam Roe: Can you send the frob.conf that you are using?",
		"a command to run": "Sam Roe: Please share the complete output of:\n\n    $ frobctl status --all",
		"an open question": "Sam Roe: Which of the init scripts did you try?",
		"a plain question": "Sam Roe: Does this happen on node12 or on every node of the cluster?",
		"their purpose":    "Sam Roe: Do you want to run frobd on one port or on several?",
		"the same trouble": "Kim Poe: I have the same problem. Did you find a solution?",
	} {
		if got := remedies(reply); len(got) > 0 {
			t.Errorf("%s is offered: %q", name, got[0].Excerpt)
		}
	}
}

func TestSharedTroubleAndSmallTalkLeaveAThreadOpen(t *testing.T) {
	for _, reply := range []string{
		"Same problem on Debian 12 with frob 2.4.",
		"I ran into the same thing yesterday with the 2.4 release.",
		"Seeing this too with frob-tools 4.1.5.",
		"+1, it crashes for us since the last update.",
		"The daemon hangs here as well, right after it starts.",
		"Mine stops at the same step with exit code 139.",
		"Still broken for us after the upgrade.",
		"We have been seeing these failures since March on all of our nodes.",
		"That is very strange, I have never seen anything like it.",
		"I am away until Monday and will reply on my return.",
		"I have forwarded your message to the developers.",
		"Welcome to the list, and good luck with your thesis.",
	} {
		thread := derive.Thread(mail("frobd fails to start", question, "Kim Poe: "+reply))
		if len(thread.Remedies) > 0 || thread.Resolution.Status != corpus.Open {
			t.Errorf("%q makes the thread %s, with %d remedies", reply, thread.Resolution.Status, len(thread.Remedies))
		}
	}
}

func TestSharedTroubleWithItsCureIsARemedy(t *testing.T) {
	for _, reply := range []string{
		"We saw the same crash, and it went away with ulimit -s unlimited.",
		"I had the same problem; the cause was an old libfrob on LD_LIBRARY_PATH.",
		"I had this too. In my case the disk was full.",
		"Same problem here. Downgrading to 3.1 fixed it for us.",
		"This fails on NFS too, so put the spool on a local disk.",
		"Your frob.conf names the port twice, which makes the second bind fail.",
	} {
		if got := remedies("Kim Poe: " + reply); len(got) != 1 {
			t.Errorf("%q gives %+v", reply, got)
		}
	}
}

func TestAnEmptyBlockOfCodeIsNotQuoted(t *testing.T) {
	got := remedies("Sam Roe: You need to install the frob tools first. Type this into a terminal:\n\n```\n```")
	if len(got) != 1 || strings.Contains(got[0].Excerpt, "`") {
		t.Errorf("got %+v", got)
	}
}

func TestWhatTheAskerDidIsARemedyOnlyIfItMayHaveCured(t *testing.T) {
	const steps = "I installed frobd under /opt/frob and added FROB_HOME to my .bashrc."
	if got := remedies("Kim Poe: How did you install it?", "Pat Doe: "+steps+" Then I ran frobd --check.", asksLogs); len(got) > 0 {
		t.Errorf("an answer to a question is offered: %q", got[0].Excerpt)
	}
	if got := remedies("Pat Doe: " + steps + " That fixed it."); len(got) != 1 {
		t.Errorf("the asker's own cure gives %+v", got)
	}
}

func TestARemedyNotesWhetherItsMessageQuotesTheError(t *testing.T) {
	const cure = "The old daemon still holds the port. You need to set FROB_PORT=0 in frob.conf."
	for quote, want := range map[string]bool{
		"": false,
		"> frobd: error: cannot bind socket:\n> Address already in use\n\n": true,
		"> frobd: error: cannot read /etc/frob.conf\n\n":                    false,
	} {
		if got := remedies("Sam Roe: " + quote + cure); len(got) != 1 || got[0].QuotesError != want {
			t.Errorf("%q gives %+v", quote, got)
		}
	}
}

func TestTerseAdviceThatLooksLikeCodeIsARemedy(t *testing.T) {
	for _, reply := range []string{"With frobd 3.14.1 you need to run libfrob 17.11", "export FROB_PORT=7001"} {
		if got := remedies("Sam Roe: "+reply, "Pat Doe: That worked, thanks!"); len(got) != 1 {
			t.Errorf("%q gives %+v", reply, got)
		}
	}
}

func TestAForumsFixIsARemedyHoweverTerse(t *testing.T) {
	for reply, want := range map[string]int{
		"After some research, I think the best way would be to add a second port.": 1,
		"Ended up using FROB_PORT=7001 in frob.conf.":                              1,
		"The frob.conf on node12 has two ports and one spool.":                     0,
	} {
		posts := mail("frobd fails to start", question, asksLogs, "Pat Doe: "+reply)
		for i := range posts {
			posts[i].Kind = corpus.Forum
		}
		thread := derive.Thread(posts)
		if len(thread.Remedies) != want || thread.Status().HasFix() != (want > 0) {
			t.Errorf("%q is %s, with %+v", reply, thread.Status(), thread.Remedies)
		}
	}
}

func TestANodIsNoSecondRemedy(t *testing.T) {
	if got := remedies(advice, "Pat Doe: Thanks a lot, that was the problem. With that setting the job finished."); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestEachRemedyIsTiedToItsProblem(t *testing.T) {
	got := remedies(advice,
		"Pat Doe: Thanks, that worked! But now I get another error:\n\nfrobd: error: cannot write spool: Disk quota exceeded",
		"Kim Poe: The spool is in your home folder. You need to set FROB_SPOOL=/scratch/frob in frob.conf.")
	var told []string
	for _, r := range got {
		told = append(told, fmt.Sprint(r.Position, " answers ", r.Problem, ", ", r.Status))
	}
	if want := "1 answers 0, confirmed; 3 answers 2, suggested"; strings.Join(told, "; ") != want {
		t.Errorf("got %q, want %q", told, want)
	}
}

func TestARemedyKeepsItsDiagnosisAndItsWholeCommand(t *testing.T) {
	chatter := strings.Repeat("We met many people at the workshop in spring, and talked for days. ", 12)
	steps := "$ brew services stop frob\n$ rm /usr/local/var/frob.pid\n$ brew services start frob"
	got := remedies("Sam Roe: " + chatter + "\n\nThe problem is that the old daemon still holds the port. You need to run:\n\n" + steps)
	if len(got) != 1 || !strings.Contains(got[0].Excerpt, "the old daemon still holds") || !strings.HasSuffix(got[0].Excerpt, steps) {
		t.Fatalf("got %+v", got)
	}
	if got[0].Platform != platform.MacOS {
		t.Errorf("the platform is %q", got[0].Platform)
	}
}

func TestAQuestionThatSuggestsSomethingIsARemedy(t *testing.T) {
	for _, question := range []string{"Have you tried setting FROB_PORT=7001 in frob.conf?", "How about setting FROB_PORT=7001 in frob.conf?"} {
		if got := remedies("Sam Roe: "+question, "Pat Doe: That worked, thanks!"); len(got) != 1 || got[0].Excerpt != question {
			t.Errorf("%q gives %+v", question, got)
		}
	}
}

func TestARemedyHoldsOnlyWhatConcernsItsReader(t *testing.T) {
	const cure = "The old daemon still holds the port. You need to set FROB_PORT=0 in frob.conf."
	for name, c := range map[string]struct{ reply, want string }{
		"a request before":     {"Which frob.conf is this, the one in /etc? " + cure, cure},
		"a request after":      {cure + " Can you send the frob.conf that you use on node12?", cure},
		"a hope that it helps": {cure + "\n\nHTH", cure},
		"a farewell":           {cure + "\n\nHave a nice day,\nSam", cure},
		"initials":             {cure + "\n\nS.R.", cure},
		"a mailer's echo": {
			"You need to run ssh-keygen -R git.example.org<http://git.example.org> and then push again.",
			"You need to run ssh-keygen -R git.example.org and then push again.",
		},
		"a link that is no echo": {
			"You need to set FROB_PORT=0, as the guide<https://example.org/ports> explains.",
			"You need to set FROB_PORT=0, as the guide<https://example.org/ports> explains.",
		},
		"a question that the advice leans on": {
			"Which version of frobd is this? If it is older than 2.4, you need to upgrade it.",
			"Which version of frobd is this? If it is older than 2.4, you need to upgrade it.",
		},
	} {
		if got := remedies("Sam Roe: " + c.reply); len(got) != 1 || got[0].Excerpt != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestADiagnosisKeepsTheAdviceThatFollows(t *testing.T) {
	const try = "Could you try going back to an earlier release, to see if it is still there?"
	got := remedies("Sam Roe: That message means that the port is taken, because the old daemon is still running. " + try)
	if len(got) != 1 || !strings.HasSuffix(got[0].Excerpt, try) {
		t.Errorf("got %+v", got)
	}
}

func TestARemedyGoesOnPastItsColon(t *testing.T) {
	const lead = "The old daemon still holds the port. You need to stop it like this:"
	for name, c := range map[string]struct{ rest, ending string }{
		"set off as a quote": {"\n\n> frobctl stop --all", "> frobctl stop --all"},
		"below a rule":       {"\n\n-----\n$ frobctl stop --all", "$ frobctl stop --all"},
		"below dots":         {"\n\n...\n\n    frobctl stop --all", "frobctl stop --all"},
		"a numbered step":    {"\n\n1.\n\nLog in to the head node first.", "Log in to the head node first."},
		"a function's body":  {"\n\ndef stop(self):\n    \"\"\"Ask the daemon to let go of the port.\"\"\"\n    self.close()", "port.\"\"\"\n    self.close()"},
		"a lost picture":     {"", "like this: …"},
	} {
		if got := remedies("Sam Roe: " + lead + c.rest); len(got) != 1 || !strings.HasSuffix(got[0].Excerpt, c.ending) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
