package remote

import (
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
)

// role is what a member's name says that it is for. A name may have several.
type role uint32

const (
	errorRole      role = 1 << iota
	errorCodeRole       // zero in it means that there is no error
	defectRole          // an error, or what is wrong with the thing that a record is about
	failuresRole        // what a batch lists or counts its failed items under; in a read's answer it is data
	flagRole            // says whether the call went well
	acceptedRole        // says whether a write was taken
	effectRole          // says what a write did, which may rightly be nothing
	statusRole          // of a result, or of a record
	returnRole          // holds what an operation gives back
	kindRole            // of a message, or of a record
	severityRole        // of a message or a status
	messageRole         // holds a sentence on how the call went
	textRole            // holds a sentence on anything
	noteRole            // holds a warning, which may be on anything
	detailsRole         // has a message somewhere inside
	noticesRole         // lists the messages about a call
	envelopeRole        // any other member of an envelope
	wrapperRole         // holds the rest of an envelope
	resultsRole         // holds a result for each item
	ownDataRole         // holds what users wrote, and is never searched
	pagingRole          // holds a list's counts
	totalRole           // counts all that a search matched
	countRole           // counts those, or is the size of a page
	unfinishedRole      // if true, a search has not seen everything
	finishedRole        // so too if false
	identityRole

	// anyEnvelopeRole is the members that don't tell an envelope from a record.
	anyEnvelopeRole = envelopeRole | kindRole | statusRole | severityRole | messageRole | flagRole | errorRole | failuresRole | acceptedRole
)

// roleNames are the names that APIs give to the parts of an answer, as plainName spells them.
var roleNames = map[role]*regexp.Regexp{
	errorRole: whole(`(has|is|num|l)?(err|error|errore|erro|erreur|fehler|fault|exception|exc)s?` +
		`(code|cod|codigo|no|num|number|id|count|message|msg|mensaje|text|string|desc|description|detail|info|list|type|response|reason)?s?\d*|` +
		`\w*(user|validation|field|api|batch|line|item|row|import|business|service|soap|partial)(errors|faults|failures|failureerror)|` +
		`(api|service|validation|business)(error|fault|exception)|(codigo|cod|mensaje|msg|descripcion|desc|lista)(de)?error(es)?`),
	errorCodeRole: whole(`(err|error)(code|cod|codigo|no|num|number)|(codigo|cod)(de)?error`),
	defectRole:    whole(`(fault|failure|exception)(desc|description|type|reason)?`),
	failuresRole:  whole(`(num|has|total)?(failed|failures?|rejected|unprocessed|fallidos)(count|items|records?|rows|entries|entry|put)?(count)?`),
	flagRole:      whole(`(is|was)?(ok|success|successful|succeeded|exito|exitoso|correcto|sucesso|succes)`),
	acceptedRole:  whole(`(is|was)?(accepted|aceptad[oa]|aceito)`),
	effectRole: whole(`(is|was)?(created|inserted|added|saved|stored|updated|deleted|imported|processed|applied|registered|sent|valid|done|` +
		`(cread|guardad|grabad|insertad|actualizad|procesad|registrad|importad)[oa])`),
	statusRole: whole(`(http|response|result|return|ack|processing)?(status|code|statuscode)|statusattributestring|stat|state|result|outcome|ack|` +
		`(request|submission|operation|import|upload|call)(status|result)|severity|statusseverity|statut|codigo|rc|ret(code|orno)?|cod(igo)?(de)?(respuesta|retorno|resultado|estado)|` +
		`(estado|resultado)((del?|dela)?(envio|registro|peticion|solicitud|operacion|proceso|respuesta))?`),
	returnRole:   whole(`\w*(result|resultado)|return|returnvalue|d|boolean|string`),
	kindRole:     whole(`(message|msg)?(type|kind|level|tipo|nivel)|msgty`),
	severityRole: whole(`(status)?severity(code)?`),
	messageRole: whole(`(error|err|status|long|short|return|result|response|l|llong)?(message|msg|mensaje|mensagem)s?\d*|` +
		`detail|details|reason|refusalreason|motivo|info|faultstring|error(description|text|desc)|status(text|description)`),
	textRole:    whole(`title|text|texto|description|descripcion(error\w+)?`),
	noteRole:    whole(`(warning|notice|note|alert|aviso|advertencia|nota|alerta)s?|observacion(es)?`),
	detailsRole: whole(`message|messages|\w*detail|details|body`),
	noticesRole: whole(`\w*(messages|mensajes|msgs)|(e|et|t|bapi)?return|bapiret\d?|notices|notifications|issues?|problems`),
	envelopeRole: whole(`jsonrpc|version|apiversion|build|time|timestamp|date|took|duration|elapsed|path|method|index|line|row|type|typename|kind|` +
		`title|description|field|action|operation|href|url|count|totalcount|page|pages|limit|offset|next|hasmore|data|body|response|text|lang|` +
		`(codigo|descripcion)error\w+|descripcion|texto|` +
		`(request|req|trace|correlation|log|debug|tracking|message|payload|b|batch|call)id`),
	wrapperRole: whole(`\w*(response|result|return|reply|respuesta|resultado)|respuesta\w+|envelope|root|data|d|body|meta|status|header`),
	resultsRole: whole(`\w*(results?|responses?|resultados?)|items|rows|entries|operations|meta|status`),
	ownDataRole: whole(`metadata|attributes|properties|(custom|extra|additional)(fields?|attributes?|properties|data|values?)?|fields|links|headers|` +
		`request|input|echo|params|variables|warnings|extensions|schema|settings|history|logs?`),
	pagingRole: whole(`meta|metadata|paging|pagination|pageinfo|pagecontext|page|info|total|status|responseheader`),
	totalRole: whole(`total(count|size|results?|items|records|rows|elements|entries|hits|registros)?|odatacount|` +
		`numfound|nbhits|(records)?filtered|(results?|records?|items?|rows?)count`),
	countRole: whole(`count`),
	unfinishedRole: whole(`(is|has)?(timedout|timeout|partial|incomplete|truncated|terminatedearly|stale|degraded|maintenance|offline|` +
		`pending|running|loading|indexing|more|nextpage|morepages?|morerecords)(results?|mode)?`),
	finishedRole: whole(`(is)?(done|complete|completed|finished|ready|available|online|authenticated|authorized|loggedin)`),
}

