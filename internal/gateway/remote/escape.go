package remote

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"relevo/internal/config/mapping"
	"relevo/models"
)

// place is where in a request a text lands.
type place string

const (
	inAddress place = "address" // the config's own part of a path, whose slashes and ? count
	inQuery   place = "query"   // a value in a path, a query or a form
	inHeader  place = "header"
	inJSON    place = "json"
	inXML     place = "xml"
	inForm    place = "form" // the whole of one
)

func (p place) escape(text string) string {
	switch p {
	case inAddress:
		return escapeAddress(text)
	case inQuery:
		return escapeValue(text)
	case inJSON:
		return mapping.JSONEscape(text)
	case inXML:
		return mapping.XMLEscape(text)
	case inHeader, inForm:
	}
	return strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return ' '
		}
		return char
	}, models.Clean(text))
}

func escapeValue(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeAddress escapes only what no address may hold. One such character would
// make net/url spell the whole path anew, and turn a value's %2F into a slash.
func escapeAddress(text string) string {
	var out strings.Builder
	for i, char := range []byte(text) {
		keep := char > ' ' && char < 0x7f && !strings.ContainsRune("\"#%<>\\^`{|}", rune(char))
		if char == '%' {
			_, err := url.PathUnescape(text[i:min(i+3, len(text))])
			keep = err == nil
		}
		if keep {
			out.WriteByte(char)
		} else {
			fmt.Fprintf(&out, "%%%02X", char)
		}
	}
	return out.String()
}
