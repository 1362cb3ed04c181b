package flow

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// Script is what a rehearsal takes for granted.
type Script struct {
	// Answers are the bodies that stand in for the systems' 200s, by step. A call
	// that has none succeeds with no result, and a lookup finds nothing.
	Answers map[string][]byte
	Freed   []string // business keys that will have been freed
	// AsItStands takes nothing for granted of the entity: the event may be late, wait by `after`, or lack a reference.
	AsItStands bool
	// Alongside are the flows that the same event goes through, which are taken to finish.
	Alongside []*config.Flow
	// Rows gives Try the rows of tables. Without it, they are empty.
	Rows mapping.Loader
	Refs []models.Ref // for Try
}

// Rehearsal is the requests that a flow would make for an event.
type Rehearsal struct {
	Flow   *config.Flow
	Calls  []RehearsedCall
	Record any // what a fetch was answered with
}

// RehearsedCall is one request of a rehearsal, or why there would be none.
type RehearsedCall struct {
	Step    *config.Step
	Message remote.Message // its Request is nil if it could not be built
	Lookups []remote.Message
	Once    string
	Spent   bool           // its `once` has been used, or a link stands in for it, so nothing would be sent
	Ending  *models.Reason // of one that is spent
	Why     *models.Reason
	Failed  bool // it would become a dead letter
	// Awaits names the earlier steps whose answers it uses, and that were not given.
	Awaits []string
}

// Try rehearses an event as if Relevo knew nothing of its entity.
func Try(flow *config.Flow, payload *Payload, script Script) Rehearsal {
	key, _ := secret.NewKey("the hashes of a trial are never kept") // it is long enough
	env := Env{Config: flow.Source.Config, Key: key, Conditions: &Conditions{}, Now: payload.Event.ReceivedAt, FirstID: 1, Random: func() uint64 { return 0 }}
	work := Work{Delivery: *NewDelivery(payload.Event, flow), Payload: payload, Memory: Memory{Refs: script.Refs}, Facts: Facts{Known: ^NeedReceipt}}
	for {
		result, rehearsal := Rehearse(env, work, script)
		if len(result.NeedsRows) == 0 {
			return rehearsal
		}
		if work.Facts.Rows.Read(script.Rows, result.NeedsRows) != nil {
			return Rehearsal{Flow: flow, Calls: []RehearsedCall{{Step: flow.Steps[0], Why: models.Because(models.RowsUnread), Failed: true}}}
		}
	}
}

// rehearser runs a turn as if every lane were free, and plays the systems.
type rehearser struct {
	turn       *turn
	script     Script
	calls      []RehearsedCall
	noted      map[int64]int // where each row is in calls; -1 if it had ended before
	unanswered map[string]bool
	assumes    bool // that the entity will have its references
}

// Rehearse takes a delivery through its flow, and sends nothing. One that is parked is replayed first.
// The result has no changes.
func Rehearse(env Env, work Work, script Script) (Result, Rehearsal) {
	env.Conditions = &Conditions{Names: env.Conditions.Names}
	t := newTurn(env, work)
	if _, found := t.resumeAt(); !found {
		return t.unchanged(), Rehearsal{}
	}
	if work.Letter != nil {
		t.replay(Waivers{})
	}
	t.delivery.Replayed, t.work.Lane = false, models.Lane{}
	assumes := !script.AsItStands || t.flow.After != nil && slices.Contains(script.Alongside, t.flowNamed(t.flow.After.Flow))
	if t.flow.After != nil && assumes {
		t.work.Memory.Finished = []string{t.flow.After.Flow}
	}
	r := &rehearser{turn: t, script: script, noted: map[int64]int{}, unanswered: map[string]bool{}, assumes: assumes}
	r.free(script.Freed)
	for _, row := range t.work.Steps {
		if row.Finished() {
			r.noted[row.ID] = -1
		}
	}
	for r.move() {
	}
	t.out.Needs &^= NeedReceipt
	return t.unchanged(), Rehearsal{Flow: t.flow, Calls: r.calls, Record: t.out.Record}
}

func (r *rehearser) free(onces []string) {
	t := r.turn
	t.out.Changes.Onces = map[OnceKey]OnceChange{}
	for _, step := range t.flow.Steps {
		for _, text := range onces {
			t.out.Changes.Onces[t.onceKey(step.System.Name, t.env.Key.Hash(text))] = OnceChange{}
		}
	}
}

