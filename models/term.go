package models

import (
	"database/sql/driver"
	"strconv"
	"strings"
)

// EventTerms is what search finds one event by: its key, correlation id and links. Each is a keyed hash made
// by secret.Key.Term. An event of format 1 also has its entity's ids and personal values here.
type EventTerms struct {
	EventID EventID `gorm:"primaryKey;autoIncrement:false"`
	Terms   Terms   `gorm:"type:bigint[]"`
}

// LinkTerm is the text whose term finds the events that link to an entity.
func LinkTerm(entity string) string { return "link to " + entity }

// Terms is a PostgreSQL bigint array, as in `terms @> ?`.
type Terms []int64

// Value writes the array literal.
func (t Terms) Value() (driver.Value, error) { return t.Literal(), nil }

// Literal is the array as PostgreSQL reads it.
func (t Terms) Literal() string {
	items := make([]string, len(t))
	for i, term := range t {
		items[i] = strconv.FormatInt(term, 10)
	}
	return "{" + strings.Join(items, ",") + "}"
}
