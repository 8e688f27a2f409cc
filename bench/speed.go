package main

import (
	"context"
	"os"
	"path/filepath"

	"errlore/bench/speed"
	"errlore/text/shorten"
)

// speedReport runs the named parts of the speed report, or all of them.
func speedReport(ctx context.Context, data dirs, chosen []string) error {
	b, err := newSpeedBench(ctx, data)
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.Work)
	part := func(name string, run func(context.Context) error) task {
		return task{name, func(ctx context.Context, _ dirs, _ []string) error { return run(ctx) }}
	}
	parts := []task{
		part("opensearch", b.OpenSearch), part("bleve", b.Bleve), part("scale", b.Scale),
		part("cluster", b.Cluster), part("cluster-scale", b.ClusterScale), part("features", b.Features), part("kinds", b.Kinds),
		part("parsers", b.Parsers),
	}
	return dispatchEach(ctx, parts, data, chosen)
}

func newSpeedBench(ctx context.Context, data dirs) (b *speed.Bench, err error) {
	b = &speed.Bench{Saved: map[string]string{}}
	if b.Mail, err = data.unpacked(ctx, "mail"); err != nil {
		return nil, err
	}
	more, err := data.unpacked(ctx, "more")
	if err != nil {
		return nil, err
	}
	b.Manual = filepath.Join(more, "more", "docs-olcf")
	for _, name := range []string{"sites", "forums", "mime"} {
		dir, err := data.unpacked(ctx, name)
		if err != nil {
			return nil, err
		}
		folders, _ := filepath.Glob(filepath.Join(dir, name, "*")) // the pattern is well formed
		for _, folder := range folders {
			b.Saved[filepath.Base(folder)] = folder
		}
	}
	if b.Queries, err = readLines[speed.Query](data.eval("mail-queries.jsonl")); err != nil {
		return nil, err
	}
	later, err := readLines[laterError](data.eval("later-errors.jsonl"))
	if err != nil {
		return nil, err
	}
	for _, e := range later {
		b.Queries = append(b.Queries, speed.Query{Size: "later", Text: shorten.Bytes(e.Paste, peerQuery)},
			speed.Query{Size: "question", Text: shorten.Bytes(e.Question, peerQuery)})
	}
	if b.Work, err = os.MkdirTemp(data.work, "speed"); err != nil {
		return nil, err
	}
	return b, b.Build(ctx)
}
