package apptest

import (
	"strings"

	"gorm.io/gorm"
)

// Snapshot copies the database. The function that it gives takes the database back to
// that copy under the running nodes, as the promotion of a replica that was behind would.
func (r *Rig) Snapshot() (rewind func()) {
	r.T.Helper()
	var tables []string
	r.Must(r.DB.Raw(`SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^(river|goose)'`).Scan(&tables).Error)
	everyTable := func(first string, statement func(table string) string) {
		r.Await("the tables to be free", func() bool { // a node's transaction may win a deadlock
			return r.DB.Transaction(func(tx *gorm.DB) error {
				script := []string{first}
				for _, table := range tables {
					script = append(script, statement(table))
				}
				return tx.Exec(strings.Join(script, "")).Error
			}) == nil
		})
	}
	everyTable(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; CREATE SCHEMA past;`, func(table string) string {
		return `CREATE TABLE past.` + table + ` AS TABLE public.` + table + `;`
	})
	return func() {
		everyTable(`SET LOCAL session_replication_role = replica; SET LOCAL lock_timeout = '200ms';`, func(table string) string {
			return `LOCK public.` + table + `; DELETE FROM public.` + table + `;
				INSERT INTO public.` + table + ` OVERRIDING SYSTEM VALUE TABLE past.` + table + `;`
		})
	}
}
