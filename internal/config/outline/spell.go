package outline

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// quoting is how a scalar is written. Each of these can hold more than the one before.
type quoting int

const (
	bare quoting = iota
	single
	double
)

var (
	bareInBlock    = regexp.MustCompile(`^[\pL\d_./$\\][^#\n]*$`)
	bareInBrackets = regexp.MustCompile(`^[\pL\d_./$][\pL\d_./$ @-]*$`)
)

// A speller writes values for one place in a text.
type speller struct {
	least      quoting
	inBrackets bool
	indent     string // of the key or dash that the value follows
}

func (s speller) deeper() speller {
	s.indent += "  "
	return s
}

// isBlock reports whether a value goes on the lines below its key. A list of scalars does not.
func (s speller) isBlock(n *Node) bool {
	return !s.inBrackets && len(n.Children) > 0 && (n.Kind == Mapping || n.Children[0].Kind != Scalar)
}

// after spells a value as it follows a colon.
func (s speller) after(n *Node) string {
	if !s.isBlock(n) {
		return " " + s.inline(n)
	}
	var text strings.Builder
	for _, child := range n.Children {
		text.WriteString("\n" + s.deeper().indent + s.deeper().entry(n.Kind, child))
	}
	return text.String()
}

// entry spells a member of a mapping, or an item of a list.
func (s speller) entry(in Kind, n *Node) string {
	switch {
	case in == Mapping:
		return s.key(n.Key) + ":" + s.after(n)
	case s.inBrackets:
		return s.inline(n)
	}
	return "- " + strings.TrimLeft(s.after(n), "\n ")
}

func (s speller) key(text string) string {
	s.inBrackets = true // which takes no block of lines
	return s.scalar(text)
}

func (s speller) inline(n *Node) string {
	if n.Kind == Scalar {
		return s.scalar(n.Text)
	}
	s.inBrackets = true
	entries := make([]string, len(n.Children))
	for i, child := range n.Children {
		entries[i] = s.entry(n.Kind, child)
	}
	if n.Kind == List {
		return "[" + strings.Join(entries, ", ") + "]"
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func (s speller) scalar(text string) string {
	unprintable := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
	switch lines := strings.Contains(text, "\n"); {
	case s.least == double || unprintable || lines && s.inBrackets:
		return strconv.Quote(text)
	case lines:
		header, indent := "|-", "\n"+s.deeper().indent
		if strings.HasSuffix(text, "\n") {
			header = "|"
		}
		return header + indent + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", indent)
	case s.least == bare && s.mayBeBare(text):
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func (s speller) mayBeBare(text string) bool {
	if strings.HasSuffix(text, " ") || strings.Contains(text+" ", ": ") || strings.EqualFold(text, "null") {
		return false
	}
	return bareInBrackets.MatchString(text) || !s.inBrackets && bareInBlock.MatchString(text)
}
