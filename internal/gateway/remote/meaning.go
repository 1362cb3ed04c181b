package remote

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// Question is what was asked of a system, as far as it bears on the answer's meaning.
type Question struct {
	Expect  config.Expect
	Expired *mapping.Expr // tells a session that has ended
	Renews  bool          // a new credential may help a 401
	SOAP    bool
	Message Message // as it was sent, since its own data is no sign of failure when it comes back
	Reads   bool
	Needed  bool // the body will be used, so it must be readable
	// KeyInDoubt and DeleteInDoubt are set where an earlier attempt of this very
	// write may have been applied.
	KeyInDoubt    bool
	DeleteInDoubt bool
	Vars          mapping.Vars
}

// Ask is the question of a recipe.
func Ask(system *config.System, recipe *config.Request, vars mapping.Vars) Question {
	q := Question{Expect: recipe.Expect, Renews: Renews(system), SOAP: recipe.SOAP != nil, Vars: vars}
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
	// Garbled is set if Data has U+FFFD where the answer had bytes that its charset lacks.
	Garbled *models.Reason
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
	return newReading(a, q).verdict(now)
}

func (r *reading) verdict(now time.Time) Verdict {
	v := Verdict{Data: r.data, Vars: r.vars, Garbled: r.garbled}
	v.Meaning, v.Reason = r.meaning()

	hold := parseRetryAfter(r.Headers["retry-after"], r.Headers["date"], now)
	switch v.Meaning {
	case models.MeaningNotApplied:
		v.Health, v.Hold = Failing, max(hold, throttleWait(r.data))
		if v.Hold > 0 && r.Status < 500 || r.Status == http.StatusLocked {
			v.Health = Unclear // it is well, and has said when to come back, or that one record is busy
		}
	case models.MeaningUnknown:
		v.Health, v.Hold = Failing, hold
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

func (r *reading) meaning() (models.Meaning, *models.Reason) {
	status := strconv.Itoa(r.Status)
	failed := func(code models.Code, detail string) *models.Reason {
		return models.Because(code, "status", status, "detail", detail)
	}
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
	case r.asksForLater():
		return models.MeaningNotApplied, failed(models.Throttled, "")
	case s >= 500 || s < 200:
		return models.MeaningUnknown, failed(models.ServerFailed, r.explanation())
	case s == http.StatusConflict && r.KeyInDoubt:
		return models.MeaningInProgress, models.Because(models.StillInProgress)
	case s == http.StatusUnauthorized:
		return models.MeaningStaleToken, models.Because(models.TokenRefused)
	case (s == http.StatusNotFound || s == http.StatusGone) && r.DeleteInDoubt && r.isOwnWord():
		return models.MeaningDone, nil
	case s >= 400:
		return models.MeaningRefused, failed(models.SystemRefused, r.explanation())
	case s >= 300:
		return models.MeaningRefused, models.Because(models.Redirected, "status", status, "address", r.Headers["location"])
	}
	if words, _ := r.refusal(r.Reads); words != "" {
		why := failed(models.SystemRefused, words)
		if !r.says(words) {
			why.Args["worded_by"] = "config"
		}
		return models.MeaningRefused, why
	}
	if broken := r.breach(); broken != nil {
		return models.MeaningDrift, broken
	}
	return models.MeaningDone, nil
}

// asksForLater reports whether the system says that it did nothing, and may do it later.
func (r *reading) asksForLater() bool {
	_, hasRetryAfter := r.Headers["retry-after"]
	switch s := r.Status; {
	case slices.Contains([]int{http.StatusRequestTimeout, http.StatusLocked, http.StatusTooEarly, http.StatusTooManyRequests}, s):
		return true
	case s == http.StatusUnauthorized && r.Renews:
		return false
	case s >= 500:
		return s == http.StatusServiceUnavailable && hasRetryAfter
	}
	return r.Status >= 400 && hasRetryAfter || isThrottle(r.data)
}

// breach is how a 2xx breaks its contract, if it does.
func (r *reading) breach() *models.Reason {
	if complaint := r.complaintInText(); complaint != nil {
		return complaint
	}
	switch {
	case r.isPage && r.Expect.HTML:
		return nil
	case r.isPage:
		return models.Because(models.AnswerIsPage, "detail", quote(visibleText(r.text)), "line", "expect: {html: true}")
	case r.unreadable != nil && (r.Needed || r.SOAP || r.Expect.Schema != nil || r.errorNeedsData()):
		return r.unreadable
	}
	if found := r.unforeseenSign(r.Reads); found != nil {
		return found.reason()
	}
	return r.Expect.Schema.Check(r.data)
}

// MayStillLand reports whether a write whose outcome is unknown may yet be on its way
// to the system. Only the application's own 500 or fault shows that it is over.
func MayStillLand(a Answer) bool {
	if a.tellsOfGatewayTimeout() {
		return true
	}
	r := newReading(a, Question{})
	return r.fault == nil && (a.Status != http.StatusInternalServerError || a.fromGateway())
}
