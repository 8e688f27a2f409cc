// Bench measures errlore's quality and speed on real data, beside its peers.
//
//	go run ./bench [--shared DIR] [--work DIR] COMMAND [ARG...]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

// task is a command, or a section of the quality report.
type task struct {
	name string
	run  func(ctx context.Context, data dirs, args []string) error
}

var commands = []task{
	{"quality", quality},
	{"speed", speedReport},
	{"fit-ranking", fitRanking},
	{"fit-answers", fitAnswers},
	{"answer-misses", answerMisses},
	{"misses", misses},
	{"fit-fixes", fitFixes},
}

// sections make up the quality report, in order.
var sections = []task{
	{"answers", answerQuality},
	{"ranking", rankingQuality},
	{"engines", engineQuality},
	{"pastes", pasteQuality},
	{"fixes", fixQuality},
	{"lines", linesQuality},
	{"threads", threadQuality},
	{"twins", twinQuality},
	{"forums", forumQuality},
}

func main() {
	var data dirs
	flag.StringVar(&data.shared, "shared", filepath.Join("..", "shared"), "folder that holds data/ and eval/")
	flag.StringVar(&data.work, "work", filepath.Join(os.TempDir(), "errlore-bench"), "folder for unpacked data and caches")
	flag.BoolVar(&data.reuse, "reuse", false, "keep the corpora that an earlier run ingested for ranking")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: go run ./bench [flags] COMMAND [ARG...]\ncommands: %s\nsections of quality: %s\n", names(commands), names(sections))
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := dispatch(ctx, commands, data, flag.Arg(0), flag.Args()[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// quality runs the named sections, or all of them.
func quality(ctx context.Context, data dirs, chosen []string) error {
	return dispatchEach(ctx, sections, data, chosen)
}

// dispatchEach runs the chosen tasks, or all of them.
func dispatchEach(ctx context.Context, tasks []task, data dirs, chosen []string) error {
	if len(chosen) == 0 {
		chosen = strings.Fields(names(tasks))
	}
	for _, name := range chosen {
		if err := dispatch(ctx, tasks, data, name, nil); err != nil {
			return err
		}
	}
	return nil
}

func dispatch(ctx context.Context, tasks []task, data dirs, name string, args []string) error {
	i := slices.IndexFunc(tasks, func(t task) bool { return t.name == name })
	if i < 0 {
		return fmt.Errorf("%q is not one of: %s", name, names(tasks))
	}
	if err := tasks[i].run(ctx, data, args); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func names(tasks []task) string {
	var list []string
	for _, t := range tasks {
		list = append(list, t.name)
	}
	return strings.Join(list, " ")
}
