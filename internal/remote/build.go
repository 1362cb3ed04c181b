// Package remote makes one call to a system: it builds the request, adds the
// credentials, sends it, and says what the answer means. It also keeps the
// limits that all nodes share.
package remote

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"relevo/internal/config"
	"relevo/internal/mapping"
	"relevo/models"
)

// Message is a request as it is stored: with blanks where its secrets go.
type Message struct {
	*models.Request
	Body []byte
}

type builder struct {
	recipe *config.Request
	input  any
	vars   mapping.Vars
	blanks
}

// Build follows a recipe. asCame is sent as the body where the recipe has none
// and the method takes one; it may be nil.
func Build(system *config.System, recipe *config.Request, input any, vars mapping.Vars, asCame *models.EventBody) (Message, *models.Reason) {
	b := &builder{recipe: recipe, input: input, vars: vars, blanks: blanks{secrets: recipe.Secrets}}
	if session := system.Auth.Session; session != nil {
		b.vars = vars.With("$secrets", mapping.Object(session.Secrets)).With(sessionName, b.standInForSession())
	}
	m := Message{Request: &models.Request{Method: recipe.Method, Headers: map[string]string{}, SOAP: recipe.SOAP != nil}}

	var why *models.Reason
	if m.Target, why = b.target(); why != nil {
		return Message{}, why
	}
	if m.Body, why = b.body(m.Headers, asCame); why != nil {
		return Message{}, why
	}
	for _, header := range recipe.Headers {
		pieces, why := header.Value.Pieces(input, b.vars)
		if why != nil {
			return Message{}, why
		}
		m.Headers[http.CanonicalHeaderKey(header.Name)] = b.join(pieces, inHeader)
	}
	m.Blanks = b.made
	return m, nil
}

func (b *builder) join(pieces []mapping.Piece, in place) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(b.place(piece.Text, in))
	}
	return text.String()
}

func (b *builder) target() (string, *models.Reason) {
	target, why := b.path()
	if why != nil {
		return "", why
	}
	for _, param := range b.recipe.Query {
		pieces, why := param.Value.Pieces(b.input, b.vars)
		if why.Has(models.ValueMissing) && !b.recipe.Searches {
			continue
		}
		if why != nil {
			return "", why
		}
		if b.recipe.Searches && slices.Contains(pieces, mapping.Piece{Origin: mapping.Picked}) {
			return "", models.Because(models.ValueMissing, "expression", param.Value.Source)
		}
		separator := "?"
		if strings.Contains(target, "?") {
			separator = "&"
		}
		target += separator + strings.ReplaceAll(escapeValue(param.Name), "%24", "$") + "=" + b.join(pieces, inQuery)
	}
	return target, nil
}

// path lets no picked value add, remove or climb a segment.
func (b *builder) path() (string, *models.Reason) {
	if b.recipe.Path == nil {
		return "", nil
	}
	pieces, why := b.recipe.Path.Pieces(b.input, b.vars)
	if why != nil {
		return "", why
	}
	const picked = "\x00" // marks the segments that data has touched; no escape leaves one
	var marked strings.Builder
	for _, piece := range pieces {
		if piece.Origin == mapping.Picked {
			marked.WriteString(picked + b.place(piece.Text, inQuery))
		} else {
			marked.WriteString(b.place(piece.Text, inAddress))
		}
	}
	path, _, _ := strings.Cut(marked.String(), "?")
	for segment := range strings.SplitSeq(path, "/") {
		plain := strings.ReplaceAll(segment, picked, "")
		if plain != segment && (plain == "" || plain == "." || plain == "..") {
			return "", models.Because(models.PathUnsafe, "expression", b.recipe.Path.Source)
		}
	}
	target := strings.ReplaceAll(marked.String(), picked, "")
	if target != "" && target[0] != '/' && target[0] != '?' {
		target = "/" + target
	}
	return target, nil
}

func (b *builder) body(headers map[string]string, asCame *models.EventBody) ([]byte, *models.Reason) {
	switch r := b.recipe; {
	case r.JSON != nil:
		headers["Content-Type"] = "application/json"
		return b.json()
	case r.Form != nil:
		headers["Content-Type"] = "application/x-www-form-urlencoded"
		return b.form()
	case r.XML != nil:
		headers["Content-Type"] = "application/xml; charset=utf-8"
		text, why := b.xml(r.XML)
		return []byte(xmlProlog + text), why
	case r.SOAP != nil:
		return b.soap(headers)
	case asCame != nil && slices.Contains([]string{http.MethodPost, http.MethodPut, http.MethodPatch}, r.Method):
		headers["Content-Type"] = cmp.Or(asCame.ContentType, "application/json")
		return asCame.Body, nil
	}
	return nil, nil
}

func (b *builder) json() ([]byte, *models.Reason) {
	value, why := b.recipe.JSON.One(b.input, b.vars)
	if why != nil {
		return nil, why
	}
	if value == nil {
		return nil, models.Because(models.ValueMissing, "expression", b.recipe.JSON.Source)
	}
	if len(b.secrets) > 0 {
		value = mapping.MapStrings(value, func(text string) string { return b.hide(text, inJSON) })
	}
	return mapping.Encode(value), nil
}

func (b *builder) xml(template *mapping.XML) (string, *models.Reason) {
	return template.Render(b.input, b.vars, func(text string) string { return b.hide(text, inXML) })
}

func (b *builder) form() ([]byte, *models.Reason) {
	value, why := b.recipe.Form.One(b.input, b.vars)
	if why != nil {
		return nil, why
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, b.recipe.Form.Failed("a form must be an object")
	}
	form := url.Values{}
	for name, value := range object {
		b.addToForm(form, name, value)
	}
	return []byte(form.Encode()), nil
}

// addToForm repeats a name for a list, and nests with brackets, as PHP, Rails and Stripe read it.
func (b *builder) addToForm(form url.Values, name string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			b.addToForm(form, name+"["+key+"]", value[key])
		}
	case []any:
		for i, item := range value {
			if _, nested := item.(map[string]any); nested {
				b.addToForm(form, name+"["+strconv.Itoa(i)+"]", item)
			} else {
				b.addToForm(form, name, item)
			}
		}
	default:
		form.Add(name, b.hide(mapping.TextOf(value), inQuery))
	}
}

// Digest is the same for two messages that would have the same effect.
func (m Message) Digest() []byte {
	body := m.Body
	if len(m.Blanks) > 0 {
		body = []byte(m.Show(string(body)))
	}
	sum := sha256.New()
	sum.Write([]byte(m.Method + " " + m.Show(m.Target) + "\n"))
	sum.Write(body)
	return sum.Sum(nil)
}
