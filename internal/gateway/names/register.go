package names

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/config"
	"relevo/models"
)

// owning is, for each kind, the condition that a family of names owns something that keeps a promise.
var owning = map[models.NameKind]string{
	models.SourceName: `EXISTS (SELECT FROM idempotency_records WHERE source = ANY(@kin))
		OR EXISTS (SELECT FROM onces WHERE source = ANY(@kin)) OR EXISTS (SELECT FROM refs WHERE source = ANY(@kin))`,
	models.SystemName: `EXISTS (SELECT FROM onces WHERE system = ANY(@kin)) OR EXISTS (SELECT FROM marks WHERE system = ANY(@kin))
		OR EXISTS (SELECT FROM refs WHERE system = ANY(@kin)) OR EXISTS (SELECT FROM links WHERE system = ANY(@kin) AND undone_at IS NULL)`,
	models.FlowName: `EXISTS (SELECT FROM marks WHERE flow = ANY(@kin)) OR EXISTS (SELECT FROM finished_flows WHERE flow = ANY(@kin))
		OR EXISTS (SELECT FROM links WHERE flow = ANY(@kin) AND undone_at IS NULL)`,
}

// Register notes a config's names before it is used, and says which of them must wait.
func Register(db *gorm.DB, cfg *config.Config) (Blocked, error) {
	all := Blocked{}
	err := db.Transaction(func(tx *gorm.DB) error {
		if err := tx.Exec(`SELECT pg_advisory_xact_lock(0, 1)`).Error; err != nil {
			return err
		}
		stored, err := load(tx)
		if err != nil {
			return err
		}
		now, err := models.Now(tx)
		if err != nil {
			return err
		}
		for _, kind := range models.NameKinds {
			rows := admit(stored, kind, cfg.Names[kind], now)
			if err := retireEmpty(tx, rows, kind, cfg.Names[kind]); err != nil {
				return err
			}
			if err := save(tx, stored, rows); err != nil {
				return err
			}
			all[kind] = blocked(rows, kind, cfg.Names[kind])
		}
		return nil
	})
	return all, err
}

// Foresee gives the names as the rules would get them once a config had been registered, and what Register would say. It stores nothing.
func Foresee(db *gorm.DB, cfg *config.Config) (names models.Names, all Blocked, err error) {
	stored, err := load(db)
	if err != nil {
		return nil, nil, err
	}
	all = Blocked{}
	for _, kind := range models.NameKinds {
		rows := admit(stored, kind, cfg.Names[kind], time.Now())
		if err := retireEmpty(db, rows, kind, cfg.Names[kind]); err != nil {
			return nil, nil, err
		}
		names, all[kind] = append(names, rows...), blocked(rows, kind, cfg.Names[kind])
	}
	return slices.DeleteFunc(names, func(n *models.Name) bool { return n.JoinedAt == nil && n.FlowGroup == "" }), all, nil
}

// ReadBlocked is what Register has last said of a config.
func ReadBlocked(db *gorm.DB, cfg *config.Config) (Blocked, error) {
	stored, err := load(db)
	all := Blocked{}
	for _, kind := range models.NameKinds {
		rows := slices.DeleteFunc(slices.Clone(stored), func(n *models.Name) bool { return n.Kind != kind })
		all[kind] = blocked(rows, kind, cfg.Names[kind])
	}
	return all, err
}

func load(db *gorm.DB) (stored models.Names, err error) {
	err = db.Order("kind, name").Find(&stored).Error
	return stored, err
}

// retireEmpty lets go of the missing names that own nothing, so that no write waits for them.
// A node that still has such a name brings it back, and so it is asked about again.
func retireEmpty(tx *gorm.DB, rows models.Names, kind models.NameKind, lineage config.Lineage) error {
	asked := map[string]bool{}
	for _, missing := range slices.Concat(slices.Collect(maps.Values(unaccounted(rows, lineage)))...) {
		if asked[missing.Root] {
			continue
		}
		asked[missing.Root] = true
		var owns bool
		if err := tx.Raw(`SELECT `+owning[kind], map[string]any{"kin": models.Array(rows.Kin(kind, missing.Name))}).Scan(&owns).Error; err != nil {
			return err
		}
		missing.Retired = !owns
	}
	return nil
}

func save(tx *gorm.DB, stored, rows models.Names) error {
	var changed models.Names
	for _, row := range rows {
		before := stored.Find(row.Kind, row.Name)
		if !reflect.DeepEqual(row, before) {
			changed = append(changed, row)
		}
		if row.Successor != "" && (before == nil || before.Successor != row.Successor) {
			if err := handOver(tx, row); err != nil {
				return err
			}
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(changed).Error
}

// handOver has what holds back a former name hold back its successor too.
func handOver(tx *gorm.DB, former *models.Name) error {
	return tx.Exec(`
		WITH paused AS (
			INSERT INTO pauses SELECT kind, @successor, actor, reason, created_at FROM pauses WHERE kind = @kind AND name = @name ON CONFLICT DO NOTHING)
		INSERT INTO gaps SELECT @successor, stopped_at, resumed_at FROM gaps WHERE @kind = 'system' AND system = @name ON CONFLICT DO NOTHING`,
		map[string]any{"kind": former.Kind, "name": former.Name, "successor": former.Successor}).Error
}