// move makes one move, and reports whether there are more.
func (r *rehearser) move() bool {
	t := r.turn
	step := t.flow.Step(t.present())
	t.lane, t.mayCall, t.stopped, t.env.FirstID = step.System.Name, true, false, t.lastID
	t.out.Call, t.out.Changes.Steps, t.out.Changes.Built = nil, nil, nil
	t.move()
	r.note(step)
	if t.out.Call != nil {
		r.answer(step, t.out.Call)
	}
	for _, row := range t.out.Changes.Steps {
		if at, noted := r.noted[row.ID]; noted && at >= 0 && !r.conclude(&r.calls[at], row) {
			return false
		}
	}
	if len(t.work.Steps) == 0 { // the flow's own `when` has stopped it
		r.calls = append(r.calls, RehearsedCall{Step: step, Why: t.delivery.Reason, Failed: t.delivery.State == models.Dead && !r.needsRefs(t.delivery.Reason)})
	}
	return t.out.Needs == 0 && len(t.tables.Unread) == 0 && t.delivery.FinishedAt == nil && t.delivery.Wait == models.WaitTurn
}

// note adds the rows that the last move has built or ended.
func (r *rehearser) note(step *config.Step) {
	t := r.turn
	for _, row := range t.out.Changes.Steps {
		if _, noted := r.noted[row.ID]; noted || row.Request == nil && !row.Finished() {
			continue
		}
		call := RehearsedCall{Step: step, Message: t.messageOf(row)}
		call.Awaits = slices.DeleteFunc(slices.Clone(step.Uses), func(name string) bool { return !r.unanswered[name] })
		if row.Reason.Has(models.Linked) {
			call.Message = remote.Message{}
		} else if row.Request != nil {
			r.addGuards(&call, row)
		}
		r.noted[row.ID], r.calls = len(r.calls), append(r.calls, call)
	}
}

// addGuards adds the business key, and the lookups that doubt would lead to.
func (r *rehearser) addGuards(call *RehearsedCall, row *models.Step) {
	step, input, vars := call.Step, r.turn.input(), r.turn.rowVars(row).Aside("") // it has been built with all their rows
	if step.Once != nil {
		call.Once, _ = step.Once.Key(input, vars) // the row has been built with it
	}
	for _, get := range cmp.Or(step.Lookup, &config.Lookup{}).Gets {
		lookup, why := remote.Build(step.System, &get.Request, input, vars, nil)
		if why != nil {
			call.Why, call.Failed = why, len(call.Awaits) == 0 && !r.needsRefs(why)
			return
		}
		call.Lookups = append(call.Lookups, lookup)
	}
}

func (r *rehearser) answer(step *config.Step, call *Call) {
	t := r.turn
	row := t.edit(t.findRow(func(row *models.Step) bool { return row.ID == call.Attempt.StepID }))
	switch body, given := r.script.Answers[step.Name]; {
	case call.get != nil && !row.Reason.Has(models.Rechecking):
		row.Absence, row.OpenAttempt = &models.Absence{Places: len(step.Lookup.Gets), Until: t.env.Now.Add(absenceLife)}, nil
	case call.get == nil && given:
		t.record(call, remote.Answer{Status: http.StatusOK, Body: body, Sent: true})
	default:
		r.unanswered[step.Name] = true
		t.succeed(step, row, nil, "", nil)
	}
}

// conclude tells a call how its row stands, and reports whether the rehearsal goes on.
func (r *rehearser) conclude(call *RehearsedCall, row *models.Step) bool {
	t := r.turn
	if call.Spent = row.Reason.Has(models.OnceReused, models.OnceDiffers, models.Linked); call.Spent {
		call.Ending = row.Reason
	}
	switch {
	case row.State == models.StepSkipped:
		call.Why = row.Reason
		r.unanswered[row.Name] = len(call.Awaits) > 0
	case row.State == models.StepFailed && !row.Reason.Has(models.NoRow) && (len(call.Awaits) > 0 || r.needsRefs(row.Reason)):
		// It lacks only what a real delivery would have, so the steps after it are shown too.
		call.Why, row.State, r.unanswered[row.Name] = row.Reason, models.StepSkipped, true
		t.delivery.FinishedAt, t.delivery.Undoing = nil, false
	case row.State == models.StepFailed:
		call.Why, call.Failed = row.Reason, true
		return call.Step.OnFailure == config.Continue && !row.Reason.Has(models.NoRow)
	case t.delivery.Wait == models.WaitRetry || t.delivery.Wait == models.WaitSettle:
		call.Why, call.Failed = t.delivery.Reason, true // the same answer would come until the attempts ran out
	}
	return true
}

func (r *rehearser) needsRefs(why *models.Reason) bool {
	return r.assumes && why != nil && strings.Contains(why.Args["expression"], "$refs")
}
