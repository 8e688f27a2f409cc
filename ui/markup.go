package ui

import (
	"time"

	"errlore/corpus"
)

// qaPage is schema.org's description of a question and its answers.
type qaPage struct {
	Context  string     `json:"@context"`
	Type     string     `json:"@type"`
	Question qaQuestion `json:"mainEntity"`
}

type qaQuestion struct {
	qaPost
	Name      string  `json:"name"`
	Answers   int     `json:"answerCount"`
	Accepted  *qaPost `json:"acceptedAnswer,omitempty"`
	Suggested *qaPost `json:"suggestedAnswer,omitempty"`
}

type qaPost struct {
	Type    string    `json:"@type"`
	Text    string    `json:"text"`
	URL     string    `json:"url"`
	Date    time.Time `json:"datePublished,omitzero"`
	Author  qaPerson  `json:"author,omitzero"`
	License string    `json:"license,omitempty"`
}

type qaPerson struct {
	Type string `json:"@type"`
	Name string `json:"name"`
}

func personNamed(name string) qaPerson {
	if name == "" {
		return qaPerson{}
	}
	return qaPerson{"Person", name}
}

// markUp returns nil for a thread with no answer to show: most of those are not questions.
func markUp(thread *corpus.Thread, address string) *qaPage {
	status, fix, opener := thread.Status(), thread.Resolution, &thread.Messages[0]
	if status == corpus.Open || thread.Doc {
		return nil
	}
	question := qaQuestion{
		qaPost: qaPost{"Question", thread.Opening.Text, address, opener.Date.UTC(), personNamed(opener.Author), licenseURL(opener.License)},
		Name:   thread.Title, Answers: max(1, thread.PostCount()-1),
	}
	answer := &qaPost{"Answer", fix.Excerpt, address + "#fix", fix.Date.UTC(), personNamed(fix.Author), licenseURL(fix.License)}
	if status.Solved() {
		question.Accepted = answer
	} else {
		question.Suggested = answer
	}
	return &qaPage{Context: "https://schema.org", Type: "QAPage", Question: question}
}
