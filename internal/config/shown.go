package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const hidden = "•••"

var (
	// All that is below these keys is hidden, but for the harmless ones.
	secretKey    = regexp.MustCompile(`(?i)secret|passw|pwd|token|credential|signature.|api.?key|^(auth|tls|security|headers|webhook|teams|smtp)$`)
	harmlessKeys = []string{"until", "token_url", "client_id", "client_auth", "scopes", "header", "ca", "expired", "method"}
	// A request's text that speaks of a secret may well spell it out.
	secretWord = regexp.MustCompile(`(?i)secret|passw|pwd|token|credential|api.?key|[?&]key=`)
	reference  = regexp.MustCompile(`^\$\{[^}]+\}$`)
	// Some addresses are their own password.
	opaquePart = regexp.MustCompile(`/[A-Za-z0-9_:-]{20,}`)
	plainText  = regexp.MustCompile(`^[\w./$][^#'"\n]*$`)
)

// shown writes the file out again for the dashboard, with no comments, no ${…}
// filled in, and no value that may be a secret.
func shown(root node) string {
	var text strings.Builder
	for _, section := range root.children {
		section.show(&text, "", 0, false)
	}
	return text.String()
}

// show writes a node. depth counts the keys above it, since those at depth 1 may be the user's own names.
func (n node) show(text *strings.Builder, indent string, depth int, secret bool) {
	secret = secret || secretKey.MatchString(n.key) && (depth != 1 || n.kind == scalar)
	label := "-"
	if n.key != "" {
		label = n.key + ":"
	}
	if n.kind == scalar {
		text.WriteString(indent + label + " " + n.shownValue(secret, indent+"  ") + "\n")
		return
	}

	var below strings.Builder
	for _, child := range n.children {
		if n.kind == list && slices.Contains(harmlessKeys, n.key) {
			secret = false
		}
		child.show(&below, indent+"  ", depth+1, secret)
	}
	switch {
	case n.kind == list && len(n.children) == 0:
		text.WriteString(indent + label + " []\n")
	case n.key == "" && below.Len() > 0:
		text.WriteString(indent + "- " + strings.TrimLeft(below.String(), " "))
	default:
		text.WriteString(indent + label + "\n" + below.String())
	}
}

func (n node) shownValue(secret bool, indent string) string {
	value := n.spelling
	switch {
	case reference.MatchString(value):
		return value
	case n.key == "provider" || n.key == "token_url":
	case secret && !slices.Contains(harmlessKeys, n.key), secretWord.MatchString(value):
		return hidden
	}
	if strings.HasSuffix(n.key, "url") || n.key == "path" {
		value = opaquePart.ReplaceAllString(value, "/"+hidden)
	}
	switch {
	case strings.Contains(value, "\n"):
		return "|\n" + indent + strings.ReplaceAll(strings.TrimRight(value, "\n"), "\n", "\n"+indent)
	case plainText.MatchString(value) && !strings.Contains(value, ": "):
		return value
	case strings.Contains(value, "'"):
		return strconv.Quote(value)
	}
	return "'" + value + "'"
}
