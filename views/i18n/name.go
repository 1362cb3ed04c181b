package i18n

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	separator = regexp.MustCompile(`[\s_./-]+`)
)

func wordsOf(name string) []string {
	return strings.Fields(separator.ReplaceAllString(strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2")), " "))
}

// Name writes a name that has no label as a person would: SaleId is "Sale id", or "Id de venta".
// It translates only a name that it knows whole, since words in another language's order mislead.
func (l *Locale) Name(name string) string {
	words := wordsOf(name)
	if len(words) == 0 {
		return name
	}
	last := len(words) - 1
	if whole, known := l.word("word.", words...); known {
		return whole
	}
	if owner, known := l.word("word.", words[:last]...); known && words[last] == "id" {
		return Capital(l.T("name.id_of", "name", lowered(owner)))
	}
	if verb, known := l.word("verb.", words[0]); known {
		if object, known := l.word("word.", words[1:]...); known || last == 0 {
			return strings.TrimSpace(verb + " " + lowered(object))
		}
	}
	for i, word := range words {
		if spelled, _ := l.word("word.", word); strings.EqualFold(spelled, word) {
			words[i] = lowered(spelled)
		}
	}
	return Capital(strings.Join(words, " "))
}

// Term is the message for a name under a prefix of ids, or else Name.
func (l *Locale) Term(prefix, name string) string {
	if term, known := l.word(prefix, name); known {
		return term
	}
	return l.Name(name)
}

func (l *Locale) word(prefix string, words ...string) (text string, known bool) {
	if text = l.T(prefix + strings.Join(words, "_")); strings.HasPrefix(text, Missing) {
		return "", false
	}
	return text, true
}

// Capital starts a text with a capital letter.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// lowered is a word as it stands after another. ERP and HubSpot keep their capitals.
func lowered(word string) string {
	if lower := strings.ToLower(word); Capital(lower) == word {
		return lower
	}
	return word
}

var topicForms = map[string]string{
	"orders": "order", "customers": "customer", "products": "product", "refunds": "refund", "fulfillments": "fulfillment", "levels": "level",
	"created": "create", "creation": "create", "updated": "update", "deleted": "delete", "cancelled": "cancel", "canceled": "cancel",
}

// EventType is a plain phrase for a common type of event. Any other is its sender's word, and stays.
func (l *Locale) EventType(name string) string {
	words := wordsOf(name)
	for i, word := range words {
		if form := topicForms[word]; form != "" {
			words[i] = form
		}
	}
	if phrase, known := l.word("topic.", words...); known && l.config != nil {
		return phrase
	}
	return name
}
