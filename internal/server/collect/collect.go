// Package collect is the ways into a profile store: uploads from agents,
// Pyroscope's clients and whet push, the turns that agents ask for, and scraping.
// It also holds the shell of the server: tokens, health and metrics.
//
// A Collector keeps nothing that matters in memory, so several can share a store.
package collect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/server/store"
)

const (
	// maintenanceInterval is short, so that queries find the sums nearly up to date.
	maintenanceInterval = 3 * time.Second
	// lookupTimeout and storeTimeout turn a database that hangs into a 503,
	// before a client gives up.
	lookupTimeout = 5 * time.Second
	storeTimeout  = 25 * time.Second
	// shutdownGrace is within the 30 s that Kubernetes gives a process to end.
	shutdownGrace = 20 * time.Second
)

// Options are a server's settings.
type Options struct {
	// Each deployment is profiled for Duration in every Period.
	Period, Duration time.Duration
	Targets          []Target
	Tokens           Tokens
	Log              *slog.Logger
}

// A Collector fills a store.
type Collector struct {
	opts    Options
	store   *store.Store
	spool   *spool
	lanes   lanes
	metrics metrics
	log     *quietLog
}

// New returns a collector, which does nothing until it is served.
func New(s *store.Store, opts Options) *Collector {
	return &Collector{opts: opts, store: s, spool: newSpool(), lanes: newLanes(), log: newQuietLog(opts.Log)}
}

// Handler answers the collector's own paths. It passes all others to reads, if
// they have the read token.
func (c *Collector) Handler(reads http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/ingest", postOnly(c.requireIngest(c.serveIngest)))
	mux.Handle("/api/v1/turn", postOnly(c.requireIngest(c.serveTurn)))
	mux.HandleFunc("GET /healthz", c.serveHealth)
	mux.Handle("GET /metrics", c.requireRead(c.serveMetrics))
	mux.Handle("/", c.requireRead(reads.ServeHTTP))
	return mux
}

// postOnly does what a pattern with a method can't, beside one for all paths.
func postOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			http.Error(w, "use POST", http.StatusMethodNotAllowed)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Serve answers requests, scrapes and maintains the store until ctx ends. Then
// it finishes the requests that are under way.
func (c *Collector) Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	background.Go(func() { c.maintain(ctx) })
	for _, targets := range byDeployment(c.opts.Targets) {
		background.Go(func() { c.scrapeInTurns(ctx, targets) })
	}

	server := &http.Server{
		Handler:           handler,
		ErrorLog:          c.log.forServer(),
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
		WriteTimeout:      10 * time.Minute,
		// Clients close first, after 90 s, so that no upload meets a closing connection.
		IdleTimeout: 2 * time.Minute,
	}
	background.Go(func() {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
		defer cancel()
		if server.Shutdown(grace) != nil {
			server.Close()
		}
	})
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (c *Collector) maintain(ctx context.Context) {
	for ; ctx.Err() == nil; interrupt.Sleep(ctx, maintenanceInterval) {
		dropped, err := c.store.Maintain(ctx)
		if dropped.Profiles > 0 {
			c.opts.Log.Info("dropped profiles that passed the retention", "profiles", dropped.Profiles,
				"retention", dropped.Retention, "from", dropped.First, "to", dropped.Last)
		}
		if err != nil && ctx.Err() == nil {
			c.metrics.maintenanceFailures.Add(1)
			c.log.warn("cannot maintain the store", "error", err)
		}
	}
}

func (c *Collector) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	return c.store.Ping(ctx)
}

func (c *Collector) serveHealth(w http.ResponseWriter, r *http.Request) {
	if err := c.ping(r.Context()); err != nil {
		c.fail(w, r, err)
		return
	}
	fmt.Fprintln(w, "ok")
}

func replyJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // The client has gone.
}
