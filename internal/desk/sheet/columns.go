package sheet

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"relevo/models"
)

// A message or a question lists no more than this of what may not even be a header.
const (
	mostListedColumns = 200
	longestColumnName = 80
)

// ColumnName is a header's cell as it is compared.
func ColumnName(cell string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(cell)), " "))
}

// header finds the first row that has the most of the wanted columns, or else the first of the widest.
func header(rows []Row, wanted Wanted) (at, matches int) {
	for i, row := range rows[:min(len(rows), titleRows)] {
		found := 0
		for _, column := range wanted.Columns {
			alias := wanted.Answers[askColumn+column.Name]
			if slices.ContainsFunc(row.Cells, func(cell string) bool {
				return ColumnName(cell) == column.Name || alias != "" && ColumnName(cell) == alias
			}) {
				found++
			}
		}
		if found > matches || matches == 0 && filled(row.Cells) > filled(rows[at].Cells) {
			at, matches = i, found
		}
	}
	return at, matches
}

// nameColumns gives each wanted column's name to one of the header's. It asks which where there is none, or two.
func (r *reading) nameColumns(cells []string) (names []string, why *models.Reason) {
	times := map[string]int{}
	for _, cell := range cells {
		name := models.Clip(ColumnName(cell), longestColumnName)
		if times[name]++; times[name] > 1 && name != "" {
			name += " (" + strconv.Itoa(times[name]) + ")"
		}
		names = append(names, name)
	}
	written := slices.Clone(names)
	for _, column := range r.Columns {
		if times[column.Name] == 1 || times[column.Name] == 0 && column.Optional {
			continue
		}
		choices := slices.DeleteFunc(slices.Clone(names[:min(len(names), mostListedColumns)]), func(name string) bool {
			if times[column.Name] > 1 {
				return name != column.Name && !strings.HasPrefix(name, column.Name+" (")
			}
			return name == "" || slices.ContainsFunc(r.Columns, func(other Column) bool { return other.Name == name })
		})
		answer := ""
		if len(choices) > 0 {
			answer = r.ask(askColumn+column.Name, choices...)
		}
		switch {
		case answer != "":
			if holder := slices.Index(names, column.Name); holder >= 0 && answer != column.Name {
				names[holder] += " (1)"
			}
			names[slices.Index(written, answer)] = column.Name
		case times[column.Name] > 1:
			return nil, models.Because(models.ColumnTwice, "column", column.Name)
		default:
			return nil, models.Because(models.ColumnMissing, "column", column.Name, "columns", models.Clip(strings.Join(written, ", "), 500))
		}
	}
	return names, nil
}

// askForDates offers the columns that hold dates, where the file could do without the one that is wanted.
func (r *reading) askForDates(t *Table, f file, first Row) {
	var choices []string
	for i, cell := range first.Cells[:min(len(first.Cells), len(t.Columns), mostListedColumns)] {
		isWanted := slices.ContainsFunc(r.Columns, func(c Column) bool { return c.Name == t.Columns[i] })
		if date, _ := spellDate(cell, "dmy", f.serial); date != "" && !isWanted && t.Columns[i] != "" {
			choices = append(choices, t.Columns[i])
		}
	}
	for _, column := range r.Columns {
		if column.Kind == Date && len(choices) > 0 && !slices.Contains(t.Columns, column.Name) {
			if at := slices.Index(t.Columns, r.put(Question{Topic: askColumn + column.Name, Choices: choices, Optional: true})); at >= 0 && t.Columns[at] != "" {
				t.Columns[at] = column.Name
			}
		}
	}
}
