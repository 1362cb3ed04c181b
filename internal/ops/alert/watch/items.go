package watch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/correction"
	"relevo/models"
)

const (
	// mostNamed keeps a message readable, and within what Slack and Teams take.
	mostNamed = 25
	// mostTaken keeps short the time that the receiver may wait for a row. The rest go in the next message.
	mostTaken = 10_000
)

// An item is something that an alert is about.
type item struct {
	models.Mention
	Owner      string // a letter's own, or the managers who may yet sign a correction
	Reassigned bool   // it has been told of, but not to this owner
}

// Only one index has each of these orders, and it holds nothing that has been told of.
const (
	untoldLetters = `dead_letters WHERE state = 'open' AND told_to <> owner AND coalesce(nullif(system, ''), source) = @subject ORDER BY id + 0`
	untoldLate    = `deadlines WHERE told_at IS NULL AND name = @subject AND timezone('UTC', due_at) <= timezone('UTC', now()) ORDER BY timezone('UTC', due_at)`
	untoldSigned  = `corrections WHERE state = 'pending' AND signatures IS NOT NULL AND NOT signature_told AND ` + ofCorrections

	ofCorrections = `coalesce(nullif(reconciliation, ''), '` + editsSubject + `') = @subject`
	letterItem    = `id AS letter, cause, CASE WHEN entity <> '' THEN entity_key END AS entity_key`
)

func hasUntold(db *gorm.DB, a models.Alert) (has bool, err error) {
	untold := map[models.AlertKind]string{
		models.AlertDeadLetters: untoldLetters, models.AlertDeadlineMissed: untoldLate, models.AlertApprovalAwaited: untoldSigned,
	}[a.Kind]
	err = db.Raw(`SELECT count(*) > 0 FROM (SELECT FROM `+untold+` LIMIT 1) AS head`, map[string]any{"subject": a.Subject}).Scan(&has).Error
	return has, err
}

// takeItems gives what an alert is about, oldest first. Dead letters, late entities and signatures are marked as told,
// and given once; one that is locked is left for the next time.
func takeItems(tx *gorm.DB, cfg *config.Config, a models.Alert) (items []item, err error) {
	var query string
	switch a.Kind {
	case models.AlertDeadLetters:
		query = `
			WITH taken AS (SELECT id AS taken_id, told_to <> '' AS reassigned FROM ` + untoldLetters + ` LIMIT @most FOR NO KEY UPDATE SKIP LOCKED),
			     told AS (UPDATE dead_letters SET told_to = owner FROM taken WHERE id = ANY(ARRAY[taken_id]) RETURNING ` + letterItem + `, owner, reassigned)
			SELECT * FROM told ORDER BY letter`
	case models.AlertDeadlineMissed:
		query = `
			WITH told AS (
				UPDATE deadlines SET told_at = now() WHERE ctid = ANY(ARRAY(SELECT ctid FROM ` + untoldLate + ` LIMIT @most FOR UPDATE SKIP LOCKED))
				RETURNING entity_key, due_at)
			SELECT * FROM told ORDER BY due_at`
	case models.AlertKeyConflict, models.AlertContractDrift: // each has the name of its cause
		query = `SELECT ` + letterItem + ` FROM dead_letters WHERE state = 'open' AND cause = @kind AND system IN (@subject, '')
			AND coalesce(nullif(system, ''), source) = @subject ORDER BY created_at LIMIT @most`
	case models.AlertOldestWaiting, models.AlertQueueDepth, models.AlertBreakerOpen, models.AlertRetryRate:
		query = `
			SELECT entity_key FROM (
				SELECT entity_key, created_at FROM deliveries WHERE system = @subject AND finished_at IS NULL ORDER BY created_at LIMIT @most) AS head
			GROUP BY entity_key ORDER BY min(created_at)`
	case models.AlertCorrectionsWaiting:
		query = `SELECT id AS correction, entity_key FROM corrections WHERE state = 'pending' AND ` + ofCorrections + ` ORDER BY id LIMIT @most`
	case models.AlertApprovalAwaited:
		return takeSigned(tx, cfg, a)
	case models.AlertLoop:
		key, _ := uuid.Parse(cmp.Or(a.Detail, &models.Reason{}).Args["trace"]) // zero if it has none
		if key != uuid.Nil {
			items = append(items, item{Mention: models.Mention{EntityKey: key}})
		}
		return items, nil
	default:
		return nil, nil
	}
	err = tx.Raw(query, map[string]any{"kind": a.Kind, "subject": a.Subject, "most": mostTaken}).Scan(&items).Error
	return items, err
}

func takeSigned(tx *gorm.DB, cfg *config.Config, a models.Alert) (items []item, err error) {
	var signed []*models.Correction
	err = tx.Raw(`
		WITH told AS (
			UPDATE corrections SET signature_told = true WHERE id = ANY(ARRAY(SELECT id FROM `+untoldSigned+` LIMIT @most FOR NO KEY UPDATE SKIP LOCKED))
			RETURNING *)
		SELECT * FROM told ORDER BY id`, map[string]any{"subject": a.Subject, "most": mostTaken}).Scan(&signed).Error
	if err != nil {
		return nil, err
	}
	signers, err := correction.ReadSigners(tx)
	for _, c := range signed {
		items = append(items, item{Mention: models.Mention{Correction: c.ID, EntityKey: c.EntityKey}, Owner: strings.Join(signers.Awaited(cfg, c), ", ")})
	}
	return items, err
}

// mentioning makes a notification name the first of some items, and count the rest.
func mentioning(n models.Notification, items []item, wanted func(item) bool) models.Notification {
	items = slices.DeleteFunc(slices.Clone(items), func(i item) bool { return !wanted(i) })
	for _, i := range items[:min(len(items), mostNamed)] {
		n.Mentions = append(n.Mentions, i.Mention)
	}
	n.Unnamed = len(items) - len(n.Mentions)
	return n
}
