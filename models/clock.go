package models

import (
	"time"

	"gorm.io/gorm"
)

// Now reads the clock that all nodes share.
func Now(db *gorm.DB) (now time.Time, err error) {
	err = db.Raw("SELECT clock_timestamp()").Scan(&now).Error
	return now, err
}
