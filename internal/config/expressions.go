package config

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"relevo/internal/config/mapping"
)

// definitions takes the jq that every expression may call.
func (l *loader) definitions(v value) {
	defs := v.written()
	if _, err := l.compiler.Expr(defs+"\n.", nil); err != nil {
		v.fail("must be jq definitions, each ending in a semicolon: %v", err)
		return
	}
	l.compiler.Defs = defs
}

// compiled reads an expression or a template. It is nil if there is none.
func compiled[T any](v value, scope mapping.Scope, compile func(string, mapping.Scope) (*T, error)) *T {
	if v.written(); v.kind != scalar {
		return nil
	}
	result, err := compile(v.spelling, scope)
	switch {
	case err == nil:
		return result
	case strings.HasPrefix(err.Error(), "variable not defined"):
		v.fail("%v; here there are %s", err, strings.Join(scope.Named(), ", "))
	default:
		v.fail("%v", err)
	}
	return nil
}

func (v value) expr(scope mapping.Scope) *mapping.Expr { return compiled(v, scope, v.compiler.Expr) }

func (v value) xml(scope mapping.Scope) *mapping.XML { return compiled(v, scope, v.compiler.XML) }

func (v value) template(scope mapping.Scope) *mapping.Template {
	return compiled(v, scope, v.compiler.Template)
}

// or stands in for what the file leaves out.
func (v value) or(fallbacks ...string) value {
	for _, fallback := range fallbacks {
		if !v.set() && fallback != "" {
			v.kind, v.spelling = scalar, fallback
		}
	}
	return v
}

// orList is or for a list.
func (v value) orList(fallback []string) value {
	if !v.set() {
		v.kind = list
		for _, item := range fallback {
			v.children = append(v.children, node{kind: scalar, line: v.line, spelling: item})
		}
	}
	return v
}

func (v value) exprs(scope mapping.Scope) (exprs []*mapping.Expr) {
	for _, item := range v.items() {
		exprs = append(exprs, item.expr(scope))
	}
	return exprs
}

// paths joins a list of jq paths into one expression, each inside wrap. It is
// nil for an empty list.
func (v value) paths(wrap string, scope mapping.Scope) *mapping.Expr {
	var paths []string
	for _, item := range v.items() {
		if item.expr(scope) != nil {
			paths = append(paths, "("+item.spelling+")?")
		}
	}
	if len(paths) == 0 {
		return nil
	}
	v.kind, v.spelling = scalar, wrap+"("+strings.Join(paths, ", ")+")"
	return v.expr(scope)
}

// Field is a named template: a header, or a query's parameter.
type Field struct {
	Name  string
	Value *mapping.Template
}

func (v value) fields(scope mapping.Scope) (fields []Field) {
	for _, member := range v.members() {
		if template := member.template(scope); template != nil {
			fields = append(fields, Field{member.key, template})
		}
	}
	return fields
}

// managedHeaders are those that only Relevo may set.
var managedHeaders = []string{"host", "content-length", "transfer-encoding", "connection"}

func (v value) headers(scope mapping.Scope) []Field {
	for _, member := range v.members() {
		name := member
		name.kind, name.spelling = scalar, member.key
		if slices.Contains(managedHeaders, strings.ToLower(name.headerName(""))) {
			member.fail("this header is set by Relevo")
		}
	}
	return v.fields(scope)
}

// schema reads a JSON Schema, inline or from the file that v names.
func (v value) schema() *mapping.Schema {
	if !v.set() {
		return nil
	}
	document := v.asJSON()
	if v.kind == scalar && !v.plain {
		text, err := v.readFile(v.text(""))
		if err == nil {
			document, err = mapping.DecodeJSON([]byte(text))
		}
		if err != nil {
			v.fail("%v", err)
			return nil
		}
		v.included = append(v.included, Included{filepath.Base(v.text("")), text, true})
	}
	schema, err := mapping.NewSchema(document)
	if err != nil {
		v.fail("this is not a valid JSON Schema: %v", err)
		return nil
	}
	return schema
}

func (n node) asJSON() any {
	switch n.kind {
	case absent:
		return nil
	case list:
		items := make([]any, len(n.children))
		for i, child := range n.children {
			items[i] = child.asJSON()
		}
		return items
	case mapped:
		object := make(map[string]any, len(n.children))
		for _, child := range n.children {
			object[child.key] = child.asJSON()
		}
		return object
	}
	if lower := []byte(strings.ToLower(n.spelling)); n.plain && json.Valid(lower) {
		literal, _ := mapping.DecodeJSON(lower)
		return literal
	}
	return n.spelling
}
