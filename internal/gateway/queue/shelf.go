package queue

import (
	"context"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/models"
)

const (
	// shelf is added to the due time of a lane whose head is paused, and taken off
	// again on resuming. So the lane costs nothing meanwhile, and keeps its place.
	shelf     = `interval '1000 years'`
	isShelved = `(fence IS NULL AND due_at > now() + ` + shelf + ` / 2)`

	// unshelveBatch keeps short the time that the receiver and the workers may wait for an entity.
	unshelveBatch = 500
	unshelveTime  = 2 * time.Second
)

func shelve(p *postgres.Pipe, lane *models.Lane, head *models.Delivery) {
	p.Queue(`UPDATE lanes SET fence = NULL, due_at = $3::timestamptz + `+shelf+` WHERE entity_key = $1 AND system = $2`, lane.EntityKey, lane.System, laneDueAt(head))
}

// startUnshelving notes, with the end of a pause, that there may be lanes on the shelf.
func startUnshelving(tx *gorm.DB, kind models.PauseKind) error {
	if kind != models.PauseSource && kind != models.PauseFlow {
		return nil
	}
	return tx.Exec(`INSERT INTO unshelvings (after_entity) VALUES (?)`, uuid.Nil).Error
}

// Unshelve takes lanes off the shelf for some seconds, and reports whether there
// are more. A lane that another pause still holds goes back at its next turn.
func Unshelve(ctx context.Context, db *gorm.DB) (more bool, err error) {
	for end := time.Now().Add(unshelveTime); time.Now().Before(end); {
		err = db.WithContext(ctx).Transaction(func(tx *gorm.DB) (err error) {
			more, err = unshelveNext(tx)
			return err
		})
		if err != nil || !more {
			return false, err
		}
	}
	return true, nil
}

// unshelveNext takes one walk through the lanes a batch further, if there is one to take.
func unshelveNext(tx *gorm.DB) (found bool, err error) {
	var walk struct {
		ID          int64
		AfterEntity uuid.UUID
	}
	err = tx.Raw(`SELECT * FROM unshelvings ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED`).Scan(&walk).Error
	if err != nil || walk.ID == 0 {
		return false, err
	}
	var entities []uuid.UUID
	err = tx.Raw(`SELECT entity_key FROM lanes WHERE entity_key > ? AND `+isShelved+` IS TRUE ORDER BY entity_key LIMIT ?`,
		walk.AfterEntity, unshelveBatch).Scan(&entities).Error
	if err != nil {
		return false, err
	}
	if len(entities) == 0 {
		return true, tx.Exec(`DELETE FROM unshelvings WHERE id = ?`, walk.ID).Error
	}
	if err := LockEntities(tx, entities...); err != nil {
		return false, err
	}
	// IS TRUE keeps both plans on the primary key, and off the index of all that is due.
	err = tx.Exec(`UPDATE lanes SET due_at = due_at - `+shelf+` WHERE entity_key = ANY(?) AND `+isShelved+` IS TRUE`, postgres.Keys(entities)).Error
	if err != nil {
		return false, err
	}
	return true, tx.Exec(`UPDATE unshelvings SET after_entity = ? WHERE id = ?`, entities[len(entities)-1], walk.ID).Error
}
