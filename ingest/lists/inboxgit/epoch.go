package inboxgit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"errlore/ingest/fetch"
	"errlore/ingest/post"
	"errlore/ingest/site"
)

// epoch is one repository of an inbox.
type epoch struct {
	*url.URL
	crawl *site.Crawl
}

// IsFolder reports whether a folder is an inbox, or one of its epochs.
func IsFolder(dir string) bool { return len(epochsOnDisk(dir)) > 0 }

func epochsOnDisk(dir string) (found []string) {
	entries, _ := os.ReadDir(filepath.Join(dir, "git")) // most folders have none
	candidates := []string{dir}
	for _, entry := range entries {
		candidates = append(candidates, filepath.Join(dir, "git", entry.Name()))
	}
	return slices.DeleteFunc(candidates, func(name string) bool {
		_, err := os.Stat(filepath.Join(name, "objects"))
		return err != nil || !epochPath().MatchString(filepath.ToSlash(name))
	})
}

// epochsAt returns the epochs of the source, oldest first.
func epochsAt(ctx context.Context, c *site.Crawl, root *url.URL) (epochs []epoch, err error) {
	names := []string{c.Address.Path}
	if root.Scheme == "file" {
		names = epochsOnDisk(c.Address.Path)
	} else if !epochPath().MatchString(c.Address.Path) {
		names, err = manifest(ctx, c, root)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	for _, name := range names {
		if m := epochPath().FindStringSubmatch(name); m != nil {
			epochs = append(epochs, epoch{root.JoinPath("git", m[1]+".git"), c})
		}
	}
	if err == nil && epochs == nil {
		err = fmt.Errorf("%s: no repositories of a public-inbox in its version 2 format (git/0.git) are here", root)
	}
	return epochs, err
}

func manifest(ctx context.Context, c *site.Crawl, root *url.URL) ([]string, error) {
	address := root.String() + "manifest.js.gz"
	var repositories map[string]struct{}
	err := c.Download(ctx, fetch.Request{URL: address}, func(r io.Reader) error {
		if err := json.NewDecoder(io.LimitReader(r, post.MaxSize)).Decode(&repositories); err != nil {
			return fmt.Errorf("%s: %w: %w", address, site.ErrUnexpected, err)
		}
		return nil
	})
	return slices.Collect(maps.Keys(repositories)), err
}

// history is the new commits of an epoch, oldest first.
type history struct {
	objects *filesystem.Storage
	commits []plumbing.Hash
	// continues says that they follow the last one read, and are not the whole epoch.
	continues bool
	// scratch holds what was downloaded. No clone is kept, since its mail is not masked and no erasure would reach it.
	scratch string
}

func (h *history) open(dir string) {
	h.objects = filesystem.NewStorageWithOptions(osfs.New(dir), cache.NewObjectLRU(32*cache.MiByte), filesystem.Options{KeepDescriptors: true})
}

func (h *history) close() {
	if h.objects != nil {
		_ = h.objects.Close() // it was only read
	}
	_ = os.RemoveAll(h.scratch)
}

func (h *history) walk(head, last plumbing.Hash) error {
	for h.commits = nil; !head.IsZero() && head != last; {
		commit, err := object.GetCommit(h.objects, head)
		if err != nil {
			return err
		}
		if h.commits, head = append(h.commits, head), plumbing.ZeroHash; commit.NumParents() > 0 {
			head = commit.ParentHashes[0]
		}
	}
	slices.Reverse(h.commits)
	h.continues = !head.IsZero()
	return nil
}

// since returns the commits after one, or all if the epoch does not have it. The caller closes them.
func (e epoch) since(ctx context.Context, last plumbing.Hash) (h history, err error) {
	if e.Scheme != "file" {
		return e.download(ctx, last)
	}
	h.open(e.Path)
	head, err := h.objects.Reference(plumbing.Master)
	if errors.Is(err, plumbing.ErrReferenceNotFound) { // An inbox starts with an empty epoch.
		return h, nil
	}
	if err == nil {
		err = h.walk(head.Hash(), last)
	}
	return h, err
}

// download asks for ever more of the latest commits, until it has reached the last one read.
func (e epoch) download(ctx context.Context, last plumbing.Hash) (h history, err error) {
	head, err := e.head(ctx)
	if err != nil || head == last || head.IsZero() {
		return h, err
	}
	if h.scratch, err = os.MkdirTemp("", "errlore-git-"); err != nil {
		return h, err
	}
	h.open(h.scratch)
	depths := []int{100, 10_000, 0}
	if last.IsZero() {
		depths = []int{0}
	}
	for _, depth := range depths {
		if err = e.fetch(ctx, head, depth, h.objects); err == nil {
			err = h.walk(head, last)
		}
		if !errors.Is(err, plumbing.ErrObjectNotFound) {
			break
		}
	}
	return h, err
}

func (e epoch) head(ctx context.Context) (plumbing.Hash, error) {
	page, err := e.crawl.Get(ctx, e.String()+"/info/refs?service=git-upload-pack")
	if err != nil {
		return plumbing.ZeroHash, err
	}
	refs := packp.NewAdvRefs()
	if err := refs.Decode(bytes.NewReader(page.Body)); err != nil && !errors.Is(err, packp.ErrEmptyAdvRefs) {
		return plumbing.ZeroHash, fmt.Errorf("%w: %w", site.ErrUnexpected, err)
	}
	return refs.References[plumbing.Master.String()], nil
}

// fetch gets some commits, or all for a depth of 0, through the crawl's own client with its pace and its bounds.
func (e epoch) fetch(ctx context.Context, head plumbing.Hash, depth int, into *filesystem.Storage) error {
	request, body := packp.NewUploadPackRequest(), &bytes.Buffer{}
	request.Wants, request.Depth = []plumbing.Hash{head}, packp.DepthCommits(depth)
	if err := errors.Join(request.Capabilities.Set(capability.OFSDelta), request.Capabilities.Set(capability.Shallow), request.UploadRequest.Encode(body)); err != nil {
		return err
	}
	body.WriteString("0009done\n")
	header := http.Header{"Content-Type": {"application/x-git-upload-pack-request"}}
	stream, err := e.crawl.Open(ctx, fetch.Request{URL: e.String() + "/git-upload-pack", Header: header, Body: body.Bytes()})
	if err != nil {
		return err
	}
	defer stream.Close()
	reply := packp.NewUploadPackResponse(request)
	if err := reply.Decode(stream); err != nil {
		return err
	}
	return packfile.UpdateObjectStorage(into, reply)
}
