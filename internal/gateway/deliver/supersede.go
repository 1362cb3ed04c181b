package deliver

import (
	"bytes"
	"slices"

	"relevo/internal/config"
	"relevo/models"
)

// writeAhead is a write that a replay of a dead letter would come to, and what other events have made of it.
type writeAhead struct {
	effect    Effect
	hasOnce   bool
	applied   bool           // its `once` is spent
	appliedBy models.EventID // set if that was a newer event of the same entity
	sameFlow  bool           // and through the same flow
	overtaken models.EventID // it has no `once`, and that event's mark is above it
}

// letterFate is what other events mean for a dead letter.
type letterFate struct {
	why  *models.Reason // nil if nothing supersedes it
	done bool           // its work has been done, so it closes itself
}

// fateOf is the rule for superseding. cancelledBy is zero unless a cancellation stands against the letter.
func fateOf(ahead []writeAhead, cancelledBy models.EventID) letterFate {
	because := func(code models.Code, event models.EventID) *models.Reason {
		return models.Because(code, "event", event.String())
	}
	isLeft := func(w writeAhead) bool { return !w.applied && w.overtaken == 0 }
	newer := slices.IndexFunc(ahead, func(w writeAhead) bool { return w.appliedBy != 0 })
	if newer >= 0 && !slices.ContainsFunc(ahead, isLeft) {
		return letterFate{because(models.DoneBy, ahead[newer].appliedBy), true}
	}
	for _, w := range ahead {
		if w.hasOnce {
			break // it is never late, so the replay goes on for its sake
		}
		if w.overtaken != 0 {
			return letterFate{why: because(models.OvertakenBy, w.overtaken)}
		}
	}
	if newer >= 0 && ahead[newer].sameFlow && !slices.ContainsFunc(ahead, func(w writeAhead) bool { return w.hasOnce && !w.applied }) {
		return letterFate{why: because(models.SameWriteBy, ahead[newer].appliedBy)}
	}
	first := slices.IndexFunc(ahead, func(w writeAhead) bool { return !w.applied && w.effect != SharedRecord })
	if cancelledBy != 0 && first >= 0 && ahead[first].effect == OwnRecord {
		return letterFate{why: because(models.CancelledBy, cancelledBy)}
	}
	return letterFate{}
}

// fate weighs the letter of a parked delivery. row is the letter's, if it has one.
func (j *job) fate(row *models.Step) letterFate {
	if j.flow.Step(j.delivery.Step) == nil || j.flow.Fetches {
		return letterFate{}
	}
	if row != nil && row.Undo {
		if step := j.stepOf(row); step != nil {
			return fateOf([]writeAhead{j.weighWrite(step, nil)}, 0)
		}
		return letterFate{}
	}
	var ahead []writeAhead
	for _, step := range j.flow.Steps {
		ahead = append(ahead, j.writesAhead(step, row)...)
	}
	return fateOf(ahead, j.cancellationAgainst(ahead))
}

func (j *job) writesAhead(step *config.Step, parked *models.Step) (ahead []writeAhead) {
	rows := j.rowsOf(step.Name)
	if step.Read || len(rows) == 0 && j.flow.Index(step.Name) < j.flow.Index(j.delivery.Step) {
		return nil
	}
	for _, row := range rows {
		if row.State == models.StepDone || row.State == models.StepSkipped {
			continue
		}
		w := j.weighWrite(step, row)
		if row == parked && row.DriftAttempt != nil {
			w.hasOnce, w.overtaken = true, 0 // a replay only reads its answer again
		}
		ahead = append(ahead, w)
	}
	if len(rows) > 0 {
		return ahead
	}
	if j.canTell(step) {
		if items, why := Items(step, j.input(), j.vars()); why == nil && len(items) == 0 {
			return nil
		}
	}
	return []writeAhead{j.weighWrite(step, nil)}
}

// canTell reports whether a step's `when` and `each` can be told before the steps ahead of it have run.
func (j *job) canTell(step *config.Step) bool {
	return !slices.ContainsFunc([]string{"$steps", "$refs"}, func(name string) bool { return step.When.Uses(name) || step.Each.Uses(name) })
}

