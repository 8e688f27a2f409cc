// Package ui serves errlore's web pages. They are rendered on the server and work without
// JavaScript. Package app decides who may see and do what; this one only asks it.
package ui

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/gin-gonic/gin"

	"errlore/app"
	"errlore/app/auth"
	"errlore/ui/prefix"
)

// Options says how the site presents itself.
type Options struct {
	// Title is the site's name.
	Title string
	// URL is the site's public address, or nil when that is whatever each request says.
	URL *url.URL
	// Prefix is the path that links start with, such as "/errors", or "".
	Prefix string
	// Demo labels the site as a sample, and offers its example pastes.
	Demo bool
	OIDC auth.OIDC
}

// website is what all requests share.
type website struct {
	Options
	app    *app.App
	router *prefix.Router
	// signOn is nil when single sign-on is off.
	signOn  *auth.SignOn
	origins *http.CrossOriginProtection
	pages   templates
}

// Mount adds the pages to a router, and the page for an unknown path. It returns the router under the site's prefix.
func Mount(router *gin.Engine, a *app.App, options Options) (http.Handler, error) {
	s, err := newWebsite(a, options)
	if err != nil {
		return nil, err
	}
	s.router = prefix.New(s.Prefix, router)
	get := func(path string, h handler) {
		router.Match([]string{http.MethodGet, http.MethodHead}, path, s.serve(h))
	}
	// post takes a form that needs a login. page is the one that has the form, to show again after a refusal.
	post := func(path string, act, page handler) { router.POST(path, s.serve(submitted(act, page))) }
	form := func(path string, page, act handler) {
		get(path, page)
		post(path, act, page)
	}

	get("/", (*visit).home)
	get("/search", (*visit).searchByLink)
	// A search changes nothing, so another site's page may hold a form that posts one.
	router.POST("/search", s.serve((*visit).searchByForm))
	get("/threads", (*visit).threads)
	get("/threads/:id", (*visit).thread)
	get("/threads/:id/text", (*visit).messageText)
	router.POST("/threads/:id/feedback", s.serve(submittedByAnyone((*visit).feedback)))
	get("/errors", (*visit).commonErrors)
	get("/errors/:id", (*visit).failure)
	get("/sources", (*visit).sources)

	get("/feed.atom", (*visit).feed)
	get("/sitemap.xml", (*visit).sitemap)
	get("/opensearch.xml", (*visit).openSearch)
	get("/robots.txt", (*visit).robots)
	mountAssets(router)

	get("/login", (*visit).loginForm)
	router.POST("/login", s.serve(sameOrigin((*visit).login)))
	get("/login/oidc", (*visit).beginSignOn)
	get(callbackPath, (*visit).finishSignOn)
	router.POST("/logout", s.serve(sameOrigin((*visit).logout)))
	get("/setup", (*visit).setupForm)
	router.POST("/setup", s.serve(sameOrigin((*visit).setup)))
	form("/account", (*visit).account, (*visit).changePassword)

	form("/threads/:id/curate", (*visit).curateForm, (*visit).curate)
	get("/admin", (*visit).dashboard)
	get("/admin/review", (*visit).reviewQueue)
	post("/admin/review/:id", (*visit).review, (*visit).reviewQueue)
	form("/admin/known-issue", (*visit).knownIssueForm, (*visit).publishKnownIssue)
	form("/admin/known-issue/:id", (*visit).knownIssueForm, (*visit).reviseKnownIssue)
	get("/admin/audit", (*visit).auditLog)
	post("/admin/audit/:id/undo", (*visit).undo, (*visit).auditLog)
	get("/admin/hidden", (*visit).hidden)
	form("/admin/sources", (*visit).syncedSources, (*visit).changeSources)
	get("/admin/misses", (*visit).misses)
	form("/admin/erase", (*visit).eraseForm, (*visit).erase)
	form("/admin/users", (*visit).users, (*visit).changeUsers)
	form("/admin/tokens", (*visit).tokens, (*visit).changeTokens)

	router.NoRoute(s.serve((*visit).notFound))
	return s.router, nil
}

func newWebsite(a *app.App, options Options) (s *website, err error) {
	s = &website{Options: options, app: a, origins: http.NewCrossOriginProtection()}
	s.Title = cmp.Or(s.Title, "errlore")
	if s.URL != nil {
		// A proxy may have rewritten the Host header.
		if err := s.origins.AddTrustedOrigin(s.URL.Scheme + "://" + s.URL.Host); err != nil {
			return nil, err
		}
	}
	s.pages = parseTemplates(s.functions())
	s.signOn, err = a.Auth.SignOn(context.Background(), options.OIDC)
	return s, err
}
