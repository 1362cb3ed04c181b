package remote

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"relevo/internal/config/mapping"
	"relevo/models"
)

const (
	wiped = "[secret]"
	// longestSought keeps a pattern small. A value is of no use without its start.
	longestSought = 4096
)

// A wiper finds values in a text, however they are encoded. The longest goes first, since it may hold another.
type wiper []sought

// sought is a value to wipe. As it is, it becomes its name, and in any other spelling wiped.
type sought struct {
	name, value string
	// hints are in lower case. Each spelling holds one, so a text that has none is spared the pattern.
	hints     []string
	spellings func() *regexp.Regexp
	edges     []edge
}

func newWiper(values map[string]string) (w wiper) {
	for _, name := range longestFirst(values) {
		s := sought{name: name, value: values[name]}
		if len(s.value) < mapping.ShortestInside {
			continue
		}
		if strings.HasPrefix(name, wiped) {
			s.name = wiped
		}
		start := strings.ToValidUTF8(s.value[:min(len(s.value), longestSought)], "")
		for _, spelling := range append(base64Cores(start), start) {
			s.hints = append(s.hints, strings.ToLower(longestPlainRun(spelling)))
		}
		s.spellings = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(spellingsOf(start)) })
		s.edges = edgesOf(s.value)
		w = append(w, s)
	}
	return w
}

// isPlain reports whether no encoding changes a character.
func isPlain(char rune) bool {
	return char < unicode.MaxASCII && (unicode.IsLetter(char) || unicode.IsDigit(char))
}

func longestPlainRun(text string) string {
	runs := strings.FieldsFunc(text, func(char rune) bool { return !isPlain(char) })
	return slices.MaxFunc(append(runs, ""), func(a, b string) int { return len(a) - len(b) })
}

// base64Cores are the three ways in which base64 spells a value inside a longer text,
// less the letter at each end that holds bits of its neighbours.
func base64Cores(value string) (cores []string) {
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte(strings.Repeat(" ", shift) + value))
		cores = append(cores, encoded[(shift*8+5)/6:(shift+len(value))*8/6])
	}
	return cores
}

// spellingsOf is a pattern for a value, plain or in either alphabet of base64, with any of its signs escaped.
func spellingsOf(value string) string {
	choices := []string{"(?i:" + escapable(value) + ")"}
	signs := strings.NewReplacer("+", "(?:-|"+escapable("+")+")", "/", "(?:_|"+escapable("/")+")")
	for _, core := range base64Cores(value) {
		choices = append(choices, `[\w+/-]?`+signs.Replace(core)+`[\w+/-]?=*`)
	}
	return strings.Join(choices, "|")
}

// escapable is a pattern for a text in which each sign may be escaped for a URL, JSON or XML, once or twice.
func escapable(text string) string {
	var pattern strings.Builder
	for _, char := range text {
		if isPlain(char) {
			pattern.WriteRune(char)
			continue
		}
		var inURL, inJSON string
		for _, part := range []byte(string(char)) {
			inURL += fmt.Sprintf("%%(?:25)?%02x", part)
		}
		for _, part := range utf16.AppendRune(nil, char) {
			inJSON += fmt.Sprintf(`\\+u%04x`, part)
		}
		plain := regexp.QuoteMeta(string(char))
		if other, has := otherSpellings[char]; has {
			plain = other + "|" + plain
		}
		fmt.Fprintf(&pattern, `(?i:%s|%s|&(?:amp;)?#(?:0*%d|x0*%[3]x);|\\*(?:%s))`, inURL, inJSON, char, plain)
	}
	return pattern.String()
}

var otherSpellings = map[rune]string{
	' ': `\+|%2b`, '\n': `\\n`, '\r': `\\r`, '\t': `\\t`, '&': `&amp;`, '<': `&lt;`, '>': `&gt;`, '"': `&quot;`, '\'': `&apos;`,
}

func (w wiper) text(text string) string {
	for _, s := range w {
		text = strings.ReplaceAll(text, s.value, s.name)
		lower := strings.ToLower(text)
		if slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = s.spellings().ReplaceAllLiteralString(text, wiped)
		}
	}
	// Only now, since two values may start alike.
	for _, s := range w {
		for _, edge := range s.edges {
			text = edge.wipe(text, s.name)
		}
	}
	return text
}

// bareName is what is left of a value that stood in JSON as a number.
var bareName = regexp.MustCompile(`([:,\[]\s*)(\d*(?:\$\{[^}"]+\}|\[secret\])\d*)(\s*[,\]}])`)

// body leaves JSON readable, so that its personal data can still be masked by name.
func (w wiper) body(body []byte) []byte {
	text := []byte(w.text(string(body)))
	if bytes.Equal(text, body) {
		return body
	}
	if !json.Valid(text) && json.Valid(body) {
		return bareName.ReplaceAll(text, []byte(`$1"$2"$3`))
	}
	return text
}

func (w wiper) reason(why *models.Reason) *models.Reason {
	if why == nil {
		return nil
	}
	clean := &models.Reason{Code: why.Code, Args: maps.Clone(why.Args), Cause: w.reason(why.Cause)}
	for name, text := range clean.Args {
		clean.Args[name] = w.clipped(w.text(text))
	}
	return clean
}

// clipped removes the start of a value from the end of a text that was cut short.
func (w wiper) clipped(text string) string {
	kept, wasCut := strings.CutSuffix(text, "…")
	for _, s := range w {
		for length := len(s.value); wasCut && length >= mapping.ShortestSecret; length-- {
			if before, found := strings.CutSuffix(kept, s.value[:length]); found {
				return before + "…"
			}
		}
	}
	return text
}
