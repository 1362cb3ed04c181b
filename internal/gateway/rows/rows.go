// Package rows reads the rows that mappings ask tables for. It serves any driver of flow, and reconciliations.
package rows

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/db/groupcommit"
	"relevo/internal/db/postgres"
	"relevo/models"
)

// Each gives the place of a key among those asked for, and a row that it finds.
const (
	byKey = `
		SELECT n, key, cells::text FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS asked(name, value, n),
		LATERAL (SELECT key, cells FROM table_rows WHERE table_name = name AND key = value LIMIT 1) AS found`
	// IS TRUE keeps the plan off the primary key, by which it would read the whole table.
	byColumn = `
		SELECT n, key, cells::text FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY AS asked(name, value, column_name, n),
		LATERAL (SELECT key, cells FROM (
			SELECT key, cells FROM table_rows WHERE (table_name = name) IS TRUE AND cells @> jsonb_build_object(column_name, value) OFFSET 0) AS alike
		LIMIT 2) AS found`
)

// allowBitmaps is for the workers' connections, since the index of cells can be read in no other way.
const allowBitmaps = `SELECT set_config('enable_bitmapscan', 'on', true)`

// Loader reads the rows as they are at that moment, in one trip to the database.
func Loader(db *gorm.DB, cfg *config.Config) mapping.Loader {
	return func(keys []models.RowKey) (mapping.Found, error) {
		p := postgres.NewPipe(db)
		found := read(p, cfg, keys)
		return found, p.Flush()
	}
}

// Shared lets a node's workers read their rows together, as they commit together. None gets a row that was read before it asked.
type Shared struct {
	trips *groupcommit.Committer[*request]
}

type request struct {
	cfg   *config.Config
	keys  []models.RowKey
	found mapping.Found
}

// NewShared reads on up to maxOpen of db's connections.
func NewShared(db *gorm.DB, maxOpen int) Shared {
	inOneTrip := func(db *gorm.DB, work func(*postgres.Pipe) error) error {
		p := postgres.NewPipe(db)
		return cmp.Or(work(p), p.Flush())
	}
	return Shared{groupcommit.New(db, inOneTrip, maxOpen, func(p *postgres.Pipe, group []*request) error {
		keys := map[*config.Config][]models.RowKey{}
		for _, r := range group {
			keys[r.cfg] = append(keys[r.cfg], r.keys...)
		}
		found := map[*config.Config]mapping.Found{}
		for cfg := range keys {
			found[cfg] = read(p, cfg, keys[cfg])
		}
		for _, r := range group {
			r.found = found[r.cfg]
		}
		return nil
	})}
}

// Loader is the function of that name, for one of many.
func (s Shared) Loader(ctx context.Context, cfg *config.Config) mapping.Loader {
	return func(keys []models.RowKey) (mapping.Found, error) {
		r := &request{cfg: cfg, keys: keys}
		err := s.trips.Commit(ctx, r)
		return r.found, err
	}
}

// read gives what is filled in when the pipe is flushed.
func read(p *postgres.Pipe, cfg *config.Config, keys []models.RowKey) mapping.Found {
	found := make(mapping.Found, len(keys))
	var keyed, others asked
	for _, key := range keys {
		if _, seen := found[key]; seen {
			continue
		}
		if found[key] = nil; cfg.ByKey(key) {
			keyed.add(key)
		} else {
			others.add(key)
		}
	}
	if len(keyed.keys) > 0 {
		p.Queue(byKey, keyed.tables, keyed.values).Query(keyed.into(found, cfg))
	}
	if len(others.keys) > 0 {
		p.Queue(allowBitmaps)
		p.Queue(byColumn, others.tables, others.values, others.columns).Query(others.into(found, cfg))
	}
	return found
}

// asked is some keys, also by the column.
type asked struct {
	keys                    []models.RowKey
	tables, columns, values []string
}

func (a *asked) add(key models.RowKey) {
	a.keys, a.tables = append(a.keys, key), append(a.tables, key.Table)
	a.columns, a.values = append(a.columns, key.Column), append(a.values, key.Value)
}

func (a *asked) into(found mapping.Found, cfg *config.Config) func(pgx.Rows) error {
	return func(stored pgx.Rows) error {
		var (
			place int
			key   string
			cells []byte
		)
		_, err := pgx.ForEachRow(stored, []any{&place, &key, &cells}, func() error {
			decoded, err := mapping.DecodeJSON(cells)
			wanted := a.keys[place-1]
			columns := cfg.Tables[wanted.Table].Columns
			row, isRow := decoded.(mapping.Row)
			if !isRow {
				return err
			}
			maps.DeleteFunc(row, func(column string, _ any) bool { return !slices.Contains(columns, column) })
			row[columns[0]] = key
			for _, column := range columns {
				if row[column] == nil {
					row[column] = ""
				}
			}
			found[wanted] = append(found[wanted], row)
			return nil
		})
		return err
	}
}

// Reading is a reconciliation that can read tables, for one short stretch of work. It is nil if the config has no such one.
func Reading(db *gorm.DB, cfg *config.Config, name string) *config.Reconciliation {
	if cfg.Reconciliations[name] == nil {
		return nil
	}
	of := *cfg.Reconciliations[name]
	of.Rows = Remembering(db, cfg)
	return &of
}
