package mapping

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// longestExcerpt is the longest value that Excerpt keeps.
const longestExcerpt = 4 << 10

// Excerpt decodes only the plain values at some paths of a JSON text, and of a list on the way only the
// first item. So it takes little memory, whatever the text holds. It is null if the text is not JSON.
func Excerpt(text []byte, paths [][]string) any {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(text, utf8Mark)), lenient...)
	value, err := readExcerpt(decoder, paths)
	if err != nil {
		return nil
	}
	return value
}

func readExcerpt(decoder *jsontext.Decoder, paths [][]string) (any, error) {
	kind := decoder.PeekKind()
	switch {
	case decoder.StackDepth() > MaxDepth:
		return nil, errTooDeep
	case len(paths) > 0 && kind == '{':
		return readObjectExcerpt(decoder, paths)
	case len(paths) > 0 && kind == '[':
		return readListExcerpt(decoder, paths)
	}
	raw, err := decoder.ReadValue()
	if err != nil || len(paths) == 0 || len(raw) > longestExcerpt {
		return nil, err
	}
	return DecodeJSON(raw)
}

func readObjectExcerpt(decoder *jsontext.Decoder, paths [][]string) (any, error) {
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	object := map[string]any{}
	for decoder.PeekKind() != '}' {
		quoted, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		var name string
		var below [][]string
		for _, path := range paths {
			if len(path) > 0 && len(quoted) > 1 && path[0] == string(quoted[1:len(quoted)-1]) {
				name, below = path[0], append(below, path[1:])
			}
		}
		value, err := readExcerpt(decoder, below)
		if err != nil {
			return nil, err
		}
		if below != nil {
			object[name] = value
		}
	}
	_, err := decoder.ReadToken()
	return object, err
}

func readListExcerpt(decoder *jsontext.Decoder, paths [][]string) (any, error) {
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	list := []any{}
	for decoder.PeekKind() != ']' {
		item, err := readExcerpt(decoder, paths)
		if err != nil {
			return nil, err
		}
		if paths != nil {
			list, paths = append(list, item), nil
		}
	}
	_, err := decoder.ReadToken()
	return list, err
}
