package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"relevo/models"
)

// value is a place in the file, which may hold nothing. Its readers give a
// default for nothing, and report what they can't read.
type value struct {
	*loader
	node
	path string
}

func (v value) set() bool { return v.kind != absent }

func (v value) fail(format string, args ...any) {
	v.note(Mistake{v.fileOf(v.node), v.line, v.path, fmt.Sprintf(format, args...)})
}

func (v value) member(key string) value {
	found := node{file: v.file, line: v.line, key: key}
	if at := slices.IndexFunc(v.children, func(n node) bool { return n.key == key }); at >= 0 {
		found = v.children[at]
	}
	return value{v.loader, found, strings.TrimPrefix(v.path+"."+key, ".")}
}

// members is the content of a mapping whose keys the user chooses.
func (v value) members() []value {
	if v.set() && v.kind != mapped {
		v.fail("must be a mapping: lines of `key: value`, indented below it")
		return nil
	}
	members := make([]value, len(v.children))
	for i, child := range v.children {
		members[i] = v.member(child.key)
	}
	return members
}

// items takes a lone item as a list of one.
func (v value) items() []value {
	if v.set() && v.kind != list {
		return []value{v}
	}
	items := make([]value, len(v.children))
	for i, child := range v.children {
		items[i] = value{v.loader, child, v.path + "[" + strconv.Itoa(i) + "]"}
	}
	return items
}

// object is a mapping with fixed keys: those that its reader asks for.
type object struct {
	value
	asked   []string
	missing []value
}

// object lets read ask for keys, and then reports those that it did not.
func (v value) object(read func(*object)) {
	o := &object{value: v}
	members := v.members()
	if v.set() && v.kind != mapped {
		o.loader = newLoader(v.from) // what is missing from it would only be noise
	}
	read(o)
	for _, member := range members {
		if slices.Contains(o.asked, member.key) {
			continue
		}
		member.fail("unknown key; %s", hint(member.key, o.asked))
		meant := nearest(member.key, o.asked)
		o.missing = slices.DeleteFunc(o.missing, func(m value) bool { return m.key == meant })
	}
	for _, missing := range o.missing {
		missing.fail("is required: %s", missing.spelling)
	}
}

func (o *object) get(key string) value {
	if !slices.Contains(o.asked, key) {
		o.asked = append(o.asked, key)
	}
	return o.member(key)
}

// need is get for a required key. what says what the user should put there.
func (o *object) need(key, what string) value {
	v := o.get(key)
	if !v.set() || v.kind == scalar && strings.TrimSpace(v.spelling) == "" {
		missing := v
		missing.spelling = what
		o.missing = append(o.missing, missing)
		v.kind = absent
	}
	return v
}

// oneOf gives whichever of the keys is set, and refuses more than one.
func (o *object) oneOf(keys ...string) (chosen value) {
	chosen.loader = o.loader
	for _, key := range keys {
		switch v := o.get(key); {
		case v.set() && chosen.set():
			v.fail("can't stand beside %s: choose one of %s", chosen.key, strings.Join(keys, ", "))
		case v.set():
			chosen = v
		}
	}
	return chosen
}

var validName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)

// IsName reports whether a source, a system, a flow, a step or a table may be called so.
func IsName(text string) bool { return validName.MatchString(text) }

const nameRule = "a name has up to 64 letters (a to z, with no accents), digits, dots, dashes and underscores"

// named reads a mapping from names to objects of one kind.
func named[T any](v value, read func(*object) *T) map[string]*T {
	all := map[string]*T{}
	for _, member := range v.members() {
		if !validName.MatchString(member.key) {
			member.fail(nameRule)
		}
		member.object(func(o *object) { all[member.key] = read(o) })
	}
	return all
}

// pick finds what a value names. It is nil after a mistake.
func pick[T any](v value, what string, among map[string]*T) *T {
	name := v.text("")
	if name != "" && among[name] == nil {
		v.fail("there is no %s %q; %s", what, v.spelling, hint(name, slices.Sorted(maps.Keys(among))))
	}
	return among[name]
}

func hint(typed string, known []string) string {
	if meant := nearest(typed, known); meant != "" {
		return "did you mean " + meant + "?"
	}
	if len(known) == 0 {
		return "none is defined"
	}
	return "the choices are " + strings.Join(known, ", ")
}

func nearest(typed string, known []string) string { return append(models.Nearest(typed, known), "")[0] }
