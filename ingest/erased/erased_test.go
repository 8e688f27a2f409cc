package erased

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"

	"errlore/corpus"
	"errlore/derive/roles"
)

var sent = time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC)

const secret = "Our lab hides its archive under the old cluster, and nobody here knows the way to it."

const more = "We would like to keep it that way for now."

func mail(id, replyTo, text string) corpus.Message {
	return corpus.Message{Kind: corpus.Mail, ID: id + "@example.org", Key: "mail:" + id + "@example.org", Author: "Sam Poe", ReplyTo: replyTo, Date: sent, Text: text}
}

// afterPat returns the filter of an erasure of a person who wrote one mail.
func afterPat(others ...corpus.Message) *Filter {
	m := mail("pat", "", secret+"\n"+more+"\n\nmake install PREFIX=/opt/lab")
	m.Author, m.Subject = "Pat Q. Doé", "The lab"
	drafts := NewDrafts()
	drafts.Add(roles.Annotate([]corpus.Message{m}), map[int]bool{0: true}, Forms(m.Author), nil)
	for i := range others {
		drafts.Compare(&others[i])
	}
	return NewFilter(corpus.Erasure{Traces: drafts.Traces()})
}

func scrubbed(f *Filter, replyTo, text string) string {
	m := mail("reply", replyTo, text)
	f.Scrub(&m, nobody)
	return m.Text
}

func TestWhatAReplyLoses(t *testing.T) {
	for text, want := range map[string]string{
		"Pat Doe wrote:\n> " + secret + "\n\nNo.":                                                   "[erased]\n\nNo.",
		"No.\n\nFrom: Doe, Pat\nSent: 1 March 2024 09:00\nSubject: Lab\n\n" + secret:                "No.\n\n[erased]",
		"On Fri, 1 Mar 2024 at 09:00, Pat Doe wrote:\n" + secret + "\n\nThen go and find it.":       "[erased]\n\nThen go and find it.",
		"> " + secret + "\nWhere?\n\n> make install PREFIX=/opt/lab\n\nWhy?":                        "> [erased]\nWhere?\n\n> [erased]\n\nWhy?",
		"You said \"" + secret + "\" Is that so?":                                                   "You said \"[erased].\" Is that so?",
		"I ran\n\nmake install PREFIX=/opt/lab\n\nand it worked.":                                   "I ran\n\nmake install PREFIX=/opt/lab\n\nand it worked.",
		"Well> > " + secret + "> > " + more + "> > Bye":                                             "Well> > [erased].> > Bye",
		"&gt; " + strings.Replace(secret, " and", "<br>&gt; and", 1):                                "&gt; [erased].",
		"So does your lab, which hides its archive under the old cluster, and nobody minds?":        "So does your lab, which hides its archive under the old cluster, and nobody minds?",
		"> " + secret + "\n\nWe would not.":                                                         "> [erased]\n\nWe would not.",
		"Pat Doe wrote:\n> It was lost in the move.\n> Hi Pat,\n> where was it seen last?\n\nWell?": "[erased]\n> Hi Pat,\n> where was it seen last?\n\nWell?",
		"Kim Roe wrote:\n> So it hides its archive under the old cluster, and nobody minds?":        "Kim Roe wrote:\n> So it hides its archive under the old cluster, and nobody minds?",
		"Q2) " + more + "\nWhy?": "Q2) [erased].\nWhy?",
		"Sure &" + strings.Replace(secret, "and nobody", "andnobody", 1) + "\n" + more:                                          "Sure &[erased], andnobody [erased].",
		"Pat Doe wrote:\n> > Where does a lab hide\n> things\n> > of that kind?\n>\n> " + secret:                                "[erased]\n> > Where does a lab hide\n> things\n> > of that kind?\n>\n> [erased]",
		"See.\n\nFrom: Pat Doe\nSent: 1 March 2024 09:00\nSubject: Lab\n\n> Where is the archive kept these days?\n\n" + secret: "See.\n\n[erased]\n\n> Where is the archive kept these days?\n\n[erased].",
		"Thanks, Pat Q. Doe and Pat Do? too. Pat, the doe is a deer.":                                                           "Thanks, [erased] and [erased] too. Pat, the doe is a deer.",
	} {
		if have := scrubbed(afterPat(), "pat@example.org", text); have != want {
			t.Errorf("%q became\n%q, want\n%q", text, have, want)
		}
	}
}

func TestAnotherConversationLosesOnlyAQuoteOfTheMessage(t *testing.T) {
	for text, changes := range map[string]bool{
		"See this:\n\n> " + secret:    true,
		"Kim Roe wrote:\n> " + secret: false,
		secret:                        false,
		"> Our lab hides its archive\n> in a drawer.\n\nOh.": false,
		"As Pat Doe put it: " + secret + " " + more:          true,
		secret + " " + more:                                  false,
		"Ask Pat Doe.":                                       false,
	} {
		if have := scrubbed(afterPat(), "", text); (have != text) != changes {
			t.Errorf("%q became %q", text, have)
		}
	}
}

