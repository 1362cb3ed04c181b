package main

import (
	"sync"

	"relevo/internal/access/secret"
)

const fillBatch = 100_000

// filling is made-up events in the product's own shape, with small bodies.
type filling struct {
	count       int
	flow        string
	system      string
	state       string // of their deliveries: waiting, done or dead
	ago, spread string // intervals: they arrive over spread, which ends so long ago
}

// The statements run in this order on each batch of `made`.
const made = `WITH made AS (
	SELECT id, 'order:' || id AS entity, encode(substr(sha256(convert_to('order:' || id, 'UTF8')), 1, 16), 'hex')::uuid AS entity_key,
		now() - CAST(@ago AS interval) - CAST(@spread AS interval) * ((@last - id)::float / @count) AS at
	FROM generate_series(CAST(@from AS bigint), CAST(@to AS bigint)) AS id) `

var (
	ofEvents = []string{
		`INSERT INTO stored_events (id, source, key, key_hash, type, version, entity, entity_key, received_at, correlation_id, labels, aliases, outcome)
		 SELECT id, 'shop', 'evt_' || id, sha256(convert_to('evt_' || id, 'UTF8')), 'order.confirmed', '', entity, entity_key, at, md5(id::text),
			jsonb_build_object('number', 'A-' || id, 'customer', 'Ana Muñoz', 'amount', '34.50', 'currency', 'EUR'), jsonb_build_array('A-' || id),
			CASE WHEN @state = 'dead' THEN 'dead' END FROM made`,
		`INSERT INTO event_bodies (event_id, content_type, body)
		 SELECT id, 'application/json', convert_to(format('{"id":"evt_%s","order":{"id":%1$s,"number":"A-%1$s"}}', id), 'UTF8') FROM made`,
		`INSERT INTO event_terms SELECT id, ARRAY(SELECT abs(hashint8extended(id, n) / 2) FROM generate_series(1, 5) AS n) FROM made`,
		`INSERT INTO stored_records (source, key_hash, fingerprint, event_id, repeats, created_at)
		 SELECT 'shop', sha256(convert_to('evt_' || id, 'UTF8')), sha256(''), id, 0, at FROM made`,
		`INSERT INTO deliveries (id, event_id, flow, entity_key, sequence, state, step, system, wait, due_at, attempts, undoing, forced, created_at, finished_at)
		 SELECT id, id, @flow, entity_key, NULL, @state, 'create', @system, '', at, (@state <> 'waiting')::int, false, false, at,
			CASE WHEN @state <> 'waiting' THEN at END FROM made`,
	}
	ofWaiting = []string{`INSERT INTO lanes (system, entity_key, due_at) SELECT @system, entity_key, at FROM made`}
	ofEnded   = []string{
		`INSERT INTO steps (id, delivery_id, name, item, undo, replaced, system, writes, state, cause, key, request, tries, looks, stale_token, reference, created_at, finished_at)
		 SELECT id, id, 'create', 0, false, false, @system, true, CASE WHEN @state = 'done' THEN 'done' ELSE 'failed' END, '',
			lpad(to_hex(id), 32, '0')::uuid, '{"method": "POST", "target": "/orders"}', 1, 0, 0, '', at, at FROM made`,
		`INSERT INTO attempts (id, step_id, system, purpose, started_at, deadline, finished_at, meaning, status)
		 SELECT id, id, @system, 'send', at, at, at, CASE WHEN @state = 'done' THEN 'done' ELSE 'refused' END, 200 FROM made`,
		`INSERT INTO tallies SELECT date_trunc(CASE WHEN at < now() - interval '2 hours' THEN 'hour' ELSE 'minute' END, at), kind, subject, 0, count(*), count(*)
		 FROM made, (VALUES ('accepted', 'shop'), ('attempted', 'erp'), ('delivered', 'erp')) AS kinds(kind, subject) GROUP BY 1, 2, 3 ON CONFLICT DO NOTHING`,
	}
	ofDead = []string{
		`INSERT INTO dead_letters (event_id, delivery_id, step_id, source, flow, step, system, entity, entity_key, cause, reason, in_doubt, state, owner, created_at)
		 SELECT id, id, id, 'shop', @flow, 'create', @system, entity, entity_key, (ARRAY['refused', 'retries_exhausted', 'unauthorized'])[1 + id % 3],
			jsonb_build_object('code', 'system_refused', 'args', jsonb_build_object('status', '422', 'detail', 'reason ' || id % 7)),
			false, 'open', 'ops@example.com', at FROM made`,
	}
)

// fill adds events on two connections. The process must not be delivering meanwhile.
func (s *site) fill(f filling) {
	statements := append([]string{}, ofEvents...)
	switch f.state {
	case "waiting":
		statements = append(statements, ofWaiting...)
	case "dead":
		statements = append(append(statements, ofEnded...), ofDead...)
	default:
		statements = append(statements, ofEnded...)
	}
	var before int64
	must(s.db.Raw(`SELECT GREATEST(nextval('events_id_seq'), nextval('call_ids'), nextval('deliveries_id_seq'), ?)`, s.orders).Scan(&before).Error)
	last := before + int64(f.count)
	starts := make(chan int64)
	var fillers sync.WaitGroup
	for range 2 {
		fillers.Go(func() {
			for from := range starts {
				for _, statement := range statements {
					s.exec(made+statement, map[string]any{
						"from": from, "to": min(from+fillBatch-1, last), "last": last, "count": f.count,
						"ago": f.ago, "spread": f.spread, "flow": f.flow, "system": f.system, "state": f.state,
					})
				}
			}
		})
	}
	for from := before + 1; from <= last; from += fillBatch {
		starts <- from
	}
	close(starts)
	fillers.Wait()
	s.orders = last
	s.exec(`SELECT setval('events_id_seq', @last), setval('call_ids', @last), setval('deliveries_id_seq', @last)`, map[string]any{"last": last})
	s.exec(`VACUUM ANALYZE`)
	s.exec(`CHECKPOINT`)
}

// makeFindable gives one made-up event the true term of a text.
func (s *site) makeFindable(event int64, text string) {
	s.exec(`UPDATE event_terms SET terms = terms || ?::bigint WHERE event_id = ?`, check(secret.FromDir(s.dir)).Term(text), event)
}
