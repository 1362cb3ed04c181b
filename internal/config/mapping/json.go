package mapping

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	errTooDeep    = fmt.Errorf("it is nested more than %d levels deep", MaxDepth)
	errLongNumber = fmt.Errorf("it has a number of more than %d digits", maxDigits)
)

var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

// A jsonReader is used again and again. It remembers the names that it has met, so that
// a list's items, and one sender's events, share each instead of having a copy.
type jsonReader struct {
	decoder jsontext.Decoder
	text    bytes.Buffer
	names   [512]string
}

const longestSharedName = 64

var (
	jsonReaders = sync.Pool{New: func() any { return new(jsonReader) }}
	nameSeed    = maphash.MakeSeed()
)

// DecodeJSON reads UTF-8 JSON, keeping every digit of its numbers. It goes token
// by token, so that it stops at the first that is past a limit.
func DecodeJSON(text []byte) (any, error) {
	r := jsonReaders.Get().(*jsonReader) //nolint:forcetypeassert // the only type stored
	r.start(text)
	defer func() {
		r.start(nil) // so that the pool does not keep the text alive
		jsonReaders.Put(r)
	}()
	value, err := r.value()
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("not valid JSON: it ends too soon")
	case isSyntax:
		return nil, fmt.Errorf("not valid JSON, at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	case err != nil:
		return nil, err
	}
	if _, err := r.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not valid JSON: more follows the first value")
	}
	return value, nil
}

func (r *jsonReader) start(text []byte) {
	r.text = *bytes.NewBuffer(text)
	r.decoder.Reset(&r.text, lenient...)
}

func (r *jsonReader) value() (any, error) {
	if r.decoder.StackDepth() > MaxDepth {
		return nil, errTooDeep
	}
	token, err := r.decoder.ReadToken()
	switch token.Kind() {
	case '{':
		return r.object()
	case '[':
		return r.list()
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

func (r *jsonReader) object() (any, error) {
	object := map[string]any{}
	for r.decoder.PeekKind() != '}' {
		name, err := r.name()
		if err != nil {
			return nil, err
		}
		if object[name], err = r.value(); err != nil {
			return nil, err
		}
	}
	_, err := r.decoder.ReadToken()
	return object, err
}

func (r *jsonReader) name() (string, error) {
	quoted, err := r.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	spelled := quoted[1 : len(quoted)-1]
	known := &r.names[maphash.Bytes(nameSeed, spelled)%uint64(len(r.names))]
	if *known == string(spelled) {
		return *known, nil
	}
	name, _ := jsontext.AppendUnquote(nil, quoted) // it fails only on bad UTF-8, which it replaces
	if len(name) > longestSharedName || !bytes.Equal(name, spelled) {
		return string(name), nil
	}
	*known = string(name)
	return *known, nil
}

func (r *jsonReader) list() (any, error) {
	list := []any{}
	for r.decoder.PeekKind() != ']' {
		item, err := r.value()
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := r.decoder.ReadToken()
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
