package deliver

import (
	"cmp"
	"strconv"
	"time"

	"relevo/internal/gateway/remote"
	"relevo/models"
)

// absenceLife is how soon a send must follow the lookup that permits it, beyond what the system's rate may add.
const absenceLife = 3 * time.Second

// looksFirst reports whether the record may be there although this row has never been sent.
func (t task) looksFirst() bool {
	return t.step.Lookup != nil && (t.step.Lookup.First || !t.onceLostUntil().IsZero())
}

// absence is what the lookup has shown so far, if that is still fresh.
func (t task) absence() models.Absence {
	if a := t.row.Absence; a != nil && t.now.Before(a.Until) {
		return *a
	}
	return models.Absence{}
}

// isAbsent reports whether every place has just said that it lacks the record.
func (t task) isAbsent() bool {
	return t.step.Lookup != nil && t.absence().Places >= len(t.step.Lookup.Gets)
}

// awaitTurn queues the row for its next request. One that follows an absence goes
// to the front, or a backlog would make every absence too old.
func (t task) awaitTurn() {
	t.queue(t.row.System)
	if t.absence().Places > 0 {
		t.delivery.DueAt = time.Unix(0, 0)
	}
}

func (t task) look() {
	if !t.mayCall {
		t.awaitTurn()
		return
	}
	if t.awaitsHold() {
		return
	}
	if t.row.Absence != nil {
		*t.row.Absence = t.absence()
	}
	get, vars := &t.step.Lookup.Gets[t.absence().Places], t.vars()
	message, why := remote.Build(t.step.System, &get.Request, t.input(), vars, nil)
	if why != nil {
		t.giveUpLooking(models.MappingFailed, t.masked(why, nil))
		return
	}
	question := remote.Ask(t.step.System, &get.Request, vars)
	question.Message, question.Reads, question.Needed = message, true, true
	t.writeDown(models.Lookup, message, question).get = get
}

// settled is when a write in doubt can no longer be on its way.
func (t task) settled() time.Time { return t.row.DoubtFrom.Add(t.step.System.Settle) }

// awaitLookup looks early, since one match ends the doubt at any time. The
// pauses double, and the last look is at the moment that absence starts to count.
func (t task) awaitLookup(why *models.Reason) {
	system := t.step.System
	sinceSent := t.now.Sub(t.row.DoubtFrom.Add(-system.Timeout))
	t.wait(models.WaitSettle, why, min(max(sinceSent, system.Retry.First/2), t.settled().Sub(t.now)))
}

func (t task) concludeLookup(attempt *models.Attempt, o outcome) {
	row, v := t.row, remote.Find(o.answer, o.question, o.verdict, o.get)
	if row.InDoubt() {
		v = v.Proven()
	}
	attempt.Meaning, attempt.Reason = v.Meaning, t.masked(v.Reason, v.Data)
	if t.unauthorized(o, models.Lookup) {
		t.giveUpLooking(models.Unauthorized, attempt.Reason)
		return
	}
	switch v.Meaning {
	case models.MeaningDone:
		row.Looks = 0
		t.weigh(attempt, v)
	case models.MeaningRefused:
		t.giveUpLooking(models.Refused, attempt.Reason)
	case models.MeaningDrift:
		t.giveUpLooking(models.ContractDrift, attempt.Reason)
	case models.MeaningStaleToken:
	default:
		retry := t.step.System.Retry
		if row.Looks++; row.Looks >= retry.Attempts {
			t.giveUpLooking(models.RetriesExhausted, attempt.Reason)
		} else {
			t.wait(models.WaitRetry, attempt.Reason, max(remote.Pause(retry, row.Looks), v.Hold))
		}
	}
}

// weigh acts on what a lookup found.
func (t task) weigh(attempt *models.Attempt, v remote.Finding) {
	row, rechecking := t.row, t.row.Reason.Has(models.Rechecking)
	switch {
	case len(v.Records) > 1:
		attempt.Reason = models.Because(models.LookupSeveral, "count", strconv.Itoa(len(v.Records)))
		if rechecking { // the remembered one is likely among them
			row.Absence = &models.Absence{Places: len(t.step.Lookup.Gets), Until: t.now.Add(absenceLife), Guessed: true}
			return
		}
		row.Cause = ""
		t.giveUpLooking(models.Refused, attempt.Reason)
	case len(v.Records) == 1 && t.passesOnGarbled(v.Records[0], v.Verdict):
		attempt.Meaning, attempt.Reason = models.MeaningDrift, v.Garbled
		t.giveUpLooking(models.ContractDrift, v.Garbled)
	case len(v.Records) == 1:
		attempt.Reason = models.Because(models.LookupFound)
		how := models.FoundExisting
		if row.InDoubt() {
			how = models.FoundAfterward
			t.releaseHold()
		}
		t.succeedWith(v.Records[0], v.Vars, models.Because(how))
		if rechecking && t.rechecksOnce() {
			t.refreshOnce()
		}
	default:
		attempt.Reason = models.Because(models.LookupAbsent)
		t.noteAbsence(attempt, v.Unproven != nil)
	}
}

// noteAbsence counts it only once no write can be on its way.
func (t task) noteAbsence(attempt *models.Attempt, guessed bool) {
	row, system := t.row, t.step.System
	if row.InDoubt() && attempt.StartedAt.Before(t.settled()) {
		t.awaitLookup(attempt.Reason)
		return
	}
	if lostUntil := t.onceLostUntil(); attempt.StartedAt.Before(lostUntil) {
		t.wait(models.WaitSettle, attempt.Reason, lostUntil.Sub(t.now))
		return
	}
	absence := cmp.Or(row.Absence, &models.Absence{})
	if absence.Places++; absence.Places == 1 {
		absence.Since = attempt.StartedAt
	}
	absence.Until, absence.Guessed = t.now.Add(absenceLife+3*system.Interval), absence.Guessed || guessed
	row.Absence = absence
	if t.isAbsent() && row.InDoubt() && row.Cause == "" && row.Tries >= system.Retry.Attempts {
		row.Cause = models.RetriesExhausted
	}
}

// giveUpLooking leaves any doubt as it is. With none, the step fails: for its own
// refusal, if it had one.
func (t task) giveUpLooking(cause models.Cause, why *models.Reason) {
	t.row.Absence = nil
	switch {
	case t.row.InDoubt():
		t.parkInDoubt(why)
	case t.row.Cause != "":
		t.fail(t.row.Cause, cmp.Or(t.row.Reason, why))
	default:
		t.fail(cause, why)
	}
}
