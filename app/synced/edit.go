package synced

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/corpus/store"
)

var errNeedsOperator = corpus.Invalid("mailboxes, tokens and selectors are set up with `errlore source` or in the config file")

// needsOperator reports whether the settings reach into the server's environment.
func (s *Settings) needsOperator() bool {
	plain := Settings{Name: s.Name, URL: s.URL, Interval: s.Interval, Visibility: s.Visibility, Reader: s.Kind()}
	return *s != plain || !strings.HasPrefix(s.Address().Scheme, "http")
}

// CheckNew refuses settings that the actor may not add beside some sources.
func CheckNew(actor auth.Actor, sources []Source, settings Settings) error {
	if err := settings.CheckStorable(); err != nil {
		return err
	}
	if settings.needsOperator() && actor != auth.Operator {
		return errNeedsOperator
	}
	if i := slices.IndexFunc(sources, func(s Source) bool { return s.Settings.sameAddress(&settings) }); i >= 0 {
		return corpus.Invalid("this address is already kept, as %q", sources[i].Title)
	}
	if slices.ContainsFunc(sources, func(s Source) bool { return s.Title != s.KnownAs && s.Title == settings.Name }) {
		return corpus.Invalid("there is already a source called %q", settings.Name)
	}
	return nil
}

// CheckFree refuses a name that another source has.
func CheckFree(tx *store.Tx, name string) error {
	if _, err := tx.Source(name); !errors.Is(err, corpus.ErrNotFound) {
		return cmp.Or(err, corpus.Invalid("there is already a source called %q", name))
	}
	return nil
}

// Edited keeps what a change would otherwise alter in passing: who reads the source, and what it is called. Once
// messages are stored under its name, a new name is only its Title.
func (s Source) Edited(change func(*Settings)) Source {
	old, hasMessages := s.Settings, len(s.Lists) > 0
	if hasMessages {
		s.Settings.Name = s.Title
	}
	change(&s.Settings)
	s.Settings, _ = s.Settings.Trimmed().OfKind("") // gives a folder of documentation its URL
	if s.Settings.Every() == old.Every() {
		s.Settings.Interval = old.Interval
	}
	if s.Settings.Visibility = old.Visibility; s.Settings.Staff() != old.Staff() {
		s.Settings.Visibility = old.Readers()
	}
	if hasMessages {
		s.Title, s.Settings.Name = cmp.Or(s.Settings.Name, s.KnownAs), old.Name
	}
	if !s.Settings.sameAddress(&old) {
		s.Former = append(slices.Clone(s.Former), old.URL)
		if slices.Equal(s.Lists, []string{s.KnownAs}) && CheckName(s.KnownAs) == nil {
			s.Settings.Name = s.KnownAs // A forum may name itself after its host.
		}
	}
	if s.Name = s.Settings.Key(); !hasMessages {
		s.KnownAs, s.Title = s.Name, s.Name
	}
	return s
}

// CheckEdit refuses a change that the actor may not make.
func CheckEdit(actor auth.Actor, others []Source, old, edited Source) error {
	if old.Configured {
		return corpus.Invalid("this source comes from the config file: change it there")
	}
	if old.Settings.Interval = edited.Settings.Interval; old.Settings == edited.Settings {
		return edited.Settings.Check() // Any admin may change how often, even of a mailbox.
	}
	return CheckNew(actor, others, edited.Settings)
}

// Replace stores a change. A source that now reads something else starts afresh.
func Replace(tx *store.Tx, others []Source, old, edited Source) error {
	if edited.Settings.ReadsAs(&old.Settings) {
		return tx.PutSource(old.Name, edited.Stored(), true)
	}
	if err := tx.RemoveSource(old.Name); err != nil {
		return err
	}
	if err := CheckFree(tx, edited.Name); err != nil {
		return err
	}
	if _, err := Narrow(tx, others, edited); err != nil {
		return err
	}
	if err := tx.PutSource(edited.Name, edited.Stored(), true); err != nil {
		return err
	}
	return tx.SetSourceStatus(edited.Name, (&Status{Lists: old.Lists}).Stored())
}

// Reconfigure makes the sources agree with those that the config file wants, by name.
func Reconfigure(tx *store.Tx, sources []Source, wanted map[string]Settings) (err error) {
	for _, source := range sources {
		settings, stays := wanted[source.Name]
		switch {
		case !stays && source.Configured:
			if err = tx.RemoveSource(source.Name); errors.Is(err, corpus.ErrNotFound) {
				err = nil // Another server has just done so.
			}
		case !stays:
		case source.Configured && settings == source.Settings:
			delete(wanted, source.Name)
		case source.Settings.Staff() && !settings.Staff() && len(source.Lists) > 0:
			err = corpus.Invalid("source %q is staff-only; to show all its messages to everyone, first run `errlore source visibility %q public`", source.Name, source.Name)
		case !settings.ReadsAs(&source.Settings):
			err = tx.RestartSource(source.Name)
		}
		if err != nil {
			return err
		}
	}
	for name, settings := range wanted {
		if err := putConfigured(tx, sources, Source{Name: name, Settings: settings, Configured: true}); err != nil {
			return err
		}
	}
	return nil
}

func putConfigured(tx *store.Tx, sources []Source, source Source) error {
	if i := slices.IndexFunc(sources, func(s Source) bool { return s.Name == source.Name }); i >= 0 {
		source.Lists, source.Former = sources[i].Lists, sources[i].Former
		if old := sources[i].Settings; !old.sameAddress(&source.Settings) {
			source.Former = append(source.Former, old.URL)
		}
	}
	if _, err := Narrow(tx, sources, source); err != nil {
		return err
	}
	return tx.PutSource(source.Name, source.Stored(), true)
}
