package views

import (
	"cmp"
	"strings"
	"time"

	"relevo/internal/desk/deadletter"
	linking "relevo/internal/desk/entity/link"
	"relevo/internal/desk/entity/trace"
	tables "relevo/internal/desk/table"
	"relevo/models"
	"relevo/views/i18n"
)

// Saying is a sentence on what happened, and more on why or on what comes next.
type Saying struct {
	Lead, More string
	look       look
}

func (s Saying) String() string { return joined(" ", s.Lead, s.More) }

// Tell puts a line of a timeline into words.
func Tell(l *i18n.Locale, e trace.Entry) Saying {
	why := l.Reason(e.Reason)
	switch e.Kind {
	case trace.EntryReceived:
		if e.IsRepair {
			return Saying{l.T("entry.repair_begun"), "", look{info, "correction"}}
		}
		return Saying{aboutSource(l, e.Event.Source, "entry.received", "type", l.EventType(e.Event.Type)), "", look{info, "received"}}
	case trace.EntryRepeated:
		return Saying{l.N("entry.repeated", int64(e.Repeats)), l.T("entry.repeated_more"), look{quiet, "repeat"}}
	case trace.EntryAttempt:
		return tellAttempt(l, e)
	case trace.EntrySettled:
		return Saying{aboutStep(l, e.System, e.Flow, e.Step, "entry.settled"), why, stateLooks[models.Done]}
	case trace.EntrySkipped:
		return Saying{about(l, e.System, "entry.skipped"), why, stateLooks[models.Skipped]}
	case trace.EntryCompensated:
		return Saying{l.T("entry.compensated"), why, stateLooks[models.Compensated]}
	case trace.EntryDeadLetter:
		return Saying{l.T("entry.dead_letter"), joined(" ", tellLetter(l, *e.Letter).Lead, why), look{bad, "letter"}}
	case trace.EntryProposed:
		return Saying{l.T("entry.proposed_" + string(e.Correction.Kind)), "", correctionLooks[models.Pending]}
	case trace.EntryCorrected:
		return Saying{l.T("correction.now_" + string(e.Correction.State)), why, correctionLooks[e.Correction.State]}
	case trace.EntryWaiting:
		return tellWait(l, *e.Wait)
	default:
		return tellAction(l, *e.Action)
	}
}

var meaningLooks = map[models.Meaning]look{
	models.MeaningOpen:       {info, "running"},
	models.MeaningDone:       {good, "done"},
	models.MeaningNotApplied: {warn, "retry"},
	models.MeaningUnknown:    {warn, "doubt"},
	models.MeaningInProgress: {warn, "waiting"},
	models.MeaningStaleToken: {warn, "retry"},
	models.MeaningRefused:    {bad, "discarded"},
	models.MeaningDrift:      {bad, "doubt"},
}

func tellAttempt(l *i18n.Locale, e trace.Entry) Saying {
	a := e.Attempt
	id, drawn := "attempt."+cmp.Or(string(a.Meaning), "open"), meaningLooks[a.Meaning]
	switch {
	case a.Purpose == models.Lookup && a.Failed():
		id = "attempt.lookup_failed"
	case a.Purpose == models.Lookup:
		id, drawn = "attempt.lookup", look{quiet, "search"}
	case !a.Writes && a.Failed():
		id = "attempt.read_failed"
	case !a.Writes && a.Meaning == models.MeaningDone:
		id, drawn = "attempt.read", look{quiet, "search"}
	case a.Undo && a.Meaning == models.MeaningDone:
		id, drawn = "attempt.undone", stateLooks[models.Compensated]
	case a.Undo && a.Failed():
		id = "attempt.undo_failed"
	}
	saying := Saying{aboutStep(l, e.System, e.Flow, e.Step, id), l.Reason(e.Reason), drawn}
	if a.Reference != "" && !a.Undo {
		saying.More = joined(" ", saying.More, l.T("attempt.reference", "reference", a.Reference))
	}
	return saying
}

func tellLetter(l *i18n.Locale, letter models.DeadLetter) Saying {
	lead := about(l, letter.System, causeID(letter, letter.Cause)+".sentence", "flow", l.Flow(letter.Flow))
	if letter.StepID != nil && l.HasSeveralSteps(letter.Flow) {
		lead += " " + l.T("letter.at_step", "step", l.Step(letter.Flow, letter.Step))
	}
	more := l.Reason(&letter.Reason)
	if letter.Superseded {
		more = joined(" ", more, l.Reason(letter.SupersededBy))
	}
	if letter.Superseded && letter.Cause == models.RowMissing {
		lead = l.T("letter.row_overtaken")
	}
	return Saying{lead, more, stateLooks[models.Dead]}
}

