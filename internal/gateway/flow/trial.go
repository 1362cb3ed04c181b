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

// Script is what a trial takes for granted.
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

// Trial is the requests that a flow would make for an event.
type Trial struct {
	Flow   *config.Flow
	Calls  []TrialCall
	Record any // what a fetch was answered with
}

// TrialCall is one request of a trial, or why there would be none.
type TrialCall struct {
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

// Try takes an event through a flow as if Relevo knew nothing of its entity.
func Try(flow *config.Flow, payload *Payload, script Script) Trial {
	key, _ := secret.NewKey("the hashes of a trial are never kept") // it is long enough
	env := Env{Config: flow.Source.Config, Key: key, Conditions: &Conditions{}, Now: payload.Event.ReceivedAt, FirstID: 1, Random: func() uint64 { return 0 }}
	work := Work{Delivery: *NewDelivery(payload.Event, flow), Payload: payload, Memory: Memory{Refs: script.Refs}, Facts: Facts{Known: ^NeedReceipt}}
	for {
		result, trial := TryDelivery(env, work, script)
		if len(result.NeedsRows) == 0 {
			return trial
		}
		if work.Facts.Rows.Read(script.Rows, result.NeedsRows) != nil {
			return Trial{Flow: flow, Calls: []TrialCall{{Step: flow.Steps[0], Why: models.Because(models.RowsUnread), Failed: true}}}
		}
	}
}

// player runs a turn as if every lane were free, and plays the systems.
type player struct {
	turn       *turn
	script     Script
	calls      []TrialCall
	noted      map[int64]int // where each row is in calls; -1 if it had ended before
	unanswered map[string]bool
	assumes    bool // that the entity will have its references
}

// TryDelivery takes a delivery through its flow, and sends nothing. One that is parked is replayed first.
// The result has no changes.
func TryDelivery(env Env, work Work, script Script) (Result, Trial) {
	env.Conditions = &Conditions{Names: env.Conditions.Names}
	t := newTurn(env, work)
	if _, found := t.resumeAt(); !found {
		return t.unchanged(), Trial{}
	}
	if work.Letter != nil {
		t.replay(Waivers{})
	}
	t.delivery.Replayed, t.work.Lane = false, models.Lane{}
	assumes := !script.AsItStands || t.flow.After != nil && slices.Contains(script.Alongside, t.env.Flow(t.flow.After.Flow))
	if t.flow.After != nil && assumes {
		t.work.Memory.Finished = []string{t.flow.After.Flow}
	}
	p := &player{turn: t, script: script, noted: map[int64]int{}, unanswered: map[string]bool{}, assumes: assumes}
	p.free(script.Freed)
	for _, row := range t.work.Steps {
		if row.Finished() {
			p.noted[row.ID] = -1
		}
	}
	for p.move() {
	}
	t.out.Needs &^= NeedReceipt
	return t.unchanged(), Trial{Flow: t.flow, Calls: p.calls, Record: t.out.Record}
}

func (p *player) free(onces []string) {
	t := p.turn
	t.out.Changes.Onces = map[OnceKey]OnceChange{}
	for _, step := range t.flow.Steps {
		for _, text := range onces {
			t.out.Changes.Onces[t.onceKey(step.System.Name, t.env.Key.Hash(text))] = OnceChange{}
		}
	}
}

// move makes one move, and reports whether there are more.
func (p *player) move() bool {
	t := p.turn
	step := t.flow.Step(t.present())
	t.lane, t.mayCall, t.stopped, t.env.FirstID = step.System.Name, true, false, t.lastID
	t.out.Call, t.out.Changes.Steps, t.built = nil, nil, nil
	t.move()
	p.note(step)
	if t.out.Call != nil {
		p.answer(step, t.out.Call)
	}
	for _, row := range t.out.Changes.Steps {
		if at, noted := p.noted[row.ID]; noted && at >= 0 && !p.conclude(&p.calls[at], row) {
			return false
		}
	}
	if len(t.work.Steps) == 0 { // the flow's own `when` has stopped it
		p.calls = append(p.calls, TrialCall{Step: step, Why: t.delivery.Reason, Failed: t.delivery.State == models.Dead && !p.needsRefs(t.delivery.Reason)})
	}
	return t.out.Needs == 0 && len(t.tables.Unread) == 0 && t.delivery.FinishedAt == nil && t.delivery.Wait == models.WaitTurn
}

// note adds the rows that the last move has built or ended.
func (p *player) note(step *config.Step) {
	t := p.turn
	for _, row := range t.out.Changes.Steps {
		if _, noted := p.noted[row.ID]; noted || row.Request == nil && !row.Finished() {
			continue
		}
		call := TrialCall{Step: step, Message: t.messageOf(row)}
		call.Awaits = slices.DeleteFunc(slices.Clone(step.Uses), func(name string) bool { return !p.unanswered[name] })
		if row.Reason.Has(models.Linked) {
			call.Message = remote.Message{}
		} else if row.Request != nil {
			p.addGuards(&call, row)
		}
		p.noted[row.ID], p.calls = len(p.calls), append(p.calls, call)
	}
}

// addGuards adds the business key, and the lookups that doubt would lead to.
func (p *player) addGuards(call *TrialCall, row *models.Step) {
	step, input, vars := call.Step, p.turn.input(), p.turn.rowVars(row).Aside("") // it has been built with all their rows
	if step.Once != nil {
		call.Once, _ = step.Once.Key(input, vars) // the row has been built with it
	}
	for _, get := range cmp.Or(step.Lookup, &config.Lookup{}).Gets {
		lookup, why := remote.Build(step.System, &get.Request, input, vars, nil)
		if why != nil {
			call.Why, call.Failed = why, len(call.Awaits) == 0 && !p.needsRefs(why)
			return
		}
		call.Lookups = append(call.Lookups, lookup)
	}
}

func (p *player) answer(step *config.Step, call *Call) {
	t := p.turn
	row := t.editRowOf(call)
	switch body, given := p.script.Answers[step.Name]; {
	case call.get != nil && !row.Reason.Has(models.Rechecking):
		row.Absence, row.OpenAttempt = &models.Absence{Places: len(step.Lookup.Gets), Until: t.env.Now.Add(absenceLife)}, nil
	case call.get == nil && given:
		t.record(call, remote.Answer{Status: http.StatusOK, Body: body, Sent: true})
	default:
		p.unanswered[step.Name] = true
		t.succeed(step, row, nil, "", nil)
	}
}

// conclude tells a call how its row stands, and reports whether the trial goes on.
func (p *player) conclude(call *TrialCall, row *models.Step) bool {
	t := p.turn
	if call.Spent = row.Reason.Has(models.OnceReused, models.OnceDiffers, models.Linked); call.Spent {
		call.Ending = row.Reason
	}
	switch {
	case row.State == models.StepSkipped:
		call.Why = row.Reason
		p.unanswered[row.Name] = len(call.Awaits) > 0
	case row.State == models.StepFailed && !row.Reason.Has(models.NoRow) && (len(call.Awaits) > 0 || p.needsRefs(row.Reason)):
		// It lacks only what a real delivery would have, so the steps after it are shown too.
		call.Why, row.State, p.unanswered[row.Name] = row.Reason, models.StepSkipped, true
		t.delivery.FinishedAt, t.delivery.Undoing = nil, false
	case row.State == models.StepFailed:
		call.Why, call.Failed = row.Reason, true
		return call.Step.OnFailure == config.Continue && !row.Reason.Has(models.NoRow)
	case t.delivery.Wait == models.WaitRetry || t.delivery.Wait == models.WaitSettle:
		call.Why, call.Failed = t.delivery.Reason, true // the same answer would come until the attempts ran out
	}
	return true
}

func (p *player) needsRefs(why *models.Reason) bool {
	return p.assumes && why != nil && strings.Contains(why.Args["expression"], "$refs")
}
