package table

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/desk/deadletter"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/register"
	"relevo/internal/gateway/rows"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

// RowAdded is the audit's reason for a replay that a new row has led to.
const RowAdded = "the row that it waited for was added"

const (
	mostAwaited    = 20 // values on one page
	mostNear       = 3
	nearAmong      = 2000 // keys before a missing one, and after it
	replayPatience = 2 * time.Second
)

// Awaited is a value that a table lacks, and the orders that wait for it.
type Awaited struct {
	Table    *config.Table `gorm:"-"`
	Name     string        // the table's
	Column   string
	Tag      string
	Shown    string // masked
	Entities int64
	Orders   bool  // they are all orders
	Near     []Row `gorm:"-"` // rows whose keys are nearly the same
}

func waiting(db *gorm.DB, letters deadletter.Filter) *gorm.DB {
	return letters.Query(db).Joins("JOIN awaited_rows ON letter_id = dead_letters.id").Where("state = 'open' AND NOT superseded")
}

// Awaited lists the values that some letters wait for, the most wanted first. Without a table, it is those of all.
func (d Desk) Awaited(ctx context.Context, letters deadletter.Filter, of *config.Table) (all []Awaited, err error) {
	if len(d.Config.Tables) == 0 {
		return nil, nil
	}
	db := d.DB.WithContext(ctx)
	values := waiting(db, letters).Select("tag").Where("NOT " + rows.IsThere)
	if of != nil {
		values = values.Where("table_name = ?", of.Name)
	}
	// If any order has the value masked, it is so for all.
	err = waiting(db, deadletter.Filter{}).Where("tag IN (?)", values).
		Select(`tag, table_name AS name, column_name AS column, (array_agg(shown ORDER BY shown = value))[1] AS shown,
			count(DISTINCT entity_key) AS entities, bool_and(starts_with(entity, 'order:')) AS orders`).
		Group("tag, table_name, column_name").Order("entities DESC, min(letter_id), tag").Limit(mostAwaited).Scan(&all).Error
	all = slices.DeleteFunc(all, func(a Awaited) bool { return d.Config.Tables[a.Name] == nil })
	for i := 0; i < len(all) && err == nil; i++ {
		a := &all[i]
		a.Table = d.Config.Tables[a.Name]
		if a.Column = cmp.Or(a.Column, a.Table.Key()); a.Column == a.Table.Key() && !strings.Contains(a.Shown, mask.Hidden) {
			a.Near, err = d.near(db, a.Table, a.Shown)
		}
	}
	return all, err
}

// near goes through all of a small table, and through the part of a large one where the key would be.
func (d Desk) near(db *gorm.DB, t *config.Table, key string) (found []Row, err error) {
	var keys []string
	err = db.Raw(`(SELECT key FROM table_rows WHERE table_name = @table AND key < @key ORDER BY key DESC LIMIT @most)
		UNION (SELECT key FROM table_rows WHERE table_name = @table AND key > @key ORDER BY key LIMIT @most)
		UNION SELECT key FROM table_rows WHERE table_name = @table AND key IN (upper(@key), lower(@key), ltrim(@key, '0')) ORDER BY 1`,
		map[string]any{"table": t.Name, "key": key, "most": nearAmong}).Scan(&keys).Error
	isRespelt := func(other string) bool { return register.Plain(other) == register.Plain(key) } // such as 007 for 7
	respelt := slices.DeleteFunc(slices.Clone(keys), func(other string) bool { return !isRespelt(other) })
	if keys = slices.Concat(respelt, models.Nearest(key, slices.DeleteFunc(keys, isRespelt))); err != nil || len(keys) == 0 {
		return nil, err
	}
	found, err = read(t, rowsWith(db, t, keys[:min(len(keys), mostNear)]...))
	return slices.DeleteFunc(found, func(row Row) bool { return d.shown(t, row).Masked() }), err
}

// Supply adds the row that a tag stands for, so that whoever gives it need not see a personal value.
func (d Desk) Supply(ctx context.Context, t *config.Table, tag string, values map[string]string) error {
	var awaited struct{ ColumnName, Value string }
	err := d.DB.WithContext(ctx).Raw(`SELECT column_name, value FROM awaited_rows WHERE tag = ? AND table_name = ? LIMIT 1`, models.Clean(tag), t.Name).Scan(&awaited).Error
	if err != nil {
		return err
	}
	if awaited.Value == "" {
		return models.Conflict(models.Because(NotAwaited))
	}
	values[cmp.Or(awaited.ColumnName, t.Key())] = awaited.Value
	return d.Add(ctx, t, values[t.Key()], values)
}

// NotAwaited is why a form comes too late.
const NotAwaited models.Code = "row_not_awaited"

// ready lists the letters for which a row has come: entities as they arrived, and each one's events in their own order.
func ready(db *gorm.DB) (letters []int64, err error) {
	err = db.Raw(`
		SELECT dead_letters.id FROM dead_letters JOIN events ON events.id = event_id WHERE dead_letters.id IN (?)
		ORDER BY min(event_id) OVER (PARTITION BY dead_letters.entity_key), sequence, ties, event_id, dead_letters.id`,
		waiting(db, deadletter.Filter{}).Select("letter_id").Where(rows.IsThere)).Scan(&letters).Error
	return letters, err
}

// ReplayAwaiting replays the letters whose rows have come. One that a guard stops stays for a person.
func (d Desk) ReplayAwaiting(ctx context.Context) error {
	letters, err := ready(d.DB.WithContext(ctx))
	desk := deadletter.Desk{DB: d.DB, Key: d.Key, Config: d.Config, By: queue.Itself}
	for i := 0; i < len(letters) && err == nil; i++ {
		err = desk.Replay(ctx, letters[i], RowAdded, flow.Waivers{})
		if _, refused := errors.AsType[*models.Refusal](err); refused {
			err = nil
		}
	}
	return err
}

// RecoverJobs finds the letters that are ready and have no job, as after a restore.
func (d Desk) RecoverJobs(ctx context.Context) error {
	letters, err := ready(d.DB.WithContext(ctx))
	if err != nil || len(letters) == 0 {
		return err
	}
	return jobs.InsertMissing(d.DB.WithContext(ctx), jobs.ReplayAwaiting{})
}
