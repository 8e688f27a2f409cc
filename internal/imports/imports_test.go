// Package imports holds the test that keeps imports pointing one way.
package imports

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// adapterImports are the use cases, and the types that they take and return.
const adapterImports = "app app/auth app/synced corpus text/... search/..."

// allowed lists what each top-level folder may import, besides its own packages and internal/.
// "x" is one package, and "x/..." is that and all below it.
var allowed = map[string]string{
	"internal": "",
	"text":     "",
	"corpus":   "text/...",
	"derive":   "text/... corpus",
	"ingest":   "text/... corpus/... derive/...",
	"index":    "text/... corpus/... derive/...",
	"search":   "text/... corpus derive/... index/...",
	"app":      "text/... corpus/... derive/... ingest/... index/... search/...",
	"api":      adapterImports,
	"ui":       adapterImports,
	"server":   adapterImports + " api/... ui",
	"cmd":      adapterImports + " api/... server ui/figure",
	"main.go":  "cmd",
	"bench":    "text/... corpus/... derive/... ingest/... index/... search/... app/... api/...",
}

func mayImport(file, imported string) bool {
	folder, _, _ := strings.Cut(file, "/")
	patterns := append(strings.Fields(allowed[folder]), folder+"/...", "internal/...")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if parent, ok := strings.CutSuffix(pattern, "/..."); ok {
			return imported == parent || strings.HasPrefix(imported, parent+"/")
		}
		return imported == pattern
	})
}

// ownImports returns the project's own packages that a file imports.
func ownImports(t *testing.T, tree fs.FS, file string) (own []string) {
	source, err := fs.ReadFile(tree, file)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range parsed.Imports {
		if imported, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "errlore/"); ok {
			own = append(own, imported)
		}
	}
	return own
}

// sourceFiles lists the Go files that are not tests or their helpers. A test may reach anywhere to set itself up.
func sourceFiles(t *testing.T, tree fs.FS) (files []string) {
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		ignoredByGo := entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")
		helpsTests := strings.HasSuffix(entry.Name(), "test")
		passOver := ignoredByGo || helpsTests
		if entry.IsDir() && passOver {
			return fs.SkipDir
		}
		if path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
			files = append(files, name)
		}
		return nil
	})
	if err != nil || !slices.Contains(files, "main.go") {
		t.Fatalf("the source was not found: %v", err)
	}
	return files
}

func TestImportsPointOneWay(t *testing.T) {
	tree := os.DirFS("../..")
	for _, file := range sourceFiles(t, tree) {
		for _, imported := range ownImports(t, tree, file) {
			if !mayImport(file, imported) {
				t.Errorf("%s must not import %s; see docs/changing/architecture.md", file, imported)
			}
		}
	}
}

func TestTheRulesRefuseWhatTheyShould(t *testing.T) {
	for _, c := range []struct {
		file, imported string
		want           bool
	}{
		{"ui/new/page.go", "text/new", true},
		{"ingest/new/reader.go", "ingest/fetch", true},
		{"ui/page.go", "corpus/store", false},
		{"api/wire/x.go", "app/throttle", false},
		{"cmd/x.go", "ingest", false},
		{"ingest/x.go", "app/erase", false},
		{"text/x.go", "textual", false},
		{"unlisted/x.go", "corpus", false},
	} {
		if got := mayImport(c.file, c.imported); got != c.want {
			t.Errorf("%s may import %s: %v, want %v", c.file, c.imported, got, c.want)
		}
	}
}
