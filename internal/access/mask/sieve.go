package mask

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// A sieve tells at a glance most values that have no part in a short text. Every
// event is searched as it arrives, and learning all its values would slow the receiver.
type sieve string

const (
	sieveLength = 3
	// longestSieved is how much of a long value is split into words at a time.
	longestSieved = 4 << 10
)

func newSieve(text string) sieve {
	var folded strings.Builder
	folded.WriteByte(' ')
	for _, w := range wordsIn(text) {
		folded.WriteString(w.text)
	}
	return sieve(folded.String())
}

// passing gives the stretches of a value that may have a part in the text. An empty sieve lets it pass whole.
func (s sieve) passing(value string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s != "" && len(value) > 2*longestSieved {
			end := strings.LastIndexAny(value[:longestSieved], " \n") + 1
			if end < longestSieved/2 {
				end = longestSieved
			}
			if s.passes(value[:end]) && !yield(value[:end]) {
				return
			}
			value = value[end:]
		}
		if s == "" || s.passes(value) {
			yield(value)
		}
	}
}

// passes is true of a value that has a word which starts like anything in the text, or a number that ends so.
// It can't tell of one whose words are all short, such as Li Wu.
func (s sieve) passes(value string) bool {
	var start [sieveLength]byte
	var tail [tailDigits]byte
	length, longest, digits := 0, 0, 0
	for i := range len(value) {
		char := value[i]
		switch {
		case char >= utf8.RuneSelf, char == '\\', char == '&', char == '%':
			return true // it takes folding or unescaping to tell
		case char >= '0' && char <= '9':
			copy(tail[:], tail[1:])
			tail[tailDigits-1] = char
			digits++
		case char >= 'A' && char <= 'Z':
			char += 'a' - 'A'
		case char < 'a' || char > 'z':
			length = 0
			continue
		}
		if length < sieveLength {
			start[length] = char
		}
		length++
		longest = max(longest, length)
		if length == sieveLength && strings.Contains(string(s), string(start[:])) {
			return true
		}
	}
	return longest < sieveLength || digits >= tailDigits && strings.Contains(string(s), string(tail[:]))
}

// mayHold reports whether the text may have all of the words. An address is noted as one word, with its signs.
func (s sieve) mayHold(words []word) bool {
	for _, w := range words {
		if s != "" && !strings.Contains(string(s), w.text) && !strings.Contains(w.text, "@") {
			return false
		}
	}
	return true
}
