// Package audit records what people do.
package audit

import (
	"gorm.io/gorm"

	"relevo/models"
)

const maxReason = 2000

// Record writes an action down. It takes the action's own transaction, so that
// neither stands without the other.
func Record(tx *gorm.DB, by models.Actor, record models.AuditRecord) error {
	record.Actor = by.Name
	record.Subject = models.Clean(record.Subject)
	record.Reason = models.Clip(record.Reason, maxReason)
	return tx.Create(&record).Error
}
