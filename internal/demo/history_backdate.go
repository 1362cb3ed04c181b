package demo

import (
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"
)

// Each order's rows move together, so that its first event arrives just after the
// order was placed. From the moment that a person acts, they move less far.
const planMoves = `
	CREATE TEMPORARY TABLE moves ON COMMIT DROP AS
	SELECT entity_key, min(received_at) - min(occurred_at) - interval '1 second' AS back,
	       (SELECT min(created_at) FROM audit_records WHERE entity_key = events.entity_key) AS acted
	FROM events GROUP BY entity_key HAVING min(occurred_at) IS NOT NULL`

const ofDelivery = "deliveries d WHERE d.entity_key = moves.entity_key AND "

// datedRows names each table's times, and how its row t finds its move.
var datedRows = []struct{ table, columns, join string }{
	{"stored_events", "received_at", ""},
	{"entities", "created_at", "(SELECT) AS own WHERE moves.entity_key = t.key"},
	{"deliveries", "created_at due_at finished_at", ""},
	{"dead_letters", "created_at closed_at", ""},
	{"audit_records", "created_at", ""},
	{"refs", "updated_at", ""},
	{"marks", "written_at", ""},
	{"stored_records", "created_at repeated_at", "events e WHERE e.entity_key = moves.entity_key AND e.id = t.event_id"},
	{"steps", "created_at finished_at doubt_from keyed_until", ofDelivery + "d.id = t.delivery_id"},
	{"attempts", "started_at deadline finished_at", "steps s, " + ofDelivery + "d.id = s.delivery_id AND s.id = t.step_id"},
}

// A tally knows only its minute, so they are counted again from the rows that moved.
const recount = `
	INSERT INTO tallies
	SELECT date_trunc('minute', at), kind, subject, 1, sum(count), sum(millis) FROM (
		SELECT received_at, 'accepted', source, 1, 0 FROM events WHERE reason IS NULL OR state = 'skipped'
		UNION ALL SELECT repeated_at, 'duplicate', source, repeats, 0 FROM idempotency_records WHERE repeats > 0
		UNION ALL SELECT last_at, 'rejected', source, count, 0 FROM rejections
		UNION ALL SELECT created_at, CASE cause WHEN 'key_conflict' THEN 'conflict' ELSE 'invalid' END, source, 1, 0
		          FROM dead_letters WHERE delivery_id IS NULL
		UNION ALL SELECT created_at, 'dead', system, 1, 0 FROM dead_letters WHERE delivery_id IS NOT NULL
		UNION ALL SELECT finished_at, 'delivered', system, 1, 0 FROM deliveries WHERE state = 'done'
		UNION ALL SELECT started_at, 'attempted', system, 1, (extract(epoch FROM finished_at - started_at) * 1000)::int FROM attempts
		UNION ALL SELECT started_at, 'failed', system, 1, 0 FROM attempts WHERE meaning <> 'done'
		UNION ALL SELECT started_at, 'retried', system, 1, 0 FROM attempts later WHERE purpose = 'send' AND EXISTS (
		          SELECT FROM attempts WHERE step_id = later.step_id AND purpose = 'send' AND started_at < later.started_at)
	) AS counted (at, kind, subject, count, millis) GROUP BY 1, 2, 3`

// backdate moves what has just happened to when the shop says that it did.
func (d *Demo) backdate(ctx context.Context) error {
	statements := []string{"ANALYZE stored_events, deliveries, steps, attempts", planMoves}
	for _, rows := range datedRows {
		var changes []string
		for column := range strings.FieldsSeq(rows.columns) {
			changes = append(changes, fmt.Sprintf(
				"%[1]s = t.%[1]s - back + CASE WHEN t.%[1]s >= acted THEN interval '25 minutes' ELSE interval '0' END", column))
		}
		from := "moves WHERE moves.entity_key = t.entity_key"
		if rows.join != "" {
			from = "moves, " + rows.join
		}
		statements = append(statements, fmt.Sprintf("UPDATE %s t SET %s FROM %s", rows.table, strings.Join(changes, ", "), from))
	}
	statements = append(statements, "UPDATE stored_events SET received_at = occurred_at + interval '1 second' WHERE type = 'orders/fulfilled'",
		"DELETE FROM tallies", "DELETE FROM tally_totals", recount,
		"UPDATE systems SET failures = 0, failing_at = NULL, reason = NULL") // those failures are days old

	return d.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		for _, statement := range statements {
			if err := tx.Exec(statement).Error; err != nil {
				return err
			}
		}
		return nil
	})
}
