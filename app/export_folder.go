package app

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"errlore/corpus"
	"errlore/ingest/file"
	"errlore/ingest/jsonl"
	"errlore/ingest/post"
)

// ExportFolder writes a new data folder with the public threads alone, which everyone can read and nobody change.
// It is made from an export, so that nothing else can lie in its files. It appears only once it is whole.
func (a *App) ExportFolder(ctx context.Context, folder string, progress Progress) (summary ImportSummary, err error) {
	if _, err := os.Lstat(folder); err == nil {
		return summary, fmt.Errorf("%s exists; name a new folder", folder)
	}
	if err := a.refreshAbandoned(ctx, nil); err != nil {
		return summary, err
	}
	err = withScratch(filepath.Dir(filepath.Clean(folder)), func(scratch string) error {
		exported, err := Open(ctx, Config{Data: scratch})
		if err != nil {
			return err
		}
		if summary, err = a.copyPublic(ctx, exported); err == nil {
			err = exported.MakeSearchable(ctx, progress)
		}
		if err := errors.Join(err, exported.Close(), shareFiles(scratch)); err != nil {
			return err
		}
		return os.Rename(scratch, folder)
	})
	return summary, err
}

func (a *App) copyPublic(ctx context.Context, into *App) (ImportSummary, error) {
	in, out := io.Pipe()
	var exporting errgroup.Group
	exporting.Go(func() error {
		defer out.Close()
		return a.store.Threads(ctx, corpus.Viewer{}, func(thread *corpus.Thread) error {
			decisions, err := a.publicDecisions(ctx, thread)
			if err != nil {
				return err
			}
			return jsonl.WriteCurated(out, thread, decisions)
		})
	})
	summary, err := into.Import(ctx, ImportOptions{Trusted: true}, func(sink post.Sink) error {
		threads := bufio.NewReader(in)
		if _, err := threads.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		return file.ReadStream(ctx, "the public threads", threads, sink)
	})
	in.Close()
	return summary, errors.Join(err, exporting.Wait())
}

// publicDecisions returns those that a visitor sees the effect of, without who made them or what they replaced.
func (a *App) publicDecisions(ctx context.Context, thread *corpus.Thread) (public []corpus.Decision, err error) {
	decisions, err := a.store.ThreadDecisions(ctx, thread)
	for _, decision := range decisions {
		regroups := decision.Action == corpus.Merge || decision.Action == corpus.Split
		if regroups || decision.AboutHiding() || decision.UndoneBy != "" || !bearsOn(thread, decision) {
			continue
		}
		if decision.Target, err = a.publicTarget(ctx, decision); err != nil {
			return nil, err
		}
		decision.By = ""
		public = append(public, decision)
	}
	return public, err
}

// bearsOn reports whether a decision still shows in a thread. One that was overruled may hold text that the public no longer sees.
func bearsOn(thread *corpus.Thread, decision corpus.Decision) bool {
	switch decision.Action {
	case corpus.Retitle:
		return decision.Text == thread.Title
	case corpus.Restate:
		return false
	case corpus.WriteFix:
		return decision.Text == thread.Resolution.Excerpt
	}
	return true
}

// publicTarget returns the key of the other thread that a decision points to, if the public can see it.
func (a *App) publicTarget(ctx context.Context, decision corpus.Decision) (string, error) {
	if decision.Target == "" {
		return "", nil
	}
	_, err := a.store.ThreadOf(ctx, corpus.Viewer{}, decision.Target)
	if errors.Is(err, corpus.ErrNotFound) {
		return "", nil
	}
	return decision.Target, err
}

// shareFiles leaves the folders to their owner, who can then still delete them.
func shareFiles(folder string) error {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.Chmod(path, 0o755)
		}
		return os.Chmod(path, 0o444)
	})
}
