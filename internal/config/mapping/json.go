package mapping

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	errTooDeep    = fmt.Errorf("it is nested more than %d levels deep", MaxDepth)
	errLongNumber = fmt.Errorf("it has a number of more than %d digits", maxDigits)
)

// DecodeJSON reads UTF-8 JSON, keeping every digit of its numbers. It goes token
// by token, so that it stops at the first that is past a limit.
func DecodeJSON(text []byte) (any, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	value, err := readValue(decoder)
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("not valid JSON: it ends too soon")
	case isSyntax:
		return nil, fmt.Errorf("not valid JSON, at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	case err != nil:
		return nil, err
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not valid JSON: more follows the first value")
	}
	return value, nil
}

func readValue(decoder *jsontext.Decoder) (any, error) {
	if decoder.StackDepth() > MaxDepth {
		return nil, errTooDeep
	}
	token, err := decoder.ReadToken()
	switch token.Kind() {
	case '{':
		return readObject(decoder)
	case '[':
		return readList(decoder)
	case '"':
		return token.String(), nil
	case '0':
		if number := token.String(); saneNumber(number) {
			return json.Number(number), nil
		}
		return nil, errLongNumber
	case 't', 'f':
		return token.Bool(), nil
	default:
		return nil, err
	}
}

func readObject(decoder *jsontext.Decoder) (any, error) {
	for object := map[string]any{}; ; {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		name := token.String() // the next read spoils the token
		if object[name], err = readValue(decoder); err != nil {
			return nil, err
		}
	}
}

func readList(decoder *jsontext.Decoder) (any, error) {
	list := []any{}
	for decoder.PeekKind() != ']' {
		item, err := readValue(decoder)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := decoder.ReadToken()
	return list, err
}

func saneNumber(text string) bool {
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.Atoi(text[at+1:])
		if err != nil || exponent > maxDigits || exponent < -maxDigits {
			return false
		}
	}
	return len(text) <= maxDigits
}
