package app_test

import (
	"log/slog"
	"strings"
	"testing"

	"relevo/internal/db/postgres"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

// releasedSchema had no job for each piece of work.
const releasedSchema = 7

func TestWorkThatTheReleasedVersionLeftUnfinishedGoesOn(t *testing.T) {
	r := New(t)
	r.URL = pgtest.EmptyURL(t)
	r.DB = pgtest.Open(t, r.URL)
	r.Must(postgres.MigrateTo(t.Context(), r.DB, releasedSchema, slog.Default()))
	r.Exec(`
		INSERT INTO river_job (kind, args, max_attempts) VALUES ('task', '{"task": "runs"}', 1);
		INSERT INTO notifications (channel, news, owner, due_at) VALUES ('webhook', 'firing', 'owed', now()), ('webhook', 'firing', 'given up', NULL);
		INSERT INTO bulk_actions VALUES (DEFAULT, 'replay', 'running', 'ana', '', '', 10, 1, 0, 0, 0, 0, now(), now());
		INSERT INTO bulk_items VALUES (1, 99);
		INSERT INTO runs VALUES (DEFAULT, 'orders', 'window', now() - interval '1 day', now(), '', NULL, '', 'running', NULL, 'copy', '{}', '{}',
			false, 0, 0, 0, 0, 0, 0, gen_random_uuid(), now() + interval '15 seconds', now())`)
	erp, hook := r.System("ERP", Always(JSON(`{"items": []}`))), r.System("HOOK", nil)
	r.Start(toERP + `
alerts: {webhook: '${HOOK}'}
reconciliations:
  orders:
    truth: {system: erp, list: {path: /a, items: '.items[]'}, get: {path: '/a/\($key)', found: .}, key: .id, fields: {total: .total}}
    copy: {system: erp, list: {path: /b, items: '.items[]'}, get: {path: '/b/\($key)', found: .}, key: .id, fields: {total: .total}}
`)
	r.Await("all of it to end", func() bool {
		return r.Count("runs WHERE state = 'complete' AND tidied")+r.Count("bulk_actions WHERE state = 'done'") == 2 && r.Count("notifications WHERE pending") == 0
	})
	Equal(t, "calls to the ERP", len(erp.Calls("GET /b"))+10*len(erp.Calls("GET /a")), 1)
	Equal(t, "notifications sent", len(hook.Calls("")), 1)
	Contains(t, "the notification", hook.Bodies(), `"owner":"owed"`)
	Equal(t, "errors were logged", strings.Contains(r.Logs(), `"level":"ERROR"`), false)
}
