package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"errlore/corpus"
	"errlore/derive"
	"errlore/derive/resolve"
)

const question = `Pat Doe: Hi all,

My job dies at once with this:

frobd: error: cannot bind socket: Address already in use

Any ideas?

Thanks,
Pat`

const (
	advice   = "Sam Roe: Hi Pat,\n\nThe old daemon still holds the port. You need to set FROB_PORT=0 in frob.conf.\n\nCheers,\nSam"
	asksLogs = "Kim Poe: Which version is this? Can you send the full log?"
)

// mail makes a thread of posts written as "Author: text", each a reply to the one before.
func mail(subject string, posts ...string) []corpus.Message {
	messages := make([]corpus.Message, len(posts))
	for i, post := range posts {
		author, text, _ := strings.Cut(post, ": ")
		messages[i] = corpus.Message{ID: fmt.Sprint(i, "@example.org"), Subject: subject, Author: author, Sender: author, Text: text + "\n"}
		if i > 0 {
			messages[i].ReplyTo = messages[i-1].ID
		}
	}
	return messages
}

func resolution(posts ...string) corpus.Resolution {
	return derive.Thread(mail("frobd fails to start", posts...)).Resolution
}

// marked returns the resolution of a thread whose first reply an admin has marked.
func marked(thread *corpus.Thread) corpus.Resolution {
	resolution, _ := resolve.BuiltIn().Marked(thread, 1, corpus.Curated, "")
	return resolution
}

func TestStatusAndFix(t *testing.T) {
	const none = -1
	for _, test := range []struct {
		name    string
		replies []string
		status  corpus.Status
		fix     int
		reason  string
	}{
		{"no reply", nil, corpus.Open, none, "nobody has replied"},
		{"advice", []string{advice}, corpus.Suggested, 1, "Sam Roe suggested this"},
		{"advice that worked", []string{advice, "Pat Doe: Thanks, that worked!"}, corpus.Confirmed, 1, "the asker replied “Thanks, that worked!”"},
		{"apostrophe lost to the archive", []string{advice, "Pat Doe: Thanks, it doesn?t crash anymore."}, corpus.Confirmed, 1, "crash anymore"},
		{"advice after a question", []string{asksLogs, "Pat Doe: It is 2.1, log attached.", advice, "Pat Doe: That did the trick."}, corpus.Confirmed, 3, "did the trick"},
		{"thanks before trying", []string{advice, "Pat Doe: Thanks, I will try that and see if it works."}, corpus.Suggested, 1, "did not say that it worked"},
		{"advice that failed", []string{advice, "Pat Doe: Thanks, but I still get the same error."}, corpus.Open, none, "still get the same error"},
		{"advice that did not help", []string{advice, "Pat Doe: That did not fix it."}, corpus.Open, none, "did not fix it"},
		{"success taken back", []string{advice, "Pat Doe: That worked, thanks!", "Pat Doe: I spoke too soon. It still fails after an hour."}, corpus.Open, none, "still fails"},
		{"second advice", []string{advice, "Pat Doe: No luck, same error.", "Kim Poe: Try removing /run/frob.pid instead.", "Pat Doe: It works now, thank you."}, corpus.Confirmed, 3, "works now"},
		{"asker's own fix", []string{asksLogs, "Pat Doe: I figured it out. The problem was a stale unit file, so I removed frob.socket and it works now."}, corpus.Confirmed, 2, "the asker reported"},
		{"release", []string{"Sam Roe: Thanks for the report. This was a bug, and it is fixed in frob 2.4.1."}, corpus.Confirmed, 1, "fixed in frob 2.4.1"},
		{"request for detail", []string{asksLogs}, corpus.Open, none, "asked for more detail"},
		{"promise", []string{"Sam Roe: Thanks for reporting it. We'll look into it."}, corpus.Open, none, "look into it"},
		{"me too", []string{"Kim Poe: I have the same problem. Did you find a solution?"}, corpus.Open, none, ""},
		{"bump", []string{"Pat Doe: Can anyone help? I am stuck."}, corpus.Open, none, "nobody else"},
		{"nod that goes on to chat", []string{advice, "Pat Doe: That fixed it, thanks. Our group is going to run this on the new machine for the whole of the summer."}, corpus.Confirmed, 1, "That fixed it"},
		{"nod that only says what happens now", []string{advice, "Pat Doe: Perfect, it starts again now."}, corpus.Confirmed, 1, "starts again now"},
		{"confirmed fault", []string{"Sam Roe: I can reproduce it. I have not had time to look further."}, corpus.Open, none, "no fix followed"},
		{"more detail from the asker", []string{"Pat Doe: The same happens on the second node, which has the newer kernel."}, corpus.Open, none, "nobody else"},
		{"long report of the asker's own", []string{"Pat Doe: After I removed the stale unit file frob.socket from the folder of the old installation, the problem went away for good."}, corpus.Confirmed, 1, "the asker reported this as the fix"},
		{"robot", []string{"Buildbot: The problem is fixed in build 12. You should upgrade."}, corpus.Open, none, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := resolution(append([]string{question}, test.replies...)...)
			want := ""
			if test.fix != none {
				want = fmt.Sprint(test.fix, "@example.org")
			}
			if got.Status != test.status || got.MessageID != want || !strings.Contains(got.Reason, test.reason) {
				t.Errorf("got %s at %q (%s), want %s at %q (%s)", got.Status, got.MessageID, got.Reason, test.status, want, test.reason)
			}
		})
	}
}

