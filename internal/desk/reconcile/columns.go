package reconcile

import (
	"regexp"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/sheet"
)

var (
	// A field of the input, as .name, ."a name" or .["a name"]; or else a string, which is passed over.
	fieldShape = regexp.MustCompile(`(?:^|[^\w\])"$.])\.(?:([A-Za-z_]\w*)|\[?"((?:[^"\\]|\\.)*)")|"(?:[^"\\]|\\[^(])*"`)
	// A field of a table's row is none of the file's.
	ofTableRow = regexp.MustCompile(`\btable(?:_by)?\([^()]*\)\s*\|\s*\.\w+`)
	// An expression that takes a cell apart itself gets it as it was written.
	ownParsing = regexp.MustCompile(`\b(?:g?sub|split|splits|strptime|capture|[lr]trimstr)\b|\[\d*:\d*\]`)
)

// wantedOf reads the columns that a file must have from the copy's expressions.
func wantedOf(of *config.Reconciliation) sheet.Wanted {
	wanted := sheet.Wanted{Decimal: of.Copy.Upload.Decimal, Dates: of.Copy.Upload.Dates}
	add := func(expr *mapping.Expr, kind sheet.Kind, optional bool) {
		if expr == nil {
			return
		}
		var names []string
		for _, m := range fieldShape.FindAllStringSubmatch(ofTableRow.ReplaceAllString(expr.Source, " "), -1) {
			if name := m[1] + m[2]; name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		for i, name := range names {
			column := sheet.Column{Name: name, Kind: kind, Optional: optional || strings.Contains(expr.Source, "//")}
			if kind != sheet.Key && (ownParsing.MatchString(expr.Source) || i > 0 && !isOperand(expr.Source, name)) {
				column.Kind = sheet.Text
			}
			if at := slices.IndexFunc(wanted.Columns, func(c sheet.Column) bool { return c.Name == name }); at < 0 {
				wanted.Columns = append(wanted.Columns, column)
			} else if wanted.Columns[at].Kind == sheet.Text {
				wanted.Columns[at].Kind = column.Kind
			}
		}
	}
	add(of.Copy.Key, sheet.Key, false)
	for _, fact := range of.Facts {
		add(of.Copy.Fields[fact.Name], map[config.As]sheet.Kind{config.AsMoney: sheet.Number, config.AsNumber: sheet.Number, config.AsTime: sheet.Date}[fact.As], false)
	}
	add(of.Copy.UpdatedAt, sheet.Date, true)
	add(of.Copy.When, sheet.Text, false)
	for _, fix := range of.Fixes {
		for _, expr := range []*mapping.Expr{fix.Event, fix.AutoWhen} {
			if expr != nil {
				add(&mapping.Expr{Source: strings.ReplaceAll(expr.Source, "$copy", " ")}, sheet.Text, true)
			}
		}
	}
	return wanted
}

// isOperand tells a second amount, as in .debit // .credit or .net | money_add($row.tax), from a currency or a flag.
func isOperand(source, name string) bool {
	name = regexp.QuoteMeta(name)
	return regexp.MustCompile(name + `["\]]*\s*\|\s*(?:tonumber|money)\b|//[\s(]*\.\[?"?` + name + `(?:"|\b)`).MatchString(source)
}
