package audit

import (
	"strings"

	"relevo/internal/access/mask"
)

const becomes = " → "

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
			text = was[i] + becomes + now[i]
		}
		if text != "" {
			lines = append(lines, column+": "+strings.ReplaceAll(text, "\n", " "))
		}
	}
	return strings.Join(lines, "\n")
}

// maskCells masks what Cells wrote as the table's page does.
func maskCells(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if column, cells, isCell := strings.Cut(line, ": "); isCell {
			values := strings.Split(cells, becomes)
			for n := range values {
				values[n] = *new(mask.Masker).Field(column, &values[n])
			}
			lines[i] = column + ": " + strings.Join(values, becomes)
		}
	}
	return strings.Join(lines, "\n")
}
