package main

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// copyEvent multiplies the rows that the release has written for one event. Each table's statement
// names the columns that differ between the copies; n is the copy's number, and n_hash a hash of it.
var copyEvent = [][2]string{
	{"events", `id = n, key = 'evt_' || n || ':' || md5(n::text), key_hash = n_hash, entity = 'order:' || n, entity_key = md5(n_hash)::uuid`},
	{"event_bodies", `event_id = n, body = '{}'::bytea`},
	{"event_terms", `event_id = n, terms = ARRAY[hashint8(n)]`},
	{"idempotency_records", `key_hash = n_hash, event_id = n`},
	{"deliveries", `id = n, event_id = n, entity_key = md5(n_hash)::uuid, sequence = n`},
	{"steps", `id = n, delivery_id = n, key = md5(n_hash)::uuid, once_hash = n_hash`},
	{"attempts", `id = n, step_id = n`},
	{"onces", `hash = n_hash, step_id = n, event_id = n`},
	{"marks", `entity_key = md5(n_hash)::uuid, arrival = n, written_by = n`},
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
	const logged = `SELECT pg_current_wal_lsn() - '0/0'`
	var size, before, after float64
	must(s.db.Raw(logged+`, pg_database_size(current_database())`).Row().Scan(&before, &size))
	began := time.Now()
	s.start()
	took := time.Since(began)
	must(s.db.Raw(logged).Row().Scan(&after))
	logs := string(check(os.ReadFile(filepath.Join(s.dir, "relevo.log"))))
	report("from the start to serving", "%.1f s for %d events, of which %d are done", took.Seconds(), s.count("events"), s.count("events WHERE state = 'done'"))
	report("written meanwhile", "%.0f MB, in a database of %.0f MB", (after-before)/1e6, size/1e6)
	report("lines of progress in the log", "%d", strings.Count(logs, "still migrating"))
}

func (s *site) copyRow(table, changes string) {
	if s.count(table) != 1 {
		panic("the release has not left one row in " + table)
	}
	fields := strings.NewReplacer(" = ", "', ", ", ", ", '").Replace(changes)
	s.exec(`INSERT INTO `+table+` SELECT copy.* FROM `+table+` AS original, (
			SELECT n, sha256(int8send(n)) AS n_hash FROM generate_series(101, 99 + CAST(? AS bigint)) AS n) AS numbers,
		jsonb_populate_record(original, jsonb_build_object('`+fields+`)) AS copy`, *backlog)
}
