package flow

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// The words by which configs and APIs name each effect.
var (
	moneyBack = wordStarts(`refund credit(note|memo)?s?$ return chargeback dispute revers rmas?$ reembols abono devolu rectific ` +
		`gutschrift storn estorn erstatt retour avoirs?$ rembours rimbors`)
	fact = wordStarts(`payment capture transaction fee payout notes?$ comment activit shipment fulfil pago cobro notas?$ comentario envio`)
	// An invoice is the order's own record in a system that keeps no orders.
	invoice = wordStarts(`invoice factura`)
	order   = wordStarts(`orders?$ sales?$ pedidos?$ ventas?$ orden`)
	shared  = wordStarts(`customer client contact partner part(y|ies)$ compan account address product items?$ supplier vendor ` +
		`empresa tercero direccion articulo proveedor`)
	creates   = wordStarts(`create crear new$ nuevo alta$ make$ add$`)
	setsState = wordStarts(`create crear confirm update upsert actualiz status state estado approve reopen activate sync write`)
	removes   = wordStarts(`remov delet unlink destroy borra elimin suprim`)
	part      = wordStarts(`lines?$ tags?$ labels?$ discount coupon attach member lineas?$ etiqueta descuento`)
	// What follows one of these only comes along, as in create-order-with-payment.
	alongside = wordStarts(`with$ and$ con$ y$ mit$ avec$`)
	wordShape = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+`)
	holeShape = regexp.MustCompile(`\\\(.*?\)|\$\{.*?\}`)
)

func wordStarts(patterns string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(strings.Fields(patterns), "|") + `)`)
}

// Subject is an event, for telling what a step would do with it.
type Subject struct {
	Source *config.Source
	Event  *models.Event
	Vars   mapping.Vars // of a flow
}

func (t *turn) subject() Subject { return Subject{t.flow.Source, t.event, t.vars()} }

func (t *turn) effectOf(step *config.Step) config.Effect { return t.subject().Effect(t.flow, step) }

// Effect tells what a write does. Unless the step says, that goes by how the config names it and by
// what its `once` and its path hold. Where nothing says otherwise, it is the entity's own record.
func (s Subject) Effect(flow *config.Flow, step *config.Step) config.Effect {
	return cmp.Or(s.EvidentEffect(flow, step), config.OwnRecord)
}

// EvidentEffect is empty where nothing says what a write does.
func (s Subject) EvidentEffect(flow *config.Flow, step *config.Step) config.Effect {
	if step.Effect != "" {
		return step.Effect
	}
	kind, _, _ := strings.Cut(strings.ToLower(s.Event.Entity), ":")
	words := stepWords(step)
	namesKind := slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, kind) })
	says := func(vocabulary *regexp.Regexp, words []string) bool {
		return !vocabulary.MatchString(kind) && slices.ContainsFunc(words, vocabulary.MatchString)
	}
	foreignOnce := step.Once != nil && !namesKind && !s.TakesEntityField(step.Once) && !s.HoldsEntityID(step.Once)
	below := s.isBelowRecord(step.Request.Path)
	needsRecord := flow.After != nil || below

	switch {
	case step.Request.Method == http.MethodDelete:
		return config.Removal
	case says(moneyBack, slices.Concat(words, wordsOf(flow.Name, s.Event.Type))) && step.Request.Method == http.MethodPost,
		says(moneyBack, words):
		return config.NewFact
	case !needsRecord && !foreignOnce && namesOnly(wordsOf(written(step.Once)), kind):
		return config.OwnRecord
	case says(fact, words), says(invoice, words) && needsRecord:
		return config.NewFact
	case says(shared, words) && !namesKind, foreignOnce && step.Lookup != nil && step.Lookup.First && !step.ReferenceUsed:
		return config.SharedRecord
	case step.Repeatable && !foreignOnce, says(setsState, words) && (!foreignOnce || flow.After == nil), namesKind && !below:
		return config.OwnRecord
	case foreignOnce, needsRecord:
		return config.NewFact
	}
	return ""
}

// Creates reports whether a write is named as the one that makes the entity's own record.
func (s Subject) Creates(flow *config.Flow, step *config.Step) bool {
	kind := strings.ToLower(models.KindOf(s.Event.Entity))
	named := namesOnly(wordsOf(step.Name), kind) || namesOnly(wordsOf(written(step.Once)), kind) || namesOnly(stepWords(step), kind)
	return named && !step.Read && s.EvidentEffect(flow, step) == config.OwnRecord
}

// RemovesRecord reports whether a write takes the entity's own record out of its system, and not some part of it.
func (s Subject) RemovesRecord(step *config.Step) bool {
	if step.Effect != "" {
		return step.Effect == config.Removal
	}
	kind, words := strings.ToLower(models.KindOf(s.Event.Entity)), stepWords(step)
	isOther := func(word string) bool {
		names := func(vocabulary *regexp.Regexp) bool {
			return vocabulary.MatchString(word) && !vocabulary.MatchString(kind)
		}
		return names(part) || names(fact) || names(moneyBack) || names(shared)
	}
	deletes := step.Request.Method == http.MethodDelete
	if !deletes && !slices.ContainsFunc(words, removes.MatchString) {
		return false
	}
	// A DELETE of /orders/7/anything is of a part, whatever that is called.
	path, _, _ := strings.Cut(holeShape.ReplaceAllString(step.Request.Path.Spelling(), "*"), "?")
	_, below, _ := strings.Cut(path, "*/")
	if names := wordsOf(below); deletes && len(names) > 0 {
		return slices.ContainsFunc(names, func(word string) bool { return strings.HasPrefix(word, kind) })
	}
	return !slices.ContainsFunc(words, isOther)
}

// namesOnly reports whether some words name the entity's own kind, and at most say to create it.
func namesOnly(words []string, kind string) bool {
	isKind := func(word string) bool { return word == kind || order.MatchString(kind) && order.MatchString(word) }
	isOther := func(word string) bool { return !isKind(word) && !creates.MatchString(word) }
	return slices.ContainsFunc(words, isKind) && !slices.ContainsFunc(words, isOther)
}

// TakesEntityField reports whether a template has a hole that the source's `entity` has too.
func (s Subject) TakesEntityField(template *mapping.Template) bool {
	entity := s.Source.Event.Entity
	return entity != nil && slices.ContainsFunc(template.Holes(), func(hole string) bool { return slices.Contains(entity.Holes(), hole) })
}

// HoldsEntityID reports whether one of a template's values is an id of the entity.
func (s Subject) HoldsEntityID(template *mapping.Template) bool {
	pieces, _ := template.Pieces(s.Vars["$body"], s.Vars) // a template that fails has no pieces
	return slices.ContainsFunc(pieces, s.isID)
}

func (s Subject) isID(piece mapping.Piece) bool {
	e := s.Event
	ids := append([]string{e.Entity, models.IDOf(e.Entity), e.Labels["number"]}, e.Aliases...)
	return piece.Origin == mapping.Picked && piece.Text != "" && slices.Contains(ids, piece.Text)
}

var (
	nextSegment    = regexp.MustCompile(`^[^?]*/\w`)
	belowReference = regexp.MustCompile(`\$refs[^/]*/\w`)
)

// isBelowRecord reports whether a path goes on past the entity's own record, as /orders/7/refunds does.
func (s Subject) isBelowRecord(path *mapping.Template) bool {
	if path == nil {
		return false
	}
	pieces, _ := path.Pieces(s.Vars["$body"], s.Vars) // one that needs a missing reference is told by its text
	if at := slices.IndexFunc(pieces, s.isID); at >= 0 && at+1 < len(pieces) {
		return nextSegment.MatchString(pieces[at+1].Text)
	}
	return belowReference.MatchString(path.Source)
}

func written(template *mapping.Template) string {
	return holeShape.ReplaceAllString(template.Spelling(), "")
}

// stepWords are those that the config itself has written in a step's name, `once` and address.
func stepWords(step *config.Step) []string {
	path, _, _ := strings.Cut(written(step.Request.Path), "?")
	path = strings.TrimRight(path, "/()'")
	texts := []string{step.Name, written(step.Once), path[strings.LastIndex(path, "/")+1:]}
	if soap := step.Request.SOAP; soap != nil {
		texts = append(texts, soap.Action[strings.LastIndex(soap.Action, "/")+1:])
	}
	return wordsOf(texts...)
}

func wordsOf(texts ...string) (words []string) {
	for _, text := range texts {
		for _, word := range wordShape.FindAllString(text, -1) {
			if alongside.MatchString(strings.ToLower(word)) {
				break
			}
			words = append(words, strings.ToLower(word))
		}
	}
	return words
}
