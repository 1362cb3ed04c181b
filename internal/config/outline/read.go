package outline

import (
	"regexp"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

var (
	blanks = regexp.MustCompile(`^(?:\s+|#.*)*`)
	quoted = regexp.MustCompile(`(?s)^(?:'(?:[^']|'')*'|"(?:[^"\\]|\\.)*")`)
)

// reader walks the text beside the parser's tree, which does not say where a value ends.
type reader struct {
	text string
	at   int
	lost bool
}

func read(text string) (*Node, error) {
	file, err := parser.ParseBytes([]byte(text), 0)
	if err != nil || len(file.Docs) != 1 || file.Docs[0].Body == nil {
		return nil, ErrNotEditable
	}
	r := &reader{text: text}
	r.take("---")
	root := r.node(file.Docs[0].Body, false)
	if r.take("..."); r.lost || r.next() != len(text) {
		return nil, ErrNotEditable
	}
	return root, nil
}

// next is where the next thing starts, past blanks and comments.
func (r *reader) next() int { return r.at + len(blanks.FindString(r.text[r.at:])) }

func (r *reader) take(mark string) bool {
	next := r.next()
	if !strings.HasPrefix(r.text[next:], mark) {
		return false
	}
	r.at = next + len(mark)
	return true
}

func (r *reader) need(mark string) {
	if !r.take(mark) {
		r.lost = true
	}
}

func (r *reader) node(from ast.Node, inBrackets bool) *Node {
	n := &Node{lead: r.at, start: r.next(), inBrackets: inBrackets}
	switch from := from.(type) {
	case *ast.AnchorNode:
		r.need("&" + from.Name.GetToken().Value)
		return r.node(from.Value, inBrackets)
	case *ast.TagNode:
		r.need(from.Start.Value)
		return r.node(from.Value, inBrackets)
	case *ast.AliasNode:
		n.Kind, n.Text = Alias, from.Value.GetToken().Value
		r.need("*" + n.Text)
	case *ast.NullNode:
		if from.Token.Type == token.ImplicitNullType {
			n.start = r.at
		} else {
			r.need(from.Token.Value)
		}
	case *ast.LiteralNode:
		n.Kind, n.Text = Scalar, from.Value.Value
		r.at = lineEnd(r.text, n.start)
		r.words(n.Text)
		r.at = lineEnd(r.text, r.at)
	case *ast.SequenceNode:
		n.Kind, n.block = List, !from.IsFlowStyle
		r.enclosed(n, "[", "]", func() { r.items(n, from) })
	case *ast.MappingNode:
		n.Kind, n.block = Mapping, !from.IsFlowStyle
		r.enclosed(n, "{", "}", func() { r.members(n, from.Values...) })
	case *ast.MappingValueNode:
		n.Kind, n.block = Mapping, true
		r.members(n, from)
	default:
		n.Kind, n.Text = Scalar, from.GetToken().Value
		r.at = n.start
		if spelled := quoted.FindString(r.text[r.at:]); spelled != "" {
			r.at += len(spelled)
		} else {
			r.words(n.Text)
		}
	}
	n.end = r.at
	return n
}

// words passes a text that has no quotes, and so differs from its value only in its blanks.
func (r *reader) words(value string) {
	for word := range strings.FieldsSeq(value) {
		before, _, found := strings.Cut(r.text[r.at:], word)
		if !found || strings.TrimSpace(before) != "" {
			r.lost = true
			return
		}
		r.at += len(before) + len(word)
	}
}

func (r *reader) enclosed(n *Node, opening, closing string, content func()) {
	if n.block {
		content()
		return
	}
	r.need(opening)
	content()
	r.need(closing)
}

func (r *reader) items(list *Node, from *ast.SequenceNode) {
	for i, value := range from.Values {
		entry := r.next()
		if list.block {
			r.need("-")
		}
		item := r.node(value, list.inBrackets || !list.block)
		item.Key, item.entry = Item(i), entry
		r.add(list, item)
	}
}

func (r *reader) members(mapping *Node, pairs ...*ast.MappingValueNode) {
	for _, pair := range pairs {
		key := r.node(pair.Key, false)
		r.take(":")
		member := r.node(pair.Value, mapping.inBrackets || !mapping.block)
		member.Key, member.entry, member.keyEnd = key.Text, key.start, key.end
		r.add(mapping, member)
	}
}

func (r *reader) add(parent, child *Node) {
	if parent.Children = append(parent.Children, child); !parent.block {
		r.take(",")
	}
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	line, _, _ := strings.Cut(text[at:], "\n")
	return at + len(line)
}
