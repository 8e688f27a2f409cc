// Package webhook posts new fixes to an address, signed as Standard Webhooks describes.
package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"errlore/api/answer"
	"errlore/api/wire"
	"errlore/app"
	"errlore/corpus"
	"errlore/internal/lazy"
	"errlore/internal/weburl"
)

const (
	timeout   = 10 * time.Second
	maxText   = 2000
	minSecret = 16
)

// Event is the body of a delivery.
type Event struct {
	// Type is "resolution.new", with one thread, or "resolution.digest", with the first few of Count.
	Type      string         `json:"type,omitempty"`
	Timestamp time.Time      `json:"timestamp"`
	Text      string         `json:"text"`
	Count     int            `json:"count"`
	Data      []wire.Summary `json:"data"`
}

// Sender delivers to one address.
type Sender struct {
	address string
	key     []byte
	// BaseURL is the address that errlore's pages are under.
	BaseURL string
}

// New checks an address and a secret. A secret that starts with whsec_ is a key in base64.
func New(address, secret string) (*Sender, error) {
	if _, ok := weburl.Parse(address); !ok {
		return nil, errors.New("webhook-url is not an http or https address")
	}
	key := []byte(secret)
	if encoded, found := strings.CutPrefix(secret, "whsec_"); found {
		var err error
		if key, err = base64.StdEncoding.DecodeString(encoded); err != nil {
			return nil, errors.New("webhook-secret starts with whsec_, but the rest is not base64")
		}
	}
	if len(key) < minSecret {
		return nil, fmt.Errorf("a webhook needs a webhook-secret of at least %d bytes", minSecret)
	}
	return &Sender{address: address, key: key}, nil
}

// Deliver is an app.Deliver.
func (s *Sender) Deliver(ctx context.Context, news []*corpus.Record) error {
	body, err := json.Marshal(s.event(news))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return weburl.PostJSON(ctx, s.address, s.sign(eventID(news), body), body)
}

func (s *Sender) event(news []*corpus.Record) Event {
	event := Event{Type: "resolution.new", Timestamp: time.Now().UTC(), Count: len(news), Data: wire.List(news[:min(len(news), app.MaxNews)], wire.NewSummary)}
	format := answer.Format{Style: answer.Markdown, BaseURL: s.BaseURL, MaxLength: maxText}
	if len(news) == 1 {
		event.Text = format.Fix("A new fix.", event.Data[0])
	} else {
		event.Type, event.Text = "resolution.digest", format.List(fmt.Sprintf("%d new fixes.", len(news)), event.Data)
	}
	if mattermostHook().MatchString(s.address) {
		event.Type = "" // Mattermost takes it for the type of the post, and refuses any that it does not know.
	}
	return event
}

var mattermostHook = lazy.Regexp(`/hooks/[a-z0-9]{26}/?$`)

// eventID is the same each time that the same news is sent, so that a receiver can drop a repeat.
func eventID(news []*corpus.Record) string {
	return "msg_" + corpus.HashOf(fmt.Sprint(wire.List(news, app.FixHash))).String()
}

func (s *Sender) sign(id string, body []byte) http.Header {
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, s.key)
	fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, body)
	signature := "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
	return http.Header{"Webhook-Id": {id}, "Webhook-Timestamp": {timestamp}, "Webhook-Signature": {signature}}
}
