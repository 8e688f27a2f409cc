package docs

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"errlore/ingest/fetch"
	"errlore/ingest/format"
	"errlore/text"
)

// sourceFormats read the pages that a generator builds a site from, by the ends of their names.
var sourceFormats = map[string]func(source, name string) (page, error){
	".md": markdownPage, ".markdown": markdownPage, ".mdx": markdownPage, ".rst": rstPage,
}

func suffix(name string) string { return strings.ToLower(path.Ext(name)) }

func isSource(name string) bool { return sourceFormats[suffix(name)] != nil }

func isHTML(name string) bool { return suffix(name) == ".html" || suffix(name) == ".htm" }

// Address returns a folder or a file as the address of a source.
func Address(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		name = full
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(name)}).String()
}

func (r *reading) readFolder(ctx context.Context) error {
	root, start := r.Address.Path, "."
	if info, err := os.Stat(root); err != nil {
		return err
	} else if !info.IsDir() {
		root, start = path.Dir(root), path.Base(root)
	}
	r.source = folderName(root)
	r.topic = func(name string) string { return r.source + "/" + name }
	// A link in a checkout that others write to must not publish a file from elsewhere on the machine.
	folder, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer folder.Close()
	names, err := pagesIn(folder.FS(), start)
	for i := 0; i < len(names) && err == nil; i++ {
		err = errors.Join(ctx.Err(), r.readFile(folder.FS(), names[i], path.Join(root, names[i])))
	}
	return err
}

func (r *reading) readFile(folder fs.FS, name, where string) error {
	r.present[name], r.known[name] = true, fetch.Version{}
	p, err := pageOf(folder, name)
	if err != nil {
		return format.Refuse(r.Sink, where, err)
	}
	if r.Options.PublishedAt != "" {
		p.address, _ = url.JoinPath(r.Options.PublishedAt, published(folder, name)) // a wrong address gives no link
	}
	return r.emit(name, where, p)
}

func pageOf(folder fs.FS, name string) (page, error) {
	data, err := (&format.File{FS: folder}).ReadSibling(name)
	if err != nil {
		return page{}, err
	}
	title := strings.TrimSuffix(path.Base(name), path.Ext(name))
	if isSource(name) {
		return sourceFormats[suffix(name)](text.Clean(text.Decode(data)), title)
	}
	return page{html: format.DecodePage(data, ""), title: title}, nil
}

// published returns the path at which Sphinx, MkDocs or Docusaurus put a page by default.
func published(folder fs.FS, name string) string {
	if exists(folder, "mkdocs.yml") {
		name = strings.TrimPrefix(name, "docs/")
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch base := strings.ToLower(path.Base(stem)); {
	case isHTML(name):
		return name
	case suffix(name) == ".rst" || exists(folder, "conf.py"):
		return stem + ".html"
	case base == "index" || base == "readme":
		return path.Dir(name) + "/"
	}
	return stem + "/"
}

func exists(folder fs.FS, name string) bool {
	_, err := fs.Stat(folder, name)
	return err == nil
}

// pagesIn lists a folder's pages. Where it holds both sources and a site built from them, only the sources count.
func pagesIn(folder fs.FS, start string) (names []string, err error) {
	var built []string
	err = fs.WalkDir(folder, start, func(name string, entry fs.DirEntry, err error) error {
		hidden := name != start && strings.HasPrefix(path.Base(name), ".")
		unwanted := hidden || isMachinery(name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && unwanted:
			return fs.SkipDir
		case entry.IsDir():
			isSite := exists(folder, name+"/searchindex.js") || exists(folder, name+"/sitemap.xml")
			if isSite && name != start {
				built = append(built, name+"/")
			}
		case !unwanted && isPageFile(name, entry):
			names = append(names, name)
		}
		return nil
	})
	isBuilt := func(name string) bool {
		return slices.ContainsFunc(built, func(dir string) bool { return strings.HasPrefix(name, dir) })
	}
	if slices.ContainsFunc(names, isSource) {
		names = slices.DeleteFunc(names, isBuilt)
	}
	return names, err
}

func isPageFile(name string, entry fs.DirEntry) bool {
	isFile, isPage := entry.Type()&^fs.ModeSymlink == 0, isSource(name) || isHTML(name)
	return isFile && isPage
}

// folderName names a source by its folder, with the folder above where that says nothing: "cluster-docs".
func folderName(root string) string {
	plain := []string{"docs", "doc", "documentation", "html", "site", "source", "src", "content", "public", "build", "_build"}
	dir := path.Clean(root)
	for slices.Contains(plain, strings.ToLower(path.Base(dir))) && path.Dir(dir) != "/" {
		dir = path.Dir(dir)
	}
	if dir == path.Clean(root) {
		return path.Base(dir)
	}
	return path.Base(dir) + "-" + path.Base(root)
}
