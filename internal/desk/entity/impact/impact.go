// Package impact lists the orders that a system's trouble touched, for telling customers.
package impact

import (
	"context"
	"strconv"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/db/paging"
	"relevo/models"
)

// LateAfter is how long an order may take to reach a system before it counts as delayed.
const LateAfter = time.Minute

// Outcome is how an order fared with the system.
type Outcome string

// The outcomes.
const (
	Failed  Outcome = "failed" // it is a dead letter, or was given up
	Waiting Outcome = "waiting"
	Delayed Outcome = "delayed" // it arrived, but late or after a failure
	OnTime  Outcome = "on_time"
)

// Outcomes lists them, worst first. An order has the worst of its deliveries'.
var Outcomes = []Outcome{Failed, Waiting, Delayed, OnTime}

// Filter is a system and a stretch of time.
type Filter struct {
	System   string
	From, To time.Time
	All      bool // list those that were on time too
}

// Order is one entity, by the first of its events that fared worst.
type Order struct {
	models.Event
	Outcome     Outcome
	DeliveredAt *time.Time
}

// fates is each delivery that had to do with the system: of an event that arrived
// in the stretch, or that came earlier and had a failure in it or is still waiting.
// The waiting ones are read apart, since they may be a million and need no look at their steps.
const fates = `
	WITH touched AS (
		SELECT d.* FROM events JOIN deliveries d ON event_id = events.id WHERE received_at BETWEEN @from AND @to
		UNION ALL SELECT * FROM deliveries WHERE created_at < @from AND id IN (
			SELECT delivery_id FROM attempts JOIN steps ON steps.id = step_id
			WHERE attempts.system = @system AND meaning NOT IN ('', 'done') AND started_at BETWEEN @from AND @to)
	), fates AS (
		SELECT event_id, entity_key, calls.finished_at, CASE
			WHEN d.system = @system AND state IN ('dead', 'discarded', 'compensated') OR calls.failed THEN 1
			WHEN calls.retried OR calls.finished_at > d.created_at + make_interval(secs => @late) THEN 3
			ELSE 4 END AS rank
		FROM touched d, LATERAL (
			SELECT count(*), max(finished_at) AS finished_at, bool_or(state = 'failed' AND NOT replaced) AS failed,
			       bool_or(tries > 1 OR state = 'failed') AS retried
			FROM steps WHERE delivery_id = d.id AND system = @system) AS calls
		WHERE state <> 'skipped' AND (d.system = @system OR calls.count > 0) AND NOT (d.system = @system AND state IN ('running', 'waiting'))
		UNION ALL
		SELECT event_id, entity_key, NULL, 2 FROM deliveries WHERE system = @system AND finished_at IS NULL AND created_at <= @to
	), orders AS (
		SELECT DISTINCT ON (entity_key) * FROM fates WHERE rank < 4 OR @all ORDER BY entity_key, rank, event_id)`

func (f Filter) arguments() map[string]any {
	return map[string]any{
		"system": f.System, "from": f.From, "to": f.To, "all": f.All, "late": LateAfter.Seconds(),
		"outcomes": models.Column(Outcomes, func(o Outcome) string { return string(o) }),
	}
}

// Count counts the orders by outcome.
func Count(ctx context.Context, db *gorm.DB, f Filter) (map[Outcome]int64, error) {
	var rows []struct{ Rank, Count int64 }
	err := db.WithContext(ctx).Raw(fates+` SELECT rank, count(*) FROM orders GROUP BY rank`, f.arguments()).Scan(&rows).Error
	counts := map[Outcome]int64{}
	for _, row := range rows {
		counts[Outcomes[row.Rank-1]] = row.Count
	}
	return counts, err
}

// List gives the orders, newest first. Each page costs as much as the whole stretch, so an export asks for large ones.
func List(ctx context.Context, db *gorm.DB, f Filter, request paging.Request) (page paging.Page[Order], err error) {
	arguments := f.arguments()
	arguments["before"], arguments["most"] = int64(1<<63-1), request.Limit+1
	if request.Cursor != "" {
		if arguments["before"], err = strconv.ParseInt(request.Cursor, 10, 64); err != nil {
			return page, paging.Invalid("cursor")
		}
	}
	err = db.WithContext(ctx).Raw(fates+`
		SELECT events.*, (CAST(@outcomes AS text[]))[rank] AS outcome, CASE WHEN rank > 2 THEN finished_at END AS delivered_at
		FROM (SELECT * FROM orders WHERE event_id < @before ORDER BY event_id DESC LIMIT @most) AS page JOIN events ON id = event_id
		ORDER BY id DESC`, arguments).Scan(&page.Items).Error
	if len(page.Items) > request.Limit {
		page.Items = page.Items[:request.Limit]
		page.Next = strconv.FormatInt(int64(page.Items[request.Limit-1].ID), 10)
	}
	for i := range page.Items {
		order := &page.Items[i]
		order.Entity, order.Key = mask.Name(order.Entity, order.PersonalParts...), mask.Name(order.Key, order.PersonalParts...)
	}
	return page, err
}
