package mask

import (
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// span is a stretch of a text, in bytes.
type span struct{ from, to int }

// word is a run of letters and digits.
type word struct {
	span
	text    string // folded
	capital bool   // its first letter is one
}

// wordsIn splits a text, reading any escapes in it as the characters that they stand for.
func wordsIn(text string) (words []word) {
	var letters []byte
	from := 0
	for at := 0; at <= len(text); {
		char, size := charAt(text[at:])
		switch {
		case unicode.IsLetter(char) || unicode.IsNumber(char) || unicode.IsMark(char):
			if len(letters) == 0 {
				from = at
			}
			letters = utf8.AppendRune(letters, char)
		case len(letters) > 0:
			first, _ := utf8.DecodeRune(letters)
			words = append(words, word{span{from, at}, fold(string(letters)), unicode.IsUpper(first)})
			letters = letters[:0]
		}
		at += max(size, 1)
	}
	return words
}

// escape is a character as JSON, HTML or a URL spells it.
var escape = regexp.MustCompile(`^(?:\\u[[:xdigit:]]{4}|\\[nrt]|&#?\w{2,8};|%[C-Dc-d][[:xdigit:]]%[[:xdigit:]]{2}|%[2-7][[:xdigit:]])`)

const longestEscape = 12

func charAt(text string) (char rune, size int) {
	char, size = utf8.DecodeRuneInString(text)
	if char != '\\' && char != '&' && char != '%' {
		return char, size
	}
	escaped := escape.FindString(text[:min(len(text), longestEscape)])
	if escaped == "" {
		return char, size
	}
	var plain string // stays empty for an escape that is wrong, which then parts two words
	switch char {
	case '\\':
		plain, _ = strconv.Unquote(`"` + escaped + `"`)
	case '&':
		plain = html.UnescapeString(escaped)
	default:
		plain, _ = url.PathUnescape(escaped)
	}
	char, _ = utf8.DecodeRuneInString(plain)
	return char, len(escaped)
}

var plainLetters = strings.NewReplacer("ß", "ss", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "ı", "i")

// fold takes the case and the accents off a word.
func fold(text string) string {
	text = strings.ToLower(text)
	if isASCII(text) {
		return text
	}
	return plainLetters.Replace(strings.Map(func(char rune) rune {
		if unicode.Is(unicode.Mn, char) {
			return -1
		}
		return char
	}, norm.NFD.String(text)))
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

func isDigit(char rune) bool { return char >= '0' && char <= '9' }

func digitsOf(text string) string {
	return strings.Map(func(char rune) rune {
		if isDigit(char) {
			return char
		}
		return -1
	}, text)
}

func countDigits(text string) (count int) {
	for _, char := range text {
		if isDigit(char) {
			count++
		}
	}
	return count
}

func (w word) hasDigits() bool { return strings.ContainsFunc(w.text, isDigit) }

func (w word) isNumber() bool { return !strings.ContainsFunc(w.text, unicode.IsLetter) }

// isFiller reports whether the word tells nothing even beside another.
func (w word) isFiller() bool { return len(w.text) < 3 && !w.hasDigits() || fillerWords[w.text] }

// isDistinctive reports whether the word is unlikely to be in a text by chance.
// Short numbers, such as a door's, would hide every amount and id that looks like them.
func (w word) isDistinctive() bool {
	if w.isNumber() {
		return len(w.text) >= 5
	}
	return len(w.text) >= 3 && !fillerWords[w.text] && !ordinaryWords[w.text]
}

// startsSentence reports whether the word's capital may be only that of a sentence.
func (w word) startsSentence(text string) bool {
	before := strings.TrimRight(text[:w.from], " ")
	return before == "" || strings.ContainsAny(before[len(before)-1:], ".!?\n")
}
