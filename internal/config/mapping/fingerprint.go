package mapping

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"hash"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/shopspring/decimal"
)

// digestBlock is how much of a value's canonical form is held at a time.
const digestBlock = 8 << 10

// A digester writes a value's canonical form into a hash. Stored fingerprints depend on every byte of that form.
type digester struct {
	hash    hash.Hash
	pending []byte
	members []member // of the objects that it is inside
}

type member struct {
	name  string
	value any
}

var digesters = sync.Pool{New: func() any { return &digester{hash: sha256.New(), pending: make([]byte, 0, 2*digestBlock)} }}

// Fingerprint is a digest of what a value says, whatever its spacing, its order
// of keys and its spelling of numbers.
func Fingerprint(value any) []byte {
	d := digesters.Get().(*digester) //nolint:forcetypeassert // the only type stored
	defer digesters.Put(d)
	d.hash.Reset()
	d.value(value)
	d.flush()
	return d.hash.Sum(nil)
}

// Same reports whether two values say the same.
func Same(a, b any) bool { return bytes.Equal(Fingerprint(a), Fingerprint(b)) }

func (d *digester) value(value any) {
	switch value := value.(type) {
	case map[string]any:
		d.object(value)
	case []any:
		d.write("[")
		for _, item := range value {
			d.value(item)
		}
		d.write("]")
	case string:
		d.text(value)
	default:
		d.write(canonicalScalar(value))
		d.write(",")
	}
}

func (d *digester) object(object map[string]any) {
	outer := len(d.members)
	for name, value := range object {
		d.members = append(d.members, member{name, value})
	}
	own := d.members[outer:]
	slices.SortFunc(own, func(a, b member) int { return strings.Compare(a.name, b.name) })
	d.write("{")
	for _, m := range own {
		d.text(m.name)
		d.value(m.value)
	}
	d.write("}")
	d.members = slices.Delete(d.members, outer, len(d.members))
}

func (d *digester) text(text string) {
	d.pending = append(d.pending, '"')
	d.pending = strconv.AppendInt(d.pending, int64(len(text)), 10)
	d.pending = append(d.pending, ':')
	d.write(text)
}

func (d *digester) write(text string) {
	for len(d.pending)+len(text) > digestBlock {
		part := text[:min(len(text), digestBlock/2)]
		d.pending, text = append(d.pending, part...), text[len(part):]
		d.flush()
	}
	d.pending = append(d.pending, text...)
}

func (d *digester) flush() {
	d.hash.Write(d.pending)
	d.pending = d.pending[:0]
}

func canonicalScalar(value any) string {
	number, isNumber := value.(json.Number)
	text := string(number)
	switch {
	case value == nil:
		return "null"
	case !isNumber:
		return TextOf(value)
	case !strings.ContainsAny(text, "-.eE"):
		return text
	case !strings.ContainsAny(text, "-eE") && (text[0] != '0' || text[1] == '.') && text[0] != '.':
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	if exact, err := decimal.NewFromString(text); err == nil {
		return exact.String()
	}
	return TextOf(value)
}
