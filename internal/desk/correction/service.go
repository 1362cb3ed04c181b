// Package correction decides on proposed repairs, follows the approved ones, and reads them for the pages.
package correction

import (
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/gateway/deliver"
)

// Service is what a node does with corrections.
type Service struct {
	DB     *gorm.DB
	Key    *secret.Key
	Config func() *config.Config
	Reader deliver.Reader
}
