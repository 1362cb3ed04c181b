package remote

import (
	"cmp"
	"slices"
	"strings"

	"relevo/internal/config/mapping"
)

const (
	// maxEnvelope is how many objects deep a result may be wrapped.
	maxEnvelope = 8
	// maxEmbedded is the longest text that is read as a document inside an answer. A longer one is no error.
	maxEmbedded = 256 << 10
)

// A sign is where an answer says no, whatever its status.
type sign struct {
	words    string   // the system's own
	path     []string // from the answer to the member that says it
	value    any      // of that member
	embedded bool     // the path ends at a text, and the member is in the document that it holds
}

// anyItem stands in a path for an item of a list.
const anyItem = "[]"

func (s *sign) under(step string) *sign {
	s.path = slices.Insert(s.path, 0, step)
	return s
}

// signSearch looks for a sign of failure in an answer's envelope and in each item's
// result. It leaves alone the records that the answer carries, whose data may say anything.
type signSearch struct {
	records     bool     // the answer may be records, and not only results
	writes      bool     // the request writes, so "false" and "not found" are no answers to it
	multiStatus bool     // the answer is a 207, so each item is a result
	request     *Message // whose own data is no sign when it comes back
	sent        any      // its body, once that is needed
}

// spot is where in an answer a value stands.
type spot struct {
	under   memberName // the nearest member that holds it
	depth   int
	wrapped bool // nothing but wrappers lead to it
	listed  bool
	carried bool // it is inside a record, where only a list of errors is no data of its own
}

func (s *signSearch) find(answer any) *sign {
	if isScalar(answer) {
		return s.readReturned(answer, spot{wrapped: true})
	}
	return s.findAt(answer, spot{wrapped: true})
}

func (s *signSearch) findAt(value any, at spot) *sign {
	switch value := value.(type) {
	case []any:
		item := spot{under: at.under, depth: at.depth, listed: true, carried: at.carried}
		for _, one := range value {
			if found := s.findAt(one, item); found != nil {
				return found.under(anyItem)
			}
		}
	case map[string]any:
		return s.findInObject(value, at)
	}
	return nil
}

