package synced

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"slices"

	"errlore/ingest/crawl"
	"errlore/ingest/fetch"
	"errlore/ingest/file"
	"errlore/ingest/forums/pages"
	"errlore/ingest/site"
	"errlore/text"
	"errlore/text/shorten"
)

// Trouble words a source's failure for an admin. No failure changes the messages that are stored.
type Trouble struct {
	What   string `json:"what" doc:"What happened, in plain words."`
	Advice string `json:"advice" doc:"What to do about it."`
}

// String is for terminals.
func (t Trouble) String() string { return t.What + " Stored messages are safe. " + t.Advice }

const waitOrEdit = "If the site is only down, wait. If it has moved, or the address is mistyped, change the address."

var unknownTrouble = Trouble{"The source could not be read.", "Open its address in a browser to see whether it works; the details may say why not."}

// troubles are tried in order.
var troubles = []struct {
	fits func(error) bool
	Trouble
}{
	{has[*crawl.IncompleteError], Trouble{"Some of its pages could not be read; the rest are in.",
		"Each sync tries them again. If they need a login, add the public parts as sources instead."}},
	{is(errNoToken), Trouble{"Its token or password is missing.", "Set the environment variable that token_env names, and start errlore again."}},
	{is(fetch.ErrForbidden), Trouble{"The site's robots.txt does not let errlore read it.",
		"Ask the site's admins for a dump, or to allow the agent errlore. For a site of your own there is --ignore-robots."}},
	{is(fetch.ErrBotWall), Trouble{"The site lets only browsers in.", "Ask its admins to let errlore in, or for a dump."}},
	{is(fetch.ErrPrivate), Trouble{"The address leads on to a private network, where errlore does not follow.", "If that is where the site is, give that address itself."}},
	{is(fetch.ErrRedirects), Trouble{"The address redirects without end.", "It may want a login. Open it in a browser, and give the address at which that ends."}},
	{is(fetch.ErrRateLimit), slowDown},
	{answered(http.StatusTooManyRequests), slowDown},
	{answered(http.StatusUnauthorized, http.StatusForbidden), Trouble{"The site refuses to let errlore read it.",
		"If it needs a login, give the source a valid token with --token-env. Otherwise ask the site's admins."}},
	{fetch.Missing, Trouble{"The site says that there is no such page.", "Find where the archive is now, and change the address."}},
	{func(err error) bool { return fetch.Status(err) >= 500 }, Trouble{"The site answered with an error of its own.", "That usually passes. If it lasts, tell the site's admins."}},
	{has[*net.DNSError], Trouble{"The site's name could not be looked up.", "Check the address for a typing mistake, and that this server can reach the network."}},
	{has[*tls.CertificateVerificationError], Trouble{"The site's certificate is not valid, or not trusted here.",
		"Tell the site's admins. If a private authority signed it, add that to this server's trusted ones."}},
	{is(http.ErrSchemeMismatch), Trouble{"The site does not speak HTTPS at this address.", "Check the port, or start the address with http://."}},
	{is(site.ErrUnexpected), Trouble{"The site sent something other than its usual pages.", "It may be showing a maintenance or login page. " + waitOrEdit}},
	{file.Unrecognized, unrecognized},
	{is(pages.ErrNothing), unrecognized},
	{is(fetch.ErrBrokenOff), Trouble{"The connection broke off.", "That usually passes, and the next sync goes on from there."}},
	{is(context.DeadlineExceeded), noAnswer},
	{has[net.Error], noAnswer},
}

var (
	slowDown     = Trouble{"The site has asked errlore to slow down.", "A later sync goes on from there. If it keeps happening, sync less often, or lower the source's --rate."}
	unrecognized = Trouble{"Nothing at this address was recognised as a list archive, a forum or a feed.",
		"Give the page that lists the months, the boards or the threads. Documentation must be added as that kind, and an unusual forum needs CSS selectors in the config file."}
	noAnswer = Trouble{"The site does not answer.", waitOrEdit}
)

// TroubleOf words why a source could not be read.
func TroubleOf(err error) Trouble {
	for _, known := range troubles {
		if known.fits(err) {
			return known.Trouble
		}
	}
	return unknownTrouble
}

func is(cause error) func(error) bool { return func(err error) bool { return errors.Is(err, cause) } }

func has[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

func answered(statuses ...int) func(error) bool {
	return func(err error) bool { return slices.Contains(statuses, fetch.Status(err)) }
}

// Readable bounds and masks a message that may quote what a site sent.
func Readable(err error) string {
	const maxCause = 500
	return text.Clean(shorten.Bytes(text.Mask(err.Error()), maxCause))
}
