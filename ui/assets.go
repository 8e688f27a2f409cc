package ui

import (
	"embed"
	"net/http"
	"path"
	"sync"

	"github.com/gin-gonic/gin"

	"errlore/corpus"
)

//go:embed assets templates
var files embed.FS

// The system's table of types is not asked: on Windows it may call a script plain text.
var assetTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

// assetVersions has the hash of each static file, by name. Files that are built in are always there to read.
var assetVersions = sync.OnceValue(func() map[string]string {
	versions := map[string]string{}
	entries, _ := files.ReadDir("assets")
	for _, entry := range entries {
		content, _ := files.ReadFile("assets/" + entry.Name())
		versions[entry.Name()] = corpus.HashOf(string(content)).String()
	}
	return versions
})

// assetPath changes with the file's content, so browsers may keep it for ever.
func assetPath(name string) string { return "/assets/" + name + "?v=" + assetVersions()[name] }

func mountAssets(router *gin.Engine) {
	for name, version := range assetVersions() {
		router.GET("/assets/"+name, func(c *gin.Context) {
			if c.Query("v") == version {
				c.Header("Cache-Control", "public, max-age=31536000, immutable")
			}
			c.Header("X-Content-Type-Options", "nosniff")
			c.Header("Content-Type", assetTypes[path.Ext(name)])
			http.ServeFileFS(c.Writer, c.Request, files, "assets/"+name)
		})
	}
}
