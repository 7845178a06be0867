package server

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/idocdb/inbound"
	"example.com/idocdb/record"
)

type metrics struct {
	handler    http.Handler
	requests   *prometheus.CounterVec
	durations  *prometheus.HistogramVec
	documents  *prometheus.CounterVec
	evolutions *prometheus.CounterVec
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("idocdb_", registry))
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "memory_reserved_bytes", Help: "Memory that requests and files have reserved."}, func() float64 {
		reserved, _ := s.budget.Usage()
		return float64(reserved)
	})
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "memory_waiting_jobs", Help: "Requests and files that wait for memory."}, func() float64 {
		_, waiting := s.budget.Usage()
		return float64(waiting)
	})
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "intake_requests_in_progress", Help: "Messages that are being read or committed."}, func() float64 {
		return float64(len(s.admitted))
	})
	return &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "http_requests_total", Help: "Requests answered."}, []string{"route", "status"}),
		durations: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "http_request_duration_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.001, 3, 10),
		}, []string{"route"}),
		documents: with.NewCounterVec(prometheus.CounterOpts{
			Name: "documents_total", Help: "Documents received over HTTP or from the watched folder.",
		}, []string{"source", "status"}),
		evolutions: with.NewCounterVec(prometheus.CounterOpts{Name: "evolutions_total", Help: "Changes of mappings by --evolve."}, []string{"outcome"}),
	}
}

func (m *metrics) serve(w *response, r *http.Request) error {
	m.handler.ServeHTTP(w, r)
	return nil
}

func (m *metrics) received(source string, r inbound.Report) {
	m.documents.WithLabelValues(source, string(record.Stored)).Add(float64(r.Stored))
	m.documents.WithLabelValues(source, string(record.Duplicate)).Add(float64(r.Duplicates))
	m.documents.WithLabelValues(source, string(record.Rejected)).Add(float64(r.Rejected))
}