func TestAnUnmarkedCopyGoesWhereSomethingShowsItsOrigin(t *testing.T) {
	for name, c := range map[string]struct {
		subject, author, text string
		changes               bool
	}{
		"nothing does":            {"Drawers", "Kim Roe", secret, false},
		"the subject":             {"Re: The lab", "Kim Roe", secret, true},
		"a forward":               {"Fwd: Drawers", "Kim Roe", secret, true},
		"a first name":            {"Drawers", "Kim Roe", secret + "\n\n-Pat", true},
		"a few words near a name": {"Drawers", "Kim Roe", "Ask Pat.\n\n" + more, false},
		"the sender took part":    {"Drawers", "Pat Doe", secret, true},
	} {
		m := mail("far", "", c.text)
		m.Subject, m.Author = c.subject, c.author
		if afterPat().Scrub(&m, nobody) != c.changes {
			t.Errorf("%s: %q became %q", name, c.text, m.Text)
		}
	}
}

func TestAQuoteWithNoAttributionGoesFromAnotherConversationOnlyWhileItIsRecent(t *testing.T) {
	for _, text := range []string{"The manual says:\n\n> " + secret, "A gem:\n\n\"" + secret + "\""} {
		for days, changes := range map[int]bool{2: true, 400: false} {
			m := mail("far", "", text)
			m.Date = sent.AddDate(0, 0, days)
			if afterPat().Scrub(&m, nobody) != changes {
				t.Errorf("after %d days, %q became %q", days, text, m.Text)
			}
		}
	}
}

func TestALongAndRecentQuoteGoesWhoeverItIsCreditedTo(t *testing.T) {
	for days, changes := range map[int]bool{2: true, 400: false} {
		m := mail("far", "", "Kim Roe wrote:\n> "+secret+" "+more+" make install PREFIX=/opt/lab")
		m.Date = sent.AddDate(0, 0, days)
		if afterPat().Scrub(&m, nobody) != changes {
			t.Errorf("after %d days it became %q", days, m.Text)
		}
	}
}

func TestAScrapOfMailLosesACopyWhateverItsDate(t *testing.T) {
	scrap := mail("scrap", "", "as it was put.\n\n"+secret)
	scrap.Author, scrap.Subject, scrap.Date = "bogus", "No subject", sent.AddDate(-1, 0, 0)
	if afterPat(scrap).Scrub(&scrap, nobody); scrap.Text != "as it was put.\n\n[erased]." {
		t.Errorf("got %q", scrap.Text)
	}
}

func TestWhatSomebodyWroteEarlierIsNotErased(t *testing.T) {
	for hours, want := range map[time.Duration]string{-1: "> " + secret, 1: "> [erased]"} {
		other := mail("other", "", secret)
		other.Date = sent.Add(hours * time.Hour)
		if have := scrubbed(afterPat(other), "pat@example.org", "> "+secret); have != want {
			t.Errorf("with the same words %d hours later, the quote became %q", hours, have)
		}
	}
}

func TestATraceOfTheFirstFormatStillWorks(t *testing.T) {
	const seed = 77
	trace := corpus.Trace{Seed: seed, Ties: []corpus.Hash{corpus.HashOf("mail:pat@example.org")}}
	for _, phrase := range []string{"our lab hides", "lab hides it", "= pat doe", "= doe pat", "# thelab"} {
		hash := xxhash.NewWithSeed(seed)
		_, _ = hash.WriteString(phrase)
		trace.Phrases = append(trace.Phrases, corpus.Hash(hash.Sum64()))
	}
	slices.Sort(trace.Phrases)
	m := mail("reply", "pat@example.org", "Pat Doe says:\n\n> Our lab hides it.\n\nNo.")
	m.Subject = "Re: The lab"
	NewFilter(corpus.Erasure{Traces: []corpus.Trace{trace}}).Scrub(&m, nobody)
	if want := "[erased] says:\n\n> [erased]\n\nNo."; m.Text != want || m.Subject != "" {
		t.Errorf("got %q under %q", m.Text, m.Subject)
	}
}

func TestNames(t *testing.T) {
	for author, want := range map[string]string{
		"Pat Doe": "doe pat", "Doe, Pat Q.": "doe pat", "Dr. Pat Quincy Doé (lab)": "doe pat", "Pat Doe via users": "doe pat",
		"python": "python", "[email]": "", "Anonymous": "",
	} {
		if have := NameOf(author).Key(); have != want {
			t.Errorf("%q has the key %q, want %q", author, have, want)
		}
	}
}

func TestAQuoteGoesHoweverItIsWrapped(t *testing.T) {
	random, filter := rand.New(rand.NewPCG(1, 2)), afterPat()
	for range 300 {
		marks := strings.Repeat([]string{">", "> "}[random.IntN(2)], 1+random.IntN(3))
		var quote strings.Builder
		for words := range slices.Chunk(strings.Fields(secret), 3+random.IntN(12)) {
			quote.WriteString(marks + strings.Join(words, " ") + "\n")
		}
		if have := scrubbed(filter, "pat@example.org", "Hello.\n\n"+quote.String()+"\nI agree."); !strings.HasSuffix(have, marks+"[erased]\n\nI agree.") {
			t.Fatalf("%s became\n%s", &quote, have)
		}
	}
}

func FuzzScrub(f *testing.F) {
	f.Add("Pat Doe wrote:\n> " + secret + "\n| Pat Do?\n-----Original Message-----\nFrom: Pat Doe\n")
	filter := afterPat()
	f.Fuzz(func(t *testing.T, text string) {
		if have := scrubbed(filter, "pat@example.org", text); have != text && !strings.Contains(have, Mark) {
			t.Errorf("%q became %q", text, have)
		}
	})
}
