package mask

import (
	"hash/maphash"
	"strings"
	"unicode"
)

// A clue is what is known of one word, or of two or three in a row.
type clue uint8

const (
	wholeValue  clue = 1 << iota // they are all of a private value
	partOfValue                  // they give a private value away
	common                       // they are private, but many people's: a town, or a note such as "urgent"
	adjacent                     // two that follow each other in a private value
	inCode                       // they are of a product's code, where no word is anybody's name
	inBusiness                   // they are of a product's name or an id, where a part of a name is chance
	wholeName                    // it is a name, which a longer word may hold
	startOfName                  // it is the first letters of one
)

const (
	// A longer value is taken for prose.
	mostWordsInName = 12
	// Systems cut a value that is too long, and then quote it. This much of a word still gives it away.
	shortestCut = 6
	longestCut  = 24
)

var clueSeed = maphash.MakeSeed()

// knownValues finds private values, and parts of them, in other text. Letter case, accents,
// spacing and punctuation make no difference. Each word costs a few look-ups, however much is known.
type knownValues struct {
	clues   map[uint64]clue // by a hash of the words, which keeps a large body's small
	numbers knownNumbers
	onlyFor sieve // if set, the one text that will be searched
}

func keyOf(words []word) uint64 {
	var texts [3]string
	for i, w := range words {
		texts[i] = w.text
	}
	return maphash.Comparable(clueSeed, texts)
}

func (k *knownValues) note(c clue, words ...word) {
	if !k.onlyFor.mayHold(words) {
		return
	}
	if k.clues == nil {
		k.clues = map[uint64]clue{}
	}
	k.clues[keyOf(words)] |= c
}

// about is what is known of the words from one place up to another.
func (k *knownValues) about(words []word, from, to int) clue {
	if from < 0 || to > len(words) {
		return 0
	}
	return k.clues[keyOf(words[from:to])]
}

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue")

func (k *knownValues) learn(text string, as kind) {
	if as == public {
		return
	}
	for stretch := range k.onlyFor.passing(text) {
		k.learnStretch(stretch, as)
	}
}

func (k *knownValues) learnStretch(text string, as kind) {
	// A host is shared with other addresses, and with other people.
	if _, address, isURL := strings.Cut(text, "://"); isURL && !strings.Contains(text, " ") {
		_, text, _ = strings.Cut(address, "/")
		as = secret
	}
	if strings.Contains(text, "@") {
		for _, mail := range mailAddress.FindAllString(text, -1) {
			k.note(wholeValue, word{text: strings.ToLower(mail)})
		}
		text = mailAddress.ReplaceAllStringFunc(text, func(mail string) string {
			mailbox, _, _ := strings.Cut(mail, "@")
			return mailbox
		})
	}
	k.learnWords(text, as)
	if !isASCII(text) && strings.ContainsAny(text, "äöüÄÖÜ") {
		k.learnWords(umlauts.Replace(text), as)
	}
}

func (k *knownValues) hasMail(address string) bool {
	return k.clues[keyOf([]word{{text: strings.ToLower(address)}})] != 0
}

func (k *knownValues) learnWords(text string, as kind) {
	words := wordsIn(text)
	if as == personal && len(words) > mostWordsInName {
		as = prose
	}
	k.numbers.learn(text, words, as)
	whole, part := wholeValue, partOfValue
	switch as {
	case town:
		whole, part = common, common
	case prose:
		whole = common
	}
	if isWorthFinding(words) && len(words) <= 3 {
		k.note(whole, words...)
	}
	for i, w := range words {
		if givesAway(text, w, as) {
			k.note(part, w)
			k.learnCuts(w, as)
			k.learnInside(w, as)
		}
		if i >= 1 {
			k.note(adjacent, words[i-1], w)
		}
		if i >= 1 && (as == personal || as == town) && isTellingPair(words[i-1], w) {
			k.note(part, words[i-1], w)
		}
		if i >= 2 && (words[i-2].isDistinctive() || words[i-1].isDistinctive() || w.isDistinctive()) {
			k.note(part, words[i-2:i+1]...)
		}
	}
}

