package correction

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
)

// lease is how long a run or a correction stays with a node that has gone silent.
// It is renewed, so reads may take longer.
const lease = 15 * time.Second

var errNotOurs = errors.New("the work was cancelled, or has passed to another node")

// keepLease renews the lease on a row until db's context ends, and calls letGo if it is lost.
func keepLease(db *gorm.DB, table string, id int64, fence uuid.UUID, letGo context.CancelCauseFunc) {
	for {
		select {
		case <-db.Statement.Context.Done():
			return
		case <-time.After(time.Second):
		}
		renewed := db.Exec(`UPDATE `+table+` SET due_at = now() + make_interval(secs => ?) WHERE id = ? AND fence = ? AND due_at IS NOT NULL`,
			lease.Seconds(), id, fence)
		if renewed.Error == nil && renewed.RowsAffected == 0 {
			letGo(errNotOurs)
		}
	}
}
