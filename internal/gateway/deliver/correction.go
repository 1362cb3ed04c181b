package deliver

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/models"
)

// checkLife is how long a correction's fresh read counts as fresh, beyond what
// the system's rate may add.
const checkLife = 10 * time.Second

// checkWait only bounds the wait, since the check itself ends it.
const checkWait = time.Hour

// AwaitingCheckSince is when a delivery that waits for its check began to.
func AwaitingCheckSince(d models.Delivery) time.Time { return d.DueAt.Add(-checkWait) }

// awaitsCheck holds a correction at the head of its lane until both sides have
// just been read. Once it has written it goes on like any delivery, and so does a
// doubt, until a lookup has shown that it will have to write.
func (t task) awaitsCheck() bool {
	until := t.delivery.CheckedUntil
	if until == nil || until.After(t.now) || !t.row.Writes || t.row.Cause != "" || t.hasWritten() {
		return false
	}
	if t.row.InDoubt() && t.row.Absence == nil && (t.row.OnceHash != nil || !t.safeToResend()) {
		return false
	}
	t.wait(models.WaitCheck, nil, checkWait)
	return true
}

func (j *job) hasWritten() bool {
	return slices.ContainsFunc(j.rows, func(r *models.Step) bool {
		return r.Writes && r.State == models.StepDone && !r.Reason.Has(models.FoundExisting, models.OnceReused, models.OnceDiffers)
	})
}

// Held is a correction's delivery that waits for its check. The transaction must
// have locked its entity.
type Held struct{ j *job }

// LoadHeld gives nil if the delivery is no longer waiting for a check.
func LoadHeld(tx *gorm.DB, cfg *config.Config, key *secret.Key, deliveryID int64) (*Held, error) {
	j, err := loadOne(tx, cfg, key, deliveryID)
	if err != nil || j.delivery.State != models.Waiting || j.delivery.Wait != models.WaitCheck {
		return nil, err
	}
	return &Held{j}, nil
}

// InDoubt reports whether the correction may have been written already.
func (h *Held) InDoubt() bool { return h.j.findRow((*models.Step).InDoubt) != nil }

// Pass lets the correction write. Its lane goes to the front, so that the check
// is still fresh when its turn comes. The check counts for as much longer as its
// reads took, since a lookup before the write is likely to be as slow.
func (h *Held) Pass(took time.Duration) error {
	j, life := h.j, checkLife+min(took, time.Minute)
	if system := j.cfg.Systems[j.delivery.System]; system != nil {
		life += 3 * system.Interval
	}
	j.delivery.CheckedUntil = new(j.now.Add(life))
	j.queue(j.delivery.System)
	j.save()
	j.check(j.tx.Exec(`UPDATE lanes SET due_at = 'epoch' WHERE system = ? AND entity_key = ? AND fence IS NULL`,
		j.delivery.System, j.delivery.EntityKey).Error)
	return j.err
}

// Drop ends the correction's delivery with nothing more sent. Any doubt is left to the next run.
func (h *Held) Drop(why *models.Reason) error {
	j := h.j
	for _, row := range j.rows {
		if !row.Finished() {
			j.freeOnce(row)
			row.DoubtFrom = nil
			j.task(nil, row).end(models.StepSkipped, why)
		}
	}
	j.queue(j.delivery.System) // for whoever is behind it
	j.close(models.Skipped, why)
	j.save()
	return j.err
}

// FreeOnces frees the business keys of writes whose record was absent at a time.
// If one of them might not have shown by then, it frees none, and says when to look again.
func (h *Held) FreeOnces(system *config.System, onces []string, absentAt time.Time) (again time.Time, err error) {
	j := h.j
	hashes := models.Column(onces, j.key.Hash)
	const spent = `onces.source = ANY(@sources) AND onces.system = ANY(@systems) AND onces.hash = ANY(@hashes) AND (onces.state = 'applied'
		OR onces.state = 'reserved' AND EXISTS (SELECT FROM steps WHERE id = onces.step_id AND state = 'failed'))`
	args := map[string]any{
		"sources": models.Array(j.names.Kin(models.SourceName, j.event.Source)),
		"systems": models.Array(j.names.Kin(models.SystemName, system.Name)), "hashes": hashes,
	}

	var last struct{ At *time.Time }
	err = j.tx.Raw(`SELECT max(coalesce(doubt_from, finished_at)) AS at FROM steps
		WHERE id IN (SELECT step_id FROM onces WHERE `+spent+` FOR UPDATE)`, args).Scan(&last).Error
	if err != nil {
		return again, err
	}
	if last.At != nil && absentAt.Before(last.At.Add(system.Settle)) {
		return last.At.Add(system.Settle), nil
	}
	return again, j.tx.Exec(`DELETE FROM onces WHERE `+spent, args).Error
}

// useEdit puts an approved edit in place of the event's data, for this delivery alone.
func (j *job) useEdit() {
	if j.delivery.CorrectionID == nil || j.delivery.CheckedUntil != nil {
		return
	}
	var edit models.Correction
	j.check(j.tx.Select("body").Where("id = ?", *j.delivery.CorrectionID).Find(&edit).Error)
	if edit.Body != nil {
		j.cargo = j.edited(edit.Body)
	}
}

func (c *cargo) edited(data []byte) *cargo {
	body := *c.body
	body.ContentType, body.Body = "application/json", data
	return &cargo{event: c.event, body: &body, asCame: c.asCame}
}

// Body is the data that the delivery goes by: its event's, or its last edit.
func (p *Parked) Body() models.EventBody { return *p.j.body }

// UseEdit has the delivery go by an edit from now on.
func (p *Parked) UseEdit(correctionID int64) {
	p.j.delivery.CorrectionID = &correctionID
}

// Preview gives the requests that a replay would make, with data in place of the event's.
func (p *Parked) Preview(data []byte) (Rehearsal, error) {
	j := p.j
	if j.flow.Step(j.delivery.Step) == nil {
		return Rehearsal{}, nil
	}
	j.cargo = j.edited(data)
	return j.preview(slices.DeleteFunc(slices.Clone(j.flow.Steps), func(step *config.Step) bool {
		rows := j.rowsOf(step.Name)
		return len(rows) > 0 && !slices.ContainsFunc(rows, func(r *models.Step) bool { return r.State != models.StepDone })
	}))
}

// Preview gives the requests that an event would make if it came now.
func Preview(db *gorm.DB, key *secret.Key, flow *config.Flow, event *models.Event, body *models.EventBody) (Rehearsal, error) {
	j := &job{batch: &batch{tx: db, key: key}, cargo: &cargo{event: event, body: body}, delivery: &models.Delivery{}, flow: flow}
	j.loadNames()
	j.check(db.Where("entity_key = ?", event.EntityKey).Order("updated_at").Find(&j.entityRefs).Error)
	return j.preview(flow.Steps)
}

func (j *job) preview(steps []*config.Step) (Rehearsal, error) {
	r := rehearse(j.flow, steps, j.body, j.vars(), nil)
	for i, call := range r.Calls {
		var applied int64
		if call.Once != "" {
			row := &models.Step{System: call.Step.System.Name, OnceHash: j.key.Hash(call.Once)}
			j.check(j.onceOf(row).Where("state = 'applied'").Count(&applied).Error)
		}
		r.Calls[i].Spent = applied > 0
	}
	return r, j.err
}
