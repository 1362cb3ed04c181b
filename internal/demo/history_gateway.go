package demo

import (
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"
)

// gateway stands for the network and the proxy in front of a pretend system. It
// does nothing until the demo has a history to make.
type gateway struct {
	http.Handler
	usualDelay atomic.Int64 // a time.Duration
	busyShare  atomic.Int64 // per cent of the requests are turned away, unapplied
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Most answers take about the usual time, and a few take much longer.
	time.Sleep(time.Duration(float64(g.usualDelay.Load()) * (0.6 + min(0.4*rand.ExpFloat64(), 2))))
	if r.Method != http.MethodGet && r.URL.Path != "/oauth/token" && rand.Int64N(100) < g.busyShare.Load() {
		w.Header().Set("Retry-After", "0")
		http.Error(w, http.StatusText(http.StatusServiceUnavailable), http.StatusServiceUnavailable)
		return
	}
	g.Handler.ServeHTTP(w, r)
}
