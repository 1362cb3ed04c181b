package deliver

import (
	"cmp"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/internal/ops/alert"
	"relevo/models"
)

// Forgotten is why a write that has no attempt on record is in doubt.
const Forgotten models.Code = "forgotten"

const (
	// longestResend is how long after the fact any sender still sends an event again.
	longestResend = 30 * 24 * time.Hour
	// lostIDs is how many event ids are passed over, since senders and systems
	// have been told of some that the database no longer has, and nodes may hold calls of theirs.
	lostIDs = 10_000_000
)

// A gap is a stretch of Relevo's past that the database has lost. Until
// StoppedAt the system may have been sent writes of which there is no record.
type gap struct {
	System    string
	StoppedAt time.Time
	ResumedAt *time.Time
}

// OpenGap is for a database that is older than what Relevo has done: a restored
// backup, or a replica that missed commits. It pauses every system, and from then
// on each write that may have been made before stoppedAt starts out in doubt.
// systems adds those that the database may not have heard of.
func OpenGap(tx *gorm.DB, by models.Actor, systems []string, stoppedAt time.Time, reason string) (paused []string, err error) {
	if err := by.Need(models.Admin); err != nil {
		return nil, err
	}
	err = tx.Raw(`
		INSERT INTO gaps (system, stopped_at)
		SELECT name, GREATEST(LEAST(?, now()), (SELECT max(received_at) FROM events))
		FROM (SELECT name FROM systems UNION SELECT unnest(?::text[])) AS known ORDER BY name
		ON CONFLICT (system) DO UPDATE SET stopped_at = GREATEST(gaps.stopped_at, excluded.stopped_at), resumed_at = NULL
		RETURNING system`, stoppedAt, models.Array(systems)).Scan(&paused).Error
	return paused, cmp.Or(err,
		tx.Exec(`INSERT INTO pauses (kind, name, actor, reason) SELECT 'system', system, ?, ? FROM gaps ON CONFLICT DO NOTHING`, by.Name, reason).Error,
		tx.Exec(`DELETE FROM gap_doubts`).Error,
		// A letter may have been replayed under a new key, so its old one protects nothing.
		tx.Exec(`UPDATE steps SET keyed_until = NULL
			WHERE id IN (SELECT step_id FROM dead_letters WHERE state IN ('open', 'discarded')) AND keyed_until IS NOT NULL`).Error,
		tx.Exec(`SELECT setval('events_id_seq', nextval('events_id_seq') + ?), setval('call_ids', nextval('call_ids') + ?)`, lostIDs, 10*lostIDs).Error,
		audit.Record(tx, by, models.AuditRecord{Action: "database.gap", Reason: reason}))
}

// Behind is OpenGap for a node that has found commits of its own missing.
func Behind(tx *gorm.DB, cfg *config.Config) error {
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	if _, err := OpenGap(tx, itself, cfg.Names[models.SystemName].Live, now, "The database has lost commits"); err != nil {
		return err
	}
	return alert.Raise(tx, models.AlertDatabaseBehind, alert.DatabaseSubject, cfg.Owner)
}

func closeGap(tx *gorm.DB, kind models.PauseKind, names []string) error {
	if kind != models.PauseSystem {
		return nil
	}
	return tx.Exec(`UPDATE gaps SET resumed_at = now() WHERE system IN ? AND resumed_at IS NULL`, names).Error
}

// covers reports whether Relevo may have handled an event during the gap. One
// that came later may be a repeat whose idempotency record was lost. If it does
// not say when it happened, it is taken for one until the system is resumed.
func (g gap) covers(e *models.Event) bool {
	switch {
	case !e.ReceivedAt.After(g.StoppedAt):
		return true
	case e.OccurredAt != nil:
		return !e.OccurredAt.After(g.StoppedAt) && e.ReceivedAt.Sub(g.StoppedAt) < longestResend
	default:
		return g.ResumedAt == nil || e.ReceivedAt.Before(*g.ResumedAt)
	}
}

func (b *batch) gapOf(system string) (gap, bool) {
	if b.gaps == nil {
		var gaps []gap
		b.check(b.tx.Raw(`SELECT * FROM gaps`).Scan(&gaps).Error)
		b.gaps = make(map[string]gap, len(gaps))
		for _, g := range gaps {
			b.gaps[g.System] = g
		}
	}
	g, found := b.gaps[system]
	return g, found
}

// doubtIfForgotten treats a write as if it had left, unanswered, as the gap ended.
// A key that was already in use still protects it; a new one does not, so it
// takes a lookup or a person. That is asked once, whatever replays follow.
func (t task) doubtIfForgotten() {
	row, system := t.row, t.step.System
	if !row.Writes {
		return
	}
	g, found := t.gapOf(row.System)
	if !found || !g.covers(t.event) && !t.onceMayBeLost(g) {
		return
	}
	first := t.tx.Exec(`INSERT INTO gap_doubts VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`, row.DeliveryID, row.Name, row.Item, row.Undo)
	if t.check(first.Error); first.RowsAffected == 0 {
		return
	}
	if deadline := g.StoppedAt.Add(system.Timeout); !row.InDoubt() || row.DoubtFrom.Before(deadline) {
		row.DoubtFrom = &deadline
	}
	row.Request.KeyHeader = cmp.Or(row.Request.KeyHeader, system.KeyHeader)
	row.Reason, row.Looks, row.Absence = models.Because(Forgotten), 0, nil
	t.raiseMark()
}

// onceMayBeLost reports whether, although its own event is new, there is reason to think that
// the row's business key was spent in a gap. A step with a lookup needs none: it always looks.
func (t task) onceMayBeLost(g gap) bool {
	if t.row.OnceHash == nil || t.step.Lookup != nil || t.now.Sub(g.StoppedAt) > longestResend {
		return false
	}
	if created := t.event.EntityCreatedAt; created != nil && !created.After(g.StoppedAt) && t.effectOf(t.step) == OwnRecord {
		return true
	}
	if t.delivery.CheckedUntil != nil { // a correction has read its copy, and no other system
		var name string
		t.check(t.tx.Raw(`SELECT reconciliation FROM corrections WHERE id = ?`, t.delivery.CorrectionID).Scan(&name).Error)
		of := t.cfg.Reconciliations[name]
		return of == nil || of.Copy.System != t.step.System
	}
	var earlier []*models.Event // that have yet to get through the same flow, and so to find out
	t.check(t.tx.Raw(`SELECT received_at, occurred_at FROM events JOIN deliveries ON event_id = events.id
		WHERE events.entity_key = ? AND flow = ANY(?) AND deliveries.state NOT IN ('done', 'skipped')`,
		t.event.EntityKey, models.Array(t.names.Kin(models.FlowName, t.flow.Name))).Scan(&earlier).Error)
	return slices.ContainsFunc(earlier, g.covers)
}

// onceLostUntil is when a write that the database has forgotten must be showing in its
// system. It is zero unless the row's business key may have been spent in a gap.
func (t task) onceLostUntil() time.Time {
	g, found := t.gapOf(t.row.System)
	if !found || t.row.OnceHash == nil {
		return time.Time{}
	}
	if created := t.event.EntityCreatedAt; created != nil && created.After(g.StoppedAt) && t.effectOf(t.step) != SharedRecord {
		return time.Time{}
	}
	return g.StoppedAt.Add(t.step.System.Timeout + t.step.System.Settle)
}
