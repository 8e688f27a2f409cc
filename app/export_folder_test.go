package app

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errlore/app/auth"
	"errlore/corpus"
	"errlore/corpus/store"
	"errlore/ingest"
	"errlore/internal/errtest"
)

// contents returns all the files of a folder as one string.
func contents(t *testing.T, folder string) string {
	var all strings.Builder
	errtest.Check(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.WriteString(path + string(errtest.Got(os.ReadFile(path))(t)))
		}
		return err
	}))
	return all.String()
}

func TestAnExportedFolderHasOnlyWhatThePublicSees(t *testing.T) {
	onEachBackend(t, func(s installation) {
		s.receive(question, answer, thanks, other, letter{id: "h", from: "lee", subject: "Payroll", hour: 4, body: "hiddenword"})
		s.ingest(ingest.Options{Staff: true}, mailbox(letter{id: "s", from: "lee", subject: "Ticket", list: "desk", body: "staffword"}))
		s.curate(Edit{Thread: corpus.ThreadID("mail:h@example.org"), Action: corpus.Hide})
		s.curate(Edit{Thread: idOf(other), Action: corpus.WriteFix, Text: "Ask for the overruledword."})
		s.curate(Edit{Thread: idOf(other), Action: corpus.WriteFix, Text: "Write the size as `10G`."})
		s.curate(Edit{Thread: idOf(question), Action: corpus.Retitle, Text: "A library is missing"})
		folder := filepath.Join(s.t.TempDir(), "shared")
		equal(s.t, "messages", errtest.Got(s.ExportFolder(s.t.Context(), folder, nil))(s.t).Stored, 4)
		written := contents(s.t, folder)

		one, two := s.opened(Config{Data: folder}), s.opened(Config{Data: folder})
		for _, user := range []installation{one, two} {
			errtest.Check(s.t, user.OpenIndex(s.t.Context(), nil))
			equal(s.t, "the fix", user.top(auth.Operator, quotaError).Resolution.Excerpt, "Write the size as `10G`.")
		}
		equal(s.t, "export", one.export(false), s.export(false))
		one.expectNo("hiddenword", "staffword", "overruledword", `"cam"`)
		equal(s.t, "hashes of addresses", strings.Contains(one.export(true), `"sender"`), false)
		_, err := one.Erase(s.t.Context(), auth.Operator, Erasure{Thread: idOf(other)})
		equal(s.t, "a change is refused", errors.Is(err, store.ErrReadOnly), true)
		equal(s.t, "the files are as they were", contents(s.t, folder) == written, true)
		_, err = s.ExportFolder(s.t.Context(), folder, nil)
		equal(s.t, "a folder that exists is refused", err != nil, true)
	})
}

func TestAFolderWithNoPublicThreadsCanBeExported(t *testing.T) {
	s := installation{t: t, backend: backends[0]}.another()
	folder := filepath.Join(t.TempDir(), "shared")
	errtest.Got(s.ExportFolder(t.Context(), folder, nil))(t)
	errtest.Check(t, s.opened(Config{Data: folder}).OpenIndex(t.Context(), nil))
}
