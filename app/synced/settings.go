package synced

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"

	"errlore/corpus"
	"errlore/ingest/crawl"
	"errlore/ingest/docs"
	"errlore/ingest/fetch"
	"errlore/ingest/forums/pages"
	"errlore/text/shorten"
)

// Visibility says who may read a source's messages.
type Visibility string

// The visibilities. With none given, a source is public unless reading it takes a login.
const (
	Public    Visibility = "public"
	StaffOnly Visibility = "staff"
)

// Adjective words it for people.
func (v Visibility) Adjective() string {
	if v == StaffOnly {
		return "staff-only"
	}
	return string(v)
}

// The bounds on how often a source is synced.
const (
	DefaultInterval = time.Hour
	MinInterval     = time.Second
)

// Settings is what an admin says about a source. Only the URL is needed.
type Settings struct {
	// Name, if given, also takes the place of the name that the list or forum gives itself.
	Name       string        `toml:"name" json:"name,omitempty"`
	URL        string        `toml:"url" json:"url"`
	Interval   time.Duration `toml:"interval" json:"interval,omitempty"`
	Visibility Visibility    `toml:"visibility" json:"visibility,omitempty"`

	// The rest is for the operator alone, on the command line or in the config file.

	Reader string `toml:"engine" json:"engine,omitempty"`
	// Rate is the most requests a second.
	Rate float64 `toml:"rate" json:"rate,omitempty"`
	// TokenEnv names the environment variable that holds the source's token or password.
	TokenEnv     string          `toml:"token_env" json:"token_env,omitempty"`
	IgnoreRobots bool            `toml:"ignore_robots" json:"ignore_robots,omitempty"`
	Selectors    crawl.Selectors `toml:"selectors" json:"selectors,omitzero"`
	// PublishedAt is the web address of a folder of documentation.
	PublishedAt string `toml:"published_at" json:"published_at,omitempty"`
}

const maxSourceName = 100

// OfKind returns the settings of a source that the admin says is of some kind. Only documentation needs
// that said, and its folder is then read as a site is, so that its deletions are followed.
func (s Settings) OfKind(kind string) (Settings, error) {
	if kind != "" && kind != docs.Name {
		return s, corpus.Invalid("the only kind to name is %q; tickets, lists and forums are told by their content", docs.Name)
	}
	if s.Reader = cmp.Or(kind, s.Reader); s.Reader == docs.Name && s.URL != "" && !IsURL(s.URL) {
		s.URL = docs.Address(s.URL)
	}
	return s, nil
}

// Trimmed drops the spaces around what was typed.
func (s Settings) Trimmed() Settings {
	s.URL, s.Name = strings.TrimSpace(s.URL), strings.TrimSpace(s.Name)
	return s
}

// Key is the name by which the source is listed, synced and removed.
func (s *Settings) Key() string {
	if s.Name != "" {
		return s.Name
	}
	u := s.Address()
	words := strings.FieldsFunc(strings.TrimPrefix(u.Host, "www.")+u.Path+"/"+u.RawQuery, func(r rune) bool { return !inSourceName(r) || r == ' ' })
	return shorten.Runes(strings.Join(words, "-"), maxSourceName)
}

func inSourceName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ._+-", r)
}

// IsURL tells the address of a list, a forum or a mailbox from the path of a file.
func IsURL(source string) bool { return crawl.IsURL(source) }

// Addresses returns the sources, with a URL for each folder that is read as a site is.
func Addresses(sources []string) (addresses []string) {
	for _, source := range sources {
		addresses = append(addresses, crawl.AddressOf(source))
	}
	return addresses
}

// WithoutPassword returns an address in a form that is safe to print.
func WithoutPassword(address string) string {
	if u, err := crawl.Parse(address); err == nil {
		return u.Redacted()
	}
	return "the address"
}

// Address is the parsed URL, which is empty when it is wrong.
func (s *Settings) Address() *url.URL {
	u, _ := crawl.Parse(s.URL)
	return cmp.Or(u, &url.URL{})
}

// Via stands for the address in the origins of its messages. It is the same however that is spelled.
func (s *Settings) Via() string { return corpus.PageHash(s.Address().Redacted()).String() }

// Staff reports whether the source's messages are kept from the public.
func (s Settings) Staff() bool {
	if s.Visibility != "" {
		return s.Visibility == StaffOnly
	}
	u := s.Address()
	needsLogin := strings.HasPrefix(u.Scheme, "imap") || u.User != nil || s.TokenEnv != ""
	return needsLogin
}

// Readers is the visibility that holds, whether or not one was given.
func (s Settings) Readers() Visibility {
	if s.Staff() {
		return StaffOnly
	}
	return Public
}

