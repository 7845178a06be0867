// Package server is the service: HTTP intake, a watched folder, a JSON API and the workbench.
//
// It holds no state of its own, so several may serve one database. Its logs
// have no document content and no secrets.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"example.com/idocdb/evolve"
	"example.com/idocdb/inbound"
	"example.com/idocdb/internal/memory"
	"example.com/idocdb/internal/pg"
	"example.com/idocdb/internal/web"
	"example.com/idocdb/internal/workbench"
	"example.com/idocdb/store"
)

const (
	headerTimeout = 10 * time.Second
	readTimeout   = 5 * time.Minute
	writeTimeout  = 30 * time.Minute // a request may wait for an apply
	lingerTimeout = 5 * time.Second
	idleTimeout   = 2 * time.Minute
	drainTimeout  = 30 * time.Second
	readyTimeout  = 2 * time.Second
)

// Server is the service. It is an http.Handler.
type Server struct {
	config  Config
	store   *store.Store
	intake  *inbound.Intake
	evolver *evolve.Evolver // may be nil
	metrics *metrics
	mux     *http.ServeMux

	withoutKey sync.Map // the mappings that the log has said so of

	budget    *memory.Budget
	watchdog  *pg.Watchdog
	admitted  chan struct{}      // has an entry for each message in progress
	readiness singleflight.Group // anyone may ask, so those who ask at once share one connection
}

// New returns a server. Call Run, or else Close.
func New(ctx context.Context, s *store.Store, config Config) (*Server, error) {
	intake, err := inbound.NewIntake(ctx, s, config.Load)
	if err != nil {
		return nil, err
	}
	config = config.withDefaults()
	server := &Server{
		config: config, store: s, intake: intake, mux: http.NewServeMux(),
		budget: memory.NewBudget(config.Memory), watchdog: pg.NewWatchdog(pg.Of(s)), admitted: make(chan struct{}, maxAdmitted),
	}
	server.metrics = newMetrics(server)
	if config.Evolve != nil {
		server.evolver = server.newEvolver(*config.Evolve)
	}
	for _, route := range server.routes() {
		server.mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			answer := w.(*response) // from ServeHTTP
			if err := server.guard(route, answer, r); err != nil {
				answer.err = err
			}
		})
	}
	return server, nil
}

// route is a pattern of net/http, with who may use it.
type route struct {
	pattern string
	access  access
	serve   handler
}

// A handler answers a request, or returns why it cannot.
type handler func(*response, *http.Request) error

func (s *Server) routes() []route {
	return append(append(s.apiRoutes(), s.workbenchRoutes()...),
		route{"GET /healthz", anyone, healthz},
		route{"GET /readyz", anyone, s.readyz},
		route{"GET /metrics", readers, s.metrics.serve},
		route{"POST /inbound", senders, s.inbound},
	)
}

func (s *Server) workbenchRoutes() (routes []route) {
	for pattern, serve := range workbench.Routes(workbench.Config{Registry: s.config.Registry, MaxBody: s.config.MaxBody, Load: s.config.Load}) {
		// The pages refuse a reader's changes themselves, since one form of Tune both tries and applies.
		routes = append(routes, route{pattern, readers, s.asJob(serve)})
	}
	return routes
}

// Close cancels the commits that no request waits for.
func (s *Server) Close() { s.intake.Close() }

// Run serves until ctx is done, then lets the requests and the file in progress finish.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	defer s.Close()
	work, cancelWork := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelWork()
	ctx, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop()
	if s.config.Watch != "" {
		w, err := newWatcher(s)
		if err != nil {
			return err
		}
		watching.Go(func() { w.run(ctx, work) })
	}
	service := &http.Server{
		Handler: s, ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return work },
	}
	failed := make(chan error, 1)
	go func() { failed <- service.Serve(listener) }()
	scheme := "http"
	if s.config.CertFile != "" {
		scheme = "https"
	}
	s.config.Log.Info("serving", "url", fmt.Sprintf("%s://%s/", scheme, listener.Addr()))
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.config.Log.Info("draining")
	deadline := time.AfterFunc(drainTimeout, cancelWork)
	defer deadline.Stop()
	err := service.Shutdown(work)
	watching.Wait() // while the deadline still applies
	if errors.Is(err, context.Canceled) {
		s.config.Log.Warn("cancelled the requests that had not finished; none of them was acknowledged")
		return service.Close()
	}
	return err
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(client http.ResponseWriter, r *http.Request) {
	start, w := time.Now(), &response{client: client, status: http.StatusOK}
	defer w.close()
	header := w.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "same-origin")
	if w.err = s.checkOrigin(r); w.err == nil {
		s.mux.ServeHTTP(w, r)
	}
	switch failure := web.Explain(w.err); {
	case failure != nil:
		w.fail(r, failure)
	case w.err != nil:
		s.config.Log.Error("request failed", "error", w.err)
		w.fail(r, &web.Error{Status: http.StatusServiceUnavailable, Message: "the database or the disk is unavailable; the service's log says more"})
	case r.Pattern == "" && w.status >= http.StatusBadRequest: // no route has it
		w.fail(r, &web.Error{Status: w.status, Message: strings.ToLower(http.StatusText(w.status))})
	}
	w.send(r)
	s.metrics.requests.WithLabelValues(r.Pattern, strconv.Itoa(w.status)).Inc()
	s.metrics.durations.WithLabelValues(r.Pattern).Observe(time.Since(start).Seconds())
	level := slog.LevelDebug
	if w.status >= http.StatusBadRequest {
		level = slog.LevelWarn
	}
	// The pattern, since the URL may hold a key that was searched for.
	s.config.Log.Log(r.Context(), level, "request", "route", r.Pattern, "status", w.status, "remote", r.RemoteAddr, "took", time.Since(start))
}

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func healthz(w *response, _ *http.Request) error {
	_, err := fmt.Fprintln(w, "ok")
	return err
}

func (s *Server) readyz(w *response, r *http.Request) error {
	_, err, _ := s.readiness.Do("", func() (any, error) {
		return nil, pg.Of(s.store).CheckWritable(context.WithoutCancel(r.Context()), readyTimeout)
	})
	if err != nil {
		s.config.Log.Error("not ready", "error", err)
		http.Error(w, "the database is unavailable or does not let intake write; the service's log says more", http.StatusServiceUnavailable)
		return nil
	}
	return healthz(w, r)
}
