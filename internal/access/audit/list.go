package audit

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/db/paging"
	"relevo/models"
)

// Filter picks records. What is empty picks all.
type Filter struct {
	UserID       int64  // in place of an address, which would end up in a URL
	Action       string // whole, or the part before its dot
	Since, Until time.Time
}

// List gives records, newest first.
func List(ctx context.Context, db *gorm.DB, by models.Actor, f Filter, request paging.Request) (page paging.Page[models.AuditRecord], err error) {
	if err := by.Need(models.Support); err != nil {
		return page, err
	}
	query := db.WithContext(ctx)
	if f.UserID != 0 {
		query = query.Where("actor = (SELECT email FROM users WHERE id = ?)", f.UserID)
	}
	if f.Action != "" {
		query = query.Where("action = ? OR starts_with(action, ?)", f.Action, f.Action+".")
	}
	if !f.Since.IsZero() {
		query = query.Where("created_at >= ?", f.Since)
	}
	if !f.Until.IsZero() {
		query = query.Where("created_at < ?", f.Until)
	}
	page, err = paging.ByID(query, request, func(r models.AuditRecord) int64 { return r.ID })
	for i := range page.Items {
		record := &page.Items[i]
		if !hasCells(record) {
			record.Reason = new(mask.Masker).Text(record.Reason) // people paste what customers tell them
		} else if !by.Can(models.Manager) {
			record.Reason = maskCells(record.Reason)
		}
		if area, _, _ := strings.Cut(record.Action, "."); area != "user" && area != "token" && area != "table" {
			record.Subject = mask.Name(record.Subject)
		}
	}
	return page, err
}

// Choices is what the filters offer.
type Choices struct {
	Users   []models.User // with only an id and an address
	Actions []string
}

// ReadChoices finds the actions among the newest records.
func ReadChoices(ctx context.Context, db *gorm.DB) (choices Choices, err error) {
	db = db.WithContext(ctx)
	if err := db.Select("id", "email").Order("email").Find(&choices.Users).Error; err != nil {
		return choices, err
	}
	err = db.Raw(`SELECT DISTINCT action FROM (SELECT action FROM audit_records ORDER BY id DESC LIMIT 50000) AS newest ORDER BY 1`).
		Scan(&choices.Actions).Error
	return choices, err
}
