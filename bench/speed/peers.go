package speed

import (
	"context"
	"fmt"
	"time"

	"errlore/bench/opensearch"
)

// ours is how errlore did on the corpus.
type ours struct {
	cost
	cold, warm   latencies
	perSecond    float64
	heap, served int64
	threads      []opensearch.Thread
}

// base ingests the corpus, the first time that a part of the run needs it.
func (b *Bench) base(ctx context.Context) (cost, error) {
	var err error
	if b.loaded.took == 0 {
		b.loaded, err = b.ingest(ctx, "data", b.Mail)
	}
	return b.loaded, err
}

func (b *Bench) ours(ctx context.Context) (_ *ours, err error) {
	if b.measured != nil {
		return b.measured, nil
	}
	o := &ours{}
	if o.cost, err = b.base(ctx); err != nil {
		return nil, err
	}
	if o.threads, err = b.threads(ctx, "data"); err != nil {
		return nil, err
	}
	s, err := b.serve(ctx, "data")
	if err != nil {
		return nil, err
	}
	defer s.stop()
	if o.cold, err = timeEach(ctx, s.search, b.Queries); err != nil {
		return nil, err
	}
	if o.warm, err = warmed(ctx, s.search, b.Queries, 2); err != nil {
		return nil, err
	}
	if o.perSecond, err = throughput(ctx, s.search, b.Queries, 8); err != nil {
		return nil, err
	}
	o.heap, err = s.heap(ctx)
	o.served, b.measured = peakMemory(s.process.Process.Pid), o
	heading("errlore", "")
	row("Raw mail to searchable", seconds(o.took))
	row("Search, median", o.warm.show(0.5))
	row("Search, p95", o.warm.show(0.95))
	row("Search, median of the first pass after start", o.cold.show(0.5))
	row("Searches a second, 8 clients", fmt.Sprintf("%.0f", o.perSecond))
	row("Peak memory, ingest", megabytes(o.memory))
	row("Serving: heap; peak resident", megabytes(o.heap)+"; "+megabytes(o.served))
	row("Disk, store and index", megabytes(o.disk))
	return o, err
}

func (o *ours) compareSearch(what string, peer latencies) {
	row(what+", median", peer.show(0.5), peer.over(o.warm, 0.5))
	row(what+", p95", peer.show(0.95), peer.over(o.warm, 0.95))
}

func (o *ours) compareCost(what string, peer cost) {
	row(what, seconds(peer.took), ratio(peer.took, o.took))
	if peer.memory > 0 {
		row("Peak memory", megabytes(peer.memory), ratio(peer.memory, o.memory))
	}
	row("Disk", megabytes(peer.disk), ratio(peer.disk, o.disk))
}

// OpenSearch compares with the fastest peer. Its first load and first passes only warm the JVM.
func (b *Bench) OpenSearch(ctx context.Context) error {
	o, err := b.ours(ctx)
	if err != nil {
		return err
	}
	peer, err := opensearch.Start(ctx, peerHeap)
	if err != nil {
		return err
	}
	defer peer.Stop() //nolint:errcheck // the figures stand whether or not its folder could be deleted
	spent, err := loadOpenSearch(ctx, peer, o.threads)
	if err != nil {
		return err
	}
	var whole, bare latencies
	err = b.serving(ctx, "data", func(s *server) (err error) {
		whole, bare, err = inTurns(ctx, s.search, match(peer, false), b.Queries)
		return err
	})
	if err != nil {
		return err
	}
	full, err := warmed(ctx, match(peer, true), b.Queries, 2)
	if err != nil {
		return err
	}
	perSecond, err := throughput(ctx, match(peer, true), b.Queries, 1)
	spent.memory = peakMemory(peer.PID())
	heading("OpenSearch", "Peer", "errlore is better by")
	o.compareSearch("Search with excerpts", full)
	row("Searches a second, 8 clients, with excerpts", fmt.Sprintf("%.0f", perSecond), ratio(o.perSecond, perSecond))
	o.compareCost("Loading threads that are already parsed", spent)
	heading("Taking turns", "errlore's whole reply", "OpenSearch's bare ids", "errlore is better by")
	row("Search, median", whole.show(0.5), bare.show(0.5), bare.over(whole, 0.5))
	row("Search, p95", whole.show(0.95), bare.show(0.95), bare.over(whole, 0.95))
	return err
}

const peerHeap = "2g"

func match(peer *opensearch.Server, excerpts bool) searcher {
	return func(ctx context.Context, paste string) error {
		_, err := peer.Match(ctx, "mail", paste, 10, excerpts)
		return err
	}
}

func loadOpenSearch(ctx context.Context, peer *opensearch.Server, threads []opensearch.Thread) (spent cost, err error) {
	if err := peer.Load(ctx, "warm-up", threads[:len(threads)/4]); err != nil {
		return spent, err
	}
	if err := peer.Call(ctx, "DELETE", "/warm-up", nil, nil); err != nil {
		return spent, err
	}
	start := time.Now()
	if err := peer.Load(ctx, "mail", threads); err != nil {
		return spent, err
	}
	spent.took = time.Since(start)
	// Merged, it searches at its best.
	if err := peer.Call(ctx, "POST", "/mail/_forcemerge?max_num_segments=1", nil, nil); err != nil {
		return spent, err
	}
	spent.disk, err = indexSize(ctx, peer, "mail")
	return spent, err
}

func indexSize(ctx context.Context, peer *opensearch.Server, index string) (int64, error) {
	var stats struct {
		All struct {
			Primaries struct {
				Store struct {
					Size int64 `json:"size_in_bytes"`
				}
			}
		} `json:"_all"`
	}
	for _, step := range []string{"_refresh", "_flush"} {
		if err := peer.Call(ctx, "POST", "/"+index+"/"+step, nil, nil); err != nil {
			return 0, err
		}
	}
	err := peer.Call(ctx, "GET", "/"+index+"/_stats/store", nil, &stats)
	return stats.All.Primaries.Store.Size, err
}
