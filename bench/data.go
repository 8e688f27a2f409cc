package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// dirs says where the data is, and where the bench may write.
type dirs struct {
	shared, work string
	// reuse keeps the corpora that an earlier run ingested.
	reuse bool
}

// eval returns the path of a file among the evaluation sets.
func (d dirs) eval(name string) string { return filepath.Join(d.shared, "eval", name) }

// unpacked returns the folder that holds the content of data/NAME.tar.xz, and unpacks it the first time.
func (d dirs) unpacked(ctx context.Context, name string) (string, error) {
	dir := filepath.Join(d.work, name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	partial := dir + ".partial"
	if err := os.MkdirAll(partial, 0o755); err != nil {
		return "", err
	}
	tarball := filepath.Join(d.shared, "data", name+".tar.xz")
	if out, err := exec.CommandContext(ctx, "tar", "-C", partial, "-xJf", tarball).CombinedOutput(); err != nil {
		return "", fmt.Errorf("unpack %s: %w: %s", tarball, err, out)
	}
	return dir, os.Rename(partial, dir)
}

// readLines reads a JSONL file.
func readLines[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var items []T
	for decoder := json.NewDecoder(file); decoder.More(); {
		var item T
		if err := decoder.Decode(&item); err != nil {
			return nil, fmt.Errorf("%s: item %d: %w", path, len(items)+1, err)
		}
		items = append(items, item)
	}
	return items, nil
}
