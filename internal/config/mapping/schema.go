package mapping

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"relevo/models"
)

// Schema is a compiled JSON Schema. A nil one accepts anything.
type Schema struct {
	Document any
	compiled *jsonschema.Schema
}

// NewSchema compiles a schema, which may refer only to its own parts.
func NewSchema(document any) (*Schema, error) {
	const address = "relevo:schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(nil)
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.AssertFormat()
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(address)
	return &Schema{document, compiled}, err
}

// Check names the first field that breaks the schema, what was expected and what came.
func (s *Schema) Check(value any) *models.Reason {
	if s == nil {
		return nil
	}
	failure, broken := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(value))
	if !broken {
		return nil
	}
	for len(failure.Causes) > 0 {
		// Properties are checked in no fixed order, and one fault should have one wording.
		failure = slices.MinFunc(failure.Causes, func(a, b *jsonschema.ValidationError) int {
			return slices.Compare(a.InstanceLocation, b.InstanceLocation)
		})
	}

	field, got := locate(value, failure.InstanceLocation)
	switch broke := failure.ErrorKind.(type) {
	case *kind.Required:
		return models.Because(models.SchemaMissing, "field", strings.TrimSuffix(field, ".")+"."+broke.Missing[0])
	case *kind.Type:
		return models.Because(models.SchemaType, "field", field, "expected", strings.Join(broke.Want, ", "), "got", broke.Got)
	case *kind.AdditionalProperties:
		return models.Because(models.SchemaExtra, "field", strings.TrimSuffix(field, ".")+"."+slices.Min(broke.Properties))
	}
	shown := gojq.TypeOf(got)
	if shown != "object" && shown != "array" {
		shown = string(Encode(got))
	}
	return models.Because(models.SchemaValue, "field", field, "expected", s.rule(failure), "got", shown)
}

// rule quotes the keyword that was broken, as the schema has it.
func (s *Schema) rule(failure *jsonschema.ValidationError) string {
	keywords := failure.ErrorKind.KeywordPath()
	_, pointer, _ := strings.Cut(failure.SchemaURL, "#")
	_, rule := locate(s.Document, append(strings.Split(pointer, "/")[1:], keywords...))
	if len(keywords) == 0 || keywords[0] == "enum" || keywords[0] == "const" {
		return string(Encode(rule))
	}
	return strings.Join(keywords, " ") + " " + string(Encode(rule))
}

// locate follows a path into a value, and spells the path as jq would.
func locate(value any, path []string) (field string, found any) {
	for _, token := range path {
		list, isList := value.([]any)
		if index, err := strconv.Atoi(token); isList && err == nil && index < len(list) {
			field, value = field+"["+token+"]", list[index]
		} else {
			field, value = field+"."+token, At(value, token)
		}
	}
	if !strings.HasPrefix(field, ".") {
		field = "." + field
	}
	return field, value
}
