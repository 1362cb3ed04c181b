package deadletter

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"relevo/internal/access/mask"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/sheet"
	"relevo/models"
)

// MaxFields is the most fields that a form offers.
const MaxFields = 1000

var (
	plainName    = regexp.MustCompile(`^[\p{L}_][\p{L}\p{N}_]*$`)
	plainDecimal = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
)

// FieldKind is the kind of value that a field holds.
type FieldKind string

// The kinds of field.
const (
	TextField   FieldKind = "text"
	NumberField FieldKind = "number"
	YesNoField  FieldKind = "yes_no"
)

// Field is one value of an event's data, for someone who has never seen JSON.
type Field struct {
	Path    string   // as Edit takes it
	Names   []string // on the way to it; places in a list count from 1
	Kind    FieldKind
	Value   string // masked
	Masked  bool
	Suspect bool // the letter's reason points at it

	unmasked string
	miscast  bool // it is not of the Kind that the contract wants
}

// fieldsOf lists the values of a body, in the order of their names.
func (d Desk) fieldsOf(source string, body models.EventBody) ([]Field, error) {
	data, err := mapping.Decode(body.ContentType, body.Body)
	if err != nil {
		return nil, models.Conflict(models.Because(models.BodyUnreadable, "detail", err.Error()))
	}
	return appendFields(nil, Field{}, data, mask.ForEvent(d.Config.Source(source), body).Event()), nil
}

func appendFields(fields []Field, at Field, data, masked any) []Field {
	below := func(step, name string) Field {
		return Field{Path: at.Path + step, Names: append(slices.Clip(at.Names), name)}
	}
	switch data := data.(type) {
	case map[string]any:
		twin, _ := masked.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(data)) {
			value, kept := twin[key]
			name, step := models.Clean(key), "."+key
			if !kept || new(mask.Masker).Text(key) != key {
				continue // its very name is private
			}
			if !plainName.MatchString(key) {
				step = "." + string(mapping.Encode(key))
			}
			fields = appendFields(fields, below(step, name), data[key], value)
		}
		return fields
	case []any:
		twin, _ := masked.([]any)
		for i := range min(len(data), len(twin)) {
			fields = appendFields(fields, below("["+strconv.Itoa(i)+"]", strconv.Itoa(i+1)), data[i], twin[i])
		}
		return fields
	case nil, string:
		at.Kind = TextField
	case bool:
		at.Kind = YesNoField
	default:
		at.Kind = NumberField
	}
	at.unmasked, at.Value = mapping.TextOf(data), models.Clean(mapping.TextOf(masked))
	at.Masked = strings.Contains(at.Value, mask.Hidden)
	if at.Path == "" {
		return fields
	}
	return append(fields, at)
}

// Fields lists what an edit of a letter could change. A field that the reason
// calls missing is among them, empty.
func (d Desk) Fields(ctx context.Context, letter *models.DeadLetter) ([]Field, error) {
	_, body, err := d.dataOf(d.DB.WithContext(ctx), letter)
	if err != nil {
		return nil, err
	}
	fields, err := d.fieldsOf(letter.Source, body)
	named := letter.Reason.Args["field"] + strings.TrimSpace(letter.Reason.Args["expression"])
	quoted := strings.FieldsFunc(letter.Reason.Args["detail"], func(r rune) bool { return strings.ContainsRune(" ,;:\"'«»“”()", r) })
	for i := range fields {
		f := &fields[i]
		f.Suspect = f.Path == named || len(f.Value) > 3 && !f.Masked && slices.ContainsFunc(quoted, func(word string) bool {
			return strings.TrimSuffix(word, ".") == f.Value
		})
	}
	if plainPath.MatchString(named) && !slices.ContainsFunc(fields, func(f Field) bool { return f.Path == named }) {
		fields = slices.Insert(fields, 0, Field{Path: named, Names: strings.Split(named[1:], "."), Kind: TextField, Suspect: true})
	}
	// A number that should have been text, or the reverse, is mended by posting it as it is.
	if at := slices.IndexFunc(fields, func(f Field) bool { return f.Path == named }); at >= 0 && letter.Reason.Has(models.SchemaType) {
		fields[at].Kind, fields[at].miscast = kindNamed(letter.Reason.Args["expected"]), true
	}
	return fields[:min(len(fields), MaxFields)], err
}

func kindNamed(schemaType string) FieldKind {
	switch first, _, _ := strings.Cut(schemaType, ","); first {
	case "number", "integer":
		return NumberField
	case "boolean":
		return YesNoField
	}
	return TextField
}

// Changes turns what a person typed, by path, into what Edit takes. A field that
// is left as it was shown, or a masked one that is left empty, does not change. point is the person's decimal mark.
func Changes(fields []Field, typed map[string]string, point string) (map[string]any, error) {
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n") // browsers post their own line ends
	changes := map[string]any{}
	for _, f := range fields {
		text, posted := typed[f.Path]
		text = lines.Replace(text)
		if !posted || text == lines.Replace(f.Shown(point)) && !f.miscast || f.Masked && text == "" {
			continue
		}
		value, ok := f.read(strings.TrimSpace(text), point)
		if !ok {
			return nil, models.Invalid(models.Because(models.NumberNeeded, "field", strings.Join(f.Names, " › ")))
		}
		if f.miscast || f.Masked || mapping.TextOf(value) != f.unmasked { // a guess at a masked value must not be told to be right
			changes[f.Path] = value
		}
	}
	return changes, nil
}

func (f Field) hasDecimals() bool {
	return plainDecimal.MatchString(f.unmasked) && strings.Contains(f.unmasked, ".")
}

// Shown is the value with the reader's decimal mark, so that it reads back as it is.
func (f Field) Shown(point string) string {
	if f.hasDecimals() {
		return strings.Replace(f.Value, ".", point, 1)
	}
	return f.Value
}

// read keeps a value of its kind: an amount that came as text goes as text, in plain digits.
// Whole digits may be a code, and an empty field anything, so those are amounts only if typed as one.
func (f Field) read(text, point string) (value any, ok bool) {
	number, isNumber := sheet.ReadNumber(text, point)
	isNumber = isNumber && plainDecimal.MatchString(number)
	switch {
	case f.Kind == YesNoField:
		return text == "true", true
	case f.Kind == NumberField && text == "":
		return nil, true
	case f.Kind == NumberField:
		return json.Number(number), isNumber
	case f.hasDecimals() && text != "":
		return number, isNumber
	case isNumber && plainDecimal.MatchString(f.unmasked) && strings.ContainsAny(text, ".,€£$"),
		isNumber && f.Suspect && strings.ContainsAny(text, "€£$"):
		return number, true
	}
	return text, true
}
