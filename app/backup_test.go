package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/internal/errtest"
)

// furnished gives a site some of everything, and returns a token's secret.
func (s installation) furnished() string {
	s.receive(question, answer, thanks, other, leak)
	s.curate(Edit{Thread: idOf(other), Action: corpus.Hide})
	errtest.Got(s.Erase(s.t.Context(), auth.Operator, Erasure{Address: "zebulon@example.org"}))(s.t)
	secret, _, err := s.Auth.NewToken(s.t.Context(), auth.Operator, auth.TokenRequest{Label: "bot", Scopes: auth.Read})
	errtest.Check(s.t, err)
	return secret
}

func (s installation) isCopyOf(original installation, token string) {
	s.t.Helper()
	equal(s.t, "export", s.export(true), original.export(true))
	equal(s.t, "result", s.top(public, gridError).ID, idOf(question))
	equal(s.t, "token", errtest.Got(s.Auth.Bearer(s.t.Context(), token))(s.t).Name, "token bot")
	equal(s.t, "the erased sender's new mail is skipped", s.receive(letter{id: "n", from: "zebulon", body: "Hello."}).Skipped, 1)
}

func TestABackupRestoresWhole(t *testing.T) {
	onEachBackend(t, func(s installation) {
		token, path := s.furnished(), filepath.Join(s.t.TempDir(), "backup.db")
		equal(s.t, "inventory", errtest.Got(s.Backup(s.t.Context(), path))(s.t), Inventory{Messages: 4, Threads: 2})
		restored := s.another()
		errtest.Got(restored.Restore(s.t.Context(), path, nil))(s.t)
		restored.isCopyOf(s, token)
		if _, err := s.Restore(s.t.Context(), path, nil); err == nil || !strings.Contains(err.Error(), "must be empty") {
			s.t.Errorf("restoring over a store: %v", err)
		}
		if _, err := s.Backup(s.t.Context(), path); err == nil {
			s.t.Error("a backup overwrote a file")
		}
	})
}

func TestADamagedBackupIsRefused(t *testing.T) {
	s := installation{t: t, backend: backends[0]}.another()
	s.furnished()
	path := filepath.Join(t.TempDir(), "backup.db")
	errtest.Got(s.Backup(t.Context(), path))(t)
	whole := string(errtest.Got(os.ReadFile(path))(t))
	for name, content := range map[string]string{
		"empty": "", "text": "not a database, though long enough to be taken for one\n", "cut off": whole[:len(whole)/2],
		"flipped": strings.ReplaceAll(whole, "\x28\xb5\x2f\xfd", "\x28\xb5\x2f\xfc"),
	} {
		errtest.Check(t, os.WriteFile(path, []byte(content), 0o600))
		if _, err := s.another().Restore(t.Context(), path, nil); err == nil {
			t.Errorf("a backup that is %s was restored", name)
		}
	}
}

func TestAnInstallationMovesToTheCluster(t *testing.T) {
	cluster := backends[2].config(t)
	single := installation{t: t}.opened(Config{Data: cluster.Data})
	token := single.furnished()
	moved := installation{t: t}.opened(cluster)
	if _, err := moved.Move(t.Context(), nil); err == nil {
		t.Error("an installation was moved while it ran")
	}
	errtest.Check(t, single.index.Close())
	errtest.Got(moved.Move(t.Context(), nil))(t)
	moved.isCopyOf(single, token)
}

func TestWhatIsDoneOnOneServerHoldsOnAll(t *testing.T) {
	config := backends[2].config(t)
	one := installation{t: t}.opened(config)
	config.Data = t.TempDir()
	two := installation{t: t}.opened(config)
	one.receive(question, answer)
	errtest.Check(t, two.OpenIndex(t.Context(), nil))
	equal(t, "result", two.top(public, gridError).ID, idOf(question))
	one.curate(Edit{Thread: idOf(question), Action: corpus.Retitle, Text: "Missing library"})
	equal(t, "title", two.top(public, gridError).Title, "Missing library")
	errtest.Check(t, one.Auth.AddUser(t.Context(), auth.Operator, "cam", auth.Curator, "correct horse"))
	login := errtest.Got(one.Auth.Login(t.Context(), "client", "cam", "correct horse"))(t)
	equal(t, "login", errtest.Got(two.Auth.Session(t.Context(), login))(t).Name, "cam")
	errtest.Check(t, two.Reindex(t.Context(), nil))
	equal(t, "result after a reindex", one.top(public, gridError).ID, idOf(question))
}
