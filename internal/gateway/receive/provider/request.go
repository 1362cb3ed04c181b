package provider

import (
	"bytes"
	"errors"
	"net/url"
	"strings"

	"relevo/internal/config/mapping"
)

func (r *Request) header(name string) string { return r.Headers[strings.ToLower(name)] }

func (r *Request) setHeader(name, value string) { r.Headers[strings.ToLower(name)] = value }

// defaultHeader sets a header that the request lacks.
func (r *Request) defaultHeader(name, value string) {
	if r.header(name) == "" {
		r.setHeader(name, value)
	}
}

// text is the field of the body at keys. It is empty if the body has no such
// field or can't be read.
func (r *Request) text(keys ...string) string {
	data, _ := r.Data()
	return mapping.TextOf(mapping.At(data, keys...))
}

// greeting reads the small form that some senders greet a new hook with. It
// runs before any signature is checked, so it does not look at a large body.
func (r *Request) greeting() url.Values {
	const largest = 512
	if len(r.Body) > largest || bytes.ContainsAny(r.Body, "{<") {
		return nil
	}
	form, _ := url.ParseQuery(strings.TrimSpace(string(r.Body)))
	return form
}

// unwrapPayload gives the JSON that a form carries as its only field, payload.
func unwrapPayload(_ *Request, data any) (any, error) {
	form, _ := data.(map[string]any)
	payload, wrapped := form["payload"].(string)
	if !wrapped || len(form) != 1 {
		return nil, nil
	}
	data, err := mapping.DecodeJSON([]byte(payload))
	if err == nil && data == nil {
		err = errors.New("the form's payload is null")
	}
	return data, err
}
