package models

import "strings"

// Clean makes text from outside fit a text column, which takes neither NUL nor
// invalid UTF-8.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\u2400")
}

// CleanAll cleans the names and the values of a map.
func CleanAll(texts map[string]string) map[string]string {
	clean := make(map[string]string, len(texts))
	for name, value := range texts {
		clean[Clean(name)] = Clean(value)
	}
	return clean
}

// Clip cleans text and cuts it to at most limit bytes and an ellipsis.
func Clip(text string, limit int) string {
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return Clean(text)
}
