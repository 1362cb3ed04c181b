package i18n

import "strings"

// Spanish runs these together, and only a finished sentence shows where.
var contractions = strings.NewReplacer(" a el ", " al ", " de el ", " del ")

// These take an article, so they are known by what they are called, with or without a label.
var usualSystems = []string{"erp", "crm", "shop", "warehouse"}

// About is a message on one or more systems or sources, given as System and Source
// call them. It gets them as `system`, as a sentence has them: "The ERP refused it".
func (l *Locale) About(titles []string, id string, pairs ...string) string {
	names := make([]string, len(titles))
	for i, title := range titles {
		names[i] = l.InSentence(title)
	}
	return l.Sentence(l.T(id, append(pairs, "system", l.List(names))...))
}

// InSentence gives what a system is called its article, if it takes one.
func (l *Locale) InSentence(title string) string {
	for _, name := range usualSystems {
		if title == l.T("word."+name) {
			return l.T("system." + name)
		}
	}
	return title
}

// Sentence mends a message for the articles that InSentence has put in it.
func (l *Locale) Sentence(text string) string {
	for _, name := range usualSystems {
		if strings.HasPrefix(text, l.T("system."+name)) {
			text = Capital(text)
		}
	}
	return contractions.Replace(text)
}
