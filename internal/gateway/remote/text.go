package remote

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// What is searched of an answer that is not data, and what is quoted of it.
const (
	maxSearched = 16 << 10
	maxQuoted   = 300
)

var (
	pageStart     = regexp.MustCompile(`(?is)^(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]`)
	fragmentStart = regexp.MustCompile(`(?i)^<(?:br|hr|h[1-4]|div|p|b|center|font|pre|span|table|title|meta|script|style|link|form)[\s/>]`)
	// scriptError is what PHP, Python, Java, .NET, classic ASP and database drivers print as they fail.
	scriptError = regexp.MustCompile(`(?:Fatal error|Parse error|Uncaught \w*(?:Exception|Error))\b|` +
		`(?:Warning|Notice|Deprecated):.{0,500}? on line \d|Traceback \(most recent call last\)|\b\w+Exception(?::| in | at )|` +
		`\bStack trace:|SQLSTATE\[|\bORA-\d{5}|error in your SQL syntax|error '800[0-9a-f]{5}'|Error establishing a database connection`)
)

// isPage reports whether a body is HTML. Scripts label whatever they print as
// HTML, so it takes a tag, and a decorated "OK" is no page.
func isPage(contentType string, text []byte) bool {
	if !bytes.HasPrefix(text, []byte("<")) {
		return false
	}
	text = text[:min(len(text), maxSearched)]
	return pageStart.Match(text) || !strings.Contains(contentType, "xml") && fragmentStart.Match(text) && filled(visibleText(text))
}

// scriptErrorIn gives the words of a script's error output.
func scriptErrorIn(visible string) string {
	if at := scriptError.FindStringIndex(visible); at != nil {
		return quote(visible[at[0]:])
	}
	return ""
}

// opensWithFailure knows a text such as "ERROR: no stock", "Failed to save" or "Could not save".
func opensWithFailure(value any) bool {
	text, _ := value.(string)
	words := sentenceOf(text)
	if words.admitsInability() && words[:min(len(words), 4)].admitsInability() {
		return true
	}
	if len(words) == 0 || !failedWords[words[0]] || noneCounted.MatchString(text) {
		return false
	}
	rest, opens := strings.CutPrefix(strings.Map(plainLetter, text), words[0])
	isSubject := failureNouns[words[0]] && strings.HasPrefix(rest, " ") && !strings.Contains(rest, ":") && words.affirms(doneWords)
	return opens && !isSubject
}

var noneCounted = regexp.MustCompile(`(?i)^[\w ]+[:=]\s*(?:0+|none|false)\b`)

// visibleText is what a browser would show of a text's start, on one line.
func visibleText(text []byte) string {
	var words []string
	tokens, hidden := html.NewTokenizer(bytes.NewReader(text[:min(len(text), maxSearched)])), false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken && !hidden {
			words = append(words, strings.Fields(string(tokens.Text()))...)
		}
		tag, _ := tokens.TagName()
		hidden = kind == html.StartTagToken && (string(tag) == "script" || string(tag) == "style")
	}
	return strings.ReplaceAll(strings.Join(words, " "), " :", ":")
}

// quote cuts at a space, since masking knows only whole words.
func quote(text string) string {
	if len(text) <= maxQuoted {
		return text
	}
	return text[:strings.LastIndex(text[:maxQuoted], " ")+1] + "…"
}
