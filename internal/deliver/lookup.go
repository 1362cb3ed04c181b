package deliver

import (
	"cmp"
	"strconv"
	"time"

	"relevo/internal/config"
	"relevo/internal/remote"
	"relevo/models"
)

// place is the lookup's request whose turn it is.
func (t task) place() *config.Get {
	if t.row.LookingIn >= len(t.step.Lookup.Gets) { // the config has changed
		t.row.LookingIn = 0
	}
	return &t.step.Lookup.Gets[t.row.LookingIn]
}

func (t task) look() {
	if !t.mayCall {
		t.queue(t.row.System)
		return
	}
	recipe, vars := &t.place().Request, t.vars()
	message, why := remote.Build(t.step.System, recipe, t.input(), vars, nil)
	if why != nil {
		t.giveUpLooking(models.MappingFailed, t.masked(why, nil))
		return
	}
	question := remote.Ask(t.step.System, recipe, vars)
	question.Needed = true
	t.writeDown(models.Lookup, message, question)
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
	row := t.row
	records, v := remote.Find(o.answer, o.question, o.verdict, t.place().Found)
	attempt.Meaning, attempt.Reason = v.Meaning, t.masked(v.Reason, v.Data)
	if t.unauthorized(o) {
		t.giveUpLooking(models.Unauthorized, attempt.Reason)
		return
	}
	switch v.Meaning {
	case models.MeaningDone:
		row.Looks = 0
		t.weigh(attempt, records, v)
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
func (t task) weigh(attempt *models.Attempt, records []any, v remote.Verdict) {
	row := t.row
	switch {
	case len(records) > 1:
		attempt.Reason = models.Because(models.LookupSeveral, "count", strconv.Itoa(len(records)))
		row.Cause = ""
		t.giveUpLooking(models.Refused, attempt.Reason)
	case len(records) == 1:
		attempt.Reason = models.Because(models.LookupFound)
		how := models.FoundExisting
		if row.InDoubt() {
			how = models.FoundAfterward
			t.releaseHold()
		}
		t.succeedWith(records[0], v.Vars, models.Because(how))
	default:
		attempt.Reason = models.Because(models.LookupAbsent)
		t.weighAbsence(attempt)
	}
}

// weighAbsence counts it only after `settle`, and once every place has said so.
func (t task) weighAbsence(attempt *models.Attempt) {
	switch row := t.row; {
	case row.InDoubt() && attempt.StartedAt.Before(t.settled()):
		t.awaitLookup(attempt.Reason)
	case row.LookingIn+1 < len(t.step.Lookup.Gets):
		row.LookingIn++
	default:
		if row.InDoubt() && row.Cause == "" && row.Tries >= t.step.System.Retry.Attempts {
			row.Cause = models.RetriesExhausted
		}
		row.DoubtFrom, row.Looked, row.LookingIn = nil, true, 0
	}
}

// giveUpLooking leaves any doubt as it is. With none, the step fails: for its own
// refusal, if it had one.
func (t task) giveUpLooking(cause models.Cause, why *models.Reason) {
	t.row.LookingIn = 0
	switch {
	case t.row.InDoubt():
		t.parkInDoubt(why)
	case t.row.Cause != "":
		t.fail(t.row.Cause, cmp.Or(t.row.Reason, why))
	default:
		t.fail(cause, why)
	}
}