// advice says what to do about an open dead letter.
func advice(l *i18n.Locale, letter models.DeadLetter) string {
	cause := letter.Cause
	if letter.Superseded && letter.SupersededBy.Has(models.CancelledBy) && !letter.InDoubt {
		return about(l, letter.System, "letter.cancelled_advice")
	}
	// Where the answer may be a refusal, no change of config tells what happened.
	misread := cause == models.ContractDrift && !letter.Reason.Has(models.AnswerComplains, models.AnswerIsPage)
	if letter.InDoubt && !misread && cause != models.UndoFailed && cause != models.RowMissing {
		cause = models.OutcomeUnknown
	} else if letter.Superseded {
		cause = models.OutOfOrder
	}
	if cause == models.Unlinked && replaysUnlooked(letter) {
		return about(l, letter.System, "letter.unlinked_advice")
	}
	flow, step := l.Flow(letter.Flow), l.Step(letter.Flow, letter.Step)
	if step == flow {
		step = ""
	}
	return about(l, letter.System, causeID(letter, cause)+".advice", "source", l.Source(letter.Source), "flow", flow, "step", step,
		"worded_by", letter.Reason.Args["worded_by"])
}

// replaysUnlooked reports whether a replay would make, with no lookup, what a person had said is there.
func replaysUnlooked(letter models.DeadLetter) bool {
	return letter.Cause == models.Unlinked && letter.Reason.Cause.Has(models.NoLookup)
}

// causeID tells the two kinds of conflict apart: an event's id that is used again, and a record's.
func causeID(letter models.DeadLetter, cause models.Cause) string {
	if letter.Reason.Has(models.RecordIDReused) {
		return "cause.record_id_reused"
	}
	return "cause." + string(cause)
}

func tellWait(l *i18n.Locale, wait trace.Wait) Saying {
	lead := about(l, wait.Delivery.System, "wait."+string(wait.Kind), "since", l.Moment(wait.Since), "in", l.In(wait.Until),
		"flow", l.Flow(wait.Delivery.Flow))
	saying := Saying{lead, l.Reason(wait.Reason), stateLooks[wait.Delivery.State]}
	switch wait.Kind {
	case trace.WaitQueue:
		saying.look.tone = info // nothing is wrong
	case trace.WaitPause:
		saying.More, saying.look.icon = tellPause(l, wait.Pause), "paused"
	}
	if wait.Delivery.Undoing {
		saying.More = joined(" ", l.T("wait.undoing"), saying.More)
	}
	return saying
}

func tellPause(l *i18n.Locale, pause models.Pause) string {
	return cmp.Or(ownReason(l, pause.Reason), l.T("pause.by", "actor", pause.Actor, "reason", pause.Reason))
}

// ownReason is empty unless Relevo wrote the reason of a pause or a link itself.
func ownReason(l *i18n.Locale, reason string) string {
	if taken, err := time.Parse(models.PausedByRestore, reason); err == nil {
		return l.T("pause.restored", "at", l.Stamp(taken))
	}
	switch reason {
	case models.PausedByFailover:
		return l.T("pause.failed_over")
	case models.PausedByLoss:
		return l.T("pause.behind")
	case tables.RowAdded:
		return l.T("tables.row_added")
	case models.LinkedByKey:
		return l.T("link.by_key")
	case models.LinkedByMatch:
		return l.T("link.by_match")
	}
	return ""
}

// actorName puts words to an actor who is not a user.
func actorName(l *i18n.Locale, actor string) string {
	if id := "actor." + strings.ReplaceAll(actor, " ", "_"); l.Has(id) {
		return l.T(id)
	}
	return actor
}

func tellAction(l *i18n.Locale, record models.AuditRecord) Saying {
	id := "action." + record.Action
	if !l.Has(id) {
		id = "action.other"
	}
	saying := Saying{Lead: l.T(id, "actor", actorName(l, record.Actor), "action", l.Name(record.Action), "owner", deadletter.Assignee(record)), look: look{info, "person"}}
	if system, reference, _ := strings.Cut(record.Subject, " "); record.Action == linking.MakeAction || record.Action == linking.UndoAction {
		saying.Lead = about(l, system, id, "actor", actorName(l, record.Actor), "reference", reference)
	}
	if reason := strings.TrimSpace(record.Reason); record.Action == deadletter.NoteAction {
		saying.More = l.T("action.quote", "text", reason)
	} else if own := ownReason(l, reason); own != "" && (record.Action == "database.gap" || record.Action == linking.MakeAction || reason == tables.RowAdded) {
		saying.More = own
	} else if strings.HasPrefix(record.Action, "table.") {
		saying.More = tellCells(l, reason)
	} else if reason != "" {
		saying.More = l.T("action.reason", "reason", reason)
	}
	return saying
}
