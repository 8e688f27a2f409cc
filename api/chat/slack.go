package chat

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"errlore/api/answer"
	"errlore/internal/weburl"
)

// slackLength is the limit on the text of a section block.
const slackLength = 3000

// shareDeadline bounds a search and the posting of its answer together, within Slack's three seconds.
const shareDeadline = 2700 * time.Millisecond

type slackReply struct {
	ResponseType string       `json:"response_type"`
	Text         string       `json:"text"`
	Blocks       []slackBlock `json:"blocks"`
	UnfurlLinks  bool         `json:"unfurl_links"`
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackText struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Verbatim stops Slack from making mentions of bare @names.
	Verbatim bool `json:"verbatim"`
}

var slackEntities = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")

func (c *commands) slack(secret string) platform[slackReply] {
	return func(r *http.Request, body []byte) (slackReply, error) {
		timestamp := r.Header.Get("X-Slack-Request-Timestamp")
		mac := hmac.New(sha256.New, []byte(secret))
		fmt.Fprintf(mac, "v0:%s:%s", timestamp, body)
		if !fresh(timestamp) || !hmac.Equal([]byte(r.Header.Get("X-Slack-Signature")), fmt.Appendf(nil, "v0=%x", mac.Sum(nil))) {
			return slackReply{}, errUnsigned
		}
		ctx, cancel := context.WithTimeout(r.Context(), shareDeadline)
		defer cancel()
		form, _ := url.ParseQuery(string(body)) // What cannot be read of it is left out.
		text, shared := c.answer(r, question{user: "slack " + form.Get("user_id"), text: slackEntities.Replace(form.Get("text"))},
			answer.Format{Style: answer.Slack, MaxLength: slackLength})
		if shared {
			text = share(ctx, form.Get("response_url"), text)
		}
		return slackMessage(text, false), nil
	}
}

func slackMessage(text string, shared bool) slackReply {
	return slackReply{
		ResponseType: visibility(shared), Text: text,
		Blocks: []slackBlock{{Type: "section", Text: slackText{Type: "mrkdwn", Text: text, Verbatim: true}}},
	}
}

// share posts an answer to the channel, and returns what to tell the asker. Slack would show the command,
// paste and all, above an answer that came as the reply. The address is part of the signed request.
func share(ctx context.Context, address, text string) string {
	body, _ := json.Marshal(slackMessage(text, true)) // it holds only strings and booleans
	if err := weburl.PostJSON(ctx, address, nil, body); err != nil {
		slog.Warn("an answer could not be shared on Slack", "cause", err)
		return "Slack did not confirm that the answer was shared. If the channel does not show it, try again."
	}
	return "The answer is shared with the channel. Your paste is not."
}
