package retention

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/access/mask"
	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/db/postgres"
	"relevo/internal/desk/table"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/register"
	"relevo/models"
)

// Why an entity was not erased.
const (
	EntityBusy    models.Code = "entity_busy"
	EntityInRun   models.Code = "entity_in_run"
	EntityUnknown models.Code = "entity_unknown"
)

// impersonalLabels are those that an erasure leaves.
var impersonalLabels = []string{"number", "amount", "currency"}

// Erase removes an entity's personal data, and gives the number of its events.
// Its keys, marks, references and story stay, so a repeat is still a duplicate.
// It refuses while any of its work is unfinished, which needs the data.
func Erase(ctx context.Context, db *gorm.DB, cfg *config.Config, key *secret.Key, by models.Actor, entity, reason string) (count int, err error) {
	if err := by.Need(models.Admin); err != nil {
		return 0, err
	}
	if strings.TrimSpace(reason) == "" {
		return 0, models.Invalid(models.Because(models.ReasonNeeded))
	}
	entity = strings.TrimSpace(entity)
	e := &erasure{by: by, cfg: cfg, key: key, entity: models.EntityKey(entity), name: models.Clean(entity), masker: new(mask.Masker)}
	err = db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		e.tx = tx
		if err := queue.LockEntities(tx, e.entity); err != nil {
			return err
		}
		for _, step := range []func() error{
			e.load, e.check, e.learn, e.eraseRows, e.eraseFreeText, e.eraseQuotes, e.eraseEvents, e.eraseEntity,
			e.eraseResults, e.eraseRuns, e.eraseCorrections, e.eraseRest,
		} {
			if err := step(); err != nil {
				return err
			}
		}
		return audit.Record(tx, by, models.AuditRecord{Action: "entity.erase", Subject: e.name, EntityKey: &e.entity, Reason: e.masker.Forget(reason)})
	})
	return len(e.events), err
}

type erasure struct {
	tx     *gorm.DB
	by     models.Actor
	cfg    *config.Config
	key    *secret.Key
	entity uuid.UUID
	name   string // masked once learn has run, since it may be built from a phone

	events      []models.Event
	corrections []models.Correction
	recordKeys  []string     // that a reconciliation may know the entity by
	masker      *mask.Masker // knows the person
}

func (e *erasure) load() error {
	if err := e.tx.Where("entity_key = ?", e.entity).Find(&e.events).Error; err != nil {
		return err
	}
	if err := e.tx.Where("entity_key = ?", e.entity).Find(&e.corrections).Error; err != nil {
		return err
	}
	return e.loadRecordKeys()
}

func (e *erasure) check() error {
	var state struct{ Busy, InRun, Known bool }
	err := e.tx.Raw(`
		SELECT EXISTS (SELECT FROM events WHERE entity_key = @entity AND `+needed+`)
		    OR EXISTS (SELECT FROM corrections WHERE entity_key = @entity AND state IN ('pending', 'approved')) AS busy,
		       EXISTS (SELECT FROM runs WHERE state = 'running' AND (`+hasRecordKey+`
		           OR EXISTS (SELECT FROM uploads WHERE id = upload_id AND `+mayListRecord+`))) AS in_run,
		       EXISTS (SELECT FROM marks WHERE entity_key = @entity) OR EXISTS (SELECT FROM once_owners WHERE entity_key = @entity)
		    OR EXISTS (SELECT FROM links WHERE entity_key = @entity)
		    OR EXISTS (SELECT FROM runs WHERE `+hasRecordKey+`) OR EXISTS (SELECT FROM carried_keys WHERE `+hasRecordKey+`)
		    OR EXISTS (SELECT FROM uploads WHERE `+mayListRecord+`) AS known`, e.arguments()).Scan(&state).Error
	switch {
	case err != nil:
		return err
	case state.Busy:
		return models.Conflict(models.Because(EntityBusy))
	case state.InRun:
		return models.Conflict(models.Because(EntityInRun))
	case len(e.events)+len(e.corrections) == 0 && !state.Known:
		return models.Invalid(models.Because(EntityUnknown))
	}
	return nil
}

// arguments are what the erasure's statements may name.
func (e *erasure) arguments() map[string]any {
	return map[string]any{"entity": e.entity, "name": e.name, "keys": models.Array(e.recordKeys)}
}

func (e *erasure) exec(statements ...string) error {
	for _, statement := range statements {
		if err := e.tx.Exec(statement, e.arguments()).Error; err != nil {
			return err
		}
	}
	return nil
}

// learn has the masker know the person, from all that is still kept about the entity.
func (e *erasure) learn() error {
	for _, event := range e.events {
		var body models.EventBody // one at a time, since each may be large
		if err := e.tx.Where("event_id = ?", event.ID).Find(&body).Error; err != nil {
			return err
		}
		e.masker.Learn(e.cfg.Source(event.Source), body)
		e.masker.Know(append(event.PersonalParts, event.Labels["customer"])...)
	}
	for _, c := range e.corrections {
		for _, data := range [][]byte{c.Body, c.Record, c.CopyRecord} {
			e.masker.Learn(nil, models.EventBody{Body: data})
		}
		e.masker.Know(c.Labels["customer"])
		if e.masker.Key(e.cfg.Reconciliations[c.Reconciliation], c.Key) == mask.Hidden {
			e.masker.Know(c.Key)
		}
	}
	var results [][]byte
	err := e.tx.Raw(`SELECT DISTINCT result FROM steps WHERE writes AND result IS NOT NULL AND `+stepsOfEvents, models.Array(e.eventIDs())).Scan(&results).Error
	for _, result := range results {
		e.masker.Learn(nil, models.EventBody{Body: result})
	}
	e.name = e.masker.Text(e.name)
	return err
}

