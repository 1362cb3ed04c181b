package retention

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/audit"
	"relevo/internal/deliver"
	"relevo/internal/mapping"
	"relevo/internal/mask"
	"relevo/internal/secret"
	"relevo/models"
)

// Why an entity was not erased.
const (
	EntityBusy    models.Code = "entity_busy"
	EntityUnknown models.Code = "entity_unknown"
)

// Erase removes an entity's personal data, and gives the number of its events.
// Its keys, marks, references and story stay, so a repeat is still a duplicate.
// It refuses while any of its work is unfinished, which needs the data.
func Erase(ctx context.Context, db *gorm.DB, key *secret.Key, by models.Actor, entity, reason string) (count int, err error) {
	if err := by.Need(models.Admin); err != nil {
		return 0, err
	}
	if strings.TrimSpace(reason) == "" {
		return 0, models.Invalid(models.Because(models.ReasonNeeded))
	}
	entity = strings.TrimSpace(entity)
	e := erasure{key: key, entity: models.EntityKey(entity), name: mask.Name(entity)}
	err = db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		e.tx = tx
		if err := cmp.Or(deliver.LockEntities(tx, e.entity), e.load()); err != nil {
			return err
		}
		return cmp.Or(e.eraseEvents(), e.eraseResults(), e.eraseRest(),
			audit.Record(tx, by, models.AuditRecord{Action: "entity.erase", Subject: e.name, EntityKey: &e.entity, Reason: reason}))
	})
	return len(e.events), err
}

type erasure struct {
	tx     *gorm.DB
	key    *secret.Key
	entity uuid.UUID
	name   string // masked, since it may be built from an e-mail address
	events []models.Event
}

func (e *erasure) load() error {
	var state struct{ Busy, Known bool }
	err := cmp.Or(e.tx.Where("entity_key = ?", e.entity).Find(&e.events).Error, e.tx.Raw(`
		SELECT EXISTS (SELECT FROM events WHERE entity_key = @entity AND `+needed+`)
		    OR EXISTS (SELECT FROM corrections WHERE entity_key = @entity AND state IN ('pending', 'approved')) AS busy,
		       EXISTS (SELECT FROM marks WHERE entity_key = @entity) OR EXISTS (SELECT FROM once_owners WHERE entity_key = @entity)
		    OR EXISTS (SELECT FROM corrections WHERE entity_key = @entity) AS known`, map[string]any{"entity": e.entity}).Scan(&state).Error)
	switch {
	case err != nil:
		return err
	case state.Busy:
		return models.Conflict(models.Because(EntityBusy))
	case len(e.events) == 0 && !state.Known:
		return models.Invalid(models.Because(EntityUnknown))
	}
	return nil
}

// eraseEvents leaves each event its number and amount, and search only what is not about a person.
func (e *erasure) eraseEvents() error {
	ids := make([]int64, len(e.events))
	for i, event := range e.events {
		ids[i] = int64(event.ID)
		labels := map[string]string{}
		for _, name := range []string{"number", "amount", "currency"} {
			if value := event.Labels[name]; value != "" {
				labels[name] = mask.Name(value)
			}
		}
		kept := models.Event{Entity: e.name, Key: mask.Name(event.Key), Labels: labels}
		terms := models.Terms{}
		for _, text := range []string{e.name, e.name[strings.LastIndex(e.name, ":")+1:], kept.Key, event.CorrelationID, labels["number"]} {
			if text != "" {
				terms = append(terms, e.key.Term(text))
			}
		}
		err := cmp.Or(e.tx.Model(&event).Select("Entity", "Key", "Labels", "Aliases", "Links").Updates(&kept).Error,
			e.tx.Exec(`UPDATE event_terms SET terms = ? WHERE event_id = ?`, terms, event.ID).Error)
		if err != nil {
			return err
		}
	}
	return cmp.Or(dropData(e.tx, ids), noteOnceOwners(e.tx, ids))
}

// eraseResults leaves a business key only the ids in its result, which is what later steps use.
func (e *erasure) eraseResults() error {
	var onces []models.Once
	err := e.tx.Raw(`SELECT onces.* FROM once_owners JOIN onces USING (source, system, hash) WHERE entity_key = ? AND result IS NOT NULL`,
		e.entity).Scan(&onces).Error
	for _, once := range onces {
		result, _ := mapping.DecodeJSON(once.Result) // what can't be read is dropped
		err = cmp.Or(err, e.tx.Model(&once).Update("result", mapping.Encode(onlyIDs(result, "", once.Reference))).Error)
	}
	return err
}

var idField = regexp.MustCompile(`(?i:(^|[_@-])(id|gid|uuid|ref|reference)s?)$|[a-z](Id|ID|Ref)s?$`)

func onlyIDs(data any, field, reference string) any {
	switch data := data.(type) {
	case map[string]any:
		for name, value := range data {
			if data[name] = onlyIDs(value, name, reference); data[name] == nil {
				delete(data, name)
			}
		}
		return data
	case []any:
		for i, item := range data {
			data[i] = onlyIDs(item, field, reference)
		}
		return data
	}
	text := strings.Trim(string(mapping.Encode(data)), `"`)
	if isID := field == "" || text == reference || idField.MatchString(field) && !mask.Private(field); isID && !strings.ContainsAny(text, "@ ") {
		return data
	}
	return nil
}

// eraseRest takes the discarded letters too, since with no data they can't be restored and replayed.
func (e *erasure) eraseRest() (err error) {
	for _, statement := range []string{
		`DELETE FROM dead_letters WHERE entity_key = @entity AND state = 'discarded'`,
		`UPDATE dead_letters SET entity = @name WHERE entity_key = @entity`,
		`DELETE FROM carried_keys WHERE (reconciliation, key) IN (SELECT reconciliation, key FROM corrections WHERE entity_key = @entity)`,
		`UPDATE corrections SET ` + correctionData + `, labels = NULL, note = '', decision = '', entity = @name,
			key = CASE WHEN strpos(key, chr(64)) > 0 THEN @name ELSE key END WHERE entity_key = @entity`,
		`UPDATE audit_records SET reason = '' WHERE entity_key = @entity AND action <> 'entity.erase'`,
	} {
		err = cmp.Or(err, e.tx.Exec(statement, map[string]any{"entity": e.entity, "name": e.name}).Error)
	}
	return err
}