func TestLoneMessage(t *testing.T) {
	const report = "Pat Doe: My job died with this:\n\nfrobd: error: cannot bind socket: Address already in use\n\n"
	for ending, want := range map[string]corpus.Status{
		"I solved it by setting FROB_PORT=0.":                      corpus.Confirmed,
		"The workaround is to set FROB_PORT=0.":                    corpus.Suggested,
		"The workaround is to set FROB_PORT=0. Is that dangerous?": corpus.Open,
		"I set FROB_PORT=0, but it did not help.":                  corpus.Open,
	} {
		got := resolution(report + ending)
		lacksFix := want != corpus.Open && !strings.Contains(got.Excerpt, "FROB_PORT=0")
		if got.Status != want || lacksFix {
			t.Errorf("%q: got %+v", ending, got)
		}
	}
}

func TestThreadThatStartsWithTheAnswer(t *testing.T) {
	got := resolution(advice, "Pat Doe: Thanks, that worked!")
	if got.Status != corpus.Confirmed || got.MessageID != "0@example.org" || !strings.HasPrefix(got.Reason, "the asker replied") {
		t.Errorf("got %+v", got)
	}
}

func TestNoticesAreOpen(t *testing.T) {
	for _, subject := range []string{"[PATCH v2 1/3] frob: free the socket", "[frob-users] [ANN] frob 2.5", "Build failed in Jenkins: frob #12"} {
		if got := derive.Thread(mail(subject, question, advice, "Pat Doe: That worked.")).Resolution; got.Status != corpus.Open {
			t.Errorf("%q is %s", subject, got.Status)
		}
	}
}

func TestForumMarkWins(t *testing.T) {
	messages := mail("frobd fails to start", question, advice, "Pat Doe: That worked.", "Kim Poe: Or reboot.")
	messages[3].Accepted, messages[3].License = true, "CC BY-SA 4.0"
	got := derive.Thread(messages).Resolution
	if got.Status != corpus.Accepted || got.MessageID != messages[3].ID || got.Excerpt != "Or reboot." || got.License != "CC BY-SA 4.0" {
		t.Errorf("got %+v", got)
	}
}

func TestAskerIsRecognised(t *testing.T) {
	for _, test := range []struct {
		name, author, sender, signOff string
		asker                         bool
	}{
		{"second address", "Pat Doe", "home", "", true},
		{"surname first", "Doe, Pat", "work", "", true},
		{"initial", "P. Doe", "work", "", true},
		{"rewritten by the list", "Pat Doe via frob-users", "list", "", true},
		{"same address, no name", "", "Pat Doe", "", true},
		{"sign-off only", "pd1984", "home", "\n\nRegards,\nPat", true},
		{"namesake", "Pat Smith", "other", "\n\nRegards,\nPat", false},
		{"gateway", "Kim Poe", "Pat Doe", "", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			messages := mail("frobd fails to start", question, advice, "x: Thanks, that worked."+test.signOff)
			messages[2].Author, messages[2].Sender = test.author, test.sender
			got := derive.Thread(messages).Resolution
			if strings.HasPrefix(got.Reason, "the asker replied") != test.asker {
				t.Errorf("reason is %q", got.Reason)
			}
			if test.asker && got.Confirmation.MessageID != messages[2].ID {
				t.Errorf("confirmation is %+v", got.Confirmation)
			}
		})
	}
}

func TestThreadWithoutAuthors(t *testing.T) {
	messages := mail("frobd fails to start", question, advice, "x: Thanks, that worked.")
	for i := range messages {
		messages[i].Author, messages[i].Sender, messages[i].ReplyTo = "", "", ""
	}
	if got := derive.Thread(messages).Resolution; got.Status != corpus.Confirmed || got.MessageID != messages[1].ID {
		t.Errorf("got %+v", got)
	}
}

