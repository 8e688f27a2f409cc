// Package synced knows the sources that errlore keeps in sync: their settings, how their syncs have gone, which
// changes to them are allowed, and which stored messages are theirs.
package synced

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/ingest"
	"errlore/ingest/crawl"
)

// Source is a source that errlore keeps in sync, and how that is going.
type Source struct {
	// Name is the one that the admin first gave, or else is made from the address. KnownAs is that too or, for a source
	// with no given name, that of its list or forum once that is known. Title is what to show: KnownAs, unless it has
	// been renamed since. Each of them finds the source.
	Name, KnownAs, Title string
	Settings             Settings
	// Former are the addresses that it had before. What they brought is still its own.
	Former []string
	// Configured says that it comes from the config file, and can be changed only there.
	Configured bool
	// Running says that a sync is under way, and Requested that one has been asked for.
	Running, Requested bool
	// Next is when it is due. It is zero for at once.
	Next time.Time
	Status
}

// Status is how a source's syncs have gone.
type Status struct {
	// Reader is what the source was recognised as.
	Reader string `json:"engine,omitempty"`
	// Started is when the latest sync began, and Succeeded when one last ended well.
	Started   time.Time `json:"started,omitzero"`
	Succeeded time.Time `json:"succeeded,omitzero"`
	// Error is why the latest finished sync failed, and Failures counts such syncs in a row.
	Error    string `json:"error,omitempty"`
	Failures int    `json:"failures,omitempty"`
	// Trouble says the same as Error in plain words.
	Trouble Trouble `json:"trouble,omitzero"`
	// Owed counts the pages that the latest finished sync could not read, and that the next tries again.
	Owed int `json:"owed,omitempty"`
	// Unavailable counts the pages that the site has long refused or lacked. Each is tried again every week.
	Unavailable int `json:"unavailable,omitempty"`
	// Pace is that of the sync under way.
	Pace *crawl.Pace `json:"pace,omitempty"`
	// Progress counts the messages of the latest sync, so far.
	Progress ingest.Summary `json:"progress"`
	// Skipped holds the latest messages and pages that could not be read, oldest first.
	Skipped []Skipped `json:"skipped,omitempty"`
	// Lists are the names under which its messages are stored.
	Lists []string `json:"lists,omitempty"`
}

// Skipped is a message or a page that could not be read.
type Skipped struct {
	Where string `json:"where"`
	Cause string `json:"cause"`
}

// storedSettings is the form in which the store holds a source's settings.
type storedSettings struct {
	Settings
	Configured bool     `json:"configured,omitempty"`
	Former     []string `json:"former,omitempty"`
}

// Stored returns the status as the store holds it.
func (s *Status) Stored() string { return encode(*s) }

// Stored returns its settings as the store holds them.
func (s *Source) Stored() string {
	return encode(storedSettings{s.Settings, s.Configured, s.Former})
}

// Decode reads a source as the store holds it.
func Decode(stored store.Source) (Source, error) {
	var settings storedSettings
	source := Source{
		Name: stored.Name, KnownAs: stored.Name, Next: stored.NextSync,
		Running: stored.LeasedUntil.After(time.Now()), Requested: stored.Requested != store.NoRequest,
	}
	err := errors.Join(json.Unmarshal([]byte(stored.Settings), &settings), json.Unmarshal([]byte(stored.Status), &source.Status))
	source.Settings, source.Configured, source.Former = settings.Settings, settings.Configured, settings.Former
	if source.Error != "" {
		source.Trouble = cmp.Or(source.Trouble, unknownTrouble)
	}
	return source, err
}

// encode is for types that always have a JSON form.
func encode[T storedSettings | Status](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// Find picks a source by its name, or else by its title.
func Find(sources []Source, name string) (Source, error) {
	i := slices.IndexFunc(sources, func(s Source) bool { return s.Name == name || s.KnownAs == name })
	if i < 0 {
		i = slices.IndexFunc(sources, func(s Source) bool { return s.Title == name })
	}
	if i < 0 {
		return Source{}, corpus.ErrNotFound
	}
	return sources[i], nil
}

// Entitle calls each source what its threads call it, unless that would fit two.
func Entitle(sources []Source, titleOf func(name string) string) {
	for i := range sources {
		source := &sources[i]
		shared := func(other Source) bool {
			fits := other.Name == source.Lists[0] || slices.Contains(other.Lists, source.Lists[0])
			return fits && other.Name != source.Name
		}
		if source.Settings.Name == "" && len(source.Lists) == 1 && !slices.ContainsFunc(sources, shared) {
			source.KnownAs = cmp.Or(source.Lists[0], source.Name)
		}
		source.Title = titleOf(source.KnownAs)
	}
}
