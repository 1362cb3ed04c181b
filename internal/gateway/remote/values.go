package remote

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"relevo/internal/config/mapping"
	"relevo/models"
)

// Every value in a request comes through this file, which keeps it inside its quotes and takes out what jq has made of secrets.

// pieces fills a template's holes, with no escaping yet for the place where they land.
func (b *builder) pieces(t *mapping.Template, input any, at field, in place) ([]mapping.Piece, *models.Reason) {
	pieces, why := t.Pieces(input, b.vars)
	if why != nil {
		return nil, why
	}
	at.address = b.address
	guarded := slices.Clone(pieces)
	for _, section := range sectionsOf(pieces, at) {
		if why := b.guardSection(section, guarded, input); why != nil {
			return nil, why
		}
	}
	for i, piece := range pieces {
		if piece.Hole == nil || strings.Trim(piece.Text, ".") == "" { // a path must see these as they are
			continue
		}
		run := b.rerun(piece.Hole, input)
		if run == nil || run.isPlain(piece.Text, mapping.TextOf(run.decoy)) {
			continue
		}
		if guarded[i].Text != piece.Text {
			return nil, quoteUnsafe(piece.Hole)
		}
		guarded[i].Text = b.markDerived(run, nil, piece.Text, in)
	}
	return guarded, nil
}

// A section is a run of pieces in one language: a whole template, or one parameter of a path that has a query.
type section struct {
	field
	pieces  []mapping.Piece
	indexes []int // of the pieces, in their template
}

func sectionsOf(pieces []mapping.Piece, at field) []*section {
	last := &section{field: at}
	sections := []*section{last}
	for i, piece := range pieces {
		texts := []string{piece.Text}
		isPath := at.name == "" && !at.inBody && piece.Origin != mapping.Picked
		if isPath {
			texts = strings.Split(strings.ReplaceAll(piece.Text, "?", "&"), "&")
		}
		for n, text := range texts {
			if plain, err := url.PathUnescape(text); isPath && err == nil {
				text = plain
			}
			if n > 0 {
				last = &section{field: at}
				last.name, text, _ = strings.Cut(strings.ReplaceAll(text, "+", " "), "=")
				sections = append(sections, last)
			}
			piece.Text = text
			last.pieces, last.indexes = append(last.pieces, piece), append(last.indexes, i)
		}
	}
	return sections
}

// guardSection writes the escaped values of a section's holes into guarded.
func (b *builder) guardSection(s *section, guarded []mapping.Piece, input any) *models.Reason {
	var texts []string
	var suspect *mapping.Expr
	for _, piece := range s.pieces {
		if piece.Hole.IsPath() && s.spills(strings.Join(texts, ""), piece.Text) {
			return quoteUnsafe(piece.Hole)
		}
		if piece.Hole != nil && suspect == nil && strings.ContainsAny(piece.Text, quotesAndBackslash) {
			suspect = piece.Hole
		}
		texts = append(texts, piece.Text)
	}
	if suspect == nil {
		return nil
	}
	text, safe := s.languageOf(strings.Join(texts, "")).guard(strings.Join(texts, between), func(chars string) (string, bool) {
		tagged := slices.Clone(texts)
		for i, piece := range s.pieces {
			if piece.Hole == nil || !strings.ContainsAny(piece.Text, quotesAndBackslash) {
				continue
			}
			if value := b.runTagged(piece.Hole, input, chars); value != nil {
				tagged[i] = mapping.TextOf(value)
			} else if chars == quotesAndBackslash {
				return "", false
			}
		}
		return strings.Join(tagged, between), true
	})
	escaped := strings.Split(text, between)
	if !safe || len(escaped) != len(texts) {
		return quoteUnsafe(suspect)
	}
	for i, piece := range s.pieces {
		if piece.Hole != nil {
			guarded[s.indexes[i]].Text = escaped[i]
		}
	}
	return nil
}

// runTagged gives null if the expression fails on tagged data.
func (b *builder) runTagged(expr *mapping.Expr, input any, chars string) any {
	vars := b.vars.Aside(chars)
	for name, value := range vars {
		if expr.Uses(name) && name != secretsName {
			vars[name] = mapping.Tag(value, chars)
		}
	}
	value, _ := expr.One(mapping.Tag(input, chars), vars)
	return value
}

