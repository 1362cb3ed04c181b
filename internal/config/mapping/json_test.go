package mapping

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The reader shares values among documents, so each is read after many others.
func TestJSONIsReadAsTheStandardLibraryReadsIt(t *testing.T) {
	t.Parallel()
	text := rapid.StringMatching(`"([a1ñ]|\\n|\\"|\\u0061|\\u0000|\\ud83d\\ude00|~){0,3}(x{36,40})?"`)
	scalar := rapid.OneOf(text, rapid.StringMatching(`-?[01](\.0|e1)?|true|false|null`))
	var value *rapid.Generator[string]
	value = rapid.Custom(func(t *rapid.T) string {
		kind := rapid.IntRange(0, 7).Draw(t, "kind")
		if kind < 6 {
			return scalar.Draw(t, "scalar")
		}
		parts := rapid.SliceOfN(value, 0, 4).Draw(t, "parts")
		if kind == 6 {
			return "[" + strings.Join(parts, ", ") + "]"
		}
		for i := range parts {
			parts[i] = text.Draw(t, "name") + ": " + parts[i]
		}
		return "{" + strings.Join(parts, ",") + "}"
	})
	rapid.Check(t, func(t *rapid.T) {
		document := "[" + strings.Join(rapid.SliceOfN(value, 20, 20).Draw(t, "values"), ",") + "]"
		document = strings.ReplaceAll(document, "~", "\xff")
		if _, err := DecodeJSON([]byte(`{"a": {"b": 1, "c": ` + document)); err == nil {
			t.Fatal("a document that is cut short was read")
		}
		var want any
		standard := json.NewDecoder(strings.NewReader(document))
		standard.UseNumber()
		if err := standard.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if got, err := DecodeJSON([]byte(document)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s was read as %#v: %v", document, got, err)
		}
	})
}
