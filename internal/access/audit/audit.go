// Package audit records what people do.
package audit

import (
	"gorm.io/gorm"

	"relevo/models"
)

const maxReason = 2000

// Record writes actions down. It takes their own transaction, so that
// neither stands without the other.
func Record(tx *gorm.DB, by models.Actor, records ...models.AuditRecord) error {
	for i := range records {
		record := &records[i]
		if record.Actor, record.Subject = by.Name, models.Clean(record.Subject); !hasCells(record) {
			record.Reason = models.Clip(record.Reason, maxReason)
		}
	}
	return tx.Create(records).Error
}
