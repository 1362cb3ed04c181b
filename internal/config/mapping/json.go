package mapping

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	errTooDeep    = fmt.Errorf("it is nested more than %d levels deep", MaxDepth)
	errLongNumber = fmt.Errorf("it has a number of more than %d digits", maxDigits)
)

var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

// A jsonReader is used again and again. It remembers the names and the short values that it has met, so that
// a list's items, and one sender's events, share each instead of having a copy.
type jsonReader struct {
	decoder jsontext.Decoder
	text    bytes.Buffer
	known   [512]scalar
	members []member // of the objects that it is inside, so that each map is made at its size
}

// A scalar is a text or a number, and how JSON spelled it.
type scalar struct {
	spelled [longestShared]byte
	value   any
}

const longestShared = 40

var (
	jsonReaders = sync.Pool{New: func() any { return new(jsonReader) }}
	scalarSeed  = maphash.MakeSeed()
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
	r.text, r.members = *bytes.NewBuffer(text), slices.Delete(r.members, 0, len(r.members))
	r.decoder.Reset(&r.text, lenient...)
}

func (r *jsonReader) value() (any, error) {
	if r.decoder.StackDepth() > MaxDepth {
		return nil, errTooDeep
	}
	if kind := r.decoder.PeekKind(); kind == '"' || kind == '0' {
		return r.scalar()
	}
	token, err := r.decoder.ReadToken()
	switch token.Kind() {
	case '{':
		return r.object()
	case '[':
		return r.list()
	case 't', 'f':
		return token.Bool(), nil
	default:
		return nil, err
	}
}

func (r *jsonReader) object() (any, error) {
	outer := len(r.members)
	for r.decoder.PeekKind() != '}' {
		name, err := r.scalar()
		if err != nil {
			return nil, err
		}
		value, err := r.value()
		if err != nil {
			return nil, err
		}
		r.members = append(r.members, member{TextOf(name), value})
	}
	object := make(map[string]any, len(r.members)-outer)
	for _, m := range r.members[outer:] {
		object[m.name] = m.value
	}
	r.members = slices.Delete(r.members, outer, len(r.members))
	_, err := r.decoder.ReadToken()
	return object, err
}

func (r *jsonReader) scalar() (any, error) {
	spelled, err := r.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	if len(spelled) > longestShared {
		return scalarOf(spelled)
	}
	var padded [longestShared]byte
	copy(padded[:], spelled)
	known := &r.known[maphash.Bytes(scalarSeed, spelled)%uint64(len(r.known))]
	if known.spelled != padded {
		value, err := scalarOf(spelled)
		if err != nil {
			return nil, err
		}
		*known = scalar{padded, value}
	}
	return known.value, nil
}

func scalarOf(spelled []byte) (any, error) {
	if spelled[0] != '"' {
		if number := string(spelled); saneNumber(number) {
			return json.Number(number), nil
		}
		return nil, errLongNumber
	}
	text := spelled[1 : len(spelled)-1]
	if bytes.IndexByte(text, '\\') >= 0 || !utf8.Valid(text) {
		text, _ = jsontext.AppendUnquote(nil, spelled) // it fails only on bad UTF-8, which it replaces
	}
	return string(text), nil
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
