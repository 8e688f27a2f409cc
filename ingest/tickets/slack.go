package tickets

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"path"
	"slices"
	"strings"

	"errlore/corpus"
	"errlore/ingest/format"
	"errlore/ingest/post"
	"errlore/internal/lazy"
	"errlore/text"
	"errlore/text/date"
)

// Slack is a workspace's export: a folder for each channel, with a file for each day. Only its threads are read.
var Slack = format.Format{Name: "Slack export", Match: func(f *format.File) bool { return isSlackDay(f) || isSlackList(f) }, Read: readSlack}

var slackStamp = lazy.Regexp(`"ts"\s*:\s*"\d{9,10}\.\d{6}"`)

func isSlackDay(f *format.File) bool { return f.Head[0] == '[' && slackStamp().MatchString(f.Head) }

// isSlackList knows the files beside the channels' folders.
func isSlackList(f *format.File) bool {
	has := func(name string) bool {
		_, err := fs.Stat(f.FS, path.Join(path.Dir(f.Name), name))
		return err == nil
	}
	return !f.Named && f.FS != nil && isJSON(f) && has("channels.json") && has("users.json")
}

type slackMessage struct {
	User, Username, Subtype, Text, TS string
	Thread                            string       `json:"thread_ts"`
	Profile                           slackProfile `json:"user_profile"`
}

type slackProfile struct {
	RealName string `json:"real_name"`
	Email    string
}

// slackEntry is a member or a channel.
type slackEntry struct {
	ID, Name string
	Profile  slackProfile
}

// workspace is what an export's lists say.
type workspace struct {
	users map[string]slackEntry
	// private holds the folders of private channels, and direct those of direct messages.
	private, direct []string
}

type workspaceKey struct{ dir string }

func workspaceOf(f *format.File) *workspace {
	key := workspaceKey{path.Dir(path.Dir(f.Name))}
	if known, ok := f.Memo[key].(*workspace); ok {
		return known
	}
	w := &workspace{users: map[string]slackEntry{}}
	for _, user := range slices.Concat(slackList(f, "users"), slackList(f, "org_users")) {
		w.users[user.ID] = user
	}
	for _, channel := range slackList(f, "groups") {
		w.private = append(w.private, channel.Name)
	}
	for _, talk := range slices.Concat(slackList(f, "dms"), slackList(f, "mpims")) {
		w.direct = append(w.direct, cmp.Or(talk.Name, talk.ID))
	}
	f.Memo[key] = w
	return w
}

// slackList returns nothing for a list that the export lacks, as most lack those of private talk.
func slackList(f *format.File, name string) (entries []slackEntry) {
	if data, err := f.ReadSibling("../" + name + ".json"); err == nil {
		_ = json.Unmarshal([]byte(text.Decode(data)), &entries)
	}
	return entries
}

func readSlack(_ context.Context, f *format.File, sink post.Sink) error {
	if !isSlackDay(f) {
		return format.ErrCompanion
	}
	w, channel := workspaceOf(f), path.Base(path.Dir(f.Path))
	if slices.Contains(w.direct, channel) {
		return errors.New("direct messages are not read")
	}
	content, err := f.Text()
	if err != nil {
		return err
	}
	var day []slackMessage
	if err := json.Unmarshal([]byte(content), &day); err != nil {
		return fmt.Errorf("not a day of a Slack export: %w", err)
	}
	batch := post.Batch{Private: true}
	for _, m := range day {
		if m.Thread != "" && strings.TrimSpace(m.Text) != "" && m.Subtype != "tombstone" {
			batch.Posts = append(batch.Posts, w.post(m, channel))
		}
	}
	if len(batch.Posts) == 0 && f.Named {
		return errors.New("no message of this day is in a thread")
	}
	return post.AddParsed(sink, f.Where, batch)
}

func (w *workspace) post(m slackMessage, channel string) post.Post {
	seconds, _, _ := strings.Cut(m.TS, ".")
	p := post.Post{Source: "slack-" + channel, Address: w.users[m.User].Profile.Email, Message: corpus.Message{
		Internal: slices.Contains(w.private, channel),
		ID:       m.TS, Kind: corpus.Ticket, Topic: channel + "/" + m.Thread, Date: date.Parse(seconds), Text: w.plain(m.Text),
		Author: cmp.Or(m.Profile.RealName, m.Username, w.name(m.User)),
	}}
	if m.TS != m.Thread {
		p.Position = 1
	}
	return p
}

func (w *workspace) name(id string) string {
	return cmp.Or(w.users[id].Profile.RealName, w.users[id].Name, id)
}

var (
	slackMarkup = lazy.Regexp(`<([^<>|]+)(?:\|([^<>]*))?>`)
	slackFence  = lazy.Regexp("[ \t]*\n?```\n?")
)

// plain undoes Slack's markup of mentions, links and code.
func (w *workspace) plain(words string) string {
	words = slackMarkup().ReplaceAllStringFunc(words, func(markup string) string {
		parts := slackMarkup().FindStringSubmatch(markup)
		switch target, label := parts[1], parts[2]; {
		case target[0] == '@':
			return cmp.Or(label, w.name(target[1:]))
		case target[0] == '#' || target[0] == '!':
			return cmp.Or(label, target[1:])
		case label != "" && !strings.HasSuffix(target, label):
			return label + " (" + target + ")"
		}
		return cmp.Or(parts[2], parts[1])
	})
	return strings.TrimSpace(html.UnescapeString(slackFence().ReplaceAllString(words, "\n```\n")))
}
