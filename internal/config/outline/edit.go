package outline

import (
	"regexp"
	"slices"
	"strings"
)

// Set puts a value at a path, and adds the keys that lead to it. A scalar keeps the kind of quotes that it had.
func (d *Doc) Set(path Path, value Node) {
	if !d.CanSet(path) {
		d.err = ErrNotEditable
	}
	n, rest := d.root.descend(path)
	added := &value
	for _, key := range slices.Backward(rest) {
		added.Key = key
		added = &Node{Kind: Mapping, Children: []*Node{added}}
		if key == Item(0) {
			added.Kind = List
		}
	}
	switch {
	case len(rest) == 0 && n.means(added):
	case len(rest) == 0 || len(n.Children) == 0:
		old := *n
		n.Kind, n.Text, n.Children = added.Kind, added.Text, added.Children
		d.become(d.quotingOf(&old), func(q quoting) string { return d.replaced(&old, added, q) })
	default:
		last := n.Children[len(n.Children)-1]
		n.Children = append(n.Children, added.Children[0])
		d.become(bare, func(q quoting) string { return d.appended(n, last, added.Children[0], q) })
	}
}

// Remove takes out what is at a path, if anything is, with any comment on its own lines.
func (d *Doc) Remove(path Path) {
	parent, at := d.parentOf(path)
	switch {
	case at < 0:
	case len(parent.Children) == 1:
		d.Set(path[:len(path)-1], Node{Kind: parent.Kind})
	default:
		gone := parent.Children[at]
		parent.Children = slices.Delete(parent.Children, at, at+1)
		d.become(double, func(quoting) string { return d.without(gone) })
	}
}

// Rename gives a mapping's member, if it is there, another key.
func (d *Doc) Rename(path Path, key string) {
	parent, at := d.parentOf(path)
	if at < 0 || parent.Kind != Mapping || parent.Children[at].Key == key {
		return
	}
	n := parent.Children[at]
	n.Key = key
	d.become(bare, func(q quoting) string { return d.splice(n.entry, n.keyEnd, speller{least: q}.key(key)) })
}

func (d *Doc) parentOf(path Path) (parent *Node, index int) {
	parent, rest := d.root.descend(path[:len(path)-1])
	if len(rest) > 0 {
		return nil, -1
	}
	return parent, parent.index(path[len(path)-1])
}

// become takes the first spelling of the text that reads as the outline, which has been changed already.
func (d *Doc) become(least quoting, spell func(quoting) string) {
	if d.err != nil {
		return
	}
	for q := least; q <= double; q++ {
		text := spell(q)
		if root, err := read(text); err == nil && root.means(d.root) {
			d.text, d.root = text, root
			return
		}
	}
	d.err = ErrNotEditable
}

func (d *Doc) splice(from, to int, text string) string { return d.text[:from] + text + d.text[to:] }

func (d *Doc) quotingOf(n *Node) quoting {
	switch spelled := d.text[n.start:n.end]; {
	case n.Kind == Scalar && strings.HasPrefix(spelled, `"`):
		return double
	case n.Kind == Scalar && strings.HasPrefix(spelled, "'"):
		return single
	}
	return bare
}

func (d *Doc) spellerAt(n *Node, q quoting) speller {
	return speller{q, n.inBrackets, strings.Repeat(" ", n.entry-lineStart(d.text, n.entry))}
}

func (d *Doc) replaced(old, value *Node, q quoting) string {
	s := d.spellerAt(old, q)
	if old.lead == old.entry { // the root, or an item in brackets
		s.inBrackets = true
		return d.splice(old.start, old.end, s.inline(value))
	}
	spelled := s.after(value)
	between := d.text[old.lead:old.start]
	if first, below, hasLines := strings.Cut(spelled, "\n"); hasLines && !old.block {
		end := lineEnd(d.text, old.end) // a comment stays on the key's line
		return d.splice(old.lead, end, first+d.text[old.end:end]+"\n"+below)
	}
	if between != "" && !strings.Contains(between, "\n") && !s.isBlock(value) {
		return d.splice(old.start, old.end, spelled[1:])
	}
	return d.splice(old.lead, old.end, spelled)
}

func (d *Doc) appended(parent, last, added *Node, q quoting) string {
	s := d.spellerAt(last, q)
	if s.inBrackets {
		return d.splice(last.end, last.end, ", "+s.entry(parent.Kind, added))
	}
	gap, end := "\n", lineEnd(d.text, last.end)
	if parent == d.root {
		gap = "\n\n"
	}
	return d.splice(end, end, gap+s.indent+s.entry(parent.Kind, added))
}

var (
	commaAfter  = regexp.MustCompile(`^\s*, *`)
	commaBefore = regexp.MustCompile(`, *$`)
)

func (d *Doc) without(n *Node) string {
	start, end := lineStart(d.text, n.entry), min(lineEnd(d.text, n.end)+1, len(d.text))
	before := d.text[start:n.entry]
	switch comma := commaAfter.FindString(d.text[n.end:]); {
	case n.inBrackets && comma != "":
		return d.splice(n.entry, n.end+len(comma), "")
	case n.inBrackets:
		return d.splice(n.entry-len(commaBefore.FindString(before)), n.end, "")
	case strings.TrimSpace(before) != "": // it follows a dash, which the next member must take over
		return d.text[:n.entry] + strings.TrimLeft(d.text[end:], " \n")
	}
	return d.splice(start, end, "")
}
