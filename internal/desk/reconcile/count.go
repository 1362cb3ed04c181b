// Package reconcile compares two systems' records, and carries out the
// corrections that a manager approves.
package reconcile

import (
	"context"

	"gorm.io/gorm"

	"relevo/internal/db/paging"
)

// CountPending counts the corrections that wait for a manager.
func CountPending(ctx context.Context, db *gorm.DB) (paging.Count, error) {
	return paging.CountOf(db.WithContext(ctx).Table("corrections").Where("state = 'pending'"))
}
