package mask

import "strings"

// Systems make user names and codes of people's names, as in MZubizarreta or garcia77.
const (
	// A name this long gives itself away anywhere in a word.
	shortestAnywhere = 7
	// One this long does so between initials, digits or other names.
	shortestInside = 5
	mostInitials   = 2
	// A longer word is a token or a file.
	longestCompound = 64
)

func (k *knownValues) learnInside(w word, as kind) {
	if as != personal || len(w.text) < shortestInside || w.hasDigits() || !w.isDistinctive() {
		return
	}
	k.note(startOfName, word{text: w.text[:shortestInside]})
	k.note(wholeName, w)
}

func (k *knownValues) aboutText(text string) clue { return k.clues[keyOf([]word{{text: text}})] }

// hasNameInside reports whether a word holds a name, and more.
func (k *knownValues) hasNameInside(text string) bool {
	if len(text) > longestCompound {
		return false
	}
	for from := 0; from+shortestInside <= len(text); from++ {
		if k.aboutText(text[from:from+shortestInside])&startOfName == 0 {
			continue
		}
		for to := from + shortestInside; to <= len(text); to++ {
			if to-from == len(text) || k.aboutText(text[from:to])&wholeName == 0 {
				continue
			}
			if to-from >= shortestAnywhere || k.isAffix(text[:from], mostInitials) && k.isAffix(text[to:], 0) {
				return true
			}
		}
	}
	return false
}

// isAffix reports whether what stands beside a name is only digits, so many letters, or another name.
func (k *knownValues) isAffix(text string, letters int) bool {
	text = strings.TrimFunc(text, isDigit)
	return len(text) <= letters || k.aboutText(text)&(wholeValue|partOfValue) != 0
}
