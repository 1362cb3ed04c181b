package remote

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"relevo/internal/config/mapping"
)

// The names that APIs give to the parts of an answer, as plainName spells them.
var (
	errorName = whole(`(has|is|num|l)?(err|error|errore|erro|erreur|fehler|fault|exception|exc)s?` +
		`(code|cod|codigo|no|num|number|id|count|message|msg|mensaje|text|string|desc|description|detail|info|list|type|response|reason)?s?\d*|` +
		`\w*(user|validation|field|api|batch|line|item|row|import|business|service|soap|partial)(errors|faults|failures|failureerror)|` +
		`(api|service|validation|business)(error|fault|exception)|(codigo|cod|mensaje|msg|descripcion|desc|lista)(de)?error(es)?`)
	errorCodeName = whole(`(err|error)(code|cod|codigo|no|num|number)|(codigo|cod)(de)?error`)
	// What a batch lists or counts its failed items under. In a read's answer, such a count is data.
	failuresName = whole(`(num|has|total)?(failed|failures?|rejected|unprocessed|fallidos)(count|items|records?|rows|entries|entry|put)?(count)?`)
	flagName     = whole(`(is|was)?(ok|success|successful|succeeded|exito|exitoso|correcto|sucesso|succes)`)
	statusName   = whole(`(http|response|result|return|ack|processing)?(status|code|statuscode)|statusattributestring|` +
		`stat|state|result|outcome|ack|severity|estado|resultado|statut`)
	looseStatusName = whole(`result|state|code|outcome`)
	messageName     = whole(`(error|err|status|long|short|return|result|response|l|llong)?(message|msg|mensaje|mensagem)s?\d*|` +
		`detail|details|reason|refusalreason|motivo|info|faultstring|error(description|text|desc)`)
	// Other members of an envelope, which tell it from no record.
	envelopeName = whole(`jsonrpc|version|apiversion|build|time|timestamp|date|took|duration|elapsed|path|method|index|line|row|type|typename|kind|` +
		`title|description|field|action|operation|href|url|count|totalcount|page|pages|limit|offset|next|hasmore|data|body|response|text|` +
		`(request|req|trace|correlation|log|debug|tracking|message|b|batch|call)id`)

	wrapperName = whole(`\w*(response|result|return|reply|respuesta|resultado)|envelope|root|data|d|body|meta|status|header`)
	resultsName = whole(`\w*(results?|responses?|resultados?)|items|rows|entries|operations|meta|status`)
	ownDataName = whole(`metadata|attributes|properties|(custom|extra|additional)(fields?|attributes?|properties|data|values?)?|fields|links|headers|` +
		`request|input|echo|params|variables|warnings|extensions|schema|settings|history|logs?`)

	identityName = regexp.MustCompile(`(?i:^[@_]?(id|uuid|guid|gid|sid|ref|reference|referencia|number|numero|key|sku)$|[_-](id|uuid|ref|number)$)|[a-z](Id|ID|Reference|Number)$`)
)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// plainName is a member's name in lower case, with only its letters and digits.
func plainName(name string) string {
	return strings.Map(func(char rune) rune {
		if !unicode.IsLetter(char) && !unicode.IsDigit(char) {
			return -1
		}
		return unicode.ToLower(char)
	}, name)
}

func isEnvelopeName(key string) bool {
	return slices.ContainsFunc([]*regexp.Regexp{envelopeName, statusName, messageName, flagName, errorName, failuresName},
		func(names *regexp.Regexp) bool { return names.MatchString(key) })
}

func isScalar(value any) bool {
	switch value.(type) {
	case nil, []any, map[string]any:
		return false
	}
	return true
}

// numberOf reads a whole number, also one that is text, as in XML, or ends an HTTP status line.
func numberOf(value any) (number int, ok bool) {
	if !isScalar(value) {
		return 0, false
	}
	text := mapping.TextOf(value)
	if line := statusLine.FindStringSubmatch(text); line != nil {
		text = line[1]
	}
	number, err := strconv.Atoi(text)
	return number, err == nil
}

var (
	statusLine = regexp.MustCompile(`^(?:HTTP/[\d.]+ )?(\d{3}) [A-Z]`)
	// How APIs fill an error member when there is none.
	noError     = whole(`0*|20[0-4]|false|no|n|none|null|nil|na|ok|success|successful|noerrors?|sinerror(es)?|correcto`)
	wordShape   = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+`)
	failedWords = strings.Fields(`error errors err fail failed failure failures ko nok fatal exception fault rejected refused denied declined
		invalid unauthorized forbidden fallo fallido erroneo rechazado incorrecto erro erreur fehler`)
)

// filled reports whether an error member holds an error, and not one of the ways to say that there is none.
func filled(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return item == "" || filled(item) })
	case map[string]any:
		anyFilled := false
		for name, member := range value {
			key := plainName(name)
			isCode := key == "code" || errorCodeName.MatchString(key)
			isWarning := (strings.HasPrefix(key, "severity") || key == "level") && !saysFailed(statusWords(member)) && filled(member)
			if isWarning || isCode && !mapping.Empty(member) && !filled(member) && !filled(message(value)) {
				return false
			}
			anyFilled = anyFilled || filled(member)
		}
		return anyFilled
	}
	return !noError.MatchString(plainName(mapping.TextOf(value)))
}

func saysNo(value any) bool {
	return isScalar(value) && slices.Contains([]string{"false", "0", "no", "n", "ko"}, strings.ToLower(mapping.TextOf(value)))
}

// statusWords splits a short status such as REQUEST_DENIED or PartialFailure. A sentence gives its first word.
func statusWords(value any) []string {
	text, _ := value.(string)
	words := wordShape.FindAllString(text, 5)
	if len(words) > 3 {
		words = words[:1]
	}
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func saysFailed(words []string) bool {
	negated := slices.ContainsFunc(words, func(word string) bool { return word == "no" || word == "without" || word == "sin" })
	return !negated && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(failedWords, word) })
}

// wordsOf is what an error member says: its own text, or its message.
func wordsOf(value any) string {
	if _, isNumber := numberOf(value); isNumber || isScalar(value) && mapping.TextOf(value) == "true" {
		return ""
	}
	return cmp.Or(message(value), mapping.TextOf(value))
}

// message finds the system's own words for a failure, wherever APIs put them.
func message(data any) string {
	switch data := data.(type) {
	case []any:
		if at := slices.IndexFunc(data, filled); at >= 0 {
			return wordsOf(data[at])
		}
	case map[string]any:
		names := slices.Sorted(maps.Keys(data))
		for _, place := range messagePlaces {
			for _, name := range names {
				if words := place.read(name, data[name]); words != "" {
					return words
				}
			}
		}
	}
	return ""
}

// messagePlace is a kind of member that may hold a message: as its text, or somewhere inside.
type messagePlace struct {
	names  *regexp.Regexp
	inside bool
}

// messagePlaces are in the order of how much they tend to say.
var messagePlaces = []messagePlace{
	{messageName, false}, {errorName, true}, {whole(`message|messages|\w*detail|details|body`), true},
	{errorName, false}, {whole(`title|text|description`), false},
}

func (p messagePlace) read(name string, value any) string {
	switch {
	case !p.names.MatchString(plainName(name)) || mapping.Empty(value) || p.inside == isScalar(value):
		return ""
	case p.inside && !errorName.MatchString(plainName(name)):
		return message(value)
	}
	return wordsOf(value)
}
