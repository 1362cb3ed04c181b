package mapping

import (
	"fmt"
	"strings"

	"github.com/itchyny/gojq"
)

// To learn which of a result's quotes came from data, and what jq has done to them, an expression is
// run again on data whose quotes stand between these tags. Unicode keeps them for such inner use.
const (
	TagStart = "\uFDD0"
	TagEnd   = "\uFDD1"
)

var untagger = strings.NewReplacer(TagStart, "", TagEnd, "")

// Untag removes the tags.
func Untag(text string) string { return untagger.Replace(text) }

// Tag returns a copy of a value with tags around each of chars, in its keys too.
func Tag(value any, chars string) any {
	pairs := []string{TagStart, "", TagEnd, ""}
	for _, char := range chars {
		pairs = append(pairs, string(char), TagStart+string(char)+TagEnd)
	}
	tagger := strings.NewReplacer(pairs...)
	return mapTexts(value, tagger.Replace, tagger.Replace)
}

// How each query language spells a text between single quotes.
var (
	doubled     = strings.NewReplacer(`'`, `''`)
	backslashed = strings.NewReplacer(`'`, `\'`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
)

// literal defines a function that gives a quoted literal.
func literal(name string, escape *strings.Replacer) gojq.CompilerOption {
	return gojq.WithFunction(name, 0, 0, func(input any, _ []any) any {
		switch input.(type) {
		case nil, []any, map[string]any:
			return fmt.Errorf("%s: its input must be a text or a number, and is %s", name, gojq.TypeOf(input))
		}
		return "'" + escape.Replace(Untag(TextOf(input))) + "'" // with no tags, since it needs no second look
	})
}
