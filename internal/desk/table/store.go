package table

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/models"
)

// head is what is known of a table as a whole.
type head struct {
	Name      string `gorm:"primaryKey"`
	KeyColumn string
	RowCount  int64
	Answers   map[string]string `gorm:"serializer:json"`
}

func (head) TableName() string { return "table_heads" }

func (d Desk) head(ctx context.Context, t *config.Table) (h head, err error) {
	err = d.DB.WithContext(ctx).Where("name = ?", t.Name).Find(&h).Error
	return h, err
}

// hold makes whoever else would change the table's rows wait for tx. Those who read them don't.
func hold(tx *gorm.DB, t *config.Table) (h head, err error) {
	err = tx.Raw(`INSERT INTO table_heads (name, key_column) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET held_at = clock_timestamp() RETURNING *`,
		t.Name, t.Key()).Scan(&h).Error
	return h, err
}

func rowsAfter(db *gorm.DB, t *config.Table, key string) *gorm.DB {
	return db.Table("table_rows").Where("table_name = ? AND key > ?", t.Name, key).Order("key")
}

// rowsWith looks each key up, since the planner's idea of a table that is being loaded is far off.
func rowsWith(db *gorm.DB, t *config.Table, keys ...string) *gorm.DB {
	return db.Table(`unnest(?::text[]) AS wanted, LATERAL (SELECT key, cells FROM table_rows WHERE table_name = ? AND key = wanted LIMIT 1) AS found`,
		models.Array(keys), t.Name)
}

func read(t *config.Table, query *gorm.DB) (found []Row, err error) {
	stored, err := query.Select("key, cells").Rows()
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	for stored.Next() {
		var (
			text  []byte
			cells map[string]string
		)
		row := make(Row, len(t.Columns))
		if err := stored.Scan(&row[0], &text); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &cells); err != nil {
			return nil, err
		}
		for i, column := range t.Columns[1:] {
			row[i+1] = cells[column]
		}
		found = append(found, row)
	}
	return found, stored.Err()
}

// write leaves alone the cells of columns that the config no longer has.
func write(tx *gorm.DB, t *config.Table, changes []Change) error {
	var keys, cells, gone []string
	byName := map[string]string{}
	for _, c := range changes {
		if c.Now == nil {
			gone = append(gone, c.Was[0])
			continue
		}
		for i, column := range t.Columns[1:] {
			byName[column] = c.Now[i+1]
		}
		text, _ := json.Marshal(byName) // texts always can be
		keys, cells = append(keys, c.Now[0]), append(cells, string(text))
	}
	return tx.Exec(`
		WITH removed AS (DELETE FROM table_rows WHERE table_name = ? AND key = ANY(?::text[]))
		INSERT INTO table_rows SELECT ?, key, cells::jsonb FROM unnest(?::text[], ?::text[]) AS given(key, cells)
		ON CONFLICT (table_name, key) DO UPDATE SET cells = table_rows.cells || excluded.cells`,
		t.Name, models.Array(gone), t.Name, models.Array(keys), models.Array(cells)).Error
}

// Adopt fits the stored rows to a config in which a table has another first column. It fails if a row would be lost.
func Adopt(tx *gorm.DB, cfg *config.Config) error {
	var heads []head
	if err := tx.Order("name").Find(&heads).Error; err != nil {
		return err
	}
	for _, h := range heads {
		if t := cfg.Tables[h.Name]; t != nil && t.Key() != h.KeyColumn {
			if err := rekey(tx, cfg.Origin.Name, t); err != nil {
				return err
			}
		}
	}
	return nil
}

func rekey(tx *gorm.DB, file string, t *config.Table) error {
	h, err := hold(tx, t)
	if err != nil || h.KeyColumn == t.Key() {
		return err
	}
	var keys int64
	names := map[string]any{"table": t.Name, "old": h.KeyColumn, "new": t.Key(), "longest": models.LongestRowKey}
	err = tx.Raw(`SELECT count(DISTINCT cells ->> @new) FROM table_rows
		WHERE table_name = @table AND octet_length(cells ->> @new) BETWEEN 1 AND @longest`, names).Scan(&keys).Error
	switch {
	case err != nil, keys == 0 && !slices.Contains(t.Columns, h.KeyColumn): // the key has only been renamed
	case keys < h.RowCount:
		return config.Mistakes{{File: file, Line: 1, Key: "tables." + t.Name + ".columns", Cause: fmt.Sprintf(
			"%s can't become the key, since not every row has one of its own; put %s first again, and fill it in", t.Key(), h.KeyColumn)}}
	default: // sorting has all the old rows go before the first new one comes
		err = tx.Exec(`WITH old AS (DELETE FROM table_rows WHERE table_name = @table RETURNING *)
			INSERT INTO table_rows SELECT table_name, cells ->> @new, (cells - CAST(@new AS text)) || jsonb_build_object(CAST(@old AS text), key)
			FROM old ORDER BY 2`, names).Error
	}
	if err != nil {
		return err
	}
	return tx.Model(&h).Update("key_column", t.Key()).Error
}
