package remote

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"relevo/internal/config"
	"relevo/internal/mapping"
	"relevo/models"
)

// Question is what was asked of a system, as far as it bears on the answer's meaning.
type Question struct {
	Expect  config.Expect
	Expired *mapping.Expr // tells a session that has ended
	SOAP    bool
	Needed  bool // the body will be used, so it must be readable
	// KeyInDoubt and DeleteInDoubt are set where an earlier attempt of this very
	// write may have been applied.
	KeyInDoubt    bool
	DeleteInDoubt bool
	Vars          mapping.Vars
}

// Ask is the question of a recipe.
func Ask(system *config.System, recipe *config.Request, vars mapping.Vars) Question {
	q := Question{Expect: recipe.Expect, SOAP: recipe.SOAP != nil, Vars: vars}
	if system.Auth.Session != nil {
		q.Expired = system.Auth.Session.Expired
	}
	return q
}

// Verdict is what an answer means.
type Verdict struct {
	Meaning models.Meaning
	Reason  *models.Reason
	Health  Health
	Hold    time.Duration // as Retry-After asks
	// Data and Vars are what expressions about the answer run on.
	Data any
	Vars mapping.Vars
}

// Judge says what an answer means. now is used only for a Retry-After date in an
// answer that has no Date.
func Judge(a Answer, q Question, now time.Time) Verdict {
	if a.Failure != nil {
		return judgeFailure(a)
	}
	r := reading{Answer: a, Question: q}
	r.decode()
	v := Verdict{Data: r.data, Vars: r.vars}
	v.Meaning, v.Reason = r.meaning()

	retryAfter, asksToWait := a.Headers["retry-after"]
	switch v.Meaning {
	case models.MeaningNotApplied:
		v.Health, v.Hold = Failing, parseRetryAfter(retryAfter, a.Headers["date"], now)
		if asksToWait && v.Hold > 0 && a.Status < 500 {
			v.Health = Unclear // it is well, and has said when to come back
		}
	case models.MeaningUnknown:
		v.Health, v.Hold = Failing, parseRetryAfter(retryAfter, a.Headers["date"], now)
	case models.MeaningStaleToken:
		v.Health = Unclear
	default:
		v.Health = Answering
	}
	return v
}

func judgeFailure(a Answer) Verdict {
	v := Verdict{Meaning: models.MeaningNotApplied, Reason: a.Failure, Health: Failing}
	if a.Sent {
		v.Meaning = models.MeaningUnknown
	}
	switch {
	case a.Failure.Has(models.NotSent, models.WorkerLost):
		v.Health = Unclear
	case a.Failure.Has(models.LoginRefused):
		v.Health = LockedOut
	}
	return v
}

type reading struct {
	Answer
	Question
	data       any
	vars       mapping.Vars
	unreadable *models.Reason
	isPage     bool
	fault      any
}

var pageStart = regexp.MustCompile(`(?is)^(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]`)

func (r *reading) decode() {
	r.vars = r.Vars.With("$status", r.Status)
	r.vars["$headers"], r.vars["$links"] = mapping.Object(r.Headers), links(r.Headers["link"])

	body, err := mapping.Read(r.Headers["content-type"], r.Body)
	r.isPage = pageStart.Match(body.Text[:min(len(body.Text), 4096)])
	switch {
	case r.TooLarge:
		r.unreadable = models.Because(models.AnswerTooLarge, "limit", config.Size(MaxAnswer))
		return
	case r.isPage:
		r.data = string(body.Text)
		return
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
}

func (r *reading) meaning() (models.Meaning, *models.Reason) {
	status := strconv.Itoa(r.Status)
	failed := func(code models.Code, detail string) *models.Reason {
		return models.Because(code, "status", status, "detail", detail)
	}
	_, hasRetryAfter := r.Headers["retry-after"]

	if r.meets(r.Expect.Retry) {
		return models.MeaningNotApplied, failed(models.Throttled, "")
	}
	if r.meets(r.Expired) {
		return models.MeaningStaleToken, models.Because(models.TokenRefused)
	}
	if r.fault != nil {
		meaning, detail := soapFault(r.fault)
		if meaning == models.MeaningUnknown {
			return meaning, failed(models.ServerFailed, detail)
		}
		return meaning, failed(models.SystemRefused, detail)
	}
	switch s := r.Status; {
	case s == http.StatusRequestTimeout, s == http.StatusTooEarly, s == http.StatusTooManyRequests,
		s == http.StatusServiceUnavailable && hasRetryAfter:
		return models.MeaningNotApplied, failed(models.Throttled, "")
	case s >= 500 || s < 200:
		return models.MeaningUnknown, failed(models.ServerFailed, r.explanation())
	case s == http.StatusConflict && r.KeyInDoubt:
		return models.MeaningInProgress, models.Because(models.StillInProgress)
	case s == http.StatusUnauthorized:
		return models.MeaningStaleToken, models.Because(models.TokenRefused)
	case (s == http.StatusNotFound || s == http.StatusGone) && r.DeleteInDoubt:
		return models.MeaningDone, nil
	case s >= 400:
		return models.MeaningRefused, failed(models.SystemRefused, r.explanation())
	case s >= 300:
		return models.MeaningRefused, models.Because(models.Redirected, "status", status, "address", r.Headers["location"])
	}
	complaint, foreseen := r.complaint()
	if complaint != "" {
		return models.MeaningRefused, failed(models.SystemRefused, complaint)
	}
	if list, _ := r.data.([]any); !foreseen && (complains(r.data) || r.Expect.Error != nil && slices.ContainsFunc(list, complains)) {
		return models.MeaningDrift, models.Because(models.AnswerComplains, "detail", message(r.data))
	}
	if broken := r.breach(); broken != nil {
		return models.MeaningDrift, broken
	}
	return models.MeaningDone, nil
}

// breach is how a 2xx breaks its contract, if it does.
func (r *reading) breach() *models.Reason {
	switch {
	case r.isPage && r.Expect.HTML:
		return nil
	case r.isPage:
		return models.Because(models.AnswerIsPage)
	case r.unreadable != nil && (r.Needed || r.SOAP || r.Expect.Schema != nil || r.Expect.Error != nil):
		return r.unreadable
	}
	return r.Expect.Schema.Check(r.data)
}

// meets runs a condition that is written for one shape of answer, and may well fail on another.
func (r *reading) meets(condition *mapping.Expr) bool {
	holds, _ := condition.Holds(r.data, r.vars)
	return condition != nil && holds
}
