package mapping

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"
	"github.com/shopspring/decimal"
)

// Encode writes a value as JSON. Numbers that were only copied keep every digit.
func Encode(value any) []byte {
	text, _ := gojq.Marshal(value) // its error is always nil
	return text
}

// TextOf is a string as it stands, null as nothing, and any other value as JSON.
func TextOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	}
	return string(Encode(value))
}

// JSONEscape is text as it stands between the quotes of a JSON string.
func JSONEscape(text string) string {
	quoted := Encode(text)
	return string(quoted[1 : len(quoted)-1])
}

// Object gives jq a map of texts.
func Object(texts map[string]string) map[string]any {
	object := make(map[string]any, len(texts))
	for name, text := range texts {
		object[name] = text
	}
	return object
}

// Empty reports whether a value says "nothing": null, false, "", [] or {}.
func Empty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil || value == false || value == ""
}

// Fingerprint is a digest of what a value says, whatever its spacing, its order
// of keys and its spelling of numbers.
func Fingerprint(value any) []byte {
	sum := sha256.Sum256(canonical(make([]byte, 0, 4096), value))
	return sum[:]
}

func canonical(out []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		out = append(out, '{')
		keys := make([]string, 0, 16)
		for key := range value {
			keys = append(keys, key)
		}
		slices.Sort(keys)
		for _, key := range keys {
			out = canonical(canonicalText(out, key), value[key])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for _, item := range value {
			out = canonical(out, item)
		}
		return append(out, ']')
	case string:
		return canonicalText(out, value)
	case json.Number:
		if !strings.ContainsAny(string(value), "-.eE") {
			return append(append(out, value...), ',')
		}
		if number, err := decimal.NewFromString(string(value)); err == nil {
			return append(append(out, number.String()...), ',')
		}
	}
	return append(append(out, Encode(value)...), ',')
}

func canonicalText(out []byte, text string) []byte {
	out = strconv.AppendInt(append(out, '"'), int64(len(text)), 10)
	return append(append(out, ':'), text...)
}

// Same reports whether two values say the same.
func Same(a, b any) bool { return bytes.Equal(canonical(nil, a), canonical(nil, b)) }

// MapStrings returns a copy of a value with each string, though no key, changed.
func MapStrings(value any, change func(string) string) any {
	return mapTexts(value, func(key string) string { return key }, change)
}

func mapTexts(value any, changeKey, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = mapTexts(item, changeKey, change)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, item := range value {
			object[changeKey(key)] = mapTexts(item, changeKey, change)
		}
		return object
	}
	return value
}
