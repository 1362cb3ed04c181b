package mapping

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Leaves are the values in a record as text, by path, such as /lines/0/sku. They let a record be held against
// a body that has it wrapped, or has only some of its fields. A list or an object has a leaf too, for its being there.
type Leaves map[string]string

const objectLeaf = "{…}"

// LeavesOf takes a record out of any object that holds nothing else.
func LeavesOf(record any) Leaves {
	if object, _ := record.(map[string]any); len(object) == 1 {
		for _, only := range object {
			if inner, wraps := only.(map[string]any); wraps {
				return LeavesOf(inner)
			}
		}
	}
	leaves := Leaves{}
	leaves.add("", record)
	delete(leaves, "")
	return leaves
}

// add spells alike what systems use interchangeably: null and "", 5 and "5.00".
func (l Leaves) add(path string, value any) {
	if Empty(value) {
		l[path] = ""
		return
	}
	switch value := value.(type) {
	case map[string]any:
		l[path] = objectLeaf
		for name, member := range value {
			l.add(path+"/"+name, member)
		}
	case []any:
		l[path] = "[" + strconv.Itoa(len(value)) + "]"
		for i, item := range value {
			l.add(path+"/"+strconv.Itoa(i), item)
		}
	default:
		l[path] = Leaf(TextOf(value))
	}
}

// Leaf is a text as Leaves have it.
func Leaf(text string) string {
	if whole, fraction, _ := strings.Cut(text, "."); fraction != "" && strings.Trim(whole+fraction, "-0123456789") == "" {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// In finds the object in a body that has most of the record's paths, and gives its values for those.
func (l Leaves) In(body any) Leaves {
	all, best := Leaves{}, Leaves{}
	all.add("", body)
	var objects []string
	for path, leaf := range all {
		if leaf == objectLeaf {
			objects = append(objects, path)
		}
	}
	// Of two that fit as well, the inner one is the record and the outer its envelope.
	slices.SortFunc(objects, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, object := range objects {
		shared := Leaves{}
		for path := range l {
			if leaf, has := all[object+path]; has {
				shared[path] = leaf
			}
		}
		if len(shared) > len(best) {
			best = shared
		}
	}
	return best
}

// Has reports whether each of some leaves is among these, with the same value.
func (l Leaves) Has(some Leaves) bool {
	for path, leaf := range some {
		if own, has := l[path]; !has || own != leaf {
			return false
		}
	}
	return true
}
