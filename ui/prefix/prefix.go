// Package prefix serves a site under a path, behind proxies that pass that path on and those that strip it.
//
// That is plain until the prefix is also the start of a route. Under /admin, a request for /admin/sources is either
// the list of sources with the prefix passed on, or the admins' page with the prefix stripped. It is taken for the
// first, and links to the second carry a mark: /admin/-/admin/sources.
package prefix

import (
	"net/http"
	"strings"
	"sync"

	"github.com/gin-gonic/gin"
)

const mark = "/-"

// Router is a router under a prefix, such as "/help", or under "".
type Router struct {
	prefix string
	router *gin.Engine
	// routed has the first segment of each route.
	routed func() map[string]bool
}

// New returns a Router, which may be used once all the routes have been added.
func New(prefix string, router *gin.Engine) *Router {
	return &Router{prefix, router, sync.OnceValue(func() map[string]bool {
		routed := map[string]bool{}
		for _, route := range router.Routes() {
			routed[firstSegment(route.Path)] = true
		}
		return routed
	})}
}

// Link returns the public path of a route's path, which may have a query.
func (r *Router) Link(path string) string {
	bare := path[:strings.IndexAny(path+"?", "?#")]
	if r.startsWithPrefix(bare) {
		return r.prefix + mark + path
	}
	return r.prefix + path
}

func (r *Router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	address := request.URL
	if r.startsWithPrefix(address.Path) {
		address.Path, address.RawPath = strings.TrimPrefix(address.Path, r.prefix), strings.TrimPrefix(address.RawPath, r.prefix)
	}
	if rest, marked := strings.CutPrefix(address.Path, mark+"/"); marked || rest == "" {
		address.Path, address.RawPath = "/"+rest, ""
	}
	r.router.ServeHTTP(w, request)
}

// startsWithPrefix reports whether a request for this path is taken to have the prefix still on it.
func (r *Router) startsWithPrefix(path string) bool {
	rest, found := strings.CutPrefix(path, r.prefix)
	wholeSegment := rest == "" || rest[0] == '/'
	if r.prefix == "" || !found || !wholeSegment {
		return false
	}
	// Under /errors, /errors/ID has been stripped already, since no route starts with an ID.
	routed, next := r.routed(), firstSegment(rest)
	return !routed[firstSegment(r.prefix)] || routed[next] || "/"+next == mark
}

func firstSegment(path string) string {
	segment, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return segment
}
