package config

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"relevo/examples"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive/provider"
	"relevo/models"
)

func checkAgainstSchema(t *testing.T, text string) *models.Reason {
	t.Helper()
	document, err := mapping.DecodeJSON([]byte(examples.Schema))
	if err != nil {
		t.Fatal(err)
	}
	schema, err := mapping.NewSchema(document)
	if err != nil {
		t.Fatal(err)
	}
	root, _ := newLoader(Origin{Env: likelyValue}).parse("relevo.yaml", []byte(text))
	return schema.Check(root.asJSON())
}

// shape is as much of a JSON Schema as says which keys there are.
type shape struct {
	Ref                  string `json:"$ref"`
	Definitions          map[string]*shape
	Properties           map[string]*shape
	AdditionalProperties json.RawMessage
	Items                *shape
	AnyOf                []*shape
	Enum                 []any
}

func readShape(t *testing.T, text []byte) (s *shape) {
	t.Helper()
	if err := json.Unmarshal(text, &s); err != nil {
		t.Fatal(err)
	}
	return s
}

// The loader names the keys that a mapping may have when it meets another, so
// one is put in each mapping in turn.
func TestTheSchemaHasExactlyTheKeysThatTheLoaderReads(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/every_section.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if why := checkAgainstSchema(t, string(text)); why != nil {
		t.Fatal(why)
	}
	parsed, _ := newLoader(Origin{Env: likelyValue}).parse("relevo.yaml", text)
	config, schema, compared := parsed.asJSON(), readShape(t, []byte(examples.Schema)), map[*shape]bool{}

	var walk func(s *shape, value any)
	walk = func(s *shape, value any) {
		if s.Ref != "" {
			s = schema.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")]
		}
		for _, choice := range s.AnyOf {
			walk(choice, value)
		}
		if items, isList := value.([]any); isList && s.Items != nil {
			for _, item := range items {
				walk(s.Items, item)
			}
		}
		object, isObject := value.(map[string]any)
		if isObject && s.Properties != nil {
			object["zzzzzzzzzzzz"] = 1
			_, err := ParseWith("relevo.yaml", mapping.Encode(config), likelyValue)
			delete(object, "zzzzzzzzzzzz")
			_, choices, _ := strings.Cut(err.Error(), "the choices are ")
			read, listed := slices.Sorted(strings.SplitSeq(choices, ", ")), slices.Sorted(maps.Keys(s.Properties))
			if compared[s] = compared[s] || slices.Equal(read, listed); !compared[s] && object["upload"] == nil {
				t.Errorf("%v\nbut the schema has %v", err, listed)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if s.Properties != nil {
				walk(s.Properties[name], object[name])
			} else if s.AdditionalProperties != nil {
				walk(readShape(t, s.AdditionalProperties), object[name])
			}
		}
	}
	walk(schema, config)
	if want := strings.Count(examples.Schema, `"properties"`); len(compared) < want {
		t.Errorf("only %d of the schema's %d kinds of mapping were compared", len(compared), want)
	}
}

func TestTheSchemaListsEveryProviderAndAlert(t *testing.T) {
	t.Parallel()
	definitions := readShape(t, []byte(examples.Schema)).Definitions
	for listed, want := range map[*shape]any{
		definitions["source"].Properties["provider"]: provider.Names(), definitions["rule"].Properties["kind"]: models.AlertKinds,
	} {
		got, _ := json.Marshal(listed.AnyOf[0].Enum)
		if wanted, _ := json.Marshal(want); string(got) != string(wanted) {
			t.Errorf("the schema lists %s, want %s", got, wanted)
		}
	}
}

func TestTheSchemaTakesTheRecipesAndRefusesMistakes(t *testing.T) {
	t.Parallel()
	for _, name := range examples.Recipes() {
		recipe, err := examples.Read(name)
		if why := checkAgainstSchema(t, recipe.Config); err != nil || why != nil {
			t.Errorf("%s: %v, %v", name, err, why)
		}
	}
	for _, mistake := range []string{
		"ownr: a", "systems: {erp: {}}", "systems: {erp: {url: u, timeout: 30}}", "sources: {shop: {provider: shopfy}}",
		"flows: {a: {source: shop, steps: [{name: a, system: erp, lookup: {path: /}}]}}",
	} {
		if checkAgainstSchema(t, "owner: a\n"+mistake) == nil {
			t.Errorf("the schema takes %s", mistake)
		}
	}
}
