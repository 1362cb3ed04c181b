package watch

import (
	"cmp"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/auth"
	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/internal/desk/correction"
	"relevo/internal/desk/entity"
	"relevo/internal/desk/health"
	"relevo/models"
)

// News is the facts of a notification. With neither an alert nor a digest, it is a test.
type News struct {
	Alert   *models.Alert
	Digest  *Digest
	Ended   bool
	Follows bool
	Owner   string
	Named   []Named
	Unnamed int
}

// Named is an entity as a message may name it, with nothing personal.
type Named struct {
	models.Mention
	Entity, Number string // both are empty if it has no record
}

func (w *Watcher) compose(db *gorm.DB, cfg *config.Config, n models.Notification) (p parcel, err error) {
	news := News{Ended: n.News == models.AlertResolved, Follows: n.Follows, Owner: n.Owner, Unnamed: n.Unnamed}
	switch {
	case n.Digest:
		news.Digest, err = w.readDigest(db, cfg, n.CreatedAt)
	case n.AlertID != nil:
		news.Alert, err = readAlert(db, n)
	}
	if err != nil {
		return p, err
	}
	if news.Named, err = w.name(db, cfg, n.Mentions); err != nil {
		return p, err
	}
	language, err := auth.LanguageOf(db, n.Recipient)
	if err != nil {
		return p, err
	}
	message := w.Say(cfg, cmp.Or(language, cfg.Alerts.Language), news)
	return parcel{Message: message, notification: n, alert: news.Alert, site: cmp.Or(cfg.DashboardURL, w.Address)}, nil
}

// readAlert gives a notification's alert, with what was measured when it was queued.
func readAlert(db *gorm.DB, n models.Notification) (*models.Alert, error) {
	a := &models.Alert{ID: *n.AlertID}
	if err := db.Take(a).Error; err != nil {
		return nil, err
	}
	if a.Detail = cmp.Or(n.Detail, a.Detail); !a.Detail.Has(receiverStopped) {
		return a, nil
	}
	// More requests may have come between the last check and the end of the stop.
	since, _ := time.Parse(time.RFC3339, a.Detail.Args["since"]) // we wrote it
	count, err := health.TurnedAway(db, since)
	a.Detail = &models.Reason{Code: receiverStopped, Args: maps.Clone(a.Detail.Args)}
	a.Detail.Args["count"] = strconv.FormatInt(count, 10)
	return a, err
}

// name passes on no label but the number, and not that of an entity which goes by something personal.
func (w *Watcher) name(db *gorm.DB, cfg *config.Config, mentions []models.Mention) ([]Named, error) {
	var keys []uuid.UUID
	var ids []int64
	for _, m := range mentions {
		if m.Correction != 0 {
			ids = append(ids, m.Correction)
		}
		if m.EntityKey != uuid.Nil {
			keys = append(keys, m.EntityKey)
		}
	}
	records, err := entity.Reader{DB: db, Key: w.Key, Config: cfg}.Records(keys...)
	if err == nil && len(ids) > 0 { // an order that was lost has no record
		var page paging.Page[models.Correction]
		desk := &correction.Service{DB: db, Key: w.Key, Config: w.Config}
		page, err = desk.List(db.Statement.Context, correction.Filter{IDs: ids}, paging.Request{Limit: len(ids)})
		for _, c := range page.Items {
			records = append(records, &entity.Record{Key: c.EntityKey, Name: c.Entity, Labels: c.Labels})
		}
	}
	named := make([]Named, len(mentions))
	for i, m := range mentions {
		named[i].Mention = m
		for _, r := range records {
			if r.Key != m.EntityKey || named[i].Entity != "" {
				continue
			}
			if named[i].Entity = r.Name; !strings.Contains(r.Name, mask.Hidden) {
				named[i].Number = mask.Name(r.Labels["number"])
			}
		}
	}
	return named, err
}
