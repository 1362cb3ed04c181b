package config

import (
	"cmp"
	"slices"

	"relevo/internal/config/mapping"
)

// Tests reports whether a flow decides anything by a field of its events.
func (f *Flow) Tests(field string) bool {
	return f.When.Reads(field) || slices.ContainsFunc(f.Steps, func(s *Step) bool {
		return s.When.Reads(field) || s.Each.Tests(field) ||
			slices.ContainsFunc(s.Request.Exprs(), func(e *mapping.Expr) bool { return e.Tests(field) })
	})
}

func (r *Request) reads(field string) bool {
	return slices.ContainsFunc(r.Exprs(), func(e *mapping.Expr) bool { return e.Reads(field) })
}

// Exprs are all the jq that a request is built from.
func (r *Request) Exprs() []*mapping.Expr {
	exprs := slices.Concat(r.Path.Exprs(), []*mapping.Expr{r.JSON, r.Form}, r.XML.Exprs())
	for _, field := range slices.Concat(r.Query, r.Headers) {
		exprs = append(exprs, field.Value.Exprs()...)
	}
	if soap := r.SOAP; soap != nil {
		exprs = slices.Concat(exprs, soap.Header.Exprs(), soap.Body.Exprs(), soap.Password.Exprs())
	}
	return slices.DeleteFunc(exprs, func(e *mapping.Expr) bool { return e == nil })
}

func (s *Step) noteTables() {
	exprs := append(s.Request.Exprs(), s.Once.Exprs()...)
	for _, get := range cmp.Or(s.Lookup, &Lookup{}).Gets {
		exprs = append(exprs, get.Request.Exprs()...)
	}
	s.ReadsTables = slices.ContainsFunc(exprs, (*mapping.Expr).ReadsTables)
}
