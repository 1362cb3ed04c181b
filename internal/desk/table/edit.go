package table

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

// Why a row is refused.
const (
	ColumnUnknown models.Code = "table_column_unknown" // column, columns
	KeyNeeded     models.Code = "row_key_needed"       // column
	KeyDiffers    models.Code = "row_key_differs"      // column
	ValueNeeded   models.Code = "row_value_needed"     // columns
	CellTooLong   models.Code = "cell_too_long"        // column, limit
	CellMasked    models.Code = "cell_masked"          // column
	CellNotText   models.Code = "cell_not_text"        // column
	RowExists     models.Code = "row_exists"           // column
)

// The audit's actions for a row.
const added, changed, removed = "table.add", "table.change", "table.remove"

// Change is a row before and after. Was is nil if it is added, and Now if it is removed.
type Change struct{ Was, Now Row }

// Counts is what a file changes.
type Counts struct{ Added, Changed, Removed, Unchanged int }

// Put adds a row or changes it. The columns that values lacks stay as they are.
func (d Desk) Put(ctx context.Context, t *config.Table, key string, values map[string]string) error {
	return d.editRow(ctx, t, key, func(key string, was Row) (Row, error) { return overlay(t, key, was, values) })
}

// Change is Put for a form that has shown the row. What it showed masked, and sends back so, stays.
func (d Desk) Change(ctx context.Context, t *config.Table, key string, values map[string]string) error {
	maps.DeleteFunc(values, func(_, value string) bool { return Row{value}.Masked() })
	return d.Put(ctx, t, key, values)
}

// Add is Put for someone who believes that there is no such row.
func (d Desk) Add(ctx context.Context, t *config.Table, key string, values map[string]string) error {
	return d.editRow(ctx, t, key, func(key string, was Row) (Row, error) {
		now, err := overlay(t, key, nil, values)
		if err == nil && was != nil && !slices.Equal(was, now) {
			err = models.Conflict(models.Because(RowExists, "column", t.Key()))
		}
		return now, err
	})
}

// Remove takes a row away.
func (d Desk) Remove(ctx context.Context, t *config.Table, key string) error {
	return d.editRow(ctx, t, key, func(_ string, was Row) (Row, error) {
		if was == nil {
			return nil, models.NotFound()
		}
		return nil, nil
	})
}

func (d Desk) editRow(ctx context.Context, t *config.Table, key string, change func(key string, was Row) (Row, error)) error {
	key = models.CellText(key)
	return d.edit(ctx, t, func(e *editing) error {
		found, err := read(t, rowsWith(e.tx, t, key))
		if err != nil {
			return err
		}
		c := Change{Was: append(found, nil)[0]}
		if c.Now, err = change(key, c.Was); err != nil {
			return err
		}
		return e.apply([]Change{c})
	})
}

func overlay(t *config.Table, key string, was Row, values map[string]string) (Row, error) {
	row := make(Row, len(t.Columns))
	copy(row, was)
	row[0] = key
	for _, column := range slices.Sorted(maps.Keys(values)) {
		switch at, value := slices.Index(t.Columns, column), models.CellText(values[column]); {
		case at < 0:
			return nil, models.Invalid(models.Because(ColumnUnknown, "column", column, "columns", strings.Join(t.Columns, ", ")))
		case at == 0 && value != key:
			return nil, models.Invalid(models.Because(KeyDiffers, "column", column))
		default:
			row[at] = value
		}
	}
	why := check(t, row)
	if others := t.Columns[1:]; len(others) > 0 && was == nil && strings.Join(row[1:], "") == "" { // it would send orders on with nothing
		why = cmp.Or(why, models.Because(ValueNeeded, "columns", strings.Join(others, ", ")))
	}
	if why != nil {
		return nil, models.Invalid(why)
	}
	return row, nil
}

func check(t *config.Table, row Row) *models.Reason {
	if row[0] == "" {
		return models.Because(KeyNeeded, "column", t.Key())
	}
	limit := models.LongestRowKey
	for i, cell := range row {
		if len(cell) > limit {
			return models.Because(CellTooLong, "column", t.Columns[i], "limit", strconv.Itoa(limit))
		}
		if row[i : i+1].Masked() {
			return models.Because(CellMasked, "column", t.Columns[i])
		}
		limit = models.LongestCell
	}
	return nil
}

// editing is a transaction that holds a table.
type editing struct {
	tx    *gorm.DB
	table *config.Table
	by    models.Actor
	rows  int // before it
	Counts
	// inBulk leaves added rows to the file's own audit record: they have no old value.
	inBulk bool
}

// edit changes rows, and sends on what has been waiting for them.
func (d Desk) edit(ctx context.Context, t *config.Table, do func(*editing) error) error {
	if err := d.By.Need(t.Edit); err != nil {
		return err
	}
	var awaited bool
	err := d.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		e, err := begin(tx, d.By, t)
		if err != nil {
			return err
		}
		if err := do(e); err != nil {
			return err
		}
		if awaited = e.Added+e.Changed > 0; awaited {
			err = jobs.Insert(tx, jobs.ReplayAwaiting{})
		}
		return err
	})
	if err == nil && awaited {
		ctx, cancel := context.WithTimeout(ctx, replayPatience)
		defer cancel()
		_ = d.ReplayAwaiting(ctx) // so that the next page shows it; the job does what is left
	}
	return err
}

func begin(tx *gorm.DB, by models.Actor, t *config.Table) (*editing, error) {
	h, err := hold(tx, t)
	return &editing{tx: tx, table: t, by: by, rows: int(h.RowCount)}, err
}

// count gives the audit's action for a change. It is empty if nothing changes.
func (n *Counts) count(c Change) (action string) {
	switch {
	case c.Was == nil:
		n.Added++
		return added
	case c.Now == nil:
		n.Removed++
		return removed
	case slices.Equal(c.Was, c.Now):
		n.Unchanged++
		return ""
	}
	n.Changed++
	return changed
}

func (e *editing) apply(changes []Change) error {
	var records []models.AuditRecord
	changes = slices.DeleteFunc(changes, func(c Change) bool {
		action := e.count(c)
		if action != "" && (c.Was != nil || !e.inBulk) {
			records = append(records, models.AuditRecord{Action: action, Subject: e.table.Name, Reason: audit.Cells(e.table.Columns, c.Was, c.Now)})
		}
		return action == ""
	})
	if len(changes) == 0 {
		return nil
	}
	if err := write(e.tx, e.table, changes); err != nil {
		return err
	}
	if len(records) > 0 {
		if err := audit.Record(e.tx, e.by, records...); err != nil {
			return err
		}
	}
	return e.tx.Model(&head{Name: e.table.Name}).Update("row_count", e.rows+e.Added-e.Removed).Error
}

// Erase removes rows that are a person's own, whatever the table's `edit`.
func Erase(tx *gorm.DB, by models.Actor, t *config.Table, keys []string) error {
	e, err := begin(tx, by, t)
	if err != nil {
		return err
	}
	found, err := read(t, rowsWith(tx, t, slices.Compact(slices.Sorted(slices.Values(keys)))...))
	if err != nil {
		return err
	}
	return e.apply(removals(found))
}

func removals(rows []Row) (changes []Change) {
	for _, row := range rows {
		changes = append(changes, Change{Was: row})
	}
	return changes
}
