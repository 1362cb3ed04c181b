package remote

import (
	"bytes"
	"cmp"
	"strings"

	"relevo/internal/mapping"
)

// complaint is what expect.error finds. foreseen is false if there is none, or if
// it was written for another shape of answer.
func (r *reading) complaint() (text string, foreseen bool) {
	found, why := r.Expect.Error.All(r.data, r.vars)
	var texts []string
	for _, one := range found {
		if isError(one) {
			texts = append(texts, mapping.TextOf(one))
		}
	}
	return strings.Join(texts, "; "), r.Expect.Error != nil && why == nil
}

// isError knows that zero is how many APIs say "no error".
func isError(value any) bool { return !mapping.Empty(value) && mapping.TextOf(value) != "0" }

// complains reports whether data has an error where APIs usually put one.
func complains(data any) bool {
	return isError(mapping.At(data, "error")) || isError(mapping.At(data, "errors"))
}

// explanation is the system's own words for a failure, from wherever APIs put them.
func (r *reading) explanation() string {
	if r.unreadable != nil && !bytes.ContainsAny(r.Body, "<{") {
		return strings.TrimSpace(string(r.Body))
	}
	complaint, _ := r.complaint()
	return cmp.Or(complaint, message(r.data))
}

func message(data any) string {
	switch data := data.(type) {
	case []any:
		if len(data) > 0 {
			return message(map[string]any{"message": data[0]})
		}
	case map[string]any:
		for _, key := range []string{"message", "Message", "detail", "error_description", "mensaje", "error", "Error", "errors", "title"} {
			if text, isText := data[key].(string); isText && text != "" {
				return text
			} else if !mapping.Empty(data[key]) && data[key] != true {
				return cmp.Or(message(data[key]), mapping.TextOf(data[key]))
			}
		}
	}
	return ""
}
