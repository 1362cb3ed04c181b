package mask

import (
	"bytes"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"github.com/beevik/etree"

	"relevo/internal/config/mapping"
	"relevo/models"
)

// Body masks a request's or an answer's body, and lays it out for reading.
func (m *Masker) Body(contentType string, raw []byte) string {
	body, err := mapping.Read(contentType, raw)
	if err != nil || len(body.Text) == 0 {
		return m.loose(string(raw))
	}
	data, err := body.Decode()
	if err != nil {
		return m.loose(string(body.Text))
	}
	masked := m.Value(data) // which teaches the masker, also where XML is shown in its place
	if doc := etree.NewDocument(); body.Format == mapping.Markup && doc.ReadFromBytes(body.Text) == nil {
		m.element(doc.Root(), mapping.At(masked, doc.Root().Tag))
		doc.Indent(2)
		text, _ := doc.WriteToString() // to memory
		return models.Clean(strings.TrimSpace(text))
	}
	var out bytes.Buffer
	_ = json.Indent(&out, mapping.Encode(masked), "", "  ") // Encode writes valid JSON
	return out.String()
}

// element writes an element's masked JSON form back into it.
func (m *Masker) element(el *etree.Element, masked any) {
	for i, attr := range el.Attr {
		if text, ok := mapping.At(masked, "@"+attr.Key).(string); ok {
			el.Attr[i].Value = text
		}
	}
	text, isText := masked.(string)
	if !isText {
		text, _ = mapping.At(masked, "#text").(string)
	}
	children := el.ChildElements()
	el.Child = nil
	if text != "" {
		el.SetText(text)
	}
	seen := map[string]int{}
	for _, child := range children {
		value := mapping.At(masked, child.Tag)
		if list, repeats := value.([]any); repeats {
			value = list[seen[child.Tag]]
			seen[child.Tag]++
		}
		m.element(child, value)
		el.Child = append(el.Child, child)
	}
}

// pair is a name and its value in text that does not parse, such as JSON cut short.
var pair = regexp.MustCompile(`"([^"]{1,64})"\s*:\s*("(?:[^"\\]|\\.)*"?|[^\s"{\[][^,}\]]*)|<([\w:.-]{1,64})[^<>]*>([^<]+)|\b([\w.-]{1,64})=([^&\s"]+)`)

func (m *Masker) loose(text string) string {
	text = models.Clean(text)
	if m.off {
		return text
	}
	return m.Text(pair.ReplaceAllStringFunc(text, func(whole string) string {
		match := pair.FindStringSubmatch(whole)
		name, value := match[1]+match[3]+match[5], match[2]+match[4]+match[6]
		kind := field{traits: traitsOf(name), value: strings.Trim(value, `"`)}.kind()
		if kind == public {
			return whole
		}
		m.known.learn(strings.Trim(value, `"`), kind)
		return strings.TrimSuffix(whole, value) + Hidden
	}))
}

func unreadable(raw []byte) string { return new(Masker).loose(string(raw)) }

// Target masks a path and its query, and undoes their escapes for reading.
func (m *Masker) Target(target string) string {
	path, query, hasQuery := strings.Cut(target, "?")
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	if path = m.Text(models.Clean(path)); !hasQuery {
		return path
	}
	params := strings.Split(query, "&")
	for i, param := range params {
		if plain, err := url.QueryUnescape(param); err == nil {
			param = models.Clean(plain)
		}
		if name, value, _ := strings.Cut(param, "="); value != "" {
			param = name + "=" + m.named(name, value)
		}
		params[i] = param
	}
	return path + "?" + strings.Join(params, "&")
}

// Headers masks headers, or a query's parameters.
func (m *Masker) Headers(headers map[string]string) map[string]string {
	masked := make(map[string]string, len(headers))
	for name, value := range headers {
		if masked[name] = m.named(name, value); strings.EqualFold(name, "location") {
			masked[name] = m.Target(value)
		}
	}
	return masked
}

// named goes by the name alone: User-Agent and X-GitHub-Delivery tell of no person.
func (m *Masker) named(name, value string) string {
	f := field{traits: traitsOf(name), value: value}
	if !m.off && (f.announced != public || f.isPersonsName(value) || strings.EqualFold(name, "x-forwarded-for") || name == "key") {
		return Hidden
	}
	return m.Text(value)
}