func quoteUnsafe(expr *mapping.Expr) *models.Reason {
	return models.Because(models.QuoteUnsafe, "expression", expr.Source)
}

// A document is the result of a body's expression, on its way to being written.
type document struct {
	*builder
	expr   *mapping.Expr
	in     place
	rerun  *rerun         // nil if it has no secrets
	tagged map[string]any // the same result, by the characters that were tagged
	whole  bool           // a form whose very names come from secrets is one blank
	why    *models.Reason
}

// wholeForm is the mark of a form that is made when it is sent.
type wholeForm string

// document runs a body's expression. in is inJSON, or inQuery for a form.
func (b *builder) document(expr *mapping.Expr, in place) (any, *models.Reason) {
	value, why := expr.One(b.input, b.vars)
	if why != nil || value == nil {
		return nil, why
	}
	d := &document{builder: b, expr: expr, in: in, rerun: b.rerun(expr, b.input), tagged: map[string]any{}}
	guarded := d.guard(value, nil, "")
	if d.rerun != nil && d.why == nil {
		guarded = d.hideDerived(value, guarded, nil)
	}
	if _, isObject := value.(map[string]any); d.whole && isObject {
		if !mapping.Same(value, d.guard(value, nil, "")) {
			return nil, quoteUnsafe(expr)
		}
		return wholeForm(d.markDerived(d.rerun, nil, value, inForm)), d.why
	}
	return guarded, d.why
}

// guard gives the value as it is, or a copy, whose queries are safe. name is that of the member that it is, or is in.
func (d *document) guard(value any, path []any, name string) any {
	if !hasQuotes(value) {
		return value
	}
	text, isText := value.(string)
	if !isText {
		return mapMembers(value, func(key, member any) any {
			if own, isName := key.(string); isName {
				return d.guard(member, append(path, key), own)
			}
			return d.guard(member, append(path, key), name)
		})
	}
	at := field{name: name, inBody: true, address: d.address}
	text, safe := at.languageOf(text).guard(text, func(chars string) (string, bool) {
		if _, ran := d.tagged[chars]; !ran {
			d.tagged[chars] = d.runTagged(d.expr, d.input, chars)
		}
		tagged, isText := memberAt(d.tagged[chars], path).(string)
		return tagged, isText
	})
	if !safe {
		d.why = quoteUnsafe(d.expr)
	}
	return text
}

func hasQuotes(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.ContainsAny(value, `'"`)
	case []any:
		return slices.ContainsFunc(value, hasQuotes)
	case map[string]any:
		for _, member := range value {
			if hasQuotes(member) {
				return true
			}
		}
	}
	return false
}

// hideDerived puts a mark in the place of each smallest part that comes out otherwise with decoys.
func (d *document) hideDerived(value, guarded any, path []any) any {
	decoy := memberAt(d.rerun.decoy, path)
	if sameShape(value, decoy) {
		return mapMembers(value, func(key, member any) any {
			return d.hideDerived(member, memberAt(guarded, []any{key}), append(path, key))
		})
	}
	if d.rerun.isPlain(value, decoy) {
		return guarded
	}
	if !mapping.Same(value, guarded) {
		d.why = quoteUnsafe(d.expr) // it will be made again when it is sent, with nothing escaped
	}
	switch value.(type) {
	case nil, []any, map[string]any:
		d.whole = d.whole || d.in == inQuery
	}
	return d.markDerived(d.rerun, path, value, d.in)
}

// mapMembers returns a copy of an object or a list with each member changed, and any other value as it is.
func mapMembers(value any, change func(key, member any) any) any {
	switch value := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) { // so that blanks are made in one order
			object[key] = change(key, value[key])
		}
		return object
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = change(i, item)
		}
		return list
	}
	return value
}

// memberAt follows names and indexes. It gives null where the way ends.
func memberAt(value any, path []any) any {
	for _, key := range path {
		list, _ := value.([]any)
		if index, isIndex := key.(int); isIndex && index < len(list) {
			value = list[index]
		} else {
			value = mapping.At(value, mapping.TextOf(key))
		}
	}
	return value
}

// sameShape reports whether two values are objects with the same names, or lists of one length.
func sameShape(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		other, isObject := b.(map[string]any)
		return isObject && maps.EqualFunc(a, other, func(_, _ any) bool { return true })
	case []any:
		other, isList := b.([]any)
		return isList && len(a) == len(other)
	}
	return false
}
