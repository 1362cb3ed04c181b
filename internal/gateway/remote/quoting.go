package remote

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"relevo/internal/config/mapping"
)

// language is what a text in a request is written in, as far as its quotes go.
type language int

const (
	prose   language = iota // its quotes mean nothing
	unknown                 // they mean something, but nothing says how one is escaped
	odata                   // a quote is doubled
	sql                     // so too, but some servers also heed a backslash
	soql                    // a quote gets a backslash; QuickBooks is the same
)

// A field is where a text stands in a request, which is most of what tells its language.
type field struct {
	name    string // of the parameter, header, member or element; empty for the path
	inBody  bool
	address string // that the request goes to, less its query
}

var (
	odataNames  = regexp.MustCompile(`(?i)^\$(filter|apply|expand|compute|orderby)$`)
	sqlNames    = regexp.MustCompile(`(?i)^(sql|stmt|statement|sql_?query)$`)
	queryNames  = regexp.MustCompile(`(?i)^(q|\w*ql|criteria|conditions?|\w*expression|\w*formula)$|query|filter|where|search`)
	proseNames  = regexp.MustCompile(`(?i)text|note|nota|message|mensaje|msg|comment|descrip|title|subject|body|reason|memo|summary|caption`)
	soqlAddress = regexp.MustCompile(`(?i)/query(All)?/?$`)

	// These look at a text up to its first quote.
	odataKey        = regexp.MustCompile(`\w\([^()/]*$`)
	odataComparison = regexp.MustCompile(`\w eq $|\b(contains|startswith|endswith)\([\w/]+, ?$|\bsubstringof\($`)
	statement       = regexp.MustCompile(`(?is)^\s*(select\s.+\sfrom\s.+\swhere\s|insert\s+into\s.+\svalues\s*\(|update\s+\S+\s+set\s.+=|delete\s+from\s+\S+\s+where\s)`)
	selection       = regexp.MustCompile(`(?is)^\s*select\s`)
)

func (f field) languageOf(text string) language {
	lead := text
	if at := strings.IndexAny(text, `'"`); at >= 0 {
		lead = text[:at]
	}
	switch {
	case odataNames.MatchString(f.name), f.name == "" && !f.inBody && odataKey.MatchString(lead):
		return odata
	case strings.EqualFold(f.name, "soql"),
		selection.MatchString(lead) && (soqlAddress.MatchString(f.address) && !f.inBody || strings.EqualFold(f.name, "queryString")):
		return soql
	case sqlNames.MatchString(f.name), selection.MatchString(lead) && strings.HasSuffix(f.address, "/suiteql"):
		return sql
	case statement.MatchString(lead):
		return unknown
	case odataComparison.MatchString(lead):
		return odata
	case queryNames.MatchString(f.name), !f.inBody && !proseNames.MatchString(f.name):
		return unknown
	}
	return prose
}

const (
	quotesAndBackslash = `'"\`
	// between marks where one piece of a template ends. Like mapping.TagStart, it is never text.
	between = "\uFDD2"
)

// guard keeps each value inside the quotes that the config has put around it. It gives the text to send, or
// false if it can't. tagged makes the same text from data that has those characters tagged, if it can be made.
func (l language) guard(text string, tagged func(chars string) (string, bool)) (string, bool) {
	if l == prose {
		return text, true
	}
	// Tags change what a slice or fromjson gives. Where they do, fewer tags may still show a quote.
	for _, chars := range []string{quotesAndBackslash, `'`, `"`} {
		shadow, made := tagged(chars)
		if !made {
			continue
		}
		escaped, safe := l.escapeData(shadow)
		faithful, changed := mapping.Untag(shadow) == text, escaped != mapping.Untag(shadow)
		if !safe || changed && !faithful {
			return "", false
		}
		if faithful && (changed || chars == quotesAndBackslash) {
			return escaped, true
		}
	}
	return text, true
}

// escapeData removes a text's tags, and escapes each tagged character that would end its literal.
// One that the config's jq has changed is already escaped.
func (l language) escapeData(tagged string) (text string, safe bool) {
	var out strings.Builder
	open := "" // the quotes that the config has opened, outermost first
	for rest := tagged; rest != ""; {
		after, isData := strings.CutPrefix(rest, mapping.TagStart)
		if !isData {
			var token string
			token, open = l.readWritten(out.String(), rest, open)
			out.WriteString(token)
			rest = rest[len(token):]
			continue
		}
		char, after, closed := strings.Cut(after, mapping.TagEnd)
		if !closed || strings.Contains(char, mapping.TagStart) {
			// A slice has cut the tag short, so only an escape that shows is sure to be in the real text.
			rest = rest[len(mapping.TagStart):]
			shown := strings.ReplaceAll(rest, between, "")
			if open != "" && !strings.HasPrefix(shown, `'''`) && !strings.HasPrefix(shown, `\'`) {
				return "", false
			}
			continue
		}
		if char, safe = l.escapeChar(char, open, strings.TrimLeft(after, between)); !safe {
			return "", false
		}
		out.WriteString(char)
		rest = after
	}
	return mapping.Untag(out.String()), true
}

func (l language) escapeChar(char, open, rest string) (escaped string, safe bool) {
	switch {
	case open == "":
	case char == `\` && l == soql:
		return `\\`, true
	case char == `\` && l != odata:
		return char, !strings.HasPrefix(rest, open[:1]) && !strings.HasPrefix(rest, mapping.TagStart+open[:1]+mapping.TagEnd)
	case len(char) != 1 || !strings.Contains(open, char):
	case open == `'` && l == soql:
		return `\'`, true
	case open == `'` && l != unknown:
		return `''`, true
	default:
		return "", false
	}
	return char, true
}

// readWritten takes the next token of what is not tagged, and says which quotes are open after it.
func (l language) readWritten(before, rest, open string) (token, stillOpen string) {
	char, next := rest[:1], rest[1:min(2, len(rest))]
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, between))
	switch {
	case open != "" && char == `\` && l != odata && strings.ContainsAny(next, `'"\`):
		return char + next, open
	case char != `'` && char != `"`:
	case strings.Contains(open, char) && next == char:
		return char + next, open
	case strings.Contains(open, char):
		outer, _, _ := strings.Cut(open, char)
		return char, outer
	case open == "" && (l != unknown || !unicode.IsLetter(last) && !unicode.IsDigit(last)): // not an apostrophe
		return char, char
	case l == unknown && open == `"` && (last == ':' || last == '='): // a search inside a GraphQL string
		return char, open + char
	}
	return char, open
}

var comparison = regexp.MustCompile(`(?i)(\s(eq|ne|gt|ge|lt|le)\s|[=<>])\s*$`)

// spills reports whether a value that is compared with no quotes around it, as in "id eq 1", has brought more words along.
func (f field) spills(before, value string) bool {
	if !strings.ContainsFunc(strings.TrimSpace(value), unicode.IsSpace) || strings.Count(before, `'`)%2 != 0 || strings.Count(before, `"`)%2 != 0 {
		return false
	}
	lang := f.languageOf(before)
	return comparison.MatchString(before) && (lang > unknown || statement.MatchString(before))
}