// identityName needs a name's capitals and signs.
var identityName = regexp.MustCompile(`(?i:^[@_]?(id|uuid|guid|gid|sid|ref|reference|referencia|number|numero|key|sku)$|[_-](id|uuid|ref|number)$)|[a-z](Id|ID|Reference|Number)$`)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// memberName is a member's name, once it has been read.
type memberName struct {
	plain string
	roles role
}

// is reports whether the name has any of the roles.
func (n memberName) is(roles role) bool { return n.roles&roles != 0 }

const (
	mostCachedNames   = 20_000
	longestCachedName = 80
)

// A system's answers have the same few names, so each meets the patterns only once.
var (
	cachedNames     sync.Map
	cachedNameCount atomic.Int64
)

func readName(name string) memberName {
	if cached, found := cachedNames.Load(name); found {
		return cached.(memberName) //nolint:forcetypeassert // the only type stored
	}
	read := memberName{plain: plainName(name)}
	for one, names := range roleNames {
		if names.MatchString(read.plain) {
			read.roles |= one
		}
	}
	if identityName.MatchString(name) {
		read.roles |= identityRole
	}
	if len(name) <= longestCachedName && cachedNameCount.Add(1) <= mostCachedNames {
		cachedNames.Store(strings.Clone(name), read)
	}
	return read
}

// plainName is a member's name in lower case, with only its letters and digits.
func plainName(name string) string {
	return strings.Map(func(char rune) rune {
		if !unicode.IsLetter(char) && !unicode.IsDigit(char) {
			return -1
		}
		return unicode.ToLower(char)
	}, name)
}
