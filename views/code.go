package views

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"relevo/models"
)

// maxShown keeps a body of megabytes from freezing the browser.
const maxShown = 200 << 10

// indented lays out a user's JSON. A body that could not be read is already text.
func indented(data any) string {
	if text, ok := data.(string); ok {
		return text
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // templ does that
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(data); err != nil {
		return err.Error()
	}
	return out.String()
}

func shortened(text string) string { return models.Clip(text, maxShown) }

func headerLines(headers map[string]string) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines = append(lines, name+": "+headers[name])
	}
	return strings.Join(lines, "\n")
}
