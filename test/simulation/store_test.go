package simulation

import (
	"maps"
	"slices"
	"time"

	"relevo/internal/gateway/flow"
	"relevo/models"
)

// store keeps in memory what the queue keeps in PostgreSQL.
type store struct {
	entities []*entity // by order
	onces    map[flow.OnceKey]*models.Once
}

type entity struct {
	events     []*models.Event
	deliveries []*delivery
	lanes      []*models.Lane
	memory     flow.Memory
}

type delivery struct {
	models.Delivery
	hook     webhook
	payload  *flow.Payload
	steps    []*models.Step
	attempts []*models.Attempt
	letter   *models.DeadLetter // open or discarded
	doubted  []flow.GapDoubt
}

func newStore(orders int) store {
	s := store{onces: map[flow.OnceKey]*models.Once{}}
	for range orders {
		s.entities = append(s.entities, &entity{})
	}
	return s
}

// backup shares the rows that a commit replaces, and copies those that it changes.
func (s store) backup() store {
	s.entities, s.onces = copies(s.entities), maps.Clone(s.onces)
	for _, e := range s.entities {
		e.events, e.deliveries, e.lanes = slices.Clip(e.events), copies(e.deliveries), copies(e.lanes)
	}
	return s
}

func copies[T any](rows []*T) (all []*T) {
	for _, row := range rows {
		all = append(all, new(*row))
	}
	return all
}

func find[T any](rows []*T, test func(*T) bool) *T {
	if at := slices.IndexFunc(rows, test); at >= 0 {
		return rows[at]
	}
	return nil
}

// with gives a new list, in which a row stands in for any that is the same.
func with[T any](rows []T, row T, same func(T) bool) []T {
	return append(slices.DeleteFunc(slices.Clone(rows), same), row)
}

func (e *entity) delivery(id int64) *delivery {
	return find(e.deliveries, func(d *delivery) bool { return d.ID == id })
}

func (e *entity) lane(system string) *models.Lane {
	lane := find(e.lanes, func(l *models.Lane) bool { return l.System == system })
	if lane == nil {
		lane = &models.Lane{System: system}
		e.lanes = append(e.lanes, lane)
	}
	return lane
}

// head is the delivery whose turn it is in a lane: the one that is running, or else the oldest that has not stepped aside.
func (e *entity) head(system string, now time.Time) (head *delivery) {
	for _, d := range e.deliveries {
		aside := (d.Wait == models.WaitAfter || d.Wait == models.WaitOnce || d.Wait == models.WaitNode) && d.DueAt.After(now)
		switch {
		case d.System != system || d.FinishedAt != nil || aside:
		case d.State == models.Running:
			return d
		case head == nil || d.Before(&head.Delivery):
			head = d
		}
	}
	return head
}

func (d *delivery) putAttempt(attempt *models.Attempt) {
	d.attempts = with(d.attempts, attempt, func(a *models.Attempt) bool { return a.ID == attempt.ID })
}

// run gives a rule the facts that it asks for, until it has them all.
func (w *world) run(env flow.Env, o *order, d *delivery, rule func(flow.Env, flow.Work) flow.Result) flow.Result {
	e := w.store.entities[o.id]
	work := flow.Work{Delivery: d.Delivery, Steps: d.steps, Payload: d.payload, Lane: *e.lane(d.System), Letter: d.letter, Memory: e.memory}
	work.Facts.Onces = map[flow.OnceKey]*models.Once{}
	for {
		result := rule(env, work)
		if result.Complete() {
			return result
		}
		for _, key := range result.NeedsOnces {
			work.Facts.Onces[key] = w.store.onces[key]
		}
		work.Facts = w.facts(e, d, work.Facts.Onces, result.Needs|work.Facts.Known)
	}
}

