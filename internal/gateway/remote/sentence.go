package remote

import (
	"slices"
	"strings"
	"unicode"
)

// wordSet is words in lower case, with no accents.
type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	failedWords = setOf(`error errors err fail failed failure failures ko nok fatal exception fault rejected refused denied declined invalid
		unauthorized forbidden unsuccessful fallo fallido fallida erroneo erronea rechazado rechazada incorrecto incorrecta denegado denegada
		erro erreur fehler`)
	// These may also name what a good answer is about, as in "Error report received".
	failureNouns = setOf(`error errors errores failure failures exception fault`)
	// The system could not do its work.
	outageWords = setOf(`unavailable unreachable expired timeout timed offline down maintenance busy overloaded throttled exceeded locked later
		retry wrong unauthenticated login disabled suspended caducado caducada expirado expirada mantenimiento tarde indisponible indisponivel`)
	// It has not finished, which is well for a write, and no answer to a search.
	unfinishedWords = setOf(`pending processing progress running queued accepted started indexing reindexing rebuilding loading syncing partial
		incomplete degraded stale yet pendiente procesando`)
	// It objects to what it was sent.
	objectionWords = setOf(`missing required must blocked insufficient malformed mandatory incorrect illegal bad
		falta faltan obligatorio obligatoria requerido requerida bloqueado bloqueada invalido invalida`)
	doneWords = setOf(`ok okay success successful successfully succeeded done complete completed created saved stored updated received recorded logged
		sent queued accepted processed imported exito exitosa exitoso correcto correcta correctamente creado guardado recibido
		actualizado procesado registrado grabado importado sucesso succes erfolgreich`)
	// A write had nothing to do.
	unchangedWords = setOf(`already exists existing unchanged duplicate skipped changes nothing ya existe duplicado cambios`)
	// It had nothing to do because the record can no longer change.
	finalWords = setOf(`shipped fulfilled delivered closed invoiced posted archived locked servido enviado entregado cerrado facturado contabilizado bloqueado`)
	// "Could not", and "no se ha podido".
	ableWords   = setOf(`able possible podido pudo pudieron puede pueden posible possivel`)
	unableWords = setOf(`cannot unable impossible imposible couldn`)
	// A search went well.
	listedWords = setOf(`found retrieved fetched returned executed loaded list listed listing results listado lista obtenidos realizada`)

	// "No orders", and "not found".
	noWords  = setOf(`no none nothing zero without empty sin ningun ninguna vacio vacia kein keine aucun aucune nenhum nenhuma nessun geen`)
	notWords = setOf(`not cannot t unable never nao nicht pas non`)
	// Before one of these, the Spanish "no" is a "not".
	auxiliaryWords = setOf(`se ha han fue es esta`)
	// What a search does, and what it gives.
	findWords = setOf(`found find exist exists match matches matched matching such hay existe existen encontrado encontrada encontrados encontradas
		encontrar encontro encontraron encuentra gefunden trouve trovato gevonden`)
	noneWords   = setOf(`notfound nodata noresults norecords nocontent empty none nothing inexistente introuvable`)
	recordWords = setOf(`result record data content item row entry order customer invoice product contact resultado resultat registro pedido cliente treffer`)
	// If one of these is what was not found, the search was not made.
	machineryWords = setOf(`session token database db index tenant server connection credentials license licence table endpoint route service upstream
		backend access permission permissions response sesion conexion servidor servicio acceso permisos`)
	placeWords = setOf(`in on from for en na im dans`)
)

// A sentence is the words of a message or of a code such as REQUEST_DENIED or PartialFailure.
type sentence []string

const mostWordsRead = 40

func sentenceOf(value any) (words sentence) {
	text, _ := value.(string)
	from, last := 0, ' '
	for at, char := range text {
		ends := !unicode.IsLetter(char) || unicode.IsUpper(char) && unicode.IsLower(last)
		if ends && unicode.IsLetter(last) {
			words = append(words, strings.Map(plainLetter, text[from:at]))
		}
		if len(words) == mostWordsRead {
			return words
		}
		if ends || !unicode.IsLetter(last) {
			from = at
		}
		last = char
	}
	if unicode.IsLetter(last) {
		words = append(words, strings.Map(plainLetter, text[from:]))
	}
	return words
}

