// Package handlers has one file for each page or endpoint. A handler reads the
// request, calls one function of a feature, and renders what comes back.
package handlers

import (
	"log/slog"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/demo/drill"
	"relevo/internal/desk/correction"
	"relevo/internal/desk/reconcile"
	"relevo/internal/gateway/deliver"
	"relevo/internal/gateway/receive"
	"relevo/internal/gateway/receive/poll"
	"relevo/internal/ops/metrics"
)

// Handlers is what the pages and endpoints depend on.
type Handlers struct {
	DB      *gorm.DB
	Key     *secret.Key
	Config  func() *config.Config // the running config, which a reload replaces
	Log     *slog.Logger
	Version string

	Metrics        *metrics.Metrics // set by web, whose apps share it
	Board          *drill.Board
	CorrectionDesk *correction.Service
	Reconcile      *reconcile.Service
	Receiver       *receive.Receiver
	Polls          *poll.Service
	Calls          deliver.Reader
	HooksAddress   string // where it listens, for a config with no public_url
}
