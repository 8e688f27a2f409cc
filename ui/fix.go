package ui

import (
	"cmp"
	"errors"
	"html/template"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/search"
	"errlore/search/referral"
	"errlore/search/wording"
	"errlore/text/version"
	"errlore/ui/body"
	"errlore/ui/safehtml"
)

// quote is an excerpt of a thread, ready to show.
type quote struct {
	Thread *corpus.Record
	// Written is an admin's resolution, and Remedy the excerpt of a message.
	Written template.HTML
	Remedy  body.Body
	// Message is the path of the message that holds it, and Origin its page at the source.
	Message, Origin string
	MessageName     string
}

// quoteOf takes an excerpt with no message for an admin's Markdown.
func quoteOf(thread *corpus.Thread, messageID, excerpt, address string) quote {
	q := quote{Thread: &thread.Record, Origin: cmp.Or(safehtml.WebLink(address), safehtml.WebLink(thread.URL))}
	message := &corpus.Message{}
	if position := thread.Position(messageID); position >= 0 {
		message = &thread.Messages[position]
		q.Message, q.MessageName = permalink(thread.ID, message), messageName(message)
	}
	if messageID == "" {
		q.Written = safehtml.Markdown(excerpt)
	} else {
		q.Remedy = body.OfExcerpt(excerpt, message)
	}
	return q
}

// remedy is one of an answer's, ready to show.
type remedy struct {
	search.Remedy
	Quote         quote
	Match         result
	Label, Chance string
	Sure          bool
	Notes         []wording.Note
	// MayAdopt says that the viewer may start a known issue from the guide's entry.
	MayAdopt bool
}

// remediesOf reads each remedy's thread, which tells its commands from its prose.
func (v *visit) remediesOf(answer search.Answer) (all []remedy, err error) {
	for place, r := range answer.Remedies {
		thread := &corpus.Thread{Record: *r.Record}
		if r.Guide == "" {
			thread, err = v.threadOf(r.Record.ID)
		}
		if err != nil {
			return nil, err
		} else if thread == nil {
			continue
		}
		all = append(all, remedy{
			Remedy: r, Quote: quoteOf(thread, r.MessageID, r.Excerpt, r.URL), Match: result{r.Matched}, Notes: wording.Notes(r),
			Label: wording.Label(place, answer.Sure()), Chance: wording.Chance(r.Confidence), Sure: place == 0 && answer.Sure(),
			MayAdopt: v.actor.Can(auth.Curate),
		})
	}
	return all, nil
}

// threadOf returns nil if the thread has gone since it was listed.
func (v *visit) threadOf(id string) (*corpus.Thread, error) {
	thread, err := v.app.Conversation(v.ctx, v.actor, id)
	if errors.Is(err, corpus.ErrNotFound) {
		return nil, nil
	}
	return thread, err
}

// fix is a thread's resolution, ready to show.
type fix struct {
	corpus.Resolution
	quote
	// Why says how another thread led to this one, if one did.
	Why string
}

// versionGroup is the versions that have one role.
type versionGroup struct {
	Role     version.Role
	Label    string
	Versions []version.Version
}

var versionRoles = []versionGroup{{Role: version.Fails, Label: "Fails with"}, {Role: version.Works, Label: "Works with"}, {Role: version.FixedIn, Label: "Fixed in"}}

// groupVersions returns a group for every role, empty ones too.
func groupVersions(versions []version.Version) []versionGroup {
	groups := make([]versionGroup, len(versionRoles))
	for i, group := range versionRoles {
		for _, version := range versions {
			if version.Role == group.Role {
				group.Versions = append(group.Versions, version)
			}
		}
		groups[i] = group
	}
	return groups
}

// VersionGroups is for templates.
func (f *fix) VersionGroups() []versionGroup { return groupVersions(f.Versions) }

// fixIn returns nil for a thread that has none.
func fixIn(thread *corpus.Thread) *fix {
	if thread.Resolution.Status == corpus.Open {
		return nil
	}
	resolution := thread.Resolution
	return &fix{Resolution: resolution, quote: quoteOf(thread, resolution.MessageID, resolution.Excerpt, resolution.URL)}
}

// fixOf reads a thread for its fix. It returns nil, too, if the thread has gone.
func (v *visit) fixOf(record *corpus.Record) (*fix, error) {
	if record.Resolution.Status == corpus.Open {
		return nil, nil
	}
	thread, err := v.threadOf(record.ID)
	if thread == nil {
		return nil, err
	}
	return fixIn(thread), nil
}

// fixAt returns the fix of the thread that a pointer leads to, or nil.
func (v *visit) fixAt(pointer *referral.Referral) (*fix, error) {
	if pointer == nil {
		return nil, nil
	}
	found, err := v.fixOf(pointer.Record)
	if found != nil {
		found.Why = pointer.Why
	}
	return found, err
}

// thanks answers each of the buttons under a fix.
var thanks = map[string]string{"yes": "Thank you. That helps us tell which fixes work.", "no": "Thank you. We have marked it for review."}

func (v *visit) feedback() error {
	id, helped := v.c.Param("id"), v.field("helped")
	if thanks[helped] == "" {
		return corpus.Invalid("say whether the fix helped: yes or no")
	}
	if err := v.app.Feedback(v.ctx, v.actor, id, helped == "yes"); err != nil {
		return err
	}
	return v.report(threadPath(id), thanks[helped])
}
