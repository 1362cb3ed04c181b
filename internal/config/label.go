package config

// Label is what pages call something of the config, by language. The key "" is for every language.
type Label map[string]string

// In gives the label in a language, or else in the other. It is empty if there is none.
func (l Label) In(language string) string {
	for _, key := range []string{language, "", "en", "es"} {
		if text := l[key]; text != "" {
			return text
		}
	}
	return ""
}

func (v value) label() (label Label) {
	switch {
	case v.kind == mapped:
		v.object(func(o *object) { label = Label{"en": o.get("en").text(""), "es": o.get("es").text("")} })
	case v.set():
		label = Label{"": v.text("")}
	}
	return label
}