func (s *signSearch) findInObject(object map[string]any, at spot) *sign {
	if isABAPError(object, at) {
		return &sign{words: message(object), path: []string{keyOf(object, kindRole)}, value: object[keyOf(object, kindRole)]}
	}
	shape := shapeOf(object)
	if s.records && shape.isRecordOfRead(at) {
		return nil
	}
	keys := make([]string, 0, 16)
	for key := range object {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for _, key := range keys {
		if found := s.readMember(object, key, shape, at); found != nil && !s.wasSent(key, object[key]) {
			return found.under(key)
		}
	}
	for _, key := range keys {
		name := readName(key)
		if isScalar(object[key]) || at.depth >= maxEnvelope || name.is(ownDataRole|errorRole) {
			continue
		}
		inner := spot{under: name, depth: at.depth + 1, wrapped: at.wrapped && name.is(wrapperRole)}
		inner.carried = at.carried || shape.isRecord() && !name.is(resultsRole)
		if name.plain == "item" || at.under.is(noticesRole) && name.is(messageRole) { // how XML spells a list
			inner.under = at.under
		}
		if found := s.findAt(object[key], inner); found != nil {
			return found.under(key)
		}
	}
	return nil
}

// readMember gives the sign that one member of an object is, if it is one.
func (s *signSearch) readMember(object map[string]any, key string, shape shape, at spot) *sign {
	name, value := readName(key), object[key]
	switch {
	case at.carried && !strings.HasSuffix(name.plain, "errors"):
		return nil
	case name.is(errorRole) && !shape.codeSaysFine, name.is(failuresRole) && !s.records:
		if !s.errorFails(name, value, shape, at) {
			return nil
		}
		return &sign{words: cmp.Or(message(object), wordsOf(value), key+": "+mapping.TextOf(value)), value: value}
	case !isScalar(value):
		return nil
	case name.is(flagRole) && saysNo(value),
		name.is(statusRole) && (s.statusFails(name, value, shape, at) || s.codeIsExplainedAsFailure(object, value, shape, at)),
		name.is(acceptedRole|effectRole) && s.effectFails(object, name, value, shape),
		name.is(kindRole) && s.kindFails(value, shape, at):
		return &sign{words: cmp.Or(message(object), key+": "+mapping.TextOf(value)), value: value}
	case !at.wrapped && at.depth > 1, at.listed, shape.identified, shape.affirms, shape.onlyWarns:
		return nil
	case name.is(returnRole|wrapperRole) && !isQuestion(name), key == "#text" && at.under.is(returnRole):
		found := s.readReturned(value, at)
		if found != nil && !found.embedded {
			found.words = cmp.Or(message(object), found.words)
		}
		return found
	case name.is(messageRole) && at.wrapped && opensWithFailure(value):
		return &sign{words: mapping.TextOf(value), value: value}
	}
	return nil
}

func (s *signSearch) errorFails(name memberName, value any, shape shape, at spot) bool {
	_, isText := value.(string)
	_, counts := numberOf(value)
	if name.is(defectRole) && isText && shape.identified && (shape.classed || shape.isRecord()) && !shape.explained {
		return false // a repair's fault
	}
	return filled(value) && (!counts || !s.records || at.wrapped)
}

// statusFails tells a result's status from a record's own, such as that of an order whose payment failed.
func (s *signSearch) statusFails(name memberName, value any, shape shape, at spot) bool {
	number, isNumber := numberOf(value)
	if isNumber && (number < 400 || number > 599 || shape.onlyWarns) {
		return false
	}
	words := statusWords(value)
	isCode := name.plain == "code" || name.plain == "codigo"
	switch {
	case !isNumber && value != false && !words.saysFailed():
		return false
	case value == false && slices.Contains([]string{"result", "state", "code", "outcome"}, name.plain):
		return false // Odoo's false is "nothing"
	case isCode && !shape.explained && !at.under.is(statusRole):
		return false // it may be a customer's
	case s.multiStatus, !shape.isRecord() && shape.fields < 2:
		return true
	}
	return !s.records && slices.Contains(words, "error") && at.listed || shape.explained && !isNumber || shape.explained && !shape.identified
}

// codeIsExplainedAsFailure reads a status of the system's own numbering, where 0 and 1 may each mean either, by its message.
// To a write, one below zero is a failure unless its message says otherwise.
func (s *signSearch) codeIsExplainedAsFailure(object map[string]any, value any, shape shape, at spot) bool {
	number, isNumber := numberOf(value)
	if !isNumber || !at.wrapped || shape.identified || shape.affirms || shape.onlyWarns || carriesRecord(object) {
		return false
	}
	text := keyOf(object, textRole) // unlike a message, it may describe the record
	isExplained := shape.explained || text != "" && shape.fields == 0 && !s.wasSent(text, object[text])
	words := sentenceOf(message(object))
	if s.writes && number < 0 && shape.fields == 0 {
		return !words.affirms(doneWords)
	}
	return isExplained && (words.complains() || s.writes && words.denies(findWords) && !words.has(failureNouns))
}

// effectFails tells a write that was refused from one that had nothing to do, such as an upsert that created nothing.
func (s *signSearch) effectFails(object map[string]any, name memberName, value any, shape shape) bool {
	switch {
	case !s.writes || !isFalse(value) || shape.isRecord() && !shape.explained:
		return false
	case name.is(acceptedRole):
		return shape.explained || !shape.identified && shape.fields == 0
	case !shape.explained || shape.identified || shape.affirms || carriesRecord(object):
		return false
	}
	words := sentenceOf(message(object))
	return !words.affirms(doneWords) && !words.affirms(unfinishedWords) &&
		(!words.has(unchangedWords) || words.findsNothing() || words.has(finalWords))
}

// kindFails finds a message whose type is an error. One with an id is a record, as in a log.
func (s *signSearch) kindFails(value any, shape shape, at spot) bool {
	isNotice := at.wrapped || at.under.is(noticesRole) || s.writes && at.depth == 0
	return isNotice && shape.worded && !shape.identified && !shape.onlyWarns && statusWords(value).saysFailed()
}

// readReturned reads a plain value that is all that an operation gave back.
func (s *signSearch) readReturned(value any, at spot) *sign {
	if s.writes && isFalse(value) {
		return &sign{words: "false", value: value}
	}
	if opensWithFailure(value) {
		return &sign{words: quote(mapping.TextOf(value)), value: value}
	}
	text, _ := value.(string)
	if text == "" || len(text) > maxEmbedded || !strings.ContainsAny(text[:1], "{[<") || at.depth >= maxEnvelope {
		return nil
	}
	// ASMX and many SOAP services answer with a document inside a text.
	document, _ := mapping.Decode("text/plain; charset=utf-8", []byte(text)) // any other text is no sign
	found := s.findAt(emptyAsNull(document), spot{depth: at.depth + 1, wrapped: true})
	if found == nil {
		return nil
	}
	return &sign{words: found.words, embedded: true}
}

// isQuestion reports whether a result's name, such as IsBlockedResult, makes false a good answer.
func isQuestion(name memberName) bool {
	return strings.Contains(name.plain, "exist") || strings.HasPrefix(name.plain, "has") || strings.HasPrefix(name.plain, "check") ||
		strings.HasPrefix(name.plain, "is") && !strings.HasPrefix(name.plain, "issue")
}

// isABAPError knows SAP's messages, whose ID and NUMBER name the message and no record, and whose type is a letter.
func isABAPError(object map[string]any, at spot) bool {
	if !at.under.is(noticesRole) {
		return false
	}
	kind := object[keyOf(object, kindRole)]
	return (kind == "E" || kind == "A" || kind == "X") && keyOf(object, messageRole) != ""
}

// keyOf is the first of an object's members that has a role, and is not empty.
func keyOf(object map[string]any, wanted role) (first string) {
	for key, value := range object {
		if readName(key).is(wanted) && !mapping.Empty(value) && (first == "" || key < first) {
			first = key
		}
	}
	return first
}

// wasSent reports whether the request had a member with this very value.
func (s *signSearch) wasSent(key string, value any) bool {
	if s.sent == nil && s.request.Request != nil {
		s.sent, _ = mapping.Decode(s.request.Headers["Content-Type"], s.request.Body) // what can't be read excuses nothing
	}
	return hasMember(s.sent, readName(key).plain, mapping.TextOf(value))
}

func hasMember(data any, plain, text string) bool {
	switch data := data.(type) {
	case []any:
		return slices.ContainsFunc(data, func(item any) bool { return hasMember(item, plain, text) })
	case map[string]any:
		for key, member := range data {
			if readName(key).plain == plain && mapping.TextOf(member) == text || hasMember(member, plain, text) {
				return true
			}
		}
	}
	return false
}
