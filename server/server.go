// Package server puts the pages and the API on one HTTP listener, and guards it.
package server

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"errlore/api"
	"errlore/app"
	"errlore/ui"
)

// The timeouts on a connection. An upload of mail extends its own as it goes.
const (
	headerTimeout   = 10 * time.Second
	readTimeout     = 60 * time.Second
	writeTimeout    = 5 * time.Minute // an erasure builds the index again before it answers
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 20 * time.Second
	maxHeaderBytes  = 64 << 10
)

// Options configures a server.
type Options struct {
	// UI's URL is the whole site's; its Prefix is set from that.
	UI  ui.Options
	API api.Options
	// Loopback says that the listener is on loopback, where only local names are answered.
	Loopback bool
	// TrustedProxies are the addresses and networks whose X-Forwarded-For is believed.
	TrustedProxies []string
}

// New returns the whole site.
func New(a *app.App, options Options) (http.Handler, error) {
	if options.API.URL = options.UI.URL; options.UI.URL != nil {
		options.UI.Prefix = options.UI.URL.Path
	}
	options.API.MayBrowse = ui.MayBrowse(a, options.UI)
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	// gin's redirects would drop the path prefix.
	router.RedirectTrailingSlash = false
	router.RemoteIPHeaders = []string{"X-Forwarded-For"}
	if err := router.SetTrustedProxies(options.TrustedProxies); err != nil {
		return nil, fmt.Errorf("trusted proxies: %w", err)
	}
	observer := newObserver(a, func() bool { return ready(context.Background(), a) == nil })
	router.Use(observer.watch)
	if options.Loopback {
		router.Use(checkHost(options.UI.URL))
	}
	// Health and metrics answer under any load.
	mountHealth(router, a)
	ungated := router.Group("")
	router.Use(newGate().admit)
	readers, err := api.Mount(router, a, options.API)
	if err != nil {
		return nil, err
	}
	ungated.GET("/metrics", readers, observer.metrics())
	return ui.Mount(router, a, options.UI)
}

// Run serves until the context ends, and then lets the requests under way finish.
func Run(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	slog.Info("stopping, once the requests under way have finished")
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := server.Shutdown(last); err != nil {
		slog.Warn("some requests did not finish in time, and were cut off")
		return server.Close()
	}
	return nil
}
