package deadletter

import (
	"context"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/paging"
	"relevo/models"
)

// Group is the dead letters that went wrong in one way.
type Group struct {
	Cause  models.Cause
	System string // empty if the receiver set them aside
	Count  paging.Count
	Oldest time.Time
	Latest *models.Reason `gorm:"serializer:json"`
}

// Groups sorts the letters that a filter picks by what went wrong, largest group first.
func Groups(ctx context.Context, db *gorm.DB, filter Filter) (groups []Group, err error) {
	db = db.WithContext(ctx)
	counted := filter.Query(db).Select("cause, system, count(*), min(created_at) AS oldest, max(id) AS last").Group("cause, system")
	err = db.Raw(`
		SELECT *, (SELECT reason FROM dead_letters WHERE id = last) AS latest FROM (
			SELECT cause, `+models.PresentSQL(models.SystemName, "counted.system")+` AS system,
				sum(count)::bigint AS count, min(oldest) AS oldest, max(last) AS last
			FROM (?) AS counted GROUP BY 1, 2) AS joined
		ORDER BY count DESC, oldest`, counted).Scan(&groups).Error
	return groups, err
}
