package deliver

import (
	"bytes"
	"regexp"

	"github.com/google/uuid"

	"relevo/internal/gateway/remote"
	"relevo/models"
)

// proceed does what a pending row does next.
func (t task) proceed() {
	row := t.row
	if t.lane != row.System || row.Request == nil && !t.mayCall {
		t.queue(row.System)
		return
	}
	if row.DriftAttempt != nil {
		t.recheck()
		return
	}
	if t.awaitsCheck() {
		return
	}
	if row.Request == nil && !t.build() || row.Writes && !t.mayWrite() {
		return
	}
	t.doubtIfForgotten()

	switch nextMove(t.standing()) {
	case moveLook:
		t.look()
	case moveSend:
		t.send()
	case moveParkInDoubt:
		t.parkInDoubt(t.lastTrouble())
	case moveFail:
		t.fail(row.Cause, row.Reason)
	}
}

// standing is what the rule for doubt goes by.
type standing struct {
	inDoubt    bool
	failed     bool // it was refused, or has used its attempts
	resendable bool // it is repeatable, or a key protects it
	hasLookup  bool
	looksFirst bool
	absent     bool // the lookup has just found nothing
}

type move int

const (
	moveSend move = iota
	moveLook
	moveParkInDoubt
	moveFail
)

// nextMove is the rule for doubt. Absence permits one send, and ends no doubt.
func nextMove(s standing) move {
	switch {
	case s.inDoubt && !s.failed && s.resendable:
		return moveSend
	case s.hasLookup && !s.absent && (s.inDoubt || s.looksFirst):
		return moveLook
	case s.inDoubt && (s.failed || !s.absent):
		return moveParkInDoubt
	case s.failed:
		return moveFail
	}
	return moveSend
}

func (t task) standing() standing {
	return standing{
		inDoubt: t.row.InDoubt(), failed: t.row.Cause != "", resendable: t.safeToResend(),
		hasLookup: t.step.Lookup != nil, looksFirst: t.looksFirst(), absent: t.isAbsent(),
	}
}

// build fixes the row's request and key, for as long as it may have been applied.
func (t task) build() bool {
	asCame := t.body
	if t.flow.Fetches || t.row.Undo {
		asCame = nil
	}
	message, why := remote.Build(t.step.System, &t.step.Request, t.input(), t.vars(), asCame)
	if why == nil && t.step.Once != nil {
		var once string
		once, why = t.step.Once.Key(t.input(), t.vars())
		t.row.OnceHash = t.key.Hash(once)
	}
	if why != nil {
		t.row.OnceHash = nil
		t.fail(models.MappingFailed, t.masked(why, nil))
		return false
	}
	t.row.Request, t.row.Body = message.Request, message.Body
	if t.row.AsCame = len(message.Body) > 0 && bytes.Equal(message.Body, t.asCame); t.row.AsCame {
		t.row.Body = nil
	}
	if t.row.Writes {
		t.row.Key = uuid.Must(uuid.NewV7()) // in order of time, which their index likes
	}
	return true
}

func (t task) message() remote.Message { return t.messageOf(t.row) }

func (j *job) messageOf(row *models.Step) remote.Message {
	return remote.Message{Request: row.Request, Body: j.bodyOf(row)}
}

// bodyOf gives the bytes that a row sends, whichever delivery it is of.
func (j *job) bodyOf(row *models.Step) []byte {
	switch {
	case !row.AsCame:
		return row.Body
	case row.DeliveryID == j.delivery.ID:
		return j.asCame
	}
	var other models.EventBody
	j.check(j.tx.Where("event_id = (SELECT event_id FROM deliveries WHERE id = ?)", row.DeliveryID).Find(&other).Error)
	return other.Body
}

// mayWrite applies the guards that stand before every write. If one stops it,
// that guard has also said what happens instead.
func (t task) mayWrite() bool {
	if t.row.OnceHash != nil {
		return t.holdOnce()
	}
	return t.inOrder() && !t.unchanged()
}

// keyed reports whether the system would still know the row's key by the time
// that another attempt ended.
func (t task) keyed() bool {
	system, until := t.step.System, t.row.KeyedUntil
	return until != nil && system.KeysKept > 0 && system.KeyHeader == t.row.Request.KeyHeader &&
		t.now.Add(system.Timeout).Before(*until)
}

func (t task) safeToResend() bool { return t.step.Repeatable || t.keyed() }

func (t task) send() {
	row, system := t.row, t.step.System
	if !t.mayCall {
		t.awaitTurn()
		return
	}
	if t.awaitsHold() {
		return
	}
	if row.Writes && !row.InDoubt() {
		row.Request.KeyHeader, row.KeyedUntil = system.KeyHeader, nil
		if system.KeysKept > 0 {
			row.KeyedUntil = new(t.now.Add(system.KeysKept))
		}
	}
	if row.Tries++; row.Tries > 1 {
		t.tallies.Count(models.TallyRetried, system.Name, 0)
	}
	t.delivery.Attempts++

	c := t.writeDown(models.Send, t.message(), t.question())
	if row.Writes {
		c.Key, c.Unprotected = row.Key.String(), !t.safeToResend()
	}
}

func (t task) question() remote.Question {
	q := remote.Ask(t.step.System, &t.step.Request, t.vars())
	q.Message, q.Reads = t.message(), !t.row.Writes
	q.Needed = t.step.ResultUsed || t.step.Result != nil || t.step.Reference != nil
	q.KeyInDoubt = t.row.InDoubt() && t.row.KeyedUntil != nil
	q.DeleteInDoubt = t.row.InDoubt() && t.row.Request.Method == "DELETE"
	return q
}

var traceparent = regexp.MustCompile(`^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$`)

// writeDown records an attempt before it leaves, so that a crash leaves doubt and not a blank.
func (t task) writeDown(purpose models.Purpose, message remote.Message, question remote.Question) *call {
	system := t.step.System
	c := &call{
		Call: remote.Call{
			System: system, Message: message,
			Correlation: t.event.CorrelationID, Traceparent: traceparent.FindString(t.body.Headers["traceparent"]),
		},
		attempt: models.Attempt{
			ID: t.newID(), StepID: t.row.ID, System: system.Name, Purpose: purpose,
			StartedAt: t.now, Deadline: t.now.Add(system.Timeout),
		},
		cargo: t.cargo, question: question, deadline: t.began.Add(system.Timeout),
	}
	if purpose == models.Lookup {
		c.attempt.Request, c.attempt.Body = message.Request, message.Body
	}
	t.newAttempts = append(t.newAttempts, &c.attempt)
	t.wait(models.WaitTurn, nil, 0)
	t.row.OpenAttempt, t.delivery.State, t.call = &c.attempt.ID, models.Running, c
	return c
}
