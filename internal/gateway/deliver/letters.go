package deliver

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/models"
)

const closeAction = "dead_letter.close"

// itself is the actor of what Relevo does unasked.
var itself = models.Actor{Name: "Relevo", Role: models.Admin}

func (j *job) rowOf(letter *models.DeadLetter) *models.Step {
	return j.findRow(func(r *models.Step) bool { return letter.StepID != nil && r.ID == *letter.StepID })
}

// weighNewLetter notes whether the job's own letter is superseded from the start.
func (j *job) weighNewLetter() {
	if j.letter.Reason.Has(models.WorkerCrashed) {
		return // its expressions may be what crashes
	}
	if fate := j.fate(j.rowOf(j.letter)); !fate.done {
		j.letter.Superseded, j.letter.SupersededBy = fate.why != nil, fate.why
	}
}

// weighOlderLetters weighs the letters of the entities that the batch has written for. It has been saved.
func (b *batch) weighOlderLetters() {
	writers := map[uuid.UUID]*job{}
	var entities []uuid.UUID
	for _, j := range b.jobs {
		if j.wrote {
			writers[j.event.EntityKey], entities = j, append(entities, j.event.EntityKey)
		}
	}
	if len(entities) == 0 {
		return
	}
	letters := slices.DeleteFunc(b.lettersOf(entities), func(letter *models.DeadLetter) bool {
		writer := writers[letter.EntityKey]
		// A mark only rises, so such a letter has nothing more to learn, unless a correction does its work.
		isSettled := letter.SupersededBy.Has(models.OvertakenBy) && writer.delivery.CheckedUntil == nil
		return isSettled || *letter.DeliveryID == writer.delivery.ID
	})
	b.weighLetters(writers[entities[0]].cfg, letters, writers)
}

// WeighLetters tells dead letters of events that speak of their entities' cancellation.
// The caller has locked the entities, and stored the events.
func WeighLetters(tx *gorm.DB, cfg *config.Config, key *secret.Key, events []*models.Event) error {
	cancelled := map[uuid.UUID]bool{}
	for _, event := range events {
		if milestone, spoken := event.Milestones[models.Cancelled]; spoken {
			cancelled[event.EntityKey] = cancelled[event.EntityKey] || milestone.Reached
		}
	}
	if len(cancelled) == 0 {
		return nil
	}
	b := &batch{tx: tx, key: key}
	letters := slices.DeleteFunc(b.lettersOf(slices.Collect(maps.Keys(cancelled))), func(letter *models.DeadLetter) bool {
		return !cancelled[letter.EntityKey] && !letter.SupersededBy.Has(models.CancelledBy)
	})
	if len(letters) > 0 {
		b.readClock()
		b.loadNames()
		b.weighLetters(cfg, letters, nil)
	}
	return b.err
}

func (b *batch) lettersOf(entities []uuid.UUID) (letters []*models.DeadLetter) {
	// IS TRUE keeps the plan on the index by entity.
	b.check(b.tx.Raw(`SELECT * FROM dead_letters WHERE entity_key = ANY(?) AND (state IN ('open', 'discarded') AND delivery_id IS NOT NULL) IS TRUE`,
		models.UUIDs(entities)).Scan(&letters).Error)
	return letters
}

func (b *batch) weighLetters(cfg *config.Config, letters []*models.DeadLetter, writers map[uuid.UUID]*job) {
	byDelivery := make(map[int64]*models.DeadLetter, len(letters))
	for _, letter := range letters {
		byDelivery[*letter.DeliveryID] = letter
	}
	b.amend(cfg, models.Column(letters, func(l *models.DeadLetter) int64 { return *l.DeliveryID }).Elements, func(j *job) bool {
		return j.flow != nil && j.weighLetter(byDelivery[j.delivery.ID], writers[j.event.EntityKey])
	})
}

// weighLetter reports whether it has closed the letter. writer is the delivery that has just written, if one has.
func (j *job) weighLetter(letter *models.DeadLetter, writer *job) (closed bool) {
	if letter.Reason.Has(models.WorkerCrashed) && writer == nil {
		return false
	}
	row := j.rowOf(letter)
	fate := j.fate(row)
	if fate.why.Has(models.OvertakenBy) && writer != nil && writer.didSameWork(j, row) {
		fate = letterFate{models.Because(models.DoneBy, "event", writer.event.ID.String()), true}
	}
	if fate.why == nil && (writer != nil || !letter.SupersededBy.Has(models.CancelledBy)) {
		return false // only an event that takes a cancellation back clears a letter
	}
	if !reflect.DeepEqual(fate.why, letter.SupersededBy) {
		letter.Superseded, letter.SupersededBy = fate.why != nil, fate.why
		j.check(j.tx.Model(letter).Select("Superseded", "SupersededBy").Updates(letter).Error)
	}
	if !fate.done || letter.State != models.LetterOpen {
		return false
	}
	for _, row := range j.rows {
		if row.InDoubt() { // its `once` has been applied, which settles it
			j.task(nil, row).row.DoubtFrom = nil
		}
	}
	j.closeLetter(models.LetterResolved, closeAction)
	j.close(models.Skipped, fate.why)
	j.noteFlowDone()
	return true
}

// closeLetter closes the delivery's open letter, if it has one, in Relevo's own name.
func (j *job) closeLetter(state models.LetterState, action string) {
	if j.wasUnderWay {
		return
	}
	var ids []int64
	j.check(j.tx.Raw(`UPDATE dead_letters SET state = ?, closed_at = now() WHERE delivery_id = ? AND state = 'open' RETURNING id`,
		state, j.delivery.ID).Scan(&ids).Error)
	for _, id := range ids {
		j.check(audit.Record(j.tx, itself, models.AuditRecord{Action: action, Subject: strconv.FormatInt(id, 10), EntityKey: &j.event.EntityKey}))
	}
}
