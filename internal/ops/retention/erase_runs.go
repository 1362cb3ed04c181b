package retention

import (
	"slices"

	"relevo/internal/access/mask"
	"relevo/models"
)

const (
	hasRecordKey = `key = ANY(@keys)`
	// mayListRecord is a condition on uploads. A workbook, or text in UTF-16, has zero bytes and can't be searched.
	mayListRecord = `(position(decode('00', 'hex') IN content) > 0
		OR EXISTS (SELECT FROM unnest(CAST(@keys AS text[])) AS listed WHERE position(convert_to(listed, 'UTF8') IN content) > 0))`
)

// loadRecordKeys gathers the names that the entity goes by in the systems.
func (e *erasure) loadRecordKeys() error {
	var keys []string
	if err := e.tx.Raw(`SELECT value FROM refs WHERE entity_key = ?`, e.entity).Scan(&keys).Error; err != nil {
		return err
	}
	keys = append(keys, models.IDOf(e.name))
	for _, event := range e.events {
		keys = append(slices.Concat(keys, event.Aliases, event.PersonalParts), event.Labels["number"])
	}
	for _, c := range e.corrections {
		if c.Kind != models.Edit {
			keys = append(keys, c.Key)
		}
	}
	slices.Sort(keys)
	e.recordKeys = slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return key == "" })
	return nil
}

// eraseRuns takes the entity out of what runs have left behind, and removes the files that wait for one.
func (e *erasure) eraseRuns() error {
	const ofEndedRuns = `run_id IN (SELECT id FROM runs WHERE state <> 'running' AND NOT tidied) AND `
	err := e.exec(
		`DELETE FROM uploads WHERE `+mayListRecord,
		`DELETE FROM listed_records WHERE `+ofEndedRuns+hasRecordKey,
		`DELETE FROM suspects WHERE `+ofEndedRuns+hasRecordKey,
		`UPDATE run_records SET keys = ARRAY(SELECT CASE WHEN `+hasRecordKey+` THEN '`+mask.Hidden+`' ELSE key END FROM unnest(keys) AS key)
			WHERE keys && CAST(@keys AS text[])`,
		`DELETE FROM due_links WHERE entity_key = @entity`,
		`DELETE FROM strays WHERE `+hasRecordKey+` OR reference = ANY(@keys) OR (reconciliation, reference) IN (
			SELECT reconciliation, reference FROM matches WHERE entity_key = @entity AND state <> 'refused')`,
		`DELETE FROM matches WHERE entity_key = @entity`,
		`DELETE FROM carried_keys WHERE `+hasRecordKey)
	if err != nil {
		return err
	}

	var runs []models.Run
	if err := e.tx.Select("id", "reconciliation", "key").Where("key <> '' AND state <> 'running'").Find(&runs).Error; err != nil {
		return err
	}
	for _, run := range runs {
		key := e.masker.Forget(run.Key)
		if slices.Contains(e.recordKeys, run.Key) {
			key = e.masker.Key(e.cfg.Reconciliations[run.Reconciliation], run.Key)
		}
		if key == run.Key {
			continue
		}
		if err := e.tx.Exec(`UPDATE runs SET key = ? WHERE id = ?`, key, run.ID).Error; err != nil {
			return err
		}
	}
	return nil
}
