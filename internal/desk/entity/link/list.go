package link

import (
	"slices"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/models"
)

const (
	maxOfEntity = 50
	maxSent     = 20
)

// Detail is a link, masked, and what undoing it leaves as it is.
type Detail struct {
	*models.Link
	Sent []Sent // while it stood
}

// Sent is a write that a system has taken.
type Sent struct {
	Flow, Step, System string
	At                 time.Time
}

// Filter picks links. What is empty picks all.
type Filter struct {
	Entity, Flow, System string
	Undone               *bool
}

func masked(link *models.Link) *models.Link {
	shown := *link
	shown.Reference, shown.FormerRef, shown.Reason = mask.Name(link.Reference), "", new(mask.Masker).Text(link.Reason)
	return &shown
}

// List gives a page of links, masked, newest first.
func List(db *gorm.DB, f Filter, request paging.Request) (paging.Page[*models.Link], error) {
	query := db.Model(&models.Link{})
	if f.Entity != "" {
		query = query.Where("entity_key = ?", models.EntityKey(f.Entity))
	}
	if f.Flow != "" {
		query = query.Where("flow = ANY("+models.KinSQL(models.FlowName, "?::text")+")", f.Flow, f.Flow)
	}
	if f.System != "" {
		query = query.Where("system = ANY("+models.KinSQL(models.SystemName, "?::text")+")", f.System, f.System)
	}
	if f.Undone != nil {
		query = query.Where("(undone_at IS NOT NULL) = ?", *f.Undone)
	}
	page, err := paging.ByID(query, request, func(link *models.Link) int64 { return link.ID })
	for i, link := range page.Items {
		page.Items[i] = masked(link)
	}
	return page, err
}

// Read gives one link.
func Read(db *gorm.DB, id int64) (*Detail, error) {
	found, err := details(db, db.Where("id = ?", id))
	if err == nil && len(found) == 0 {
		err = models.NotFound()
	}
	return append(found, nil)[0], err
}

// Of gives an entity's latest links, newest first.
func Of(db *gorm.DB, entity uuid.UUID) ([]*Detail, error) {
	return details(db, db.Where("entity_key = ?", entity))
}

func details(db, query *gorm.DB) (all []*Detail, err error) {
	var links []*models.Link
	if err := query.Order("id DESC").Limit(maxOfEntity).Find(&links).Error; err != nil {
		return nil, err
	}
	for _, link := range links {
		detail := &Detail{Link: masked(link)}
		err := db.Raw(`
			SELECT flow, name AS step, steps.system, min(steps.finished_at) AS at FROM deliveries JOIN steps ON delivery_id = deliveries.id
			WHERE event_id = ANY(ARRAY(SELECT id FROM stored_events WHERE entity_key = ?)) AND writes AND NOT undo AND steps.state = 'done' AND tries > 0
			  AND steps.reason->>'code' IS DISTINCT FROM ? AND steps.finished_at BETWEEN ? AND coalesce(?::timestamptz, 'infinity')
			GROUP BY 1, 2, 3 ORDER BY at LIMIT ?`, link.EntityKey, models.Linked, link.CreatedAt, link.UndoneAt, maxSent).Scan(&detail.Sent).Error
		if err != nil {
			return nil, err
		}
		all = append(all, detail)
	}
	return all, nil
}

// Offers gives, for each system, the flows of some sources that write to it and are not linked. Those that follow no other come first.
func Offers(cfg *config.Config, sources []string, links []*Detail) map[string][]string {
	offers := map[string][]string{}
	for _, follows := range []bool{false, true} {
		for _, source := range sources {
			if cfg.Source(source) == nil {
				continue
			}
			for _, f := range cfg.Source(source).Flows {
				for _, step := range f.Steps {
					system := step.System.Name
					isLinked := slices.ContainsFunc(links, func(l *Detail) bool {
						return l.UndoneAt == nil && cfg.Flow(l.Flow) == f && cfg.System(l.System) == step.System
					})
					if (f.After != nil) == follows && !step.Read && !isLinked && !slices.Contains(offers[system], f.Name) {
						offers[system] = append(offers[system], f.Name)
					}
				}
			}
		}
	}
	return offers
}
