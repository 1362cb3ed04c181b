package models

import (
	"slices"
	"strings"
)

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

// Nearest gives the texts that one may be a slip for, the likeliest first.
func Nearest(typed string, known []string) (near []string) {
	distances := map[string]int{}
	for _, text := range known {
		if d := editDistance(strings.ToLower(typed), strings.ToLower(text)); d < min(3, len(typed)/3+2, len(typed)) {
			near, distances[text] = append(near, text), d
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return distances[a] - distances[b] })
	return near
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
