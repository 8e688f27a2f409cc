package derive

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"errlore/corpus"
)

var day0 = time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC)

// mail makes a message whose id is name@example.org, and whose last reference is its parent.
func mail(name string, hours int, subject, text string, references ...string) corpus.Message {
	m := corpus.Message{
		ID: name + "@example.org", Subject: subject, Text: text, Date: day0.Add(time.Duration(hours) * time.Hour),
		Places: []corpus.Place{{Source: "users"}},
	}
	m.Key = corpus.NewKey("", m.ID)
	for _, reference := range references {
		m.ReplyTo = reference + "@example.org"
		m.References = append(m.References, m.ReplyTo)
	}
	return m
}

func post(topic string, position int) corpus.Message {
	id := fmt.Sprint(topic, position)
	return corpus.Message{ID: id, Key: corpus.NewKey(topic, id), Kind: corpus.Forum, Topic: topic, Position: position, Subject: "One title for all", Text: "Post " + id}
}

// shape writes threads as "a b | c".
func shape(threads []*corpus.Thread) string {
	var all []string
	for _, thread := range threads {
		var names []string
		for _, m := range thread.Messages {
			if !m.Recovered {
				name, _, _ := strings.Cut(m.ID, "@")
				names = append(names, name)
			}
		}
		all = append(all, strings.Join(names, " "))
	}
	slices.Sort(all)
	return strings.Join(all, " | ")
}