// facts leaves blank those that only features outside this config go by.
func (w *world) facts(e *entity, d *delivery, onces map[flow.OnceKey]*models.Once, needs flow.Need) flow.Facts {
	f := flow.Facts{Known: needs, Onces: onces, Attempts: d.attempts, Doubted: d.doubted}
	f.Cancellations = slices.DeleteFunc(slices.Clone(e.events), func(event *models.Event) bool { return !event.Cancels() })
	for _, lane := range e.lanes {
		other := flow.OtherLane{Lane: *lane}
		if head := e.head(lane.System, w.now); head != nil {
			other.Head = &head.Delivery
		}
		if lane.System != d.System {
			f.Lanes = append(f.Lanes, other)
		}
	}
	for _, other := range e.deliveries {
		letter := func(state models.LetterState) bool { return other.letter != nil && other.letter.State == state }
		if other.Flow == "create" {
			f.Standing.Done = f.Standing.Done || other.State == models.Done || other.Reason.Has(models.DoneBy)
			f.Standing.Alive = f.Standing.Alive || other.FinishedAt == nil || letter(models.LetterOpen)
			f.Standing.GivenUp = f.Standing.GivenUp || letter(models.LetterDiscarded)
		}
		if family(other.Flow) == family(d.Flow) && other.State != models.Done && other.State != models.Skipped {
			f.Unfinished = append(f.Unfinished, other.payload.Event)
		}
		f.CancellationFollows = f.CancellationFollows || d.Flow == "create" && other.Flow == "cancel" && other.State != models.Done
		for _, step := range other.steps {
			if step.State == models.StepDone && slices.ContainsFunc(e.memory.Marks, func(m models.Mark) bool { return *m.WrittenBy == other.EventID }) {
				f.Successors = append(f.Successors, flow.Write{Step: step, Delivery: &other.Delivery})
			}
		}
	}
	for _, once := range onces {
		if once != nil && needs&flow.NeedOnceWriters != 0 {
			f.OnceWriters = append(f.OnceWriters, w.store.write(once.StepID)...)
		}
	}
	return f
}

// write finds a step of any order.
func (s store) write(stepID int64) []flow.Write {
	for _, e := range s.entities {
		for _, d := range e.deliveries {
			if step := find(d.steps, func(s *models.Step) bool { return s.ID == stepID }); step != nil {
				return []flow.Write{{Step: step, Delivery: &d.Delivery}}
			}
		}
	}
	return nil
}

// commit stores the changes that a rule names, and no others.
func (w *world) commit(o *order, d *delivery, result flow.Result) {
	e, changes := w.store.entities[o.id], result.Changes
	if changes.None {
		return
	}
	if changes.Hold {
		e.hold(result.Work.Lane, w.now)
	}
	d.Delivery, d.doubted = result.Work.Delivery, slices.Concat(d.doubted, changes.Doubted)
	for _, step := range changes.Steps {
		d.steps = with(d.steps, step, func(s *models.Step) bool { return s.ID == step.ID })
		d.steps = slices.DeleteFunc(d.steps, func(s *models.Step) bool { return s.Replaced })
		w.judgeStep(o, d, step)
	}
	slices.SortFunc(d.steps, func(a, b *models.Step) int { return int(a.ID - b.ID) })
	for _, attempt := range changes.Attempts {
		d.putAttempt(attempt)
	}
	for key, change := range changes.Onces {
		w.store.onces[key] = change.After
	}
	for _, mark := range changes.Marks {
		e.memory.Marks = with(e.memory.Marks, mark, mark.SameKey)
	}
	if changes.FinishedFor != "" {
		e.memory.Finished = []string{changes.FinishedFor}
	}
	if letter := changes.Letter; letter != nil {
		w.keepLetter(o, d, letter)
	}
	if result.Call == nil && d.Reason != nil || d.FinishedAt != nil {
		w.note(o, "%s is %s at %s: %s", d.hook.Hook, d.State, d.Step, codeOf(d.Reason))
	}
	if d.FinishedAt != nil || d.Wait == models.WaitAfter || len(changes.Marks) > 0 || changes.Letter != nil {
		w.callForReview(o)
	}
	w.wake(o, w.now)
}

func (e *entity) hold(as models.Lane, now time.Time) {
	lane := e.lane(as.System)
	lane.HeldUntil, lane.HeldBy = as.HeldUntil, as.HeldBy
	for _, d := range e.deliveries {
		if as.HeldUntil == nil && d.System == as.System && d.Wait == models.WaitLane {
			d.Wait, d.DueAt = models.WaitTurn, now
		}
	}
}

func (w *world) keepLetter(o *order, d *delivery, letter *models.DeadLetter) {
	if d.letter = letter; letter.ID == 0 {
		letter.ID = w.newID()
		w.tally["dead letters"]++
		w.tellPeople(o, letter)
	}
	if letter.State != models.LetterOpen && letter.State != models.LetterDiscarded {
		d.letter = nil
	}
}

func codeOf(why *models.Reason) models.Code {
	if why == nil {
		return ""
	}
	return why.Code
}
