package flow

import (
	"bytes"
	"encoding/binary"
	"net/http"
	"regexp"
	"time"

	"github.com/google/uuid"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// proceed does what a pending row does next.
func (t *turn) proceed(step *config.Step, row *models.Step) {
	if link := t.linkOf(step, row); link != nil {
		t.followLink(step, row, link)
		return
	}
	if t.lane != row.System || row.Request == nil && !t.mayCall {
		t.queue(row.System)
		return
	}
	row = t.edit(row)
	if row.DriftAttempt != nil {
		t.judgeAgain(step, row)
		return
	}
	if t.renewsForTables(step, row) || t.awaitsCheck(step, row) || row.Request == nil && !t.build(step, row) || row.Writes && !t.mayWrite(step, row) {
		return
	}
	t.doubtIfForgotten(step, row)
	t.doubtIfLinked(step, row)

	switch nextAction(knowledge{
		inDoubt: row.InDoubt(), failed: row.Cause != "", resendable: t.safeToResend(step, row),
		hasLookup: step.Lookup != nil, looksFirst: t.looksFirst(step, row), absent: t.isAbsent(step, row),
	}) {
	case actLook:
		t.look(step, row)
	case actSend:
		t.send(step, row)
	case actParkInDoubt:
		t.parkInDoubt(step, row, t.lastTrouble(row))
	case actFail:
		t.fail(step, row, row.Cause, row.Reason)
	}
}

// knowledge is what the rule for doubt goes by.
type knowledge struct {
	inDoubt    bool
	failed     bool // it was refused, or has used its attempts
	resendable bool // it is repeatable, or a key protects it
	hasLookup  bool
	looksFirst bool
	absent     bool // the lookup has just found nothing
}

type action int

const (
	actSend action = iota
	actLook
	actParkInDoubt
	actFail
)

// nextAction is the rule for doubt. Absence permits one send, and ends no doubt.
func nextAction(k knowledge) action {
	switch {
	case k.inDoubt && !k.failed && k.resendable:
		return actSend
	case k.hasLookup && !k.absent && (k.inDoubt || k.looksFirst):
		return actLook
	case k.inDoubt && (k.failed || !k.absent):
		return actParkInDoubt
	case k.failed:
		return actFail
	}
	return actSend
}

// build fixes the row's request and key, for as long as it may have been applied.
func (t *turn) build(step *config.Step, row *models.Step) bool {
	if t.dropsRepeats(step) && !t.knows(NeedWrites) { // asked now, so that the request is not built twice
		t.facts(NeedWrites)
		return false
	}
	message, once, why := t.compose(step, row)
	if why != nil {
		t.fail(step, row, models.MappingFailed, t.masked(why, nil))
		return false
	}
	if step.Once != nil {
		row.OnceHash = t.env.Key.Hash(once)
	}
	if row.Writes {
		row.Key = models.FitKey(t.newKey(), step.System.KeyLength)
	}
	message.Rows, t.tables.Used = mapping.EncodeUsed(t.tables.Used), nil
	message.Version = t.env.Config.Version
	t.setMessage(row, message)
	return true
}

func (t *turn) setMessage(row *models.Step, message remote.Message) {
	row.Request, row.Body = message.Request, message.Body
	row.AsCame = len(message.Body) > 0 && bytes.Equal(message.Body, t.work.Payload.AsCame)
	if row.AsCame {
		row.Body = nil
	}
	t.built = append(t.built, row)
}

// newKey gives a UUID of version 7, whose order in time suits an index.
func (t *turn) newKey() (key uuid.UUID) {
	binary.BigEndian.PutUint64(key[:8], uint64(t.env.Now.UnixMilli())<<16|0x7000|t.env.Random()>>52)
	binary.BigEndian.PutUint64(key[8:], 1<<63|t.env.Random()>>2)
	return key
}

// mayWrite applies the guards that stand before every write. If one stops it,
// that guard has also said what happens instead.
func (t *turn) mayWrite(step *config.Step, row *models.Step) bool {
	if row.OnceHash != nil {
		return t.holdOnce(step, row)
	}
	return t.inOrder(step, row) && !t.skipsUnchanged(step, row)
}

// keyed reports whether the system would still know the row's key by the time that another attempt ended.
func (t *turn) keyed(system *config.System, row *models.Step) bool {
	return row.KeyedUntil != nil && system.KeysKept > 0 && system.KeyHeader == row.Request.KeyHeader &&
		t.env.Now.Add(system.Timeout).Before(*row.KeyedUntil)
}

func (t *turn) safeToResend(step *config.Step, row *models.Step) bool {
	return step.Repeatable || t.keyed(step.System, row)
}

// setKeyForm notes how the key is sent, which must not change while the write is in doubt.
func setKeyForm(row *models.Step, system *config.System) {
	if row.Request.KeyHeader != system.KeyHeader || row.Request.KeyLength != system.KeyLength {
		row.Request = new(*row.Request)
		row.Request.KeyHeader, row.Request.KeyLength = system.KeyHeader, system.KeyLength
	}
}

func (t *turn) send(step *config.Step, row *models.Step) {
	if !t.readyToCall(row) {
		return
	}
	system := step.System
	if row.Writes && !row.InDoubt() {
		setKeyForm(row, system)
		row.KeyedUntil = nil
		if system.KeysKept > 0 {
			row.KeyedUntil = new(t.env.Now.Add(system.KeysKept))
		}
	}
	row.Tries++
	t.delivery.Attempts++
	if row.Tries > 1 {
		t.out.Changes.Tallies.Count(models.TallyRetried, system.Name, 0)
	}
	call := t.writeDown(step, row, models.Send, t.messageOf(row))
	if row.Writes {
		call.Key, call.Unprotected, call.NotAfter = row.Request.SpellKey(row.Key), !t.safeToResend(step, row), t.permittedUntil(step, row)
	}
}

// permittedUntil is when the evidence that lets a write leave runs out. It is zero if the write needs none.
func (t *turn) permittedUntil(step *config.Step, row *models.Step) time.Time {
	switch {
	case t.isAbsent(step, row):
		return row.Absence.Until
	case row.InDoubt() && !step.Repeatable:
		return row.KeyedUntil.Add(-step.System.Timeout)
	case t.delivery.IsRepair() && !t.hasWritten() && t.delivery.CheckedUntil.After(t.env.Now):
		return *t.delivery.CheckedUntil
	}
	return time.Time{}
}

// readyToCall reports whether the row may make a request in this turn. If not, the row waits.
func (t *turn) readyToCall(row *models.Step) bool {
	if t.mayCall {
		return !t.awaitsHold(row)
	}
	t.queue(row.System)
	if t.absence(row).Places > 0 {
		t.delivery.DueAt = Front // or a backlog would make every absence too old
	}
	return false
}

// Front is the due time of a delivery that goes before all others of its system.
var Front = time.Unix(0, 0).UTC()

func (t *turn) question(step *config.Step, row *models.Step) remote.Question {
	q := remote.Ask(step.System, &step.Request, t.rowVars(row))
	q.Message, q.Reads = t.messageOf(row), !row.Writes
	q.Needed = step.ResultUsed || step.Result != nil || step.Reference != nil
	q.KeyInDoubt = row.InDoubt() && row.KeyedUntil != nil
	q.DeleteInDoubt = row.InDoubt() && row.Request.Method == http.MethodDelete
	return q
}

var traceparent = regexp.MustCompile(`^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$`)

// writeDown records an attempt before it leaves, so that a crash leaves doubt and not a blank.
func (t *turn) writeDown(step *config.Step, row *models.Step, purpose models.Purpose, message remote.Message) *Call {
	system := step.System
	attempt := &models.Attempt{
		ID: t.newID(), StepID: row.ID, System: system.Name, Purpose: purpose, StartedAt: t.env.Now, Deadline: t.env.Now.Add(system.Timeout),
	}
	if purpose == models.Lookup {
		attempt.Request, attempt.Body = message.Request, message.Body
	}
	t.out.Call = &Call{Attempt: attempt, Call: remote.Call{
		System: system, Message: message,
		Correlation: t.event.CorrelationID, Traceparent: traceparent.FindString(t.work.Payload.Body.Headers["traceparent"]),
	}}
	t.out.Changes.Attempts = append(t.out.Changes.Attempts, attempt)
	row.OpenAttempt = &attempt.ID
	t.delivery.State, t.delivery.Wait, t.delivery.Reason, t.stopped = models.Running, models.WaitTurn, nil, true
	return t.out.Call
}
