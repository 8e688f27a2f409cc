package main

import (
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/PuerkitoBio/goquery"

	"errlore/bench/fixes"
	"errlore/corpus"
	"errlore/ingest/file"
	"errlore/ingest/post"
)

// threadQuality scores threading on a month of fedora-devel against its archive's own thread index.
func threadQuality(ctx context.Context, data dirs, _ []string) error {
	fixtures, err := data.unpacked(ctx, "fixtures")
	if err != nil {
		return err
	}
	dir := filepath.Join(fixtures, "fixtures", "jwz-fedora-devel")
	key, err := threadKey(filepath.Join(dir, "2010-January_thread.html.gz"))
	if err != nil {
		return err
	}
	ours, err := threadsOf(ctx, filepath.Join(dir, "2010-January.txt.gz"))
	if err != nil {
		return err
	}
	if len(key) != len(ours) {
		return fmt.Errorf("the key has %d messages, and the mailbox %d", len(key), len(ours))
	}
	var inKey, inOurs, inBoth float64
	for a := range ours {
		for b := range a {
			if key[a] == key[b] {
				inKey++
			}
			if ours[a] == ours[b] {
				if inOurs++; key[a] == key[b] {
					inBoth++
				}
			}
		}
	}
	fmt.Printf("Threading, fedora-devel, %d messages: pairwise F1 %.3f (precision %.3f, recall %.3f)\n",
		len(ours), 2*inBoth/(inKey+inOurs), inBoth/inOurs, inBoth/inKey)
	return nil
}

// threadKey maps each message's number to its thread's place in a MHonArc index.
func threadKey(path string) (map[int]int, error) {
	packed, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	page, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	document, err := goquery.NewDocumentFromReader(page)
	if err != nil {
		return nil, err
	}
	key := map[int]int{}
	for thread, item := range document.Find("body > ul > li").EachIter() {
		for _, link := range item.Find("a[name]").EachIter() {
			if number, err := strconv.Atoi(link.AttrOr("name", "")); err == nil {
				key[number] = thread
			}
		}
	}
	return key, nil
}

// numbering notes the id of each message in the order of the mailbox.
type numbering struct {
	post.Sink
	ids []string
}

func (n *numbering) Add(where string, size int, parse func() (post.Batch, error)) error {
	batch, err := parse()
	for _, found := range batch.Posts {
		n.ids = append(n.ids, found.ID)
	}
	return n.Sink.Add(where, size, func() (post.Batch, error) { return batch, err })
}

// threadsOf ingests a mailbox, and returns the thread of each of its messages in turn.
func threadsOf(ctx context.Context, mailbox string) (threads []string, err error) {
	var order numbering
	homes, err := homesOf(ctx, func(sink post.Sink) error {
		order.Sink = sink
		return file.Read(ctx, mailbox, &order, nil)
	})
	for _, id := range order.ids {
		threads = append(threads, homes[id])
	}
	return threads, err
}

// homesOf ingests what a reader finds, and maps each message's id to its thread's.
func homesOf(ctx context.Context, read func(post.Sink) error) (map[string]string, error) {
	threads, err := fixes.LoadFrom(ctx, func(*corpus.Message) bool { return true }, read)
	homes := map[string]string{}
	for _, thread := range threads {
		for _, message := range thread.Messages {
			if !message.Recovered {
				homes[message.ID] = thread.ID
			}
		}
	}
	return homes, err
}
