// Package reconcile runs reconciliations: it compares two systems' records, and proposes corrections.
package reconcile

import (
	"log/slog"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/desk/correction"
	"relevo/internal/gateway/deliver"
)

// Service is a node's share of reconciling.
type Service struct {
	DB     *gorm.DB
	Key    *secret.Key
	Config func() *config.Config
	Reader deliver.Reader
	Log    *slog.Logger

	Corrections *correction.Service
}
