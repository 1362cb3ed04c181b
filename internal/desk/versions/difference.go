package versions

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const contextLines = 2

// Hunk is some lines that differ between two texts, with those around them.
type Hunk struct {
	Within []string // the lines that it is indented under, outermost first
	Lines  []udiff.Line
}

// Difference is what changes one text into another.
func Difference(before, after string) (hunks []Hunk) {
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), contextLines) // the edits are its own
	lines := strings.Split(before, "\n")
	for _, hunk := range unified.Hunks {
		first := slices.IndexFunc(hunk.Lines, func(line udiff.Line) bool { return line.Kind != udiff.Equal })
		hunks = append(hunks, Hunk{within(lines[:hunk.FromLine-1+first], hunk.Lines[first].Content), hunk.Lines})
	}
	return hunks
}

func within(above []string, line string) (keys []string) {
	depth := indentOf(line)
	for _, line := range slices.Backward(above) {
		uncommented, _, _ := strings.Cut(line, " #")
		if key := strings.Trim(uncommented, " :-|"); key != "" && key[0] != '#' && indentOf(line) < depth {
			keys, depth = slices.Insert(keys, 0, strings.TrimPrefix(key, "name: ")), indentOf(line)
		}
	}
	return keys
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// Merged is the draft with what has been published since. Where both have changed the same lines, the draft's stay.
func (o OwnDraft) Merged() (text string, clashes bool) {
	own, theirs := udiff.Lines(o.Base.Text, o.Text), udiff.Lines(o.Base.Text, o.Newest.Text)
	apart := slices.DeleteFunc(slices.Clone(theirs), func(their udiff.Edit) bool {
		return slices.ContainsFunc(own, func(edit udiff.Edit) bool { return edit != their && edit.Start < their.End && their.Start < edit.End })
	})
	edits, _ := udiff.Merge(apart, own)       // none of these overlap
	text, _ = udiff.Apply(o.Base.Text, edits) // and all are within the text
	return text, len(apart) < len(theirs)
}
