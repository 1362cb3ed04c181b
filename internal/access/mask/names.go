package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// traits is what a field's name says of its value.
type traits struct {
	announced kind // of private value that the name alone announces, if any

	bare    bool // the name is one word
	id      bool
	code    bool
	number  bool
	fact    bool
	vat     bool
	address bool

	name        bool // of a person or of a thing
	person      bool
	destination bool // where a person is billed, or sent things
	document    bool
	thing       bool
	owned       bool // a name in it is not a person's
	record      bool
	failure     bool
}

// unnamed stands for the name of a whole body.
var unnamed = &traits{}

const (
	mostCachedNames   = 20_000
	longestCachedName = 80
)

// Every event has the same few names, and reading one costs more than all the rest.
var (
	cachedTraits sync.Map
	cachedNames  atomic.Int64
)

func traitsOf(name string) *traits {
	if cached, found := cachedTraits.Load(name); found {
		return cached.(*traits) //nolint:forcetypeassert // the only type stored
	}
	t := readName(name)
	if len(name) <= longestCachedName && cachedNames.Add(1) <= mostCachedNames {
		cachedTraits.Store(strings.Clone(name), t)
	}
	return t
}

var wordInName = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+`)

func readName(name string) *traits {
	words := wordInName.FindAllString(name, -1)
	if len(words) == 0 {
		return &traits{}
	}
	for i, word := range words {
		words[i] = fold(word)
	}
	joined, first, last := strings.Join(words, ""), words[0], words[len(words)-1]
	has := func(parts []string, whole wordSet) bool {
		return whole.hasAny(words) || slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(joined, part) })
	}
	t := &traits{
		bare: len(words) == 1, vat: joined == "vat", address: has(addressParts, addressWords),
		id:   idWords[last] || idWords[first] || len(name) > 2 && strings.HasSuffix(name, "ID"),
		code: codeWords.hasAny(words), number: numberWords[last], fact: factWords.hasAny(words),
		name: nameWords.hasAny(words), person: personWords.hasAny(words), destination: placeWords.hasAny(words),
		document: documentWords.hasAny(words), thing: thingWords.hasAny(words), owned: ownerWords.hasAny(words),
		record: recordWords.hasAny(words), failure: errorWords.hasAny(words),
	}
	switch {
	case has(secretParts, secretWords):
		t.announced = secret
	case has(identityParts, identityWords):
		t.announced = personal
	case t.id: // as in address_id
	case has(townParts, townWords) && !t.address:
		t.announced = town
	case has(personalParts, personalWords), t.address:
		t.announced = personal
	case proseWords[last], proseWords[joined], proseWords[first] && (t.person || t.destination || t.record):
		t.announced = prose
	}
	return t
}

// Private reports whether a header, a parameter or a field so named holds
// personal data or a secret.
func Private(name string) bool { return field{traits: traitsOf(name), value: "text"}.kind() != public }
