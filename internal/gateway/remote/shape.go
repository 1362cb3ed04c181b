package remote

import (
	"slices"

	"relevo/internal/config/mapping"
)

// shape is what an object's members say about its kind.
type shape struct {
	identified   bool // it has an id
	fields       int  // plain members that no envelope would have
	hasParts     bool // such as lines or an address
	classed      bool // it has a type or a title that tells of no failure
	explained    bool // it has a message
	worded       bool // it has a message, or some other text
	protests     bool // it has an error, a false flag or a status from 400 up
	affirms      bool // it has a true flag, or a status that says that all went well
	codeSaysFine bool // its error code is zero, so its error message is a courtesy
	onlyWarns    bool // its severity is less than an error's
}

func shapeOf(object map[string]any) (s shape) {
	for key, value := range object {
		name := readName(key)
		s.noteVerdict(name, value)
		switch {
		case name.is(anyEnvelopeRole):
		case !isScalar(value):
			s.hasParts = s.hasParts || !mapping.Empty(value) && !name.is(resultsRole)
		case name.is(identityRole):
			s.identified = true
		default:
			s.fields++
		}
	}
	return s
}

func (s *shape) noteVerdict(name memberName, value any) {
	if name.is(messageRole|textRole) && !mapping.Empty(value) {
		s.worded = true
		s.explained = s.explained || name.is(messageRole) && filled(value)
	}
	if name.is(errorRole) && filled(value) || name.is(flagRole) && saysNo(value) {
		s.protests = true
	}
	if name.is(errorCodeRole) && !mapping.Empty(value) && !filled(value) {
		s.codeSaysFine = true
	}
	if name.is(flagRole|acceptedRole|effectRole) && isTrue(value) {
		s.affirms = true
	}
	if !name.is(statusRole|severityRole|kindRole) && name.plain != "title" {
		return
	}
	number, _ := numberOf(value)
	words := statusWords(value)
	isMild := len(words) > 0 && !words.saysFailed()
	switch {
	case name.is(severityRole):
		s.onlyWarns = isMild && words.has(mildWords)
	case name.is(statusRole):
		s.protests = s.protests || number >= 400
		s.affirms = s.affirms || value == true || number >= 200 && number < 300 || words.affirms(doneWords)
	default:
		s.classed = s.classed || isMild
	}
}

var mildWords = setOf(`info information informational warn warning notice success`)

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

// carriesRecord reports whether an object has a record among its members, however it is wrapped or listed.
func carriesRecord(object map[string]any) bool {
	for key, value := range object {
		if !readName(key).is(ownDataRole|pagingRole|errorRole|noticesRole) && holdsRecord(value) {
			return true
		}
	}
	return false
}

func holdsRecord(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, func(item any) bool {
			object, _ := item.(map[string]any)
			return shapeOf(object).fields > 0 || holdsRecord(item)
		})
	case map[string]any:
		shape := shapeOf(value)
		return shape.identified || shape.fields > 1 || carriesRecord(value)
	}
	return false
}
