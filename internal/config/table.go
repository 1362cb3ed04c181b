package config

import (
	"slices"
	"strings"

	"relevo/internal/config/mapping"
	"relevo/models"
)

const (
	mostColumns       = 30
	longestColumnName = 64
)

// Table is rows that staff keep and mappings read.
type Table struct {
	Name    string
	Label   Label
	Columns []string    // the first is the key
	Edit    models.Role // who may change its rows
}

// Key is the column that tells one row from another.
func (t *Table) Key() string { return t.Columns[0] }

// readTables comes before any expression, since those are checked against them.
func (c *Config) readTables(v value) {
	c.Tables, v.compiler.Tables = named(v, readTable), mapping.Columns{}
	for name, table := range c.Tables {
		v.compiler.Tables[name] = table.Columns
	}
}

func readTable(o *object) *Table {
	t := &Table{Name: o.key, Label: o.get("label").label(), Edit: choice(o.get("edit"), models.Manager, models.Support, models.Admin)}
	columns := o.need("columns", "their names, the key first, such as [sku, item]")
	for _, item := range columns.items() {
		name := models.CellText(item.text(""))
		switch {
		case name == "" || len(name) > longestColumnName || strings.ContainsAny(name, ":\n"):
			item.fail("a column's name has 1 to %d characters, and no colon", longestColumnName)
		case slices.ContainsFunc(t.Columns, func(other string) bool { return strings.EqualFold(other, name) }):
			item.fail("this table already has a column %q", name)
		}
		t.Columns = append(t.Columns, name)
	}
	if columns.set() && (len(t.Columns) == 0 || len(t.Columns) > mostColumns) {
		columns.fail("needs 1 to %d columns", mostColumns)
	}
	return t
}

// withTables is a scope whose expressions may also read tables.
func withTables(scope mapping.Scope) mapping.Scope {
	return append(slices.Clone(scope), mapping.TablesVar)
}

// ByKey reports whether a row is asked for by its table's key, and not by another column.
func (c *Config) ByKey(key models.RowKey) bool {
	return key.Column == "" || key.Column == c.Tables[key.Table].Key()
}
