package derive

import (
	"log/slog"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/derive/gist"
	"errlore/derive/resolve"
	"errlore/derive/roles"
	"errlore/text/ascii"
	"errlore/text/clue"
	"errlore/text/shorten"
	"errlore/text/subject"
)

// maxTitle bounds a title that we make up, in runes.
const maxTitle = 100

// Thread reads one conversation, whose messages are in order.
func Thread(messages []corpus.Message) *corpus.Thread {
	thread := &corpus.Thread{Messages: messages}
	read([]*corpus.Thread{thread})
	return thread
}

// A step adds to a thread what follows from its messages and from the steps before.
type step func(*corpus.Thread)

// read fills in threads that have only their messages. Each step passes over all of them before the next
// begins: one step's code and tables fit in the processor's cache, and those of all the steps do not.
func read(threads []*corpus.Thread) {
	var conversations []*corpus.Thread
	for _, thread := range threads {
		if isSection(thread) {
			step(readSection).try(thread)
		} else {
			conversations = append(conversations, thread)
		}
	}
	for _, next := range []step{readRoles, readClues, readOpening, readRemedies, readGist} {
		conversations = slices.DeleteFunc(conversations, func(thread *corpus.Thread) bool { return !next.try(thread) })
	}
}

// try reports whether the step worked. A fault in a parser must cost one thread its clues, not stop every later import.
func (s step) try(thread *corpus.Thread) (worked bool) {
	defer func() {
		if fault := recover(); fault != nil {
			outline(thread)
			thread.Title = Title(thread)
			slog.Error("a thread could not be analysed; it is searched as plain text", "thread", thread.ID, "fault", fault)
		}
	}()
	s(thread)
	return true
}

func readRoles(thread *corpus.Thread) {
	thread.Messages = roles.Annotate(thread.Messages)
	outline(thread)
}

func readClues(thread *corpus.Thread) {
	for i := range thread.Messages {
		message := &thread.Messages[i]
		if clues := clue.Read(message.Evidence()); !clues.Empty() {
			thread.Findings = append(thread.Findings, corpus.Finding{MessageID: message.ID, Position: i, Clues: clues})
		}
	}
}

func readOpening(thread *corpus.Thread) {
	first := &thread.Messages[0]
	thread.Opening = corpus.Excerpt{MessageID: first.ID, Text: resolve.Opening(first)}
	thread.Title = Title(thread)
}

func readRemedies(thread *corpus.Thread) { thread.Resolution, thread.Remedies = resolve.Thread(thread) }

func readGist(thread *corpus.Thread) { thread.Gist = gist.Of(thread) }

func isSection(thread *corpus.Thread) bool {
	return len(thread.Messages) == 1 && thread.Messages[0].Kind == corpus.Doc
}

// readSection reads one section of documentation. Nothing in it is a quote or a signature, as it might be in a mail.
func readSection(thread *corpus.Thread) {
	outline(thread)
	thread.Doc = true
	resolve.Section(thread)
	readOpening(thread)
	readGist(thread)
}

// outline gives a thread the record that its headers alone tell.
func outline(thread *corpus.Thread) {
	root, messages := thread.Root(), thread.Messages
	thread.Record = corpus.Record{
		ID: corpus.ThreadID(root.Key), Staff: corpus.IsStaff(root.Key), URL: root.Place().URL, Source: root.Place().Source,
		Started: root.Date, Length: len(messages), License: root.License, Resolution: corpus.Resolution{Status: corpus.Open},
	}
	for i := range messages {
		message := &messages[i]
		if message.Recovered {
			message.Key = root.KeyOf(message.ID)
		}
		if message.Date.After(thread.Updated) {
			thread.Updated = message.Date
		}
		for _, place := range message.Places {
			if !slices.Contains(thread.Sources, place.Source) {
				thread.Sources = append(thread.Sources, place.Source)
			}
		}
	}
	slices.Sort(thread.Sources)
	thread.Joined = thread.Length - len(thread.Posts())
}

// Title is the thread's subject; without one, its error, its first words or its innermost frame.
func Title(thread *corpus.Thread) string {
	if root := thread.Root(); root.Topic != "" && root.Subject != "" && !root.OwnSubject && !isStrayReply(root) {
		return root.Subject // a forum's title is as its author wrote it
	}
	for i := range thread.Messages {
		if parsed := subject.Parse(thread.Messages[i].Subject); parsed.Title != "" && parsed.Key() != "nosubject" {
			return parsed.Title
		}
	}
	if errors := thread.Errors(1); len(errors) > 0 {
		return asTitle(errors[0].Text)
	}
	for _, finding := range thread.Findings {
		if traces := finding.Clues.Traces; len(traces) > 0 && len(traces[0]) > 0 {
			return asTitle("Backtrace in " + traces[0][0].Function)
		}
	}
	if words := asTitle(thread.Opening.Text); words != "" {
		return words
	}
	return "(no subject)"
}

// asTitle makes one short line of a text, ending it at a sentence or else at a word.
func asTitle(words string) string {
	line := ascii.Squeeze(words)
	start := shorten.Runes(line, maxTitle)
	if end := strings.LastIndex(start, ". "); start != line && end > maxTitle/4 {
		return start[:end]
	}
	return shorten.Text(line, len(start))
}
