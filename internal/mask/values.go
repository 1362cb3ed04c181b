package mask

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"relevo/models"
)

const shortestKnown = 3

var token = regexp.MustCompile(`[\p{L}\p{N}]+`)

// knownValues finds private values in other text, as runs of whole words, so
// that letter case, spacing and punctuation make no difference.
type knownValues struct {
	byFirstWord map[string][][]string
}

func tokensOf(text string) []string { return token.FindAllString(strings.ToLower(text), -1) }

func (k *knownValues) learn(text string) {
	words := tokensOf(text)
	// Short numbers, such as a door's, would hide every amount and id that looks like them.
	if joined := strings.Join(words, ""); len(joined) < shortestKnown || len(joined) < 5 && !strings.ContainsFunc(joined, unicode.IsLetter) {
		return
	}
	k.add(words[0], words)
	if strings.HasPrefix(text, "+") { // a phone comes back without its spaces or its country
		digits := strings.Join(words, "")
		for country := range min(4, max(0, len(digits)-7)) {
			k.add(digits[country:], []string{digits[country:]})
		}
	}
}

func (k *knownValues) add(first string, words []string) {
	if k.byFirstWord == nil {
		k.byFirstWord = map[string][][]string{}
	}
	runs := k.byFirstWord[first]
	const most = 64 // with one first word, so that no body can make masking quadratic
	if len(runs) < most && !slices.ContainsFunc(runs, func(run []string) bool { return slices.Equal(run, words) }) {
		k.byFirstWord[first] = append(runs, words)
	}
}

func (k *knownValues) hideIn(text string) string {
	if len(k.byFirstWord) == 0 {
		return text
	}
	places := token.FindAllStringIndex(text, -1)
	words := make([]string, len(places))
	for i, at := range places {
		words[i] = strings.ToLower(text[at[0]:at[1]])
	}
	var out strings.Builder
	copied := 0
	for i := 0; i < len(words); i++ {
		longest := 0
		for _, run := range k.byFirstWord[words[i]] {
			if len(run) > longest && len(run) <= len(words)-i && slices.Equal(run, words[i:i+len(run)]) {
				longest = len(run)
			}
		}
		if longest > 0 {
			out.WriteString(text[copied:places[i][0]] + Hidden)
			i += longest - 1
			copied = places[i][1]
		}
	}
	return out.String() + text[copied:]
}

// patterns are private whatever field they are in.
var patterns = regexp.MustCompile(strings.Join([]string{
	`[\p{L}\p{N}._%+-]+(?:@|%40)[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)*\.\p{L}{2,}`, // e-mail
	`\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4})(?: ?\d{4}){2,6}(?: ?\d{1,3})?\b`,           // IBAN
	`\B\+\d{1,3}(?:[ .-]?\d){8,12}\b`,                                           // international phone
	`\b(?:\d{8}|[XYZ]\d{7})-?[A-HJ-NP-TV-Z]\b`,                                  // DNI, NIE
	`\b(?:Bearer|Basic) [\w.~+/=-]{16,}`,
	`\beyJ[\w-]{8,}\.[\w-]+\.[\w-]*`, // JWT
}, "|"))

var cardShape = regexp.MustCompile(`\b(?:[45]\d{3}(?:[ -]?\d{4}){3}|3[47]\d{2}[ -]?\d{6}[ -]?\d{5})\b`)

func hidePatterns(text string) string {
	if len(text) < 6 {
		return text
	}
	return cardShape.ReplaceAllStringFunc(patterns.ReplaceAllString(text, Hidden), func(number string) string {
		if passesLuhn(number) {
			return Hidden
		}
		return number // an id
	})
}

func passesLuhn(number string) bool {
	sum, double := 0, false
	for _, char := range slices.Backward([]byte(number)) {
		if char < '0' || char > '9' {
			continue
		}
		digit := int(char - '0')
		if double {
			digit = digit*2%10 + digit/5
		}
		sum, double = sum+digit, !double
	}
	return sum%10 == 0
}

// Name masks an entity's name or an event's key for a log, since a config may
// build them from an e-mail address.
func Name(text string) string {
	if text = models.Clip(text, 200); strings.Contains(text, "@") {
		return hidePatterns(text)
	}
	return text
}
