package remote

import (
	"bytes"
	"regexp"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// reading is an answer, decoded, beside its question.
type reading struct {
	Answer
	Question
	text       []byte // the body, in UTF-8
	data       any
	vars       mapping.Vars
	unreadable *models.Reason
	garbled    *models.Reason
	isPage     bool
	fault      any
}

var formShape = regexp.MustCompile(`^[\w.]+=[^\s&]*(?:&[\w.]+=[^\s&]*)+$`)

func newReading(a Answer, q Question) *reading {
	r := &reading{Answer: a, Question: q, vars: q.Vars.With("$status", a.Status)}
	r.vars["$headers"], r.vars["$links"] = mapping.Object(a.Headers), links(a.Headers["link"])

	contentType := a.Headers["content-type"]
	if !bytes.HasPrefix(a.Body, []byte("{")) && formShape.Match(a.Body) { // older APIs answer with a form, and call it text
		contentType = "application/x-www-form-urlencoded"
	}
	body, err := mapping.Read(contentType, a.Body)
	r.text, r.isPage = body.Text, isPage(contentType, body.Text)
	if err := body.CheckCharset(); err != nil {
		r.garbled = models.Because(models.AnswerUnreadable, "detail", err.Error())
	}
	switch {
	case a.TooLarge:
		r.unreadable = models.Because(models.AnswerTooLarge, "limit", config.Size(MaxAnswer))
		return r
	case r.isPage:
		r.data = string(body.Text)
		return r
	case err == nil:
		if r.data, err = body.Decode(); body.Format == mapping.Markup {
			r.data = emptyAsNull(r.data)
		}
	}
	if err != nil {
		r.unreadable = models.Because(models.AnswerUnreadable, "detail", err.Error())
	} else if inside, isEnvelope := soapBody(r.data); isEnvelope {
		r.data, r.fault = inside, mapping.At(inside, "Fault")
	} else if r.SOAP && r.data != nil {
		r.unreadable = models.Because(models.AnswerUnreadable, "detail", "it is not a SOAP envelope")
	}
	return r
}

// meets runs a condition that is written for one shape of answer, and may well fail on another.
func (r *reading) meets(condition *mapping.Expr) bool {
	holds, _ := condition.Holds(r.data, r.vars)
	return condition != nil && holds
}

// isData reports whether the body is JSON or XML, and not text or a page.
func (r *reading) isData() bool {
	if r.unreadable != nil || r.isPage || len(r.text) == 0 {
		return false
	}
	return r.data != nil && !isScalar(r.data) || strings.Contains(r.Headers["content-type"], "json")
}

// isOwnWord reports whether an error comes from the system itself. One that is bare, a text or a page may be a proxy's.
func (r *reading) isOwnWord() bool { return r.isData() && !r.fromGateway() }

// visible is the start of a body that is no data, as a person would see it.
func (r *reading) visible() string {
	if len(r.text) == 0 {
		return ""
	}
	return visibleText(r.text)
}

// complaintInText is the sign of failure in a body that is no data. Only a plain text such as "ERROR: no stock"
// may be a refusal, and so has a line: a script that dies, or shows a page, may have done its work.
func (r *reading) complaintInText() *models.Reason {
	if r.isData() {
		return nil
	}
	visible := r.visible()
	if words := scriptErrorIn(visible); words != "" {
		return models.Because(models.AnswerComplains, "detail", words)
	}
	switch {
	case !opensWithFailure(visible):
		return nil
	case r.isPage:
		return models.Because(models.AnswerComplains, "detail", quote(visible))
	}
	return models.Because(models.AnswerComplains, "detail", quote(visible), "line", refusalLine)
}

// explanation is the system's own words for a failure.
func (r *reading) explanation() string {
	if !r.isData() && !strings.HasPrefix(string(r.text), "{") {
		return quote(r.visible())
	}
	if words, _ := r.refusal(false); words != "" {
		return words
	}
	if found := r.unforeseenSign(false); found != nil && message(r.data) == "" {
		return found.words
	}
	return message(r.data)
}
