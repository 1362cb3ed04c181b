package mapping

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"

	"relevo/models"
)

// Field is a part of a body that is written field by field. With none of Value, Members and Items, it is null.
type Field struct {
	Name    string
	Each    *Expr // makes a list, which has the rest of the field once for each result
	Value   *Expr
	Members []Field // of an object
	Items   []Field // of a list that is written out
}

// Fields compiles a body to the expression that would have been written for it.
func (c Compiler) Fields(body Field, scope Scope) (*Expr, error) {
	e, err := c.Expr(body.source(), scope)
	if err != nil {
		return nil, err
	}
	e.body = &body
	return e, nil
}

// plainLookup gives one value or fails the run, so it needs no guard.
var plainLookup = regexp.MustCompile(`^(\.\w+)+\s*\|\s*table\("[\w.-]+"\)\.\w+$`)

func (f Field) source() string {
	var parts []string
	source := "null"
	switch {
	case f.Value.IsPath():
		source = f.Value.Source
	case f.Value != nil && plainLookup.MatchString(f.Value.Source):
		source = "(" + f.Value.Source + ")"
	case f.Value != nil: // left bare, one that gave nothing would take its whole line away
		source = "([" + enclosed(f.Value) + "] | _one)"
	case f.Members != nil:
		for _, member := range f.Members {
			parts = append(parts, string(Encode(member.Name))+": "+member.source())
		}
		source = "{" + strings.Join(parts, ", ") + "}"
	case f.Items != nil:
		for _, item := range f.Items {
			parts = append(parts, item.source())
		}
		source = "[" + strings.Join(parts, ", ") + "]"
	}
	if f.Each != nil {
		return "[(" + enclosed(f.Each) + ") | " + source + "]"
	}
	return source
}

// enclosed keeps a comment at an expression's end from swallowing what follows.
func enclosed(e *Expr) string {
	if strings.Contains(e.Source, "#") {
		return e.Source + "\n"
	}
	return e.Source
}

var oneFunction = gojq.WithFunction("_one", 0, 0, func(input any, _ []any) any {
	results, _ := input.([]any)
	if len(results) > 1 {
		return fmt.Errorf("it gave %d values where one is needed", len(results))
	}
	return append(results, nil)[0]
})

// blame runs the fields of a body that has failed one by one, and names the first that fails. item counts from 1.
func (f Field) blame(name, item string, input any, vars Vars) *models.Reason {
	failed := func(e *Expr, why *models.Reason) *models.Reason {
		return models.Because(models.FieldFailed, "name", name, "item", item, "expression", e.Source).After(why)
	}
	if each := f.Each; each != nil {
		inputs, why := each.All(input, vars)
		if why != nil {
			return failed(each, why)
		}
		f.Each = nil
		for i := 0; i < len(inputs) && why == nil; i++ {
			why = f.blame(name, strconv.Itoa(i+1), inputs[i], vars)
		}
		return why
	}
	if _, why := f.Value.One(input, vars); why != nil {
		return failed(f.Value, why)
	}
	for i, part := range slices.Concat(f.Members, f.Items) {
		if why := part.blame(strings.TrimPrefix(name+"."+cmp.Or(part.Name, strconv.Itoa(i+1)), "."), item, input, vars); why != nil {
			return why
		}
	}
	return nil
}
