// Package resolve finds a thread's remedies, and decides which of them is its fix, and why.
//
// Each message's own words are cut into passages: sentences and blocks of code. A phrase table
// (phrases.txt) gives each its cues, such as "worked", "fails" and "advice". Three linear models follow:
//
//	wording.tsv   how much a passage's words sound like a remedy
//	merit.tsv     the chance that it is part of one, given its neighbours and its message
//	weights.tsv   whether a message holds a remedy, whether that worked, and whether it is the thread's fix
package resolve

import (
	"slices"

	"errlore/corpus"
)

// Thread infers the resolution and the remedies of a thread whose lines have their roles and whose Findings are read.
func Thread(thread *corpus.Thread) (corpus.Resolution, []corpus.Remedy) {
	return BuiltIn().Resolve(thread)
}

// Resolve is Thread with this model in place of the built-in one.
func (m *Model) Resolve(thread *corpus.Thread) (corpus.Resolution, []corpus.Remedy) {
	if thread.Root().Kind == corpus.Ticket {
		return m.ticket(thread)
	}
	if marked := slices.IndexFunc(thread.Messages, func(m corpus.Message) bool { return m.Accepted }); marked >= 0 {
		return m.Marked(thread, marked, corpus.Accepted, "the forum marks this as the answer")
	}
	return m.infer(thread)
}

// infer goes by what the messages say alone.
func (m *Model) infer(thread *corpus.Thread) (corpus.Resolution, []corpus.Remedy) {
	open := corpus.Resolution{Status: corpus.Open, Versions: reportedVersions(thread), Reason: whyNoFixIsSought(thread)}
	if open.Reason != "" {
		return open, nil
	}
	s := m.survey(thread)
	verdict := s.judge(m)
	if verdict.Status == corpus.Open {
		open.Reason = s.whyOpen()
		return open, s.remedies(verdict.Judged)
	}
	fix := verdict.Best.Position
	resolution := s.inferredAt(fix, verdict.Status)
	confirmed := resolution.Status == corpus.Confirmed
	s.turns[fix].trust = s.trustIn(fix, confirmed)
	remedies := s.remedies(verdict.Judged)
	holdsRemedy := slices.ContainsFunc(remedies, func(r corpus.Remedy) bool { return r.Position == fix })
	if !holdsRemedy && !confirmed {
		open.Reason = s.whyOpen()
		return open, remedies
	}
	return resolution, withOutcomeOf(resolution, remedies)
}

func (s *survey) inferredAt(position int, likely corpus.Status) corpus.Resolution {
	resolution := s.at(position)
	resolution.Status, resolution.Reason = s.outcome(position, likely == corpus.Confirmed, resolution.Excerpt)
	if resolution.Status != corpus.Confirmed {
		resolution.Confirmation = corpus.Confirmation{}
	}
	return resolution
}

// trustIn is for the message that was chosen as the fix. On forums, and in a first message that solves itself, a terse
// account of what was done is often the answer. A reply in mail needs a confirmation for that.
func (s *survey) trustIn(fix int, confirmed bool) trust {
	if confirmed || s.forum || fix == 0 {
		return likelyFix
	}
	return untrusted
}

// withOutcomeOf makes the fix's remedy agree with the resolution on what became of it.
func withOutcomeOf(fix corpus.Resolution, remedies []corpus.Remedy) []corpus.Remedy {
	if i := slices.IndexFunc(remedies, func(r corpus.Remedy) bool { return r.MessageID == fix.MessageID }); i >= 0 {
		remedies[i].Status, remedies[i].Reason = fix.Status, fix.Reason
	}
	return remedies
}

// judge leaves all to the model but a message that stands alone, of which it has seen none.
func (s *survey) judge(m *Model) Verdict {
	if len(s.turns) > 1 {
		return m.Judge(s.observe())
	}
	if !s.solvesItself() {
		return Verdict{Status: corpus.Open}
	}
	said, alone := s.turns[0].said, []Judged{{Remedy: 0.5, Fix: 1}}
	foundByDoing := said.has(found) && said.has(did)
	if said.has(worked) || foundByDoing {
		return Verdict{Status: corpus.Confirmed, Judged: alone}
	}
	return Verdict{Status: corpus.Suggested, Judged: alone}
}

// Marked is Resolve for a thread in which a forum or an admin has marked the message that holds the fix.
func (m *Model) Marked(thread *corpus.Thread, position int, status corpus.Status, reason string) (corpus.Resolution, []corpus.Remedy) {
	s := m.survey(thread)
	resolution := s.at(position)
	resolution.Status, resolution.Reason = status, reason
	s.turns[position].trust = markedFix
	judged := m.Judge(s.observe()).Judged
	marked := Judged{Position: position, Remedy: remedyFrom, Worked: 1, Fix: 1}
	for i, j := range judged {
		if judged[i].Fix = 0; j.Position == position {
			marked.Remedy = max(marked.Remedy, j.Remedy)
		}
	}
	others := s.remedies(slices.DeleteFunc(judged, func(j Judged) bool { return j.Position == position }))
	return resolution, withOutcomeOf(resolution, append(s.remediesIn(marked), others...))
}

func (s *survey) at(position int) corpus.Resolution {
	fix, by := &s.turns[position], s.confirmer(position)
	resolution := corpus.Resolution{
		MessageID: fix.ID, Excerpt: fix.quoteExcerpt(fix.bestExcerpt()), Link: fix.pointsTo(), Versions: s.versions(position, by),
		Author: fix.Author, Date: fix.Date, URL: fix.Place().URL, License: fix.License,
	}
	if resolution.Excerpt == "" {
		resolution.Excerpt = Opening(fix.Message)
	}
	if by != nil {
		resolution.Confirmation = corpus.Confirmation{MessageID: by.ID, Author: by.Author, Date: by.Date}
	}
	return resolution
}