var accented, unaccented = []rune("áàãâéèêíóõôúü"), []rune("aaaaeeeiooouu")

func plainLetter(char rune) rune {
	char = unicode.ToLower(char)
	if char <= unicode.MaxASCII {
		return char
	}
	if at := slices.Index(accented, char); at >= 0 {
		return unaccented[at]
	}
	return char
}

// statusWords is all of a short status, and the first word of a longer text.
func statusWords(value any) sentence {
	words := sentenceOf(value)
	if len(words) > 3 {
		return words[:1]
	}
	return words
}

func (s sentence) has(set wordSet) bool {
	return slices.ContainsFunc(s, func(word string) bool { return set[word] })
}

// before is the few words that may bear on one.
func (s sentence) before(at int) sentence { return s[max(at-3, 0):at] }

// affirms reports whether it has one of the words, with no "no" or "not" before it.
func (s sentence) affirms(set wordSet) bool {
	for at, word := range s {
		if set[word] && !s.before(at).has(noWords) && !s.before(at).has(notWords) {
			return true
		}
	}
	return false
}

// denies reports whether it has one of the words after a "not".
func (s sentence) denies(set wordSet) bool {
	for at, word := range s {
		if set[word] && s.before(at).negates() {
			return true
		}
	}
	return false
}

func (s sentence) negates() bool {
	no := slices.Index(s, "no")
	return s.has(notWords) || no >= 0 && no+1 < len(s) && auxiliaryWords[s[no+1]]
}

// admitsInability reports whether it says that something other than a search could not be done.
func (s sentence) admitsInability() bool {
	could := slices.IndexFunc(s, func(word string) bool { return word == "could" || word == "can" })
	couldNot := could >= 0 && could+1 < len(s) && notWords[s[could+1]]
	return (couldNot || s.has(unableWords) || s.denies(ableWords)) && !s.has(findWords) && !s.affirms(doneWords)
}

func (s sentence) saysFailed() bool { return s.has(failedWords) && !s.has(noWords) }

func (s sentence) findsNothing() bool { return s.has(findWords) && !s.affirms(findWords) }

// complains reports whether a message tells of a failure, and of nothing that was done.
func (s sentence) complains() bool {
	return !s.affirms(doneWords) && (s.affirms(failedWords) || s.affirms(outageWords) || s.affirms(objectionWords) || s.denies(doneWords) || s.admitsInability())
}

// A tone is what a text beside an empty result says of the search. The weightier has the higher value.
type tone int

const (
	silent   tone = iota
	unclear       // it says something, and nothing tells what
	calm          // the search was made
	troubled      // it was not, or not to its end
)

func (s sentence) tone() tone {
	saysNone := s.has(noWords) || s.has(notWords)
	switch {
	case s.affirms(failedWords), s.affirms(outageWords), s.affirms(unfinishedWords) && !s.has(findWords), saysNone && s.blamesMachinery():
		return troubled
	case s.has(noneWords), saysNone && s.has(findWords), s.has(noWords) && s.namesRecords():
		return calm
	case s.denies(doneWords), s.denies(listedWords), s.admitsInability():
		return troubled
	case s.affirms(doneWords), s.affirms(listedWords) && !saysNone:
		return calm
	}
	return unclear
}

// blamesMachinery tells "session not found" from "not found in the database".
func (s sentence) blamesMachinery() bool {
	for at, word := range s {
		isPlace := at > 1 && s[max(at-2, 1):at].has(placeWords)
		if machineryWords[word] && !isPlace {
			return true
		}
	}
	return false
}

func (s sentence) namesRecords() bool {
	return slices.ContainsFunc(s, func(word string) bool { return recordWords[word] || len(word) > 4 && strings.HasSuffix(word, "s") })
}