func TestExcerpt(t *testing.T) {
	chatter := strings.Repeat("We ran into many odd things at the workshop in spring, and people talked about them for days. ", 6)
	for _, test := range []struct{ name, text, want string }{
		{"greeting and sign-off", "Hi Pat,\n\nSet FROB_PORT=0 in frob.conf.\n\nHope this helps,\nSam", "Set FROB_PORT=0 in frob.conf."},
		{"greeting on the same line", "Hello Pat, you need to restart the daemon.\n-Sam", "you need to restart the daemon."},
		{"name on the same line", "Pat, you need to restart the daemon.", "you need to restart the daemon."},
		{"quote", "On Monday, Pat Doe wrote:\n> My job dies at once with this:\n\nUpgrade to frob 2.4.\n\n-- \nSam Roe\nExample Lab", "Upgrade to frob 2.4."},
		{"commands", "Thanks for the report.\n\nTry this:\n\n  $ frobctl stop\n  $ rm /run/frob.pid\n\nLet me know if it helps.", "Try this:\n$ frobctl stop\n$ rm /run/frob.pid"},
		{"wrapped", "You need to stop the old daemon before you start the new one, as\nboth want the same port.", "You need to stop the old daemon before you start the new one, as both want the same port."},
		{"address wrapped onto its own line", "You need the newer frob\n(https://example.org/frob), which frees the port.", "You need the newer frob (https://example.org/frob), which frees the port."},
		{"buried", chatter + "Sorry about that.\n\nThe fix is to pass --reuse-port to frobd.", "The fix is to pass --reuse-port to frobd."},
	} {
		t.Run(test.name, func(t *testing.T) {
			thread := derive.Thread(mail("frobd fails to start", question, "Sam Roe: "+test.text))
			if got := marked(thread).Excerpt; got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestLink(t *testing.T) {
	const address = "https://lists.example.org/frob/2020-May/000123.html"
	for text, want := range map[string]string{
		"See this thread: <" + address + ">.":                                       address,
		strings.Repeat("You need to set the port by hand. ", 10) + "See " + address: "",
	} {
		thread := derive.Thread(mail("frobd fails to start", question, "Sam Roe: "+text))
		if got := marked(thread).Link; got != want {
			t.Errorf("link of %q is %q", text, got)
		}
	}
}

func TestOpening(t *testing.T) {
	for text, want := range map[string]string{
		"Hi all,\n\nMy job dies.\nWhy?\n\nThanks,\nPat\n": "My job dies. Why?",
		"Hi,My job dies.":                             "My job dies.",
		"Dear list\nMy job dies.":                     "My job dies.",
		"Hello I cannot start my job.":                "I cannot start my job.",
		"High load kills my job.":                     "High load kills my job.",
		"Sorry for the newbie question. My job dies.": "My job dies.",
		"It says:\n```\nno port\n```":                 "It says: no port",
		"Hello":                                       "Hello",
		"":                                            "",
		strings.Repeat("é", 300):                      strings.Repeat("é", 98) + "…",
	} {
		if got := resolve.Opening(&corpus.Message{Text: text}); got != want {
			t.Errorf("opening of %q is %q, want %q", text, got, want)
		}
	}
}

func BenchmarkLongThread(b *testing.B) {
	for _, length := range []int{200, 2000, 20000} {
		posts := []string{question}
		for len(posts) < length {
			posts = append(posts, advice, "Pat Doe: Thanks, but now I get another error.", asksLogs)
		}
		thread := derive.Thread(mail("frobd fails to start", posts...))
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			for b.Loop() {
				resolve.Thread(thread)
			}
		})
	}
}

func TestVersions(t *testing.T) {
	const asks = "Pat Doe: With Open MPI 4.0.1 my job dies:\n\nfrobd: error: cannot bind socket: Address already in use\n\nAny ideas?"
	for reply, want := range map[string]string{
		"Sam Roe: This was a bug. It is fixed in 4.0.3.":                       "openmpi 4.0.3 fixed; openmpi 4.0.1 fails",
		"Pat Doe: I upgraded to Open MPI 4.1.0 and it does not crash anymore.": "openmpi 4.1.0 fixed; openmpi 4.0.1 fails",
		asksLogs: "openmpi 4.0.1 fails",
	} {
		var got []string
		for _, v := range resolution(asks, reply).Versions {
			got = append(got, fmt.Sprint(v.Product, " ", v.Version, " ", v.Role))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("after %q: got %q, want %q", reply, got, want)
		}
	}
}

func TestVersionsThatOnlyALogNamesDoNotFail(t *testing.T) {
	got := resolution("Pat Doe: With frob 2.3.1 my job dies:\n\nfrobd: error: cannot bind socket\n[1] colours_1.4.2   tables_0.9.3").Versions
	if len(got) != 1 || got[0].Product != "frob" {
		t.Errorf("got %+v", got)
	}
}

func TestQuestionThatSurvivesOnlyInQuotes(t *testing.T) {
	reply := "Sam Roe: You need to set FROB_PORT=0.\n\nOn Mon, 4 May 2020 at 10:00, Pat Doe wrote:\n> My job dies at once and I do not know why.\n> Any ideas on what could be wrong?"
	messages := mail("Re: frobd fails to start", reply, "Pat Doe: Thanks, that worked.")
	got := derive.Thread(messages).Resolution
	if got.Status != corpus.Confirmed || got.MessageID != "0@example.org" || !strings.HasPrefix(got.Reason, "the asker") {
		t.Errorf("got %+v", got)
	}
}
