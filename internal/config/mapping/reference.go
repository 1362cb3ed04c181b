package mapping

import (
	"errors"
	"regexp"
	"strings"
)

// reference matches ${NAME}, ${file:PATH} and ${secret:NAME}, and $${, which is a plain ${.
var reference = regexp.MustCompile(`\$\$\{|\$\{(?:[A-Za-z_]\w*|file:[^}]+|secret:[\w.-]+)\}`)

const escapedReference = "$${"

func isReference(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && reference.FindString(text) == text
}

// Fill replaces each ${…} in a plain value.
func (c Compiler) Fill(text string) (string, error) { return c.fill(text, nil) }

func (c Compiler) fill(text string, escape func(string) string) (string, error) {
	var failure error
	filled := reference.ReplaceAllStringFunc(text, func(name string) string {
		if name == escapedReference {
			return "${"
		}
		value, err := c.Value(name)
		failure = errors.Join(failure, err)
		if escape != nil {
			return escape(value)
		}
		return value
	})
	return filled, failure
}
