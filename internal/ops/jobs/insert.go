package jobs

import (
	"errors"

	"relevo/internal/db/postgres"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivertype"
	"gorm.io/gorm"
)

// insertDriver has no pool, since each insert brings its transaction.
var insertDriver = riverdatabasesql.New(nil)

// restart makes a job due at once. River has no fencing, so the job also gets a
// new id: a worker that still runs it under the old one can't finish or snooze it.
const restart = `UPDATE river_job SET id = DEFAULT, state = 'available', scheduled_at = now()`

// Insert has a job start as soon as tx commits. If the same job exists, it starts
// again, since it may be snoozing, or about to finish without having seen what tx did.
func Insert(tx *gorm.DB, args river.JobArgs) error {
	result, err := insert(tx, args)
	if err != nil || !result.UniqueSkippedAsDuplicate {
		return err
	}
	return tx.Exec(restart+`, created_at = now() WHERE id = ?`, result.Job.ID).Error
}

// InsertAlone is Insert in a transaction of its own.
func InsertAlone(db *gorm.DB, args river.JobArgs) error {
	return db.Transaction(func(tx *gorm.DB) error { return Insert(tx, args) })
}

// InsertMissing inserts those of the jobs that don't exist, and leaves the others as they are.
func InsertMissing[T interface {
	comparable
	river.JobArgs
}](db *gorm.DB, wanted ...T) error {
	if len(wanted) == 0 {
		return nil
	}
	// A unique insert that is skipped is still a write, so look first.
	var existing []struct {
		Args T `gorm:"serializer:json"`
	}
	if err := db.Raw(`SELECT args FROM river_job WHERE kind = ? AND finalized_at IS NULL`, wanted[0].Kind()).Scan(&existing).Error; err != nil {
		return err
	}
	exists := map[T]bool{}
	for _, job := range existing {
		exists[job.Args] = true
	}
	for _, args := range wanted {
		if exists[args] {
			continue
		}
		err := db.Transaction(func(tx *gorm.DB) error {
			_, err := insert(tx, args)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func insert(tx *gorm.DB, args river.JobArgs) (*rivertype.JobInsertResult, error) {
	sqlTx := postgres.SQLTx(tx)
	if sqlTx == nil {
		return nil, errors.New("a job can only be inserted in a transaction")
	}
	// A shared client would not tell the workers of an insert that closely follows another.
	client, err := river.NewClient(insertDriver, &river.Config{})
	if err != nil {
		return nil, err
	}
	return client.InsertTx(tx.Statement.Context, sqlTx, args, nil)
}