func (j *job) weighWrite(step *config.Step, row *models.Step) writeAhead {
	w := writeAhead{effect: j.effectOf(step), hasOnce: step.Once != nil}
	if !w.hasOnce {
		if mark := j.markAbove(step); mark != nil && j.flow.Late != config.LateDeliver {
			w.overtaken = mark.Arrival
		}
		return w
	}
	hash := j.onceHashAhead(step, row)
	if hash == nil {
		return w
	}
	var onces []models.Once
	j.check(j.onceOf(&models.Step{System: step.System.Name, OnceHash: hash}).Select("step_id").Where("state = 'applied'").Find(&onces).Error)
	if w.applied = len(onces) > 0; !w.applied {
		return w
	}
	var maker models.Delivery
	j.check(j.tx.Raw(`SELECT * FROM deliveries WHERE id = (SELECT delivery_id FROM steps WHERE id = ?)`, onces[0].StepID).Scan(&maker).Error)
	isNewer := maker.CheckedUntil != nil || maker.Position().Compare(j.delivery.Position()) > 0
	if maker.EntityKey == j.event.EntityKey && maker.ID != j.delivery.ID && isNewer {
		w.appliedBy, w.sameFlow = maker.EventID, j.flowNamed(maker.Flow) == j.flow
	}
	return w
}

// onceHashAhead is nil where the `once` depends on what has yet to run.
func (j *job) onceHashAhead(step *config.Step, row *models.Step) []byte {
	if row != nil && row.OnceHash != nil {
		return row.OnceHash
	}
	vars := j.vars()
	if row != nil {
		vars = task{j, step, row}.vars()
	}
	if step.Each != nil && row == nil {
		return nil
	}
	text, why := step.Once.Key(j.input(), vars)
	if why != nil {
		return nil
	}
	return j.key.Hash(text)
}

// cancellationAgainst is the event that has cancelled the entity, unless the letter may be replayed all the same.
func (j *job) cancellationAgainst(ahead []writeAhead) models.EventID {
	cancellation := j.cancellation()
	if cancellation == nil || j.event.Cancels() || j.delivery.CheckedUntil != nil { // a correction reads the truth again
		return 0
	}
	creates := slices.ContainsFunc(ahead, func(w writeAhead) bool { return w.hasOnce && !w.applied && w.effect == OwnRecord })
	if !creates && cancellation.Position().Compare(j.event.Position()) < 0 {
		return 0
	}
	// A record that is half made must be finished, for the cancellation that waits for it to take it back.
	begun := slices.ContainsFunc(j.rows, func(r *models.Step) bool {
		step := j.stepOf(r)
		return step != nil && r.Writes && !r.Undo && (r.State == models.StepDone || r.InDoubt()) && j.effectOf(step) == OwnRecord
	})
	if begun && j.isFollowedByCancellation() {
		return 0
	}
	return cancellation.ID
}

// cancellation is the newest accepted event of the entity that speaks of that milestone, if it says yes.
func (j *job) cancellation() *models.Event {
	var events []*models.Event
	j.check(j.tx.Raw(`
		SELECT id, sequence, ties, milestones FROM events
		WHERE entity_key = @entity AND source = ANY(@sources) AND milestones -> 'cancelled' IS NOT NULL
		  AND (reason IS NULL OR reason->>'code' IN ('no_flow_for_type', 'flow_declined'))
		  AND EXISTS (SELECT FROM events WHERE entity_key = @entity AND milestones @> '{"cancelled": {"reached": true}}')`,
		map[string]any{"entity": j.event.EntityKey, "sources": models.Array(j.names.Kin(models.SourceName, j.event.Source))}).Scan(&events).Error)
	slices.SortFunc(events, func(a, b *models.Event) int { return b.Position().Compare(a.Position()) })
	var first *models.Event // of the newest ones that say so, since later snapshots repeat it
	for _, event := range events {
		if !event.Cancels() {
			break
		}
		first = event
	}
	return first
}

func (j *job) isFollowedByCancellation() (followed bool) {
	j.check(j.tx.Raw(`SELECT EXISTS (SELECT FROM events JOIN deliveries ON event_id = events.id
		WHERE events.entity_key = ? AND milestones @> '{"cancelled": {"reached": true}}' AND flow = ANY(?) AND deliveries.state <> 'done')`,
		j.event.EntityKey, models.Array(j.followingFlows())).Scan(&followed).Error)
	return followed
}

// didSameWork reports whether this delivery, which has just ended, did all that a parked
// one of its flow had left: it is a correction, or it sent the very request that was refused.
func (j *job) didSameWork(parked *job, row *models.Step) bool {
	if j.delivery.State != models.Done || j.flow != parked.flow || row != nil && row.InDoubt() {
		return false
	}
	if j.delivery.CheckedUntil != nil {
		return true
	}
	if row == nil || row.Request == nil || row.ItemValue != nil || row.Name != j.flow.Steps[len(j.flow.Steps)-1].Name {
		return false
	}
	same := j.findRow(func(r *models.Step) bool { return r.Name == row.Name && r.State == models.StepDone && r.Request != nil })
	return same != nil && bytes.Equal(j.messageOf(same).Digest(), parked.messageOf(row).Digest())
}
