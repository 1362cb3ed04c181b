package remote

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"relevo/internal/config/mapping"
)

// maxEnvelope is how many objects deep a result may be wrapped.
const maxEnvelope = 8

// A sign is where an answer says no, whatever its status.
type sign struct {
	words  string // the system's own
	member string
	jq     string // the expect.error that reads it
}

// signSearch looks for a sign of failure in an answer's envelope and in each item's
// result. It leaves alone the records that the answer carries, whose data may say anything.
type signSearch struct {
	reads       bool       // the request only reads, so it is answered with records and not with results
	multiStatus bool       // the answer is a 207, so each item is a result
	sent        func() any // the request's body
}

// spot is where in an answer a value stands.
type spot struct {
	path    string // as jq spells it
	depth   int
	wrapped bool // nothing but wrappers lead to it
	listed  bool
	carried bool // it is inside a record, where only a list of errors is no data of its own
}

func (s signSearch) find(answer any) *sign { return s.findAt(answer, spot{wrapped: true}) }

func (s signSearch) findAt(value any, at spot) *sign {
	switch value := value.(type) {
	case []any:
		item := spot{path: cmp.Or(at.path, ".") + "[]", depth: at.depth, listed: true, carried: at.carried}
		for _, one := range value {
			if found := s.findAt(one, item); found != nil {
				return found
			}
		}
	case map[string]any:
		return s.findInObject(value, at)
	}
	return nil
}

func (s signSearch) findInObject(object map[string]any, at spot) *sign {
	shape := shapeOf(object)
	if s.reads && shape.isRecordOfRead(at) {
		return nil
	}
	names := slices.Sorted(maps.Keys(object))
	for _, name := range names {
		if found := s.readMember(object, name, shape, at); found != nil && !hasMember(s.sent(), name, object[name]) {
			return found
		}
	}
	for _, name := range names {
		key := plainName(name)
		if at.depth == maxEnvelope || ownDataName.MatchString(key) || errorName.MatchString(key) {
			continue
		}
		inner := spot{path: at.path + jqStep(name), depth: at.depth + 1, wrapped: at.wrapped && wrapperName.MatchString(key)}
		inner.carried = at.carried || shape.isRecord() && !resultsName.MatchString(key)
		if found := s.findAt(object[name], inner); found != nil {
			return found
		}
	}
	return nil
}

// readMember gives the sign that one member of an object is, if it is one.
func (s signSearch) readMember(object map[string]any, name string, shape shape, at spot) *sign {
	key, value := plainName(name), object[name]
	switch {
	case at.carried && !strings.HasSuffix(key, "errors"):
	case errorName.MatchString(key) && !shape.codeSaysFine, failuresName.MatchString(key) && !s.reads:
		if _, counts := numberOf(value); filled(value) && (!counts || !s.reads || at.wrapped) {
			words := cmp.Or(message(object), wordsOf(value), name+": "+mapping.TextOf(value))
			return &sign{words, name, at.path + jqStep(name)}
		}
	case flagName.MatchString(key) && saysNo(value), statusName.MatchString(key) && s.statusFails(key, value, shape, at):
		words := cmp.Or(message(object), name+": "+mapping.TextOf(value))
		return &sign{words, name, cmp.Or(at.path, ".") + " | select(" + jqStep(name) + " == " + string(mapping.Encode(value)) + ")"}
	}
	return nil
}

// statusFails tells a result's status from a record's own, such as that of an order whose payment failed.
func (s signSearch) statusFails(key string, value any, shape shape, at spot) bool {
	number, isNumber := numberOf(value)
	words := statusWords(value)
	switch {
	case isNumber && (number < 400 || number > 599), !isNumber && value != false && !saysFailed(words):
		return false
	case looseStatusName.MatchString(key) && value == false, key == "code" && !shape.explained:
		return false // Odoo's "result": false is "nothing", and a code may be a customer's
	case s.multiStatus, !shape.isRecord() && shape.fields < 2:
		return true
	}
	return !s.reads && slices.Contains(words, "error") && at.listed || shape.explained && !isNumber || shape.explained && !shape.identified
}

// shape is what an object's members say about its kind.
type shape struct {
	identified   bool // it has an id
	fields       int  // plain members that no envelope would have
	hasParts     bool // such as lines or an address
	explained    bool // it has a message
	protests     bool // it has an error, a false flag or a status from 400 up
	codeSaysFine bool // its error code is zero, so its error message is a courtesy
}

func shapeOf(object map[string]any) (s shape) {
	for name, value := range object {
		key := plainName(name)
		number, _ := numberOf(value)
		s.explained = s.explained || messageName.MatchString(key) && filled(value)
		s.protests = s.protests || errorName.MatchString(key) && filled(value) || flagName.MatchString(key) && saysNo(value) ||
			statusName.MatchString(key) && number >= 400
		s.codeSaysFine = s.codeSaysFine || errorCodeName.MatchString(key) && !mapping.Empty(value) && !filled(value)
		switch {
		case isEnvelopeName(key):
		case !isScalar(value):
			s.hasParts = s.hasParts || !mapping.Empty(value) && !resultsName.MatchString(key)
		case identityName.MatchString(name):
			s.identified = true
		default:
			s.fields++
		}
	}
	return s
}

func (s shape) isRecord() bool { return s.identified && (s.fields > 0 || s.hasParts) }

// isRecordOfRead gives a read's answer the benefit of the doubt: an id alone makes a
// record, unless the object has nothing else to say than that the call failed.
func (s shape) isRecordOfRead(at spot) bool {
	switch {
	case s.isRecord():
		return true
	case s.fields > 0:
		return !at.wrapped && (at.listed || s.fields > 1)
	case s.identified:
		return at.listed || !s.protests && !s.explained
	}
	return false
}

// hasMember reports whether data holds a member with this very value, at any depth.
func hasMember(data any, name string, value any) bool {
	switch data := data.(type) {
	case []any:
		return slices.ContainsFunc(data, func(item any) bool { return hasMember(item, name, value) })
	case map[string]any:
		for own, member := range data {
			if plainName(own) == plainName(name) && mapping.TextOf(member) == mapping.TextOf(value) || hasMember(member, name, value) {
				return true
			}
		}
	}
	return false
}

var plainStep = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func jqStep(name string) string {
	if plainStep.MatchString(name) {
		return "." + name
	}
	return "." + string(mapping.Encode(name))
}
