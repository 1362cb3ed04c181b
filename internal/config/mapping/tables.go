package mapping

import (
	"bytes"
	"maps"
	"net/url"
	"slices"
	"strings"

	"relevo/models"
)

// TablesVar in a Scope lets its expressions read tables. Its value in Vars is a Tables.
const TablesVar = "$_tables"

// Row is a table's row as jq sees it: a text for each column.
type Row = map[string]any

// Found has the rows for each key that was asked for. Two are enough to tell that there are several.
type Found map[models.RowKey][]Row

// A Loader reads rows. A key that it leaves out has none, and a nil one has none at all.
type Loader func(keys []models.RowKey) (Found, error)

// Rows are those that have been read so far.
type Rows struct {
	Remembered func(models.RowKey) []Row // if set, it gives some that need not be read
	found      Found
	reads      int
}

func (r *Rows) of(key models.RowKey) (rows []Row, read bool) {
	if rows, read = r.found[key]; !read && r.Remembered != nil {
		rows = r.Remembered(key)
	}
	return rows, read || rows != nil
}

// Read adds the rows of some keys.
func (r *Rows) Read(load Loader, keys []models.RowKey) (err error) {
	var found Found
	if load != nil {
		if found, err = load(keys); err != nil {
			return err
		}
	}
	r.reads++
	if r.found == nil && !slices.ContainsFunc(keys, func(key models.RowKey) bool { return found[key] == nil }) {
		r.found = found
		return nil
	}
	all := make(Found, len(r.found)+len(keys)) // the first may be others' too
	maps.Copy(all, r.found)
	for _, key := range keys {
		all[key] = found[key]
	}
	r.found = all
	return nil
}

// Tables is what some expressions know of the tables, and what they have asked of them. It serves one goroutine.
type Tables struct {
	*Asked
	rows   *Rows
	loads  bool
	load   Loader
	pinned string
	tags   string
}

// Asked is what expressions have asked of the tables.
type Asked struct {
	// Unread has the keys whose rows are not among those read. While it has any, no result counts.
	Unread  []models.RowKey
	Missing []models.RowKey
	Used    []UsedRow
}

// UsedRow is a row as a request was built with it. Row is nil where a default stood in.
type UsedRow struct {
	models.RowKey
	Row Row
}

// Tables has expressions go by these rows, and note the others in Unread.
func (r Rows) Tables() Tables { return Tables{Asked: &Asked{}, rows: &r} }

// Tables has expressions read the rows that they need.
func (load Loader) Tables() Tables {
	return Tables{Asked: &Asked{}, rows: &Rows{}, loads: true, load: load}
}

// Pinned lays the rows that EncodeUsed has written over those of today.
func (t Tables) Pinned(used string) Tables {
	t.pinned = used
	return t
}

// StillHas reports whether the rows that EncodeUsed has written are as they were.
func (t Tables) StillHas(used string) bool {
	same := true
	for _, was := range DecodeUsed(used) {
		rows, read := t.rows.of(was.RowKey)
		if !read {
			t.Unread = append(t.Unread, was.RowKey)
		}
		same = same && len(rows) < 2 && maps.Equal(append(rows, nil)[0], was.Row)
	}
	return same
}

// Aside is the variables for a second run on altered data, which leaves no trace in what has been Asked.
// The rows have tags around each of chars, as Tag puts them.
func (v Vars) Aside(chars string) Vars {
	tables, has := v[TablesVar].(Tables)
	if !has {
		return maps.Clone(v)
	}
	tables.Asked, tables.tags = &Asked{}, chars
	return v.With(TablesVar, tables)
}

// EncodeUsed writes rows down, each once, as in "skus,,A,item=4,sku=A skus,,B". One text with
// nothing to escape costs a busy database far less than objects would.
func EncodeUsed(used []UsedRow) string {
	var text []byte
	var columns []string
	add := func(before byte, part string) { text = append(append(text, before), url.QueryEscape(part)...) }
	seen := make(map[models.RowKey]bool, len(used))
	for _, u := range used {
		if seen[u.RowKey] {
			continue
		}
		seen[u.RowKey] = true
		add(' ', u.Table)
		add(',', u.Column)
		add(',', u.Value)
		columns = slices.AppendSeq(columns[:0], maps.Keys(u.Row))
		slices.Sort(columns)
		for _, column := range columns {
			add(',', column)
			add('=', TextOf(u.Row[column]))
		}
	}
	return string(bytes.TrimSpace(text))
}

// DecodeUsed reads what EncodeUsed wrote.
func DecodeUsed(text string) (used []UsedRow) {
	plain := func(part string) string {
		part, _ = url.QueryUnescape(part) // we escaped it
		return part
	}
	for row := range strings.FieldsSeq(text) {
		parts := strings.Split(row, ",")
		u := UsedRow{RowKey: models.RowKey{Table: plain(parts[0]), Column: plain(parts[1]), Value: plain(parts[2])}}
		if len(parts) > 3 {
			u.Row = Row{}
		}
		for _, cell := range parts[3:] {
			column, value, _ := strings.Cut(cell, "=")
			u.Row[plain(column)] = plain(value)
		}
		used = append(used, u)
	}
	return used
}

// mostMissing bounds the values that one dead letter names.
const mostMissing = 20

func (a *Asked) noteMissing(keys []models.RowKey) {
	for _, key := range keys {
		if len(a.Missing) < mostMissing && !slices.Contains(a.Missing, key) {
			a.Missing = append(a.Missing, key)
		}
	}
}

// LacksRows reports whether it is worth going on after a failure, to learn of all the rows at once.
func LacksRows(why *models.Reason) bool { return why.Has(models.NoRow, models.RowsUnread) }
