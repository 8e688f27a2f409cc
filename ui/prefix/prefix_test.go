package prefix

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
)

func TestAPrefixMayBeKeptOrStrippedEvenWhenARouteSharesItsName(t *testing.T) {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	for _, route := range []string{"/", "/errors/:id", "/threads/:id"} {
		router.GET(route, func(c *gin.Context) { c.String(http.StatusOK, route) })
	}
	for path, want := range map[string]string{
		"/errors": "/", "/errors/": "/", "/threads/a": "/threads/:id", "/errors/threads/a": "/threads/:id",
		"/errors/a": "/errors/:id", "/errors/errors/a": "/errors/:id", "/errorsthreads/a": "404 page not found",
	} {
		reply := httptest.NewRecorder()
		New("/errors", router).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		if got := reply.Body.String(); got != want {
			t.Errorf("%s went to %s, want %s", path, got, want)
		}
	}
}

func TestEveryLinkFindsItsRouteBehindEitherProxy(t *testing.T) {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	paths := []string{"/", "/sources", "/errors", "/errors/a", "/admin", "/admin/sources", "/admin/users", "/login", "/login/oidc"}
	for _, path := range paths {
		router.GET(path, func(c *gin.Context) { c.String(http.StatusOK, "%s?%s", path, c.Request.URL.RawQuery) })
	}
	for _, prefix := range append([]string{"", "/help", "/help/admin", "/adm"}, paths[1:]...) {
		site := New(prefix, router)
		for _, path := range paths {
			link := site.Link(path + "?page=2")
			for _, asked := range []string{link, strings.TrimPrefix(link, prefix)} {
				reply := httptest.NewRecorder()
				if site.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, asked, nil)); reply.Body.String() != path+"?page=2" {
					t.Errorf("under %q, the link to %s arrives as %s, and leads to %s", prefix, path, asked, reply.Body)
				}
			}
		}
	}
}

func TestOnlyADoubtfulLinkIsMarked(t *testing.T) {
	router := gin.New()
	for _, route := range []string{"/", "/errors", "/errors/:id"} {
		router.GET(route, func(*gin.Context) {})
	}
	for path, want := range map[string]string{"/": "/errors/", "/errors/a": "/errors/errors/a", "/errors#top": "/errors/-/errors#top"} {
		if link := New("/errors", router).Link(path); link != want {
			t.Errorf("the link to %s is %s, want %s", path, link, want)
		}
	}
}
