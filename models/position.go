package models

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"
)

// Position is an event's place among those of its entity.
type Position struct {
	Sequence decimal.NullDecimal
	Ties     Ties
	Arrival  EventID
}

// Compare orders two events by sequence, then by tie-breaks, then by arrival.
// What one of them lacks, or counts on another scale, decides nothing.
func (p Position) Compare(other Position) int {
	if p.Scale() != NoScale && p.Scale() == other.Scale() {
		if order := cmp.Or(p.Sequence.Decimal.Cmp(other.Sequence.Decimal), p.Ties.compare(other.Ties)); order != 0 {
			return order
		}
	}
	return cmp.Compare(p.Arrival, other.Arrival)
}

// Scale is what a sequence counts. It is told by size, since senders spell a time as a number too.
type Scale int

// The scales.
const (
	NoScale Scale = iota - 1
	Revisions
	Seconds      // since 1970, from 1973 on
	Milliseconds // or anything finer
)

var leastSeconds, leastMilliseconds = decimal.New(1, 8), decimal.New(1, 11)

// ScaleSQL is Position.Scale for a row's sequence.
const ScaleSQL = `coalesce(width_bucket(sequence, '{1e8, 1e11}'::numeric[]), -1)`

// Scale is that of the position's sequence.
func (p Position) Scale() Scale {
	switch {
	case !p.Sequence.Valid:
		return NoScale
	case p.Sequence.Decimal.LessThan(leastSeconds):
		return Revisions
	case p.Sequence.Decimal.LessThan(leastMilliseconds):
		return Seconds
	}
	return Milliseconds
}

// Ties are the values that order events of one sequence, weightiest first. It is a PostgreSQL numeric array.
type Ties []decimal.NullDecimal

func (t Ties) compare(other Ties) int {
	for i := range min(len(t), len(other)) {
		if t[i].Valid && other[i].Valid && !t[i].Decimal.Equal(other[i].Decimal) {
			return t[i].Decimal.Cmp(other[i].Decimal)
		}
	}
	return 0
}

// Value writes the array literal.
func (t Ties) Value() (driver.Value, error) { return t.Literal(), nil }

// Literal is the array as PostgreSQL reads it.
func (t Ties) Literal() string {
	items := make([]string, len(t))
	for i, tie := range t {
		if items[i] = "NULL"; tie.Valid {
			items[i] = tie.Decimal.String()
		}
	}
	return "{" + strings.Join(items, ",") + "}"
}

// Scan reads the array literal.
func (t *Ties) Scan(stored any) error {
	literal, ok := stored.(string)
	if !ok {
		return fmt.Errorf("tie-breaks came as %T", stored)
	}
	*t = nil
	for item := range strings.FieldsFuncSeq(literal, func(char rune) bool { return strings.ContainsRune("{,}", char) }) {
		number, err := decimal.NewFromString(item)
		*t = append(*t, decimal.NullDecimal{Decimal: number, Valid: err == nil})
	}
	return nil
}

// DecimalText is a sequence as a parameter.
func DecimalText(d decimal.NullDecimal) *string {
	if !d.Valid {
		return nil
	}
	return new(d.Decimal.String())
}