func TestThreading(t *testing.T) {
	const subject, said = "[users] Solver hangs at start", "The solver hangs as soon as I use two nodes.\n"
	newQuestion := strings.Repeat("How do I get the plotting module to find my fonts? ", 5)
	key := func(name string) string { return corpus.NewKey("", name+"@example.org") }
	cases := []struct {
		name      string
		messages  []corpus.Message
		decisions []corpus.Decision
		want      string
	}{
		{"references", []corpus.Message{mail("a", 0, subject, said), mail("b", 1, subject, "x", "a"), mail("c", 2, subject, "y", "a", "b")}, nil, "a b c"},
		{"missing parent", []corpus.Message{mail("b", 1, subject, "x", "lost"), mail("c", 2, "Re: other", "y", "lost")}, nil, "b c"},
		{"missing middle", []corpus.Message{mail("a", 0, subject, said), mail("c", 2, subject, "y", "a", "lost"), mail("d", 3, "", "z", "lost")}, nil, "a c d"},
		{"wrong clock", []corpus.Message{mail("a", 5, subject, said), mail("b", -900, subject, "x", "a")}, nil, "a b"},
		{"cycle", []corpus.Message{mail("a", 0, subject, said, "b"), mail("b", 1, subject, "x", "a"), mail("c", 2, "Own", "y", "c")}, nil, "b a | c"},
		{"subject alone", []corpus.Message{mail("a", 0, subject, said), mail("b", 1, subject, "Mine too.")}, nil, "a | b"},
		{"subject and reply mark", []corpus.Message{mail("a", 0, subject, said), mail("b", 1, "AW: "+subject, "x")}, nil, "a b"},
		{"subject and quote", []corpus.Message{mail("a", 0, "Help", said), mail("b", 1, "Help", "> "+said+"Try ssh.")}, nil, "a b"},
		{"subject and German attribution", []corpus.Message{mail("a", 0, subject, said), mail("b", 1, subject, "Pat Doe schrieb:\n> Why?\nTry ssh.")}, nil, "a b"},
		{"vague subject", []corpus.Message{mail("a", 0, "Help", said), mail("b", 1, "Re: Help", "x")}, nil, "a | b"},
		{"reply mark a year on", []corpus.Message{mail("a", 0, subject, said), mail("b", 9000, "Re: "+subject, "x")}, nil, "a | b"},
		{"new subject sent as a reply", []corpus.Message{
			mail("a", 0, subject, said), mail("b", 1, "[users] Fonts not found", newQuestion, "a"), mail("c", 2, "[users] Fonts not found", "x", "a", "b"),
		}, nil, "a | b c"},
		{"renamed subject", []corpus.Message{mail("a", 0, subject, said), mail("b", 1, "Fonts (was: hangs)", newQuestion, "a")}, nil, "a b"},
		{"topics stay as given", []corpus.Message{post("s", 1), post("t", 0), post("s", 0)}, nil, "s0 s1 | t0"},
		{"merge", []corpus.Message{mail("a", 0, subject, said), mail("b", 1, "Other", "x")},
			[]corpus.Decision{{Action: corpus.Merge, Key: key("b"), Target: key("a")}}, "a b"},
		{"undone merge", []corpus.Message{mail("a", 0, subject, said), mail("b", 1, "Other", "x")},
			[]corpus.Decision{{Action: corpus.Merge, Key: key("b"), Target: key("a"), UndoneBy: "pat"}}, "a | b"},
		{"split mail", []corpus.Message{mail("a", 0, subject, said), mail("b", 1, subject, "x", "a"), mail("c", 2, subject, "y", "a", "b"), mail("d", 3, subject, "z", "a")},
			[]corpus.Decision{{Action: corpus.Split, Key: key("b")}}, "a d | b c"},
		{"split topic", []corpus.Message{post("s", 0), post("s", 1), post("s", 2)},
			[]corpus.Decision{{Action: corpus.Split, Key: post("s", 1).Key}}, "s0 | s1 s2"},
	}
	for _, c := range cases {
		if got := shape(Family(corpus.Family{Messages: c.messages, Decisions: c.decisions})); got != c.want {
			t.Errorf("%s: threads are %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTitles(t *testing.T) {
	for subject, want := range map[string]string{
		"Re: [mpich-discuss] RE[2]: Fwd:  Hang in\n MPI_Init": "Hang in MPI_Init",
		"[PATCH v2] Fix the leak":                             "[PATCH v2] Fix the leak",
		"[users] [iOS] Crash":                                 "[iOS] Crash",
		"[users] [EXTERNAL] Re: [dev-list] Crash":             "Crash",
		"R: cannot allocate":                                  "R: cannot allocate",
		"答复：Crash":                                            "Crash",
		"(no subject)":                                        "The solver hangs.",
	} {
		if got := Thread([]corpus.Message{mail("a", 0, subject, "The solver hangs.")}).Title; got != want {
			t.Errorf("title of %q = %q, want %q", subject, got, want)
		}
	}
}

func TestAThreadStaysHiddenWhenItsFirstMessageGoes(t *testing.T) {
	hide := []corpus.Decision{{Action: corpus.Hide, Key: corpus.NewKey("", "a@example.org")}, {Action: corpus.Hide, Key: post("s", 0).Key}}
	for _, left := range []corpus.Message{mail("b", 1, "Re: secret", "x", "a"), post("s", 1)} {
		if threads := Family(corpus.Family{Messages: []corpus.Message{left}, Decisions: hide}); !threads[0].Hidden {
			t.Errorf("%s is no longer hidden", left.ID)
		}
	}
}

// randomFamily has missing parents, cycles, shared subjects, equal dates and shared Message-IDs.
func randomFamily(random *rand.Rand) []corpus.Message {
	messages := make([]corpus.Message, 1+random.IntN(12))
	name := func() string { return fmt.Sprint("m", random.IntN(16)) }
	for i := range messages {
		references := make([]string, random.IntN(3))
		for n := range references {
			references[n] = name()
		}
		subject := []string{"", "Re: "}[random.IntN(2)] + []string{"Help", "Solver hangs at start", "Fonts are not found"}[random.IntN(3)]
		messages[i] = mail(name(), random.IntN(5), subject, strings.Repeat(fmt.Sprint("Text ", i, ". "), random.IntN(40)+1), references...)
	}
	return messages
}

func checkOrderDoesNotMatter(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 1))
	messages := randomFamily(random)
	want := Family(corpus.Family{Messages: slices.Clone(messages)})
	random.Shuffle(len(messages), func(i, j int) { messages[i], messages[j] = messages[j], messages[i] })
	got := Family(corpus.Family{Messages: messages})
	if diff := cmp.Diff(fmt.Sprint(records(want), shape(want)), fmt.Sprint(records(got), shape(got))); diff != "" {
		t.Fatalf("seed %d: the order of arrival shows:\n%s", seed, diff)
	}
	keys := map[string]bool{}
	for _, thread := range got {
		for _, m := range thread.Messages {
			keys[m.Key] = true
		}
	}
	if len(keys) != len(messages) {
		t.Fatalf("seed %d: %d messages came out under %d keys", seed, len(messages), len(keys))
	}
}

func records(threads []*corpus.Thread) (all []corpus.Record) {
	for _, thread := range threads {
		all = append(all, thread.Record)
	}
	return all
}

func TestOrderDoesNotMatter(t *testing.T) {
	for seed := range uint64(500) {
		checkOrderDoesNotMatter(t, seed)
	}
}

func FuzzFamily(f *testing.F) {
	f.Add(uint64(1))
	f.Fuzz(checkOrderDoesNotMatter)
}

func FuzzSubject(f *testing.F) {
	f.Add(":AW:")
	f.Add("Re: [list] AW[2]: 答复：Crash")
	f.Fuzz(func(t *testing.T, line string) {
		if key := SubjectKey(line); SubjectKey("Re: "+line) != key {
			t.Errorf("a reply to %q has another key than %q", line, key)
		}
	})
}

func TestAFaultInOneStepLeavesAThreadItsOutline(t *testing.T) {
	thread := &corpus.Thread{Messages: []corpus.Message{mail("a", 0, "Solver", "Error: the solver hangs")}}
	readRoles(thread)
	readClues(thread)
	worked := step(func(*corpus.Thread) { panic("a fault") }).try(thread)
	if worked || thread.Title != "Solver" || thread.Findings != nil || thread.Status() != corpus.Open {
		t.Errorf("worked is %v, and the record is %+v", worked, thread.Record)
	}
}
