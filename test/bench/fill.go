package main

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"relevo/internal/access/secret"
	"relevo/internal/gateway/register"
	"relevo/models"
)

const fillBatch = 100_000

// filling is made-up events in the product's own shape, with small bodies.
type filling struct {
	count       int
	perEntity   int // events; by default one
	flow        string
	system      string
	state       string // of their deliveries: waiting, done or dead
	ago, spread string // intervals: they arrive over spread, which ends so long ago
}

// The statements run in this order on each batch of `made`.
const made = `WITH made AS (
	SELECT id, n, 'order:' || n AS entity, encode(substr(sha256(convert_to('order:' || n, 'UTF8')), 1, 16), 'hex')::uuid AS entity_key,
		now() - CAST(@ago AS interval) - CAST(@spread AS interval) * ((@last - id)::float / @count) AS at
	FROM generate_series(CAST(@from AS bigint), CAST(@to AS bigint)) AS id, LATERAL (SELECT id - (id - @first) % @each) AS first(n)) `

// Customers have one of a few given names, and one of many surnames, of which the first are much the commonest.
const givenNames, surnames = 20, 2000

// entitiesMade are all paid. One in ten has yet to be shipped, one in a hundred is cancelled and one in a thousand refunded.
const entitiesMade = `, fresh AS (
	SELECT *, ARRAY[n::text, 'a' || n, (CAST(@given AS text[]))[given], (CAST(@surnames AS text[]))[surname]] AS words,
		array_remove(ARRAY['paid', CASE WHEN n / @each % 10 > 0 THEN 'shipped' END, CASE WHEN n / @each % 100 = 1 THEN 'cancelled' END,
			CASE WHEN n / @each % 1000 = 2 THEN 'refunded' END], NULL) AS reached
	FROM made, LATERAL (SELECT 1 + abs(hashint8(n) % 20), 1 + floor(2000 * (abs(hashint8(-n) % 9973) / 9973.0) ^ 2.5)::int) AS name(given, surname)
	WHERE id = n) `

var (
	ofEvents = []string{
		`INSERT INTO stored_events (id, source, key, key_hash, type, version, entity, entity_key, received_at, correlation_id, labels, aliases, outcome)
		 SELECT id, 'shop', 'evt_' || id, sha256(convert_to('evt_' || id, 'UTF8')), 'order.confirmed', '', entity, entity_key, at, md5(id::text),
			jsonb_build_object('number', 'A-' || n, 'customer', 'Ana Muñoz', 'amount', '34.50', 'currency', 'EUR'), jsonb_build_array('A-' || n),
			CASE WHEN @state = 'dead' THEN 'dead' END FROM made`,
		`INSERT INTO event_bodies (event_id, content_type, body)
		 SELECT id, 'application/json', convert_to(format('{"id":"evt_%s","order":{"id":%1$s,"number":"A-%1$s"}}', id), 'UTF8') FROM made`,
		`INSERT INTO event_terms SELECT id, ARRAY(SELECT abs(hashint8extended(id, seed) / 2) FROM generate_series(1, 2) AS seed) FROM made`,
		`INSERT INTO stored_records (source, key_hash, fingerprint, event_id, repeats, created_at)
		 SELECT 'shop', sha256(convert_to('evt_' || id, 'UTF8')), sha256(''), id, 0, at FROM made`,
		`INSERT INTO deliveries (id, event_id, flow, entity_key, sequence, state, step, system, wait, due_at, attempts, undoing, forced, created_at, finished_at)
		 SELECT id, id, @flow, entity_key, NULL, @state, 'create', @system, '', at, (@state <> 'waiting')::int, false, false, at,
			CASE WHEN @state <> 'waiting' THEN at END FROM made`,
		entitiesMade + `, indexed AS (INSERT INTO entity_words SELECT unnest(words), n FROM fresh)
		 INSERT INTO entities (key, id, kind, name, sources, labels, milestones, reached, words, created_at, started_at)
		 SELECT entity_key, n, 'order', entity, '["shop"]',
			json_build_object('number', 'A-' || n, 'customer', translate('Given' || given || ' Surname' || surname, '0123456789', 'abcdefghij'),
				'amount', '34.50', 'currency', 'EUR'),
			(SELECT json_object_agg(name, json_build_object('reached', true, 'at', at)) FROM unnest(reached) AS name), reached, to_json(words), at, at FROM fresh`,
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
	ofDone = []string{
		`INSERT INTO marks (entity_key, system, flow, arrival, written_by, written_at) SELECT entity_key, @system, @flow, id, id, at FROM made WHERE id = n`,
		`INSERT INTO refs (entity_key, system, source, value, word, updated_at) SELECT entity_key, @system, 'shop', 'SO-' || n, 'so' || n, at FROM made WHERE id = n`,
	}
	ofDead = []string{
		`INSERT INTO dead_letters (event_id, delivery_id, step_id, source, flow, step, system, entity, entity_key, cause, reason, in_doubt, state, owner, told_to, created_at)
		 SELECT id, id, id, 'shop', @flow, 'create', @system, entity, entity_key, (ARRAY['refused', 'retries_exhausted', 'unauthorized'])[1 + id % 3],
			jsonb_build_object('code', 'system_refused', 'args', jsonb_build_object('status', '422', 'detail', 'reason ' || id % 7)),
			false, 'open', 'ops@example.com', 'ops@example.com', at FROM made`,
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
		statements = append(append(statements, ofEnded...), ofDone...)
	}
	var before int64
	must(s.db.Raw(`SELECT GREATEST(nextval('events_id_seq'), nextval('call_ids'), nextval('deliveries_id_seq'), ?)`, s.orders).Scan(&before).Error)
	last := before + int64(f.count)
	given, family := s.nameWords("Given", givenNames), s.nameWords("Surname", surnames)
	s.configure("SET full_page_writes = off") // the filling is not what is measured
	starts := make(chan int64)
	var fillers sync.WaitGroup
	for range 2 {
		fillers.Go(func() {
			for from := range starts {
				for _, statement := range statements {
					s.exec(made+statement, map[string]any{
						"from": from, "to": min(from+fillBatch-1, last), "last": last, "count": f.count,
						"first": before + 1, "each": max(f.perEntity, 1), "given": models.Array(given), "surnames": models.Array(family),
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
	s.configure("RESET full_page_writes")
	s.exec(`CHECKPOINT`)
}

func (s *site) configure(setting string) {
	s.exec("ALTER SYSTEM " + setting)
	s.exec("SELECT pg_reload_conf()")
}

// lettered spells a number in letters, so that it can be part of a name.
func lettered(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(n))
}

// nameWords gives the true words of some numbered names.
func (s *site) nameWords(name string, count int) (words []string) {
	key := check(secret.FromDir(s.dir))
	for n := range count {
		words = append(words, register.WholeWord(key, name+lettered(n+1)))
	}
	return words
}

// makeFindable gives one made-up event the true term of its key.
func (s *site) makeFindable(event int64) {
	s.exec(`UPDATE event_terms SET terms = terms || ?::bigint WHERE event_id = ?`, check(secret.FromDir(s.dir)).Term(fmt.Sprint("evt_", event)), event)
}
