// Package metrics says in Prometheus's format how Relevo is doing.
//
// Nearly all of it is read from the database, so every node gives the same
// figures for the whole installation, and no restart resets a counter. Labels
// hold only names from the config and words of our own.
package metrics

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/common/expfmt"
	"gorm.io/gorm"

	"relevo/internal/config"
)

// ContentType is that of what Write writes.
const ContentType = "text/plain; version=0.0.4; charset=utf-8"

// Metrics is a node's metrics.
type Metrics struct {
	own       *prometheus.Registry
	accepting *prometheus.HistogramVec
	notStored *prometheus.CounterVec
	version   string
}

// New makes them.
func New(version string) *Metrics {
	m := &Metrics{own: prometheus.NewRegistry(), version: version}
	m.accepting = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "relevo_accept_latency_seconds", Help: "Time that this node took to answer a webhook.",
		Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5},
	}, []string{"source"})
	m.notStored = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "relevo_not_stored_total", Help: "Webhooks that this node answered with 503.",
	}, []string{"source"})
	m.own.MustRegister(m.accepting, m.notStored,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Received notes a webhook of a source that is in the config.
func (m *Metrics) Received(source string, took time.Duration, notStored bool) {
	m.accepting.WithLabelValues(source).Observe(took.Seconds())
	if notStored {
		m.notStored.WithLabelValues(source).Inc()
	}
}

// Write takes the readings and writes them out.
func (m *Metrics) Write(ctx context.Context, to io.Writer, db *gorm.DB, cfg *config.Config) error {
	for source := range cfg.Sources { // so that they exist before the first webhook
		m.accepting.WithLabelValues(source)
		m.notStored.WithLabelValues(source)
	}
	s := &scrape{db: db.WithContext(ctx), cfg: cfg}
	s.gauge("relevo_build_info", "This node's version, and the digest of its config.", 1, "version", m.version, "config", cfg.Digest)
	if err := s.take(); err != nil {
		return err
	}
	shared := prometheus.NewRegistry()
	shared.MustRegister(s)
	families, err := prometheus.Gatherers{m.own, shared}.Gather()
	if err != nil {
		return err
	}
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(to, family); err != nil {
			return err
		}
	}
	return nil
}

// A scrape is one round of readings from the database.
type scrape struct {
	db     *gorm.DB
	cfg    *config.Config
	series []prometheus.Metric
}

// Describe says nothing, which lets the series follow the config.
func (s *scrape) Describe(chan<- *prometheus.Desc) {}

func (s *scrape) Collect(to chan<- prometheus.Metric) {
	for _, one := range s.series {
		to <- one
	}
}

func describe(name, help string, pairs []string) *prometheus.Desc {
	labels := prometheus.Labels{}
	for pair := range slices.Chunk(pairs, 2) {
		labels[pair[0]] = pair[1]
	}
	return prometheus.NewDesc(name, help, nil, labels)
}

func (s *scrape) gauge(name, help string, value float64, labels ...string) {
	s.series = append(s.series, prometheus.MustNewConstMetric(describe(name, help, labels), prometheus.GaugeValue, value))
}

func (s *scrape) flag(name, help string, holds bool, labels ...string) {
	s.gauge(name, help, map[bool]float64{true: 1}[holds], labels...)
}

func (s *scrape) counter(name, help string, count int64, labels ...string) {
	s.series = append(s.series, prometheus.MustNewConstMetric(describe(name, help, labels), prometheus.CounterValue, float64(count)))
}

func (s *scrape) summary(name, help string, count, millis int64, labels ...string) {
	s.series = append(s.series, prometheus.MustNewConstSummary(describe(name, help, labels), uint64(count), float64(millis)/1000, nil))
}