func (e *erasure) eventIDs() []int64 {
	return models.Column(e.events, func(event models.Event) int64 { return int64(event.ID) }).Elements
}

// eraseRows removes the tables' rows that its requests found by something personal, such as an e-mail address.
func (e *erasure) eraseRows() error {
	var used []string
	err := e.tx.Raw(`SELECT DISTINCT request ->> 'rows' FROM steps WHERE request ->> 'rows' IS NOT NULL AND `+stepsOfEvents, models.Array(e.eventIDs())).Scan(&used).Error
	keys := map[string][]string{}
	for _, text := range used {
		for _, u := range mapping.DecodeUsed(text) {
			if t := e.cfg.Tables[u.Table]; t != nil && u.Row != nil && e.owns(cmp.Or(u.Column, t.Key()), u.Value) {
				keys[t.Name] = append(keys[t.Name], mapping.TextOf(u.Row[t.Key()]))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if err == nil {
			err = table.Erase(e.tx, e.by, e.cfg.Tables[name], keys[name])
		}
	}
	return err
}

// owns spares a lone word in a column that is not personal: the product ROSA is not the customer Rosa.
func (e *erasure) owns(column, value string) bool {
	isWord := !strings.ContainsFunc(value, func(char rune) bool { return !unicode.IsLetter(char) })
	return e.masker.Forget(value) == mask.Hidden && (!isWord || *new(mask.Masker).Field(column, &value) != value)
}

// eraseEvents leaves each event its number and amount, and search only what is not about a person.
func (e *erasure) eraseEvents() error {
	for _, event := range e.events {
		kept := models.Event{Entity: e.name, Key: e.masker.Text(event.Key), Labels: e.impersonal(event.Labels)}
		if err := e.tx.Model(&event).Select("Entity", "Key", "Labels", "Aliases", "Links", "PersonalParts").Updates(&kept).Error; err != nil {
			return err
		}
		terms := models.Terms{}
		for _, text := range []string{kept.Key, event.CorrelationID} {
			if text != "" {
				terms = append(terms, e.key.Term(text))
			}
		}
		if err := e.tx.Exec(`UPDATE event_terms SET terms = ? WHERE event_id = ?`, terms, event.ID).Error; err != nil {
			return err
		}
	}
	if err := dropData(e.tx, e.eventIDs()); err != nil {
		return err
	}
	return noteOnceOwners(e.tx, e.eventIDs())
}

func (e *erasure) impersonal(labels map[string]string) map[string]string {
	kept := map[string]string{}
	for _, name := range impersonalLabels {
		if value := labels[name]; value != "" {
			kept[name] = e.masker.Text(value)
		}
	}
	return kept
}

func (e *erasure) eraseEntity() error {
	p := postgres.NewPipe(e.tx)
	rows := register.Open(p, e.key, e.cfg, []uuid.UUID{e.entity})
	if err := p.Flush(); err != nil {
		return err
	}
	rows.Erase(e.entity, e.name, e.impersonal)
	rows.Write(p)
	return p.Flush()
}

// eraseResults leaves a business key's result its ids, which are what later steps use.
func (e *erasure) eraseResults() error {
	var onces []models.Once
	err := e.tx.Raw(`
		SELECT DISTINCT onces.* FROM once_owners owner JOIN onces ON onces.hash = owner.hash
			AND onces.source = ANY(`+models.KinSQL(models.SourceName, "owner.source")+`)
			AND onces.system = ANY(`+models.KinSQL(models.SystemName, "owner.system")+`)
		WHERE entity_key = ? AND result IS NOT NULL`, e.entity).Scan(&onces).Error
	if err != nil {
		return err
	}
	screenings := make([]screening, len(onces))
	for i, once := range onces {
		screenings[i] = screen(once, e.masker.Erase)
	}
	return saveScreenings(e.tx, screenings, "")
}

func (e *erasure) eraseCorrections() error {
	for _, c := range e.corrections {
		err := e.tx.Exec(`UPDATE corrections SET `+correctionData+`, labels = NULL, note = '', decision = '', entity = ?, key = ? WHERE id = ?`,
			e.name, e.masker.Text(c.Key), c.ID).Error
		if err != nil {
			return err
		}
	}
	return nil
}

// eraseRest takes the discarded letters too, since with no data they can't be restored and replayed.
func (e *erasure) eraseRest() error {
	return e.exec(
		`DELETE FROM dead_letters WHERE entity_key = @entity AND state = 'discarded'`,
		`UPDATE dead_letters SET entity = @name WHERE entity_key = @entity`,
		`UPDATE links SET entity = @name, reason = '' WHERE entity_key = @entity`,
		`UPDATE audit_records SET reason = '' WHERE entity_key = @entity AND action <> 'entity.erase'`)
}
