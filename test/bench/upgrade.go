package main

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// copyEvent multiplies the rows that the release has written for one event. Each table's statement
// names the columns that differ between the copies; n is the copy's number, and digest a hash of it.
var copyEvent = [][2]string{
	{"events", `id = n, key = 'evt_' || n || ':' || md5(n::text), key_hash = digest, entity = 'order:' || n, entity_key = md5(digest)::uuid`},
	{"event_bodies", `event_id = n, body = '{}'::bytea`},
	{"event_terms", `event_id = n, terms = ARRAY[hashint8(n)]`},
	{"idempotency_records", `key_hash = digest, event_id = n`},
	{"deliveries", `id = n, event_id = n, entity_key = md5(digest)::uuid, sequence = n`},
	{"steps", `id = n, delivery_id = n, key = md5(digest)::uuid, once_hash = digest`},
	{"attempts", `id = n, step_id = n`},
	{"onces", `hash = digest, step_id = n, event_id = n`},
	{"marks", `entity_key = md5(digest)::uuid, arrival = n, written_by = n`},
	{"finished_flows", `entity_key = md5(digest)::uuid`},
}

// upgrade gives the migration the most to do: each event has an entity of its own, a key like
// WooCommerce's, a group's mark and a once value. Bodies are left small, since it reads none.
func upgrade(b *bench) {
	s := b.open(b.released(), strings.Replace(settings, "types: [order.confirmed]", "types: [order.confirmed]\n    group: order", 1), 0)
	defer s.close()
	s.send(&load{length: time.Minute, requests: 1})
	s.await(func() bool { return s.count("events WHERE state = 'done'") == 1 })
	s.stop()
	for _, table := range copyEvent {
		s.copyRow(table[0], table[1])
	}
	s.exec(`SELECT setval(name, 100 + ?) FROM unnest('{events_id_seq, deliveries_id_seq, call_ids}'::regclass[]) AS name`, *backlog)
	s.exec(`VACUUM ANALYZE`)
	s.exec(`CHECKPOINT`)

	s.product = b.current
	began := time.Now()
	s.start()
	took := time.Since(began)
	logs := string(check(os.ReadFile(filepath.Join(s.dir, "relevo.log"))))
	report("from the start to serving", "%.1f s for %d events, of which %d are done", took.Seconds(), s.count("events"), s.count("events WHERE state = 'done'"))
	report("lines of progress in the log", "%d", strings.Count(logs, "still migrating"))
}

func (s *site) copyRow(table, changes string) {
	if s.count(table) != 1 {
		panic("the release has not left one row in " + table)
	}
	fields := strings.NewReplacer(" = ", "', ", ", ", ", '").Replace(changes)
	s.exec(`INSERT INTO `+table+` SELECT copy.* FROM `+table+` AS original, (
			SELECT n, sha256(int8send(n)) AS digest FROM generate_series(101, 99 + CAST(? AS bigint)) AS n) AS numbers,
		jsonb_populate_record(original, jsonb_build_object('`+fields+`)) AS copy`, *backlog)
}
