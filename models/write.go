package models

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

// A Write is a statement that changes many rows, with one array for each column. GORM
// would spell out every value, and so make a new statement to plan for each number of rows.
// The zero Write does nothing.
type Write struct {
	sql    string // with a ? for each array
	arrays []any
	err    error
}

// NewWrite is a Write in SQL, with no WITH of its own.
func NewWrite(sql string, arrays ...any) Write { return Write{sql: sql, arrays: arrays} }

// Save sends writes as one statement, which costs one trip to the database.
// So none of them sees another's rows, and no two may change the same row.
func Save(tx *gorm.DB, writes ...Write) error {
	var parts []string
	var arrays []any
	for i, w := range writes {
		if w.err != nil {
			return w.err
		}
		if w.sql == "" {
			continue
		}
		pieces := strings.Split(w.sql, "?")
		for n := range w.arrays {
			pieces[n] += "$" + strconv.Itoa(len(arrays)+n+1)
		}
		parts, arrays = append(parts, fmt.Sprintf("write%d AS (%s)", i, strings.Join(pieces, ""))), append(arrays, w.arrays...)
	}
	if len(parts) == 0 {
		return nil
	}
	_, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, "WITH "+strings.Join(parts, ", ")+" SELECT", arrays...)
	return err
}

// Insert writes new rows. An id that is left at zero is drawn by the database, and not read back.
func Insert[R any](rows []*R) Write { return write(rows, nil, table.insert) }

// InsertNew is Insert, less the rows that are there already.
func InsertNew[R any](rows []*R) Write {
	return write(rows, nil, func(t table) string { return t.insert() + " ON CONFLICT DO NOTHING" })
}

// Put writes rows whole, in place of any that have their primary keys.
func Put[R any](rows []*R) Write {
	return write(rows, nil, func(t table) string {
		return t.insert() + " ON CONFLICT (" + list(t.keys, "%s", ", ") + ") DO UPDATE SET " + list(t.others, "%s = excluded.%[1]s", ", ")
	})
}

// Update writes rows that exist, but for the fields that are named as fixed.
func Update[R any](rows []*R, fixed ...string) Write {
	return write(rows, fixed, func(t table) string {
		return "UPDATE " + t.name + " SET " + list(t.others, "%s = given.%[1]s", ", ") + " FROM (" + t.given + ") AS given WHERE " +
			list(t.keys, t.name+".%s = given.%[1]s", " AND ")
	})
}

// table is the parts of a statement.
type table struct {
	name                  string
	columns, keys, others []string
	given                 string // a query that gives the rows
}

func (t table) insert() string {
	return "INSERT INTO " + t.name + " (" + strings.Join(t.columns, ", ") + ") " + t.given
}

func list(columns []string, format, separator string) string {
	items := make([]string, len(columns))
	for i, column := range columns {
		items[i] = fmt.Sprintf(format, column)
	}
	return strings.Join(items, separator)
}

var schemas sync.Map

func write[R any](rows []*R, fixed []string, statement func(table) string) Write {
	if len(rows) == 0 {
		return Write{}
	}
	s, err := schema.Parse(rows[0], &schemas, schema.NamingStrategy{})
	if err != nil {
		return Write{err: err}
	}
	t := table{name: s.Table}
	var arrays []any
	var parameters, selected []string
	values := make([]reflect.Value, len(rows))
	for _, field := range s.Fields {
		for i, row := range rows {
			values[i] = reflect.ValueOf(row).Elem().FieldByIndex(field.StructField.Index)
		}
		if !field.Creatable || field.AutoIncrement && values[0].IsZero() || slices.Contains(fixed, field.Name) {
			continue
		}
		array, kind, cast := arrayOf(field, values)
		name := `"` + field.DBName + `"`
		arrays, t.columns = append(arrays, array), append(t.columns, name)
		parameters, selected = append(parameters, "?::"+kind+"[]"), append(selected, name+cast)
		if field.PrimaryKey {
			t.keys = append(t.keys, name)
		} else {
			t.others = append(t.others, name)
		}
	}
	t.given = "SELECT " + strings.Join(selected, ", ") + " FROM unnest(" + strings.Join(parameters, ", ") + ") AS unnested(" + strings.Join(t.columns, ", ") + ")"
	return NewWrite(statement(t), arrays...)
}
