package models

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The most bytes that a table's texts may have.
const (
	LongestRowKey = 200
	LongestCell   = 500
)

// Why a mapping could not read a table.
const (
	NoRow       Code = "no_row"       // table, column, got
	SeveralRows Code = "several_rows" // table, column, got
	RowsUnread  Code = "rows_unread"  // they have yet to be loaded, or the database failed
	FieldFailed Code = "field_failed" // name, item, expression: one of a step's `fields` has failed
)

// RowKey is what a mapping asks a table for. Column is empty if Value is the row's key.
type RowKey struct {
	Table  string
	Column string
	Value  string
}

// AwaitedRow is a row that a dead letter waits for. It is kept only while the letter may be replayed.
type AwaitedRow struct {
	RowKey
	Shown string // Value, masked
	Tag   string // stands for the RowKey in forms and addresses
}

// CellText is a text as tables keep and compare it: the spaces around it don't count, nor how its accents are encoded.
func CellText(text string) string {
	if !strings.ContainsFunc(text, func(char rune) bool { return char <= ' ' || char > '~' }) {
		return text
	}
	isSpace := func(char rune) bool { return unicode.IsSpace(char) || char == '\ufeff' || char == '\u200b' }
	return norm.NFC.String(Clean(strings.ReplaceAll(strings.TrimFunc(text, isSpace), "\u00a0", " ")))
}