func (k *knownValues) learnCuts(w word, as kind) {
	if as != personal || w.hasDigits() {
		return
	}
	for length := shortestCut; length < min(len(w.text), longestCut); length++ {
		k.note(partOfValue, word{text: w.text[:length]})
	}
}

// isWorthFinding leaves out values so short that they are in any text.
func isWorthFinding(words []word) bool {
	length, least := 0, 5
	for _, w := range words {
		length += len(w.text)
		if !w.isNumber() {
			least = 3
		}
	}
	return length >= least
}

// givesAway reports whether one word of a private value is private alone.
func givesAway(text string, w word, as kind) bool {
	switch as {
	case secret:
		return len(w.text) >= 16
	case prose: // only the names in it
		isName := w.capital && strings.ContainsFunc(text[w.from:w.to], unicode.IsLower) && !w.startsSentence(text)
		return isName && w.isDistinctive() && !w.hasDigits()
	default:
		return w.isDistinctive() || ordinaryWords[w.text]
	}
}

func isTellingPair(a, b word) bool {
	return !a.isFiller() && !b.isFiller() && (!a.isNumber() || !b.isNumber())
}

// spare learns a value that is not private, so that it is not taken for a part of one that is.
func (k *knownValues) spare(text string, isCode bool) {
	for stretch := range k.onlyFor.passing(text) {
		k.spareStretch(stretch, isCode)
	}
}

func (k *knownValues) spareStretch(text string, isCode bool) {
	c, words := inBusiness, wordsIn(text)
	if isCode {
		c |= inCode
	}
	for i, w := range words {
		if w.isNumber() && w.isDistinctive() {
			k.note(inBusiness, w)
		}
		if i >= 1 && (!w.isNumber() || !words[i-1].isNumber()) {
			k.note(c, words[i-1], w)
		}
	}
}

// find gives the words of a text that are private by one of the clues.
func (k *knownValues) find(text string, by clue) (found []span) {
	if len(k.clues) == 0 && len(k.numbers) == 0 {
		return nil
	}
	words := wordsIn(text)
	hidden := make([]bool, len(words))
	for i := range words {
		hidden[i] = hidden[i] || k.isPrivateAlone(text, words, i, by)
		for length := 2; length <= 3; length++ {
			if k.about(words, i, i+length)&by != 0 {
				fill(hidden[i : i+length])
			}
		}
		if from, isKnown := k.numbers.endingAt(text, words, i); isKnown && (from < i || k.about(words, i, i+1)&(inBusiness|wholeValue) != inBusiness) {
			fill(hidden[from : i+1])
		}
	}
	// What stands beside a private word, as it does in the value, goes with it.
	for i := 1; i < len(words); i++ {
		hidden[i] = hidden[i] || hidden[i-1] && k.about(words, i-1, i+1)&adjacent != 0
	}
	for i := len(words) - 2; i >= 0; i-- {
		hidden[i] = hidden[i] || hidden[i+1] && k.about(words, i, i+2)&adjacent != 0
	}
	for i, w := range words {
		if hidden[i] {
			found = append(found, w.span)
		}
	}
	return found
}

func (k *knownValues) isPrivateAlone(text string, words []word, i int, by clue) bool {
	w, own := words[i], k.about(words, i, i+1)
	if own&by == 0 && (!w.isDistinctive() || !k.hasNameInside(w.text)) {
		return false
	}
	around := own | k.about(words, i-1, i+1) | k.about(words, i, i+2)
	switch isWhole := own&wholeValue != 0; {
	case around&inCode != 0 && !w.isNumber(), around&inBusiness != 0 && !isWhole:
		return false
	case w.isDistinctive(), len(words) == 1 && isWhole:
		return true
	}
	return w.capital && !w.startsSentence(text) && !w.isFiller() // Mrs Price, and not the price
}

func fill(flags []bool) {
	for i := range flags {
		flags[i] = true
	}
}
