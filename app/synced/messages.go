package synced

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"errlore/app/origin"
	"errlore/corpus"
	"errlore/corpus/store"
)

// Selecting selects what the chosen sources have brought, and what has come to a list by any way but a
// kept source. It leaves what one of the other kept sources has brought.
func Selecting(kept []Source, list string, chosen []Source) origin.Selector {
	others := slices.DeleteFunc(slices.Clone(kept), func(s Source) bool {
		return slices.ContainsFunc(chosen, func(c Source) bool { return c.Name == s.Name })
	})
	byChosen, byOthers := broughtBy(chosen), broughtBy(others)
	return func(m *corpus.Message, o corpus.Origin) bool {
		own := o.Source == list || byChosen(m, o)
		return own && !byOthers(m, o)
	}
}

func broughtBy(sources []Source) origin.Selector {
	vias, addresses := map[string]bool{}, make([][]*url.URL, len(sources))
	for i, source := range sources {
		for _, address := range append([]string{source.Settings.URL}, source.Former...) {
			at := Settings{URL: address}
			vias[at.Via()], addresses[i] = true, append(addresses[i], at.Address())
		}
	}
	return func(m *corpus.Message, o corpus.Origin) bool {
		if o.Via != corpus.Unrecorded {
			return vias[o.Via]
		}
		for i := range sources {
			if slices.Contains(sources[i].Lists, o.Source) && slices.ContainsFunc(addresses[i], func(at *url.URL) bool { return seemsFrom(at, m, o.Source) }) {
				return true
			}
		}
		return false
	}
}

// seemsFrom tells where a message with no recorded origin came from: by the site that has its page, or
// for staff-only mail with no page, by there being a mailbox.
func seemsFrom(address *url.URL, m *corpus.Message, list string) bool {
	i := slices.IndexFunc(m.Places, func(p corpus.Place) bool { return p.Source == list })
	if i < 0 || m.Places[i].URL == "" {
		return strings.HasPrefix(address.Scheme, "imap") && corpus.IsStaff(m.Key)
	}
	page, err := url.Parse(m.Places[i].URL)
	return err == nil && strings.TrimPrefix(page.Host, "www.") == strings.TrimPrefix(address.Host, "www.")
}

// Purge deletes the selected messages.
func Purge(tx *store.Tx, selects origin.Selector, dryRun bool) (origin.Count, error) {
	plan, err := origin.Find(tx, selects)
	if err != nil || dryRun {
		return plan.Count, err
	}
	// Reading such an address again must bring its messages back.
	if err := tx.ForgetIngested(); err != nil {
		return plan.Count, err
	}
	return plan.Count, plan.Purge(tx)
}

// Move makes the selected messages public or staff-only.
func Move(tx *store.Tx, selects origin.Selector, to Visibility, dryRun bool) (origin.Count, error) {
	staff := to == StaffOnly
	plan, err := origin.FindToMove(tx, selects, staff)
	if err != nil || dryRun {
		return plan.Count, err
	}
	return plan.Count, plan.Move(tx, staff)
}

// SetVisibility says who may read what some sources bring from now on.
func SetVisibility(tx *store.Tx, sources []Source, to Visibility) error {
	for _, source := range sources {
		source.Settings.Visibility = to
		// Its checkpoint, and any sync that is under way, know its messages by their old keys.
		if err := errors.Join(tx.RestartSource(source.Name), tx.PutSource(source.Name, source.Stored(), true)); err != nil {
			return err
		}
	}
	return nil
}

// Narrow takes from the public what a source that is now staff-only has brought, and all that is stored
// under a name that it was given. Nothing ever widens unasked.
func Narrow(tx *store.Tx, kept []Source, source Source) (origin.Count, error) {
	if !source.Settings.Staff() {
		return origin.Count{}, nil
	}
	list := source.Settings.Name
	public := slices.DeleteFunc(slices.Clone(kept), func(s Source) bool { return s.Settings.Staff() || s.Name == source.Name })
	if i := slices.IndexFunc(public, func(s Source) bool { return slices.Contains(s.Lists, list) }); i >= 0 {
		return origin.Count{}, corpus.Invalid("%q is public, and kept in sync as %q; choose another name, or change its visibility first", list, public[i].Name)
	}
	return Move(tx, Selecting(public, list, []Source{source}), StaffOnly, false)
}
