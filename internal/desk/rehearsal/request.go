package rehearsal

import (
	"slices"

	"relevo/internal/config"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// A request is a call that a run makes, or a write that its `once` keeps from being made.
type request struct {
	remote.Message
	flow    *config.Flow
	step    *config.Step
	row     *models.Step
	lookup  int // 1 for the row's first, and 0 for its own request
	sent    bool
	pair    *request // in the other run
	changes []string // the fields in which the draft's differs from its pair

	unanswered bool
}

func (q *request) place() models.RehearsalPlace {
	place := models.RehearsalPlace{Flow: q.flow.Name, Step: q.step.Name}
	if q.lookup > 0 {
		place.Call = "lookup"
	} else if q.row.Undo {
		place.Call = "undo"
	}
	return place
}

// isSentToo reports whether the other run makes the call as well.
func (q *request) isSentToo() bool { return q.pair != nil && q.pair.sent }

func (q *request) setSent(sent bool) {
	if q.sent = sent; sent && q.isSentToo() {
		q.changes = differences(q.pair, q)
	}
}

func (p *run) noteCall(through *config.Flow, work *flow.Work, call *flow.Call) *request {
	row := work.Steps[slices.IndexFunc(work.Steps, func(row *models.Step) bool { return row.ID == call.Attempt.StepID })]
	q := &request{Message: call.Message, flow: through, step: through.Step(row.Name), row: row}
	if call.Attempt.Purpose == models.Lookup {
		q.lookup = 1
		for _, earlier := range p.requests {
			if earlier.row.ID == row.ID && earlier.lookup > 0 {
				q.lookup++
			}
		}
	}
	p.note(q)
	q.setSent(true)
	return q
}

// noteUnsent adds the requests that were built and not sent. One whose lookup has no answer is taken to follow it, unless it did not before.
func (p *run) noteUnsent(through *config.Flow, work *flow.Work) {
	for _, row := range work.Steps {
		if row.Request == nil || row.Tries > 0 {
			continue
		}
		q := &request{Message: remote.Message{Request: row.Request, Body: row.Body}, flow: through, step: through.Step(row.Name), row: row}
		if row.AsCame {
			q.Body = work.Payload.AsCame
		}
		p.note(q)
		q.setSent(row.OpenAttempt != nil && (q.pair == nil || q.pair.sent))
	}
}

// note pairs a request of the draft's with the running version's.
func (p *run) note(q *request) {
	p.requests = append(p.requests, q)
	if p.other == nil {
		return
	}
	at := slices.IndexFunc(p.other.requests, func(was *request) bool {
		return was.pair == nil && was.lookup == q.lookup && p.isSame(q, was.flow.Name, was.row)
	})
	if at >= 0 {
		q.pair, p.other.requests[at].pair = p.other.requests[at], q
	}
}

// isSame reports whether a row of another config's is the request's own. If this config
// has lost that row's step, it is known under a new name by its address or its `once`.
func (p *run) isSame(q *request, flowName string, row *models.Step) bool {
	if row.Item != q.row.Item || row.Undo != q.row.Undo || !p.names.Same(models.SystemName, row.System, q.row.System) {
		return false
	}
	if step := p.Flow(flowName).Step(row.Name); step != nil {
		return step == q.step
	}
	own, other := q.row.Request, row.Request
	return row.OnceHash != nil && slices.Equal(row.OnceHash, q.row.OnceHash) ||
		own != nil && other != nil && own.Method == other.Method && own.Show(own.Target) == other.Show(other.Target)
}

// answer gives the rule that takes in the stored answer to a call. It is nil if none fits.
func (p *run) answer(q *request, call *flow.Call) rule {
	at := slices.IndexFunc(p.stored.steps, func(was *storedStep) bool { return p.isSame(q, was.delivery.Flow, was.Step) })
	if at < 0 || q.lookup == 0 && slices.ContainsFunc(p.requests, func(o *request) bool { return o != q && o.row.ID == q.row.ID && o.lookup == 0 }) {
		return nil // or it has had its answer, and asks again
	}
	was := p.stored.steps[at]
	attempt := was.attemptFor(q)
	applied := attempt != nil && attempt.Meaning == models.MeaningDone
	settledLater := !applied && q.lookup == 0 && was.State == models.StepDone && (was.Tries > 0 || was.Reason.Has(models.FoundAfterward, models.Resolved))
	// What a read finds, and why a write is refused, depend on the request. A write that was applied is taken to be again.
	fitsAny := q.row.Writes && q.lookup == 0 && (applied || settledLater)
	switch {
	case p.other != nil && !fitsAny && (!q.isSentToo() || len(q.changes) > 0):
		return nil
	case settledLater:
		return func(env flow.Env, work flow.Work) flow.Result { return flow.Assume(env, work, call, was.Result) }
	case attempt == nil:
		return nil
	}
	answer := remote.Answer{Status: attempt.Status, Headers: attempt.Headers, Body: attempt.Answer, Sent: true}
	return func(env flow.Env, work flow.Work) flow.Result { return flow.Record(env, work, call, answer) }
}

// attemptFor gives the lookups in their order, and of the sends the last.
func (s *storedStep) attemptFor(q *request) (found *models.Attempt) {
	lookups := 0
	for _, attempt := range s.attempts {
		if attempt.Purpose == models.Lookup {
			lookups++
		}
		if attempt.Purpose == models.Lookup && lookups == q.lookup || attempt.Purpose == models.Send && q.lookup == 0 {
			found = attempt
		}
	}
	return found
}
