package config

import "relevo/internal/config/mapping"

// body reads `fields`, which is `json` written field by field.
func (v value) body(scope mapping.Scope) *mapping.Expr {
	before := len(v.mistakes)
	body := v.part(scope)
	if v.kind != mapped {
		v.fail("must be a mapping from each field's name to its jq, such as `ref: .id`")
	}
	if len(v.mistakes) > before {
		return nil
	}
	expr, err := v.compiler.Fields(body, scope)
	if err != nil {
		v.fail("%v", err)
	}
	return expr
}

func (v value) part(scope mapping.Scope) (f mapping.Field) {
	switch {
	case v.kind == scalar:
		f.Value = v.expr(scope)
	case v.kind == list:
		f.Items = []mapping.Field{}
		for _, item := range v.items() {
			f.Items = append(f.Items, item.part(scope))
		}
	case v.member("each").set():
		v.object(func(o *object) {
			if f = o.get("fields").or(".").part(scope); f.Each != nil {
				o.get("fields").fail("give this list a field of its own")
			}
			f.Each = o.get("each").expr(scope)
		})
	case v.kind == mapped:
		f.Members = []mapping.Field{}
		for _, member := range v.members() {
			part := member.part(scope)
			part.Name = member.key
			f.Members = append(f.Members, part)
		}
	}
	return f
}
