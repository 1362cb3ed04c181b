package register

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"relevo/internal/access/mask"
	"relevo/internal/access/secret"
	"relevo/models"
)

// A word is what search finds an entity by. An id is kept as text, so that its start finds it too.
// Whatever may be personal is kept as a keyed hash, which only the whole of it finds.

const (
	longestWord = 100
	// A phone is told by its last digits, which no country code or trunk prefix reaches.
	// Some countries' numbers have only shortPhone.
	phoneDigits, shortPhone = 9, 8
)

var (
	phoneShape     = regexp.MustCompile(`^\(?\+?[\d\s().\-/\x{a0}\x{2010}-\x{2013}]+$`)
	prefixedNumber = regexp.MustCompile(`^\pL+(\d{3,})$`)
	// Letters that have no accent to take off.
	plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "ı", "i", "'", "", "’", "", "´", "", "·", "")
)

func eventWords(key *secret.Key, e *models.Event, searched []string) (words []string) {
	for _, id := range append([]string{models.IDOf(e.Entity), e.Labels["number"]}, e.Aliases...) {
		words = append(words, IDWord(key, id, e.PersonalParts...))
	}
	if match := prefixedNumber.FindStringSubmatch(words[1]); match != nil { // a customer says 1341 for WEB-1341
		words = append(words, match[1])
	}
	searched = append(slices.Clip(searched), e.PersonalParts...)
	for name, label := range e.Labels {
		if name != "number" && name != "amount" && name != "currency" {
			searched = append(searched, label)
		}
	}
	for _, value := range searched {
		names := NameWords(key, value)
		if words = append(words, names...); names == nil {
			words = append(append(words, WholeWord(key, value)), phoneWords(key, value, "long ", "short ")...)
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// IDWord is the word of an id, which a config or a sender may have built from a phone or a name.
func IDWord(key *secret.Key, id string, personalParts ...string) string {
	if (len(personalParts) > 0 || strings.ContainsAny(id, "@+")) && mask.Name(id, personalParts...) != id {
		return WholeWord(key, id)
	}
	return Plain(id)
}

// Plain is an id without what people leave out or add: case, accents, punctuation and a number's leading zeros.
func Plain(id string) string {
	var plain []rune
	for _, char := range fold(id) {
		if !unicode.IsLetter(char) && !unicode.IsDigit(char) || len(plain) == longestWord {
			continue
		}
		if last := len(plain) - 1; unicode.IsDigit(char) && last >= 0 && plain[last] == '0' && (last == 0 || !unicode.IsDigit(plain[last-1])) {
			plain = plain[:last]
		}
		plain = append(plain, char)
	}
	return string(plain)
}

// WholeWord is the hashed word of a value. Every sign of an e-mail address counts.
func WholeWord(key *secret.Key, value string) string {
	if strings.Contains(value, "@") {
		return hashed(key, fold(strings.TrimSpace(value)))
	}
	return hashed(key, Plain(value))
}

// NameWords has a hashed word for each of a name's own. It is nil for an e-mail address, and for an id.
func NameWords(key *secret.Key, name string) (words []string) {
	const most = 12
	isID := func(part string) bool { return strings.ContainsFunc(part, unicode.IsDigit) }
	parts := strings.FieldsFunc(fold(name), func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) })
	if strings.Contains(name, "@") || !slices.ContainsFunc(parts, func(part string) bool { return !isID(part) && len(part) > 2 }) && isID(name) {
		return nil
	}
	for _, part := range parts[:min(len(parts), most)] {
		words = append(words, hashed(key, Plain(part)))
	}
	return words
}

// PhoneWords are those that a phone, as someone has typed it, may be kept under.
func PhoneWords(key *secret.Key, typed string) []string {
	return phoneWords(key, typed, "short ", "long ")
}

// phoneWords lets a short number meet itself with a country code, and never one long number meet another by its last eight digits.
func phoneWords(key *secret.Key, value, ifLong, ifShort string) []string {
	digits := strings.Map(func(char rune) rune {
		if char < '0' || char > '9' {
			return -1
		}
		return char
	}, value)
	tail := func(tag string, length int) string { return hashed(key, "phone "+tag+digits[len(digits)-length:]) }
	switch {
	case len(digits) < shortPhone || len(digits) > 17 || !phoneShape.MatchString(strings.TrimSpace(value)):
		return nil
	case len(digits) == shortPhone:
		return []string{tail(ifShort, shortPhone)}
	case len(digits) == phoneDigits && digits[0] != '0':
		return []string{tail("", phoneDigits)}
	}
	return []string{tail("", phoneDigits), tail(ifLong, shortPhone)}
}

func hashed(key *secret.Key, text string) string {
	if text == "" {
		return ""
	}
	return "#" + base64.RawStdEncoding.EncodeToString(key.Hash("word " + text)[:9])
}

// fold takes off case and accents.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(char rune) bool { return char >= utf8.RuneSelf || char == '\'' }) {
		return strings.ToLower(text)
	}
	return strings.Map(func(char rune) rune {
		if unicode.Is(unicode.Mn, char) {
			return -1
		}
		return char
	}, norm.NFKD.String(plainLetters.Replace(cases.Fold().String(text))))
}
