package retention

import (
	"slices"

	"relevo/internal/access/mask"
	"relevo/models"
)

// freeText lists the columns in which people write what they like.
var freeText = []struct{ table, column string }{
	{"audit_records", "reason"}, {"bulk_actions", "reason"}, {"pauses", "reason"},
	{"corrections", "note"}, {"corrections", "decision"}, {"uploads", "name"},
}

// eraseFreeText takes the person out of what anyone has written, about whatever entity.
func (e *erasure) eraseFreeText() error {
	forget := e.masker.Forget
	if !e.masker.KnowsAnyone() {
		// The name has gone with the data. It may be in the reason of any bulk action that the entity was in.
		var reasons []string
		err := e.tx.Raw(`SELECT reason FROM bulk_actions WHERE reason IN (SELECT reason FROM audit_records WHERE entity_key = ?)`, e.entity).Scan(&reasons).Error
		if err != nil || len(reasons) == 0 {
			return err
		}
		forget = func(text string) string {
			if slices.Contains(reasons, text) {
				return mask.Hidden
			}
			return text
		}
	}
	for _, free := range freeText {
		if err := e.rewrite(free.table, free.column, forget); err != nil {
			return err
		}
	}
	return nil
}

// rewrite changes each text of a column. A bulk action repeats its reason for every item, so each is read once.
func (e *erasure) rewrite(table, column string, change func(string) string) error {
	var texts, before, after []string
	if err := e.tx.Raw(`SELECT DISTINCT ` + column + ` FROM ` + table + ` WHERE ` + column + ` <> ''`).Scan(&texts).Error; err != nil {
		return err
	}
	for _, text := range texts {
		if changed := change(text); changed != text {
			before, after = append(before, text), append(after, changed)
		}
	}
	if len(before) == 0 {
		return nil
	}
	return e.tx.Exec(`UPDATE `+table+` SET `+column+` = change.after FROM unnest(?::text[], ?::text[]) AS change(before, after)
		WHERE `+column+` = change.before`, models.Array(before), models.Array(after)).Error
}

// quote matches, in the JSON of a reason and of its causes, an argument that quotes data.
const quote = `"(detail|got|address)": "(?:[^"\\]|\\.)+"`

// eraseQuotes takes the systems' own words out of the entity's story. They were masked
// when they were stored, but a system may know more of the person than Relevo does.
func (e *erasure) eraseQuotes() error {
	const ofEvents = `event_id IN (SELECT id FROM events WHERE entity_key = @entity)`
	const ofDeliveries = `delivery_id IN (SELECT id FROM deliveries WHERE ` + ofEvents + `)`
	arguments := map[string]any{"entity": e.entity, "quote": quote, "hidden": `"\1": "` + mask.Hidden + `"`}
	for _, reasons := range []struct{ table, column, owned string }{
		{"events", "reason", `entity_key = @entity`},
		{"deliveries", "reason", ofEvents},
		{"steps", "reason", ofDeliveries},
		{"attempts", "reason", `step_id IN (SELECT id FROM steps WHERE ` + ofDeliveries + `)`},
		{"dead_letters", "reason", `entity_key = @entity`},
		{"corrections", "obstacle", `entity_key = @entity`},
		{"corrections", "outcome", `entity_key = @entity`},
	} {
		err := e.tx.Exec(`UPDATE `+reasons.table+` SET `+reasons.column+` = CAST(regexp_replace(CAST(`+reasons.column+` AS text), @quote, @hidden, 'g') AS jsonb)
			WHERE `+reasons.column+` IS NOT NULL AND `+reasons.owned, arguments).Error
		if err != nil {
			return err
		}
	}
	return nil
}
