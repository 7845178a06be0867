// Package server is the service: HTTP intake, a watched folder, a JSON API and the workbench.
//
// It holds no state of its own, so several may serve one database. Its logs
// have no document content and no secrets.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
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
	for _, r := range server.routes() {
		server.mux.Handle(r.pattern, server.guard(r.access, r.handler))
	}
	return server, nil
}

// route is a pattern of net/http, with who may use it.
type route struct {
	pattern string
	access  access
	handler http.Handler
}

func (s *Server) routes() []route {
	return append(append(s.apiRoutes(), s.workbenchRoutes()...),
		route{"GET /healthz", anyone, http.HandlerFunc(s.healthz)},
		route{"GET /readyz", anyone, http.HandlerFunc(s.readyz)},
		route{"GET /metrics", readers, s.metrics.handler},
		route{"POST /inbound", senders, http.HandlerFunc(s.inbound)},
	)
}

func (s *Server) workbenchRoutes() (routes []route) {
	config := workbench.Config{Registry: s.config.Registry, MaxBody: s.config.MaxBody, Load: s.config.Load, Log: s.config.Log}
	for pattern, handler := range workbench.Routes(s.store, config) {
		// The pages refuse a reader's changes themselves, since one form of Tune both tries and applies.
		routes = append(routes, route{pattern, readers, s.asJob(handler)})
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
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, recorder := time.Now(), &statusRecorder{ResponseWriter: w, status: http.StatusOK, body: r.Body}
	if r.Header.Get("Expect") != "" { // the client sends the body only after 100 Continue
		recorder.body = http.NoBody
	}
	header := w.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "same-origin")
	r.Body = http.MaxBytesReader(w, r.Body, s.config.MaxBody)
	workbench.WithErrorPages(recorder, r, func(w http.ResponseWriter) {
		if refusal := s.checkOrigin(r); refusal != "" {
			web.WriteError(w, http.StatusForbidden, refusal)
		} else {
			s.mux.ServeHTTP(w, r)
		}
	})
	s.metrics.requests.WithLabelValues(r.Pattern, strconv.Itoa(recorder.status)).Inc()
	s.metrics.durations.WithLabelValues(r.Pattern).Observe(time.Since(start).Seconds())
	level := slog.LevelDebug
	if recorder.status >= http.StatusBadRequest {
		level = slog.LevelWarn
	}
	// The pattern, since the URL may hold a key that was searched for.
	s.config.Log.Log(r.Context(), level, "request", "route", r.Pattern, "status", recorder.status, "remote", r.RemoteAddr, "took", time.Since(start))
}

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type statusRecorder struct {
	http.ResponseWriter
	status int
	body   io.Reader // of the request
}

// WriteHeader first lets a client finish a request that is refused. Most read the
// answer only then, and would see a broken connection in its place.
func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	if status >= http.StatusBadRequest {
		_ = http.NewResponseController(r.ResponseWriter).SetReadDeadline(time.Now().Add(lingerTimeout))
		_, _ = io.Copy(io.Discard, r.body)
	}
	r.ResponseWriter.WriteHeader(status)
}

func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (*Server) healthz(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }

func (s *Server) readyz(w http.ResponseWriter, r *http.Request) {
	_, err, _ := s.readiness.Do("", func() (any, error) {
		return nil, pg.Of(s.store).CheckWritable(context.WithoutCancel(r.Context()), readyTimeout)
	})
	if err != nil {
		s.config.Log.Error("not ready", "error", err)
		http.Error(w, "the database is unavailable or does not let intake write; the service's log says more", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
