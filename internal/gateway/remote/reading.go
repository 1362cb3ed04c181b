package remote

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"sync"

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
	if formShape.Match(a.Body) { // older APIs answer with a form, and call it text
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

// refusal is what expect.error finds. foreseen is false if there is none, or if it
// was written for another shape of answer.
func (r *reading) refusal() (words string, foreseen bool) {
	found, why := r.Expect.Error.All(r.data, r.vars)
	var texts []string
	for _, one := range found {
		if !mapping.Empty(one) && mapping.TextOf(one) != "0" { // zero is how many APIs say "no error"
			texts = append(texts, cmp.Or(wordsOf(one), message(r.data), mapping.TextOf(one)))
		}
	}
	return strings.Join(texts, "; "), r.Expect.Error != nil && why == nil
}

// sign is the sign of failure in the answer's data, if it has one and expect.error does not read it.
func (r *reading) sign(reads bool) *sign {
	if _, foreseen := r.refusal(); foreseen {
		return nil
	}
	sent := sync.OnceValue(func() any {
		if r.Message.Request == nil {
			return nil
		}
		data, _ := mapping.Decode(r.Message.Headers["Content-Type"], r.Message.Body) // what can't be read excuses nothing
		return data
	})
	return signSearch{reads: reads, multiStatus: r.Status == http.StatusMultiStatus, sent: sent}.find(r.data)
}

func (s *sign) reason() *models.Reason {
	return models.Because(models.AnswerComplains, "detail", s.words, "line", "expect: {error: '"+s.jq+"'}")
}

// explanation is the system's own words for a failure.
func (r *reading) explanation() string {
	if !r.isData() && !strings.HasPrefix(string(r.text), "{") {
		return quote(visibleText(r.text))
	}
	if words, _ := r.refusal(); words != "" {
		return words
	}
	if found := r.sign(false); found != nil && message(r.data) == "" {
		return found.words
	}
	return message(r.data)
}
