// Package impact lists the orders that a system's trouble touched, for telling customers.
package impact

import (
	"math"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"relevo/internal/db/paging"
	"relevo/internal/db/postgres"
	"relevo/internal/desk/entity"
	"relevo/models"
)

// LateAfter is how long an order may take to reach a system before it counts as delayed. The index deliveries_slow has it too.
const LateAfter = time.Minute

// Outcome is how an order fared with the system.
type Outcome string

// The outcomes.
const (
	NotSure Outcome = "not_sure" // a write may have been applied
	Failed  Outcome = "failed"   // it is a dead letter, or was given up
	Waiting Outcome = "waiting"
	Delayed Outcome = "delayed" // it arrived, but late or after a failure
	OnTime  Outcome = "on_time"
)

// Outcomes lists them, worst first. An order has the worst of its deliveries'.
var Outcomes = []Outcome{NotSure, Failed, Waiting, Delayed, OnTime}

// Filter is a system and a stretch of time.
type Filter struct {
	System   string
	From, To time.Time
	All      bool // list those that were on time too
}

// Order is one entity as it stands now, and the first of its events that fared worst.
type Order struct {
	*entity.Record
	Outcome     Outcome
	ReceivedAt  time.Time
	DeliveredAt *time.Time
}

// Report is a page of orders, newest first, and how many there are in all.
type Report struct {
	paging.Page[Order]
	Counts map[Outcome]int64
}

// troubled is found through the failures, so that it costs by the orders affected and not by all that passed.
// A delivery that fails over a minute after the stretch is a slow one.
const troubled = `
	SELECT id FROM deliveries WHERE created_at BETWEEN @from AND @to AND finished_at - created_at > interval '1 minute'
	UNION SELECT delivery_id FROM dead_letters WHERE system = ANY(@system) AND created_at BETWEEN @from AND @to::timestamptz + interval '1 minute'
	UNION SELECT (SELECT delivery_id FROM steps WHERE id = step_id) FROM attempts
		WHERE system = ANY(@system) AND meaning NOT IN ('', 'done') AND started_at BETWEEN @from AND @to::timestamptz + interval '1 minute'`

const passed = troubled + `
	UNION SELECT deliveries.id FROM stored_events JOIN deliveries ON event_id = stored_events.id WHERE received_at BETWEEN @from AND @to`

// fates ranks each delivery that had to do with the system, as in Outcomes. The waiting
// ones are read apart, since they may be a million, and need no look at their steps unless one has failed.
const fates = `
	fates AS (
		SELECT event_id, entity_key, created_at, calls.finished_at, CASE
			WHEN calls.doubted THEN 0
			WHEN d.system = ANY(@system) AND state IN ('running', 'waiting') THEN 2
			WHEN d.system = ANY(@system) AND state IN ('dead', 'discarded', 'compensated') OR calls.failed THEN 1
			WHEN calls.retried OR calls.finished_at - created_at > interval '1 minute' THEN 3
			ELSE 4 END AS rank
		FROM deliveries d, LATERAL (
			SELECT count(*), max(finished_at) AS finished_at, bool_or(state = 'failed' AND NOT replaced) AS failed,
			       bool_or(doubt_from IS NOT NULL AND NOT replaced) AS doubted, bool_or(tries > 1 OR state = 'failed') AS retried
			FROM steps WHERE delivery_id = d.id AND system = ANY(@system)) AS calls
		WHERE d.id = ANY(ARRAY(TABLE touched)) AND created_at <= @to AND state <> 'skipped' AND NOT starts_with(flow, 'fetch:')
		  AND (d.system = ANY(@system) OR calls.count > 0)
		UNION ALL
		SELECT event_id, entity_key, created_at, NULL, 2 FROM deliveries
		WHERE system = ANY(@system) AND finished_at IS NULL AND created_at <= @to AND NOT starts_with(flow, 'fetch:')
	), orders AS (
		SELECT DISTINCT ON (entity_key) * FROM fates WHERE rank < 4 OR @all ORDER BY entity_key, rank, event_id)
	(SELECT 0::bigint AS count, * FROM orders WHERE event_id < @before ORDER BY event_id DESC LIMIT @most)
	UNION ALL SELECT count(*), NULL, NULL, NULL, NULL, rank FROM orders GROUP BY rank`

// fate is an order of the page, or else the count of a rank.
type fate struct {
	Count, Rank           int64
	EventID               *int64
	EntityKey             *uuid.UUID
	CreatedAt, FinishedAt *time.Time
}

// Read gives a page. Each costs as much as the whole list, so an export asks for large ones.
func Read(r entity.Reader, f Filter, request paging.Request) (report Report, err error) {
	before, touched := int64(math.MaxInt64), troubled
	if request.Cursor != "" {
		if before, err = strconv.ParseInt(request.Cursor, 10, 64); err != nil {
			return report, paging.Invalid("cursor")
		}
	}
	if f.All {
		touched = passed
	}
	renamed, err := models.LoadRenamed(r.DB)
	if err != nil {
		return report, err
	}
	var rows []*fate
	p := postgres.NewPipe(r.DB)
	postgres.PlanAfresh(p)
	postgres.Select(p, &rows, `WITH touched AS (`+touched+`), `+fates, pgx.NamedArgs{
		"system": renamed.Kin(models.SystemName, f.System),
		"from":   f.From, "to": f.To, "all": f.All, "before": before, "most": request.Limit + 1,
	})
	if err := p.Flush(); err != nil {
		return report, err
	}

	report.Counts = map[Outcome]int64{}
	var keys []uuid.UUID
	byEntity := map[uuid.UUID]*fate{}
	for _, row := range rows {
		switch {
		case row.EntityKey == nil:
			report.Counts[Outcomes[row.Rank]] = row.Count
		case len(keys) == request.Limit:
			report.Next = strconv.FormatInt(*byEntity[keys[len(keys)-1]].EventID, 10)
		default:
			keys, byEntity[*row.EntityKey] = append(keys, *row.EntityKey), row
		}
	}
	records, err := r.Records(keys...)
	for _, record := range records {
		row := byEntity[record.Key]
		order := Order{Record: record, Outcome: Outcomes[row.Rank], ReceivedAt: *row.CreatedAt}
		if order.Outcome == Delayed || order.Outcome == OnTime {
			order.DeliveredAt = row.FinishedAt
		}
		report.Items = append(report.Items, order)
	}
	return report, err
}
