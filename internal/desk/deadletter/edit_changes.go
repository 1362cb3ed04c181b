package deadletter

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"relevo/internal/access/mask"
	"relevo/internal/config/mapping"
	"relevo/models"
)

const maxChanges = 200

// pathStep is one step of a path as jq spells it: .name, [0], ."a name" or ["a name"].
var pathStep = regexp.MustCompile(`^(?:\.?\[(\d{1,6})\]|\.?\[("(?:[^"\\]|\\.)*")\]|\.("(?:[^"\\]|\\.)*")|\.([^.\["]+))`)

// applyChanges gives a copy of data with the changes made, and lists those that changed anything.
func applyChanges(data any, changes map[string]any) (edited any, differences []models.Difference, why *models.Reason) {
	edited, _ = mapping.DecodeJSON(mapping.Encode(data)) // a copy
	byPath := map[string]any{}
	flatten("", changes, byPath)
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		value := byPath[path]
		if bytes.Contains(mapping.Encode(value), []byte(mask.Hidden)) {
			continue // it was shown masked, and sent back untouched
		}
		var before any
		var ok bool
		edited, before, ok = set(edited, path, value)
		if !ok || len(byPath) > maxChanges || strings.Count(path, ".") > mapping.MaxDepth {
			return nil, nil, models.Because(models.EditPathBad, "path", path)
		}
		if !bytes.Equal(mapping.Encode(before), mapping.Encode(value)) {
			if mapping.TextOf(before) == mapping.TextOf(value) { // only its type changes, which the quotes will show
				before, value = string(mapping.Encode(before)), string(mapping.Encode(value))
			}
			differences = append(differences, models.Difference{Field: models.Clean(path), Truth: shown(value), Copy: shown(before), Differs: true})
		}
	}
	if len(differences) == 0 {
		return nil, nil, models.Because(models.EditEmpty)
	}
	return edited, differences, nil
}

// flatten turns a merge patch into paths. A key that is already a path stays as it is.
func flatten(prefix string, patch, byPath map[string]any) {
	for key, value := range patch {
		if prefix == "" && strings.ContainsAny(key, ".[") {
			byPath["."+strings.TrimPrefix(key, ".")] = value
			continue
		}
		path := prefix + "." + key
		if key == "" || strings.ContainsAny(key, `.["`) {
			path = prefix + "." + string(mapping.Encode(key))
		}
		if inner, nested := value.(map[string]any); nested && len(inner) > 0 {
			flatten(path, inner, byPath)
		} else {
			byPath[path] = value
		}
	}
}

// set puts a value at a path. It makes objects on the way, but no places in a list.
func set(data any, path string, value any) (changed, before any, ok bool) {
	if path == "" {
		return value, data, true
	}
	match := pathStep.FindStringSubmatch(path)
	if match == nil {
		return nil, nil, false
	}
	rest, key := path[len(match[0]):], match[1]+match[4]
	if quoted := match[2] + match[3]; quoted != "" {
		name, _ := mapping.DecodeJSON([]byte(quoted))
		key = mapping.TextOf(name)
	}
	if list, isList := data.([]any); isList {
		index, err := strconv.Atoi(key)
		if err != nil || index < 0 || index >= len(list) {
			return nil, nil, false
		}
		list[index], before, ok = set(list[index], rest, value)
		return list, before, ok
	}
	object, isObject := data.(map[string]any)
	if data == nil {
		object = map[string]any{}
	} else if !isObject {
		return nil, nil, false
	}
	object[key], before, ok = set(object[key], rest, value)
	return object, before, ok && match[1] == ""
}

func shown(value any) *string {
	if value == nil {
		return nil
	}
	return new(models.Clean(mapping.TextOf(value)))
}
