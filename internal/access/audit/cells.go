package audit

import (
	"strings"

	"relevo/internal/access/mask"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// Cells writes down a table's row that is added or removed, or its key and what has changed in it. It has a line for each column.
func Cells(columns, was, now []string) string {
	var lines []string
	for i, column := range columns {
		var text string
		switch {
		case now == nil:
			text = was[i]
		case was == nil, i == 0:
			text = now[i]
		case was[i] != now[i]:
			text = was[i] + " → " + now[i]
		}
		if text != "" {
			lines = append(lines, column+": "+strings.ReplaceAll(text, "\n", " "))
		}
	}
	return strings.Join(lines, "\n")
}

// maskCells masks what Cells wrote as the table's page does.
func maskCells(text string) string {
	lines, row := strings.Split(text, "\n"), map[string]any{}
	for i, line := range lines {
		column, cell, _ := strings.Cut(line, ": ")
		lines[i], row[column] = column, cell
	}
	masked := new(mask.Masker).Value(row)
	for i, column := range lines {
		lines[i] += ": " + mapping.TextOf(mapping.At(masked, column))
	}
	return strings.Join(lines, "\n")
}

// hasCells reports whether a record's reason is what Cells wrote, and not a person's words.
func hasCells(record *models.AuditRecord) bool {
	return strings.HasPrefix(record.Action, "table.") && record.Action != "table.upload"
}
