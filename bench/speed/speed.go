// Package speed times errlore beside its peers, through the interfaces that their users call.
// It reads memory from /proc, so it runs on Linux.
package speed

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Query is one paste of the workload.
type Query struct {
	Size string `json:"size"`
	Text string `json:"query"`
}

var sizes = []string{"line", "block", "log", "later", "question"}

// Bench is one run.
type Bench struct {
	// Mail is the folder of raw archives. Work is an empty folder for everything that the run makes.
	Mail, Work string
	// Manual is a folder of documentation.
	Manual  string
	Queries []Query
	// Saved maps a name to a folder of saved pages or API replies.
	Saved map[string]string

	binary string
	// flags are given to every command.
	flags    []string
	loaded   cost
	measured *ours
}

// Build compiles errlore from the module in the working directory.
func (b *Bench) Build(ctx context.Context) error {
	b.binary = b.path("errlore")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "errlore").CombinedOutput(); err != nil {
		return fmt.Errorf("build errlore: %w: %s", err, out)
	}
	return nil
}

func (b *Bench) path(name string) string { return filepath.Join(b.Work, name) }

// cost is what loading a corpus took.
type cost struct {
	took         time.Duration
	memory, disk int64
}

// run times a command to its end, watching its memory.
func run(command *exec.Cmd) (spent cost, err error) {
	var complaints strings.Builder
	command.Stderr = &complaints
	start := time.Now()
	if err := command.Start(); err != nil {
		return spent, err
	}
	done := make(chan error)
	go func() { done <- command.Wait() }()
	for {
		select {
		case err := <-done:
			if spent.took = time.Since(start); err != nil {
				return spent, fmt.Errorf("%s: %w: %.500s", command, err, complaints.String())
			}
			return spent, nil
		case <-time.After(50 * time.Millisecond):
			spent.memory = max(spent.memory, peakMemory(command.Process.Pid))
		}
	}
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+)`)

func peakMemory(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // the process may just have ended
	if match := highWaterMark.FindSubmatch(status); match != nil {
		kilobytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
		return kilobytes << 10
	}
	return 0
}

func diskUse(dir string) (size int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}

// searcher answers one paste.
type searcher func(ctx context.Context, paste string) error

// latencies holds the times of each size of paste.
type latencies map[string][]time.Duration

func (l latencies) at(size string, share float64) time.Duration {
	return slices.Sorted(slices.Values(l[size]))[int(share*float64(len(l[size])-1))]
}

// timeEach asks one query at a time.
func timeEach(ctx context.Context, search searcher, queries []Query) (latencies, error) {
	times := latencies{}
	for _, query := range queries {
		start := time.Now()
		if err := search(ctx, query.Text); err != nil {
			return nil, err
		}
		times[query.Size] = append(times[query.Size], time.Since(start))
	}
	return times, nil
}

// warmed times the last of several passes.
func warmed(ctx context.Context, search searcher, queries []Query, passes int) (times latencies, err error) {
	for i := 0; i < passes && err == nil; i++ {
		times, err = timeEach(ctx, search, queries)
	}
	return times, err
}

// inTurns times two searchers that are close in speed. They alternate passes, so that a slow spell of the machine falls on both.
func inTurns(ctx context.Context, one, other searcher, queries []Query) (latencies, latencies, error) {
	const warming, timed = 6, 8
	times := [2]latencies{{}, {}}
	for pass := range warming + timed {
		for i, search := range []searcher{one, other} {
			took, err := timeEach(ctx, search, queries)
			if err != nil {
				return nil, nil, err
			}
			if pass < warming {
				continue
			}
			for size := range took {
				times[i][size] = append(times[i][size], took[size]...)
			}
		}
	}
	return times[0], times[1], nil
}

// throughput returns the searches a second that eight clients get, over whole passes of the queries.
func throughput(ctx context.Context, search searcher, queries []Query, passes int) (float64, error) {
	var next atomic.Int64
	var failure atomic.Pointer[error]
	var clients sync.WaitGroup
	start, total := time.Now(), int64(passes*len(queries))
	for range 8 {
		clients.Go(func() {
			for i := next.Add(1) - 1; i < total; i = next.Add(1) - 1 {
				// The stride mixes the sizes, which the workload lists one after another.
				if err := search(ctx, queries[int(i)*7919%len(queries)].Text); err != nil {
					failure.Store(&err)
					return
				}
			}
		})
	}
	if clients.Wait(); failure.Load() != nil {
		return 0, *failure.Load()
	}
	return float64(total) / time.Since(start).Seconds(), nil
}

// sample takes every nth query, for a peer too slow for them all.
func sample(queries []Query, n int) (some []Query) {
	for i := 0; i < len(queries); i += n {
		some = append(some, queries[i])
	}
	return some
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func heading(cells ...string) {
	fmt.Println()
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func millis(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%.0f", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.1f", d.Seconds()*1000)
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }
func megabytes(bytes int64) string   { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

func ratio[T ~int64 | ~float64](a, b T) string { return fmt.Sprintf("%.1f×", float64(a)/float64(b)) }

// bySize writes one figure for each size of paste, as "1.0 / 1.2 / 3.0".
func bySize(figure func(size string) string) string {
	figures := make([]string, len(sizes))
	for i, size := range sizes {
		figures[i] = figure(size)
	}
	return strings.Join(figures, " / ")
}

func (l latencies) show(share float64) string {
	return bySize(func(size string) string { return millis(l.at(size, share)) }) + " ms"
}

// over says how many times as long these took as some others.
func (l latencies) over(others latencies, share float64) string {
	return bySize(func(size string) string { return ratio(l.at(size, share), others.at(size, share)) })
}