// Kind is "docs" for documentation, and "" for a source that is told by its content.
func (s Settings) Kind() string {
	if s.Reader == docs.Name {
		return docs.Name
	}
	return ""
}

// Every is the time from the end of one sync to the start of the next.
func (s Settings) Every() time.Duration { return cmp.Or(s.Interval, DefaultInterval) }

// Check refuses settings that cannot work, and names the one at fault.
func (s *Settings) Check() error {
	_, err := crawl.Parse(s.URL)
	if err = cmp.Or(err, crawl.CheckReader(s.Reader)); err == nil && s.Selectors != (crawl.Selectors{}) {
		err = pages.CheckSelectors(s.Selectors)
	}
	switch {
	case err != nil:
		return corpus.Invalid("%v", err)
	case s.Visibility != "" && s.Visibility != Public && s.Visibility != StaffOnly:
		return corpus.Invalid("visibility is %q or %q, not %q", Public, StaffOnly, s.Visibility)
	case s.Every() < MinInterval:
		return corpus.Invalid(`interval needs a unit, as in "30m" or "6h", and is at least %s`, MinInterval)
	case s.PublishedAt != "" && !strings.HasPrefix(s.PublishedAt, "http"):
		return corpus.Invalid("the address at which documentation is published starts with https:// or http://")
	case !(s.Rate >= 0):
		return corpus.Invalid("rate is a number of requests a second, above 0")
	}
	return nil
}

// CheckStorable also refuses what must not be stored.
func (s *Settings) CheckStorable() error {
	if err := s.Check(); err != nil {
		return err
	}
	if _, has := s.Address().User.Password(); has {
		return corpus.Invalid("a kept address must not hold a password: put it in an environment variable, and name that with token_env")
	}
	return CheckName(s.Name)
}

// CheckName refuses what cannot be a source's name or title.
func CheckName(name string) error {
	if len([]rune(name)) > maxSourceName || name != strings.Trim(name, " .") || strings.ContainsFunc(name, func(r rune) bool { return !inSourceName(r) }) {
		return corpus.Invalid("a source's name is up to %d letters, digits, spaces and any of . _ + -", maxSourceName)
	}
	return nil
}

var errNoToken = errors.New("which is not set")

// CrawlOptions returns how to read the source.
func (s *Settings) CrawlOptions() (crawl.Options, error) {
	options := crawl.Options{
		Fetch: fetch.Options{Rate: s.Rate, IgnoreRobots: s.IgnoreRobots}, Reader: s.Reader, Selectors: s.Selectors,
		Public: s.Visibility == Public, Staff: s.Staff(), PublishedAt: s.PublishedAt,
	}
	if s.TokenEnv != "" {
		if options.Token = strings.TrimSpace(os.Getenv(s.TokenEnv)); options.Token == "" {
			return options, fmt.Errorf("token_env names the environment variable %s, %w", s.TokenEnv, errNoToken)
		}
	}
	return options, s.Check()
}

// ReadsAs reports whether both settings give the same messages, so that they can share a checkpoint.
func (s *Settings) ReadsAs(other *Settings) bool {
	return s.sameAddress(other) && s.Name == other.Name && s.Staff() == other.Staff() && s.Reader == other.Reader && s.Selectors == other.Selectors
}

func (s *Settings) sameAddress(other *Settings) bool {
	return strings.TrimSuffix(s.Address().String(), "/") == strings.TrimSuffix(other.Address().String(), "/")
}

// Inherit fills in what was left unsaid from a source at the same address or, failing that, takes how
// to read the site from one on the same host.
func (s Settings) Inherit(sources []Settings) Settings {
	var nearest *Settings
	for i := range sources {
		other := &sources[i]
		if s.sameAddress(other) {
			nearest, s.Name, s.Reader = other, cmp.Or(s.Name, other.Name), cmp.Or(s.Reader, other.Reader)
			s.Visibility = cmp.Or(s.Visibility, other.Visibility)
			s.TokenEnv, s.PublishedAt = cmp.Or(s.TokenEnv, other.TokenEnv), cmp.Or(s.PublishedAt, other.PublishedAt)
			break
		}
		if other.Address().Host == s.Address().Host && nearest == nil {
			nearest = other
		}
	}
	if nearest != nil {
		s.Rate, s.Selectors = cmp.Or(s.Rate, nearest.Rate), cmp.Or(s.Selectors, nearest.Selectors)
		s.IgnoreRobots = s.IgnoreRobots || nearest.IgnoreRobots
		if nearest.Staff() {
			s.Visibility = cmp.Or(s.Visibility, StaffOnly)
		}
	}
	return s
}
