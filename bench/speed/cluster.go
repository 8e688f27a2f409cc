package speed

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"errlore/bench/opensearch"
)

// cluster is a schema of PostgreSQL and an OpenSearch, which the data folders "a" and "b" share.
type cluster struct {
	*Bench
	database *pgx.Conn
	schema   string
	engine   *opensearch.Server
}

// Cluster times errlore on PostgreSQL and OpenSearch, beside that same OpenSearch's own search.
func (b *Bench) Cluster(ctx context.Context) error {
	return b.withCluster(ctx, func(c *cluster) error {
		spent, err := b.ingest(ctx, "a", b.Mail)
		if err != nil {
			return err
		}
		heading("On PostgreSQL and OpenSearch", "errlore", "OpenSearch's own, with excerpts", "errlore is better by")
		row("Raw mail to searchable", seconds(spent.took), "", "")
		return errors.Join(c.compareSearch(ctx), c.reportSizes(ctx))
	})
}

// ClusterScale runs ten times the corpus through two ingests at once, and two servers.
func (b *Bench) ClusterScale(ctx context.Context) error {
	copies, err := newCopier(b.Mail)
	if err != nil {
		return err
	}
	if err := errors.Join(copies.write(b.path("four"), "", 1, 2, 3, 4), copies.write(b.path("five"), "", 5, 6, 7, 8, 9)); err != nil {
		return err
	}
	return b.withCluster(ctx, func(c *cluster) error {
		var first, second cost
		var ingests errgroup.Group
		ingests.Go(func() (err error) { first, err = b.ingest(ctx, "a", b.Mail, b.path("four")); return err })
		ingests.Go(func() (err error) { second, err = b.ingest(ctx, "b", b.path("five")); return err })
		if err := ingests.Wait(); err != nil {
			return err
		}
		heading("Ten times, on PostgreSQL and OpenSearch", "")
		row("Raw mail to searchable, two ingests at once", seconds(max(first.took, second.took)))
		row("Peak memory of each ingest", megabytes(first.memory)+"; "+megabytes(second.memory))
		return errors.Join(c.reportSizes(ctx), c.searchTwoServers(ctx))
	})
}

func (b *Bench) withCluster(ctx context.Context, run func(*cluster) error) (err error) {
	address, err := url.Parse(os.Getenv("ERRLORE_TEST_POSTGRES"))
	if err != nil || address.Host == "" {
		return errors.New("set ERRLORE_TEST_POSTGRES, as in postgres://postgres@127.0.0.1:5432/postgres")
	}
	c := &cluster{Bench: b, schema: "bench_" + strings.ToLower(rand.Text()[:10])}
	if c.database, err = pgx.Connect(ctx, address.String()); err != nil {
		return err
	}
	defer c.database.Close(ctx)
	if _, err := c.database.Exec(ctx, "CREATE SCHEMA "+c.schema); err != nil {
		return err
	}
	defer func() {
		_, dropped := c.database.Exec(context.WithoutCancel(ctx), "DROP SCHEMA "+c.schema+" CASCADE")
		b.flags, err = nil, errors.Join(err, dropped)
	}()
	if c.engine, err = opensearch.Start(ctx, peerHeap); err != nil {
		return err
	}
	options := address.Query()
	options.Set("search_path", c.schema)
	address.RawQuery = options.Encode()
	b.flags = []string{"--database", address.String(), "--opensearch", c.engine.URL}
	return errors.Join(run(c), c.engine.Stop())
}

// compareSearch warms the JVM with a server of its own, so that the one that is timed starts with empty caches.
func (c *cluster) compareSearch(ctx context.Context) error {
	threads, err := c.threads(ctx, "a")
	if err != nil {
		return err
	}
	if _, err := loadOpenSearch(ctx, c.engine, threads); err != nil {
		return err
	}
	peer, err := warmed(ctx, match(c.engine, true), c.Queries, 3)
	if err != nil {
		return err
	}
	var cold, warm latencies
	for _, passes := range []int{8, 2} {
		err = errors.Join(err, c.serving(ctx, "a", func(s *server) (err error) {
			if cold, err = timeEach(ctx, s.search, c.Queries); err == nil {
				warm, err = warmed(ctx, s.search, c.Queries, passes)
			}
			return err
		}))
	}
	if err == nil {
		row("Search, median", warm.show(0.5), peer.show(0.5), peer.over(warm, 0.5))
		row("Search, p95", warm.show(0.95), peer.show(0.95), peer.over(warm, 0.95))
		row("Search, median of the first pass after start", cold.show(0.5), "", peer.over(cold, 0.5))
	}
	return err
}

func (c *cluster) searchTwoServers(ctx context.Context) error {
	return c.serving(ctx, "a", func(first *server) error {
		return c.serving(ctx, "b", func(second *server) error {
			var turn atomic.Int64
			either := func(ctx context.Context, paste string) error {
				return []*server{first, second}[turn.Add(1)%2].search(ctx, paste)
			}
			warm, err := warmed(ctx, either, c.Queries, 5)
			if err != nil {
				return err
			}
			perSecond, err := throughput(ctx, either, c.Queries, 2)
			row("Search, median", warm.show(0.5))
			row("Search, p95", warm.show(0.95))
			row("Searches a second, 8 clients", fmt.Sprintf("%.0f", perSecond))
			return err
		})
	})
}

func (c *cluster) reportSizes(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var stored int64
	const sizeOfSchema = `SELECT SUM(pg_total_relation_size(format('%I.%I', schemaname, tablename)::regclass))::bigint FROM pg_tables WHERE schemaname = $1`
	if err := c.database.QueryRow(ctx, sizeOfSchema, c.schema).Scan(&stored); err != nil {
		return err
	}
	indexed, err := indexSize(ctx, c.engine, "errlore")
	row("Disk: PostgreSQL; OpenSearch", megabytes(stored)+"; "+megabytes(indexed))
	return err
}
