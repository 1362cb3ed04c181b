package mask

import (
	"regexp"
	"strings"
)

const (
	// So many digits at the end of a number tell it from any other.
	tailDigits = 7
	// Before these comes a country's code or a trunk prefix, which each system writes in its own way.
	nationalDigits = 9
	longestNumber  = 34
)

// knownNumbers finds phones and other long numbers, however they are grouped. It has the digits of each by their tail.
type knownNumbers map[string]string

var isoDate = regexp.MustCompile(`^(\d{4})-(\d\d)-(\d\d)`)

func (k *knownNumbers) learn(text string, words []word, as kind) {
	least := tailDigits
	switch as {
	case secret:
		return
	case prose:
		least = nationalDigits // a shorter one is more likely an order's
	default:
		if date := isoDate.FindStringSubmatch(text); date != nil {
			k.keep(date[3]+date[2]+date[1], least)
			k.keep(date[2]+date[3]+date[1], least)
		}
	}
	digits := ""
	for i, w := range words {
		if len(digits) <= longestNumber {
			digits += digitsOf(w.text)
		}
		if !continues(text, words, i+1) {
			k.keep(digits, least)
			digits = ""
		}
	}
}

func (k *knownNumbers) keep(digits string, least int) {
	if len(digits) < least || len(digits) > longestNumber {
		return
	}
	if *k == nil {
		*k = knownNumbers{}
	}
	(*k)[digits[len(digits)-tailDigits:]] = digits
}

// continues reports whether a word is another group of the number before it.
func continues(text string, words []word, i int) bool {
	return i > 0 && i < len(words) && words[i-1].hasDigits() && words[i].hasDigits() && isGap(text[words[i-1].to:words[i].from])
}

// isGap reports whether so little stands between two words that they may be of one value.
func isGap(between string) bool {
	return len(between) <= 3 && strings.Trim(between, " .,_-/()\u00a0") == "" || between == "%20"
}

// endingAt finds the first group of a known number whose last is the given word.
func (k *knownNumbers) endingAt(text string, words []word, last int) (first int, found bool) {
	if len(*k) == 0 {
		return 0, false
	}
	first, digits := last, digitsOf(words[last].text)
	for len(digits) < tailDigits && continues(text, words, first) {
		first--
		digits = digitsOf(words[first].text) + digits
	}
	if len(digits) < tailDigits {
		return 0, false
	}
	known := (*k)[digits[len(digits)-tailDigits:]]
	if known == "" || !endAlike(known, digits) {
		return 0, false
	}
	for len(digits) < len(known) && continues(text, words, first) {
		digits = digitsOf(words[first-1].text) + digits
		if !strings.HasSuffix(known, strings.TrimLeft(digits, "0")) {
			break
		}
		first--
	}
	return first, true
}

func endAlike(a, b string) bool {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	length := min(len(a), len(b), nationalDigits)
	return length >= tailDigits-1 && a[len(a)-length:] == b[len(b)-length:]
}
