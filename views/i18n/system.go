package i18n

import (
	"regexp"
	"strings"
)

// Spanish runs these together, and only a finished sentence shows where.
var contractions = strings.NewReplacer(" a el ", " al ", " de el ", " del ")

var plainWord = regexp.MustCompile(`^[a-z]+$`)

// SystemName writes a name from the config as people do: ERP, Odoo. One such
// as erp-eu stays as it is.
func SystemName(name string) string {
	switch {
	case len(name) <= 3:
		return strings.ToUpper(name)
	case plainWord.MatchString(name):
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

// About is a message on one or more systems, which it gets as `system`. The
// usual ones are named as people would: "The ERP refused it".
func (l *Locale) About(systems []string, id string, pairs ...string) string {
	names := make([]string, len(systems))
	for i, name := range systems {
		names[i] = l.System(name)
	}
	text := l.T(id, append(pairs, "system", l.List(names))...)
	if len(names) > 0 && names[0] != systems[0] && strings.HasPrefix(text, names[0]) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return contractions.Replace(text)
}

// System is a system's name as it stands inside a sentence.
func (l *Locale) System(name string) string {
	if l.Has("system." + name) {
		return l.T("system." + name)
	}
	return name
}
