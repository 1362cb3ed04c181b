package upgrade

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	. "relevo/test/apptest"
	"relevo/test/clitest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func TestTheReleasesDatabaseIsMigratedAndItsWorkFinished(t *testing.T) {
	w := leaveWork(t)
	w.old.Kill()
	release := w.Binary

	w.UseThisCode()
	node := w.Serve()
	w.showsTheSame(node)
	w.finish(node)

	w.Binary = release
	Contains(t, "the release's refusal", w.Begin("serve").End(1), "upgraded by a newer Relevo")
}

func TestTheReleasesBackupIsRestoredAndItsWorkFinished(t *testing.T) {
	w := leaveWork(t)
	w.Run("backup release.zip")
	w.old.Kill()

	w.UseThisCode()
	w.UseEmptyDatabase()
	Contains(t, "the restore", w.Run("restore release.zip"), "Paused: bank, crm, erp, mail.")
	w.Env["TIMEOUT"] = "3s" // a forgotten call may have lasted so long, which its lookup waits for
	node := w.Serve()
	w.showsTheSame(node)
	w.finish(node)
	Equal(t, "a write that may have been forgotten is looked up", len(w.books.Calls(fmt.Sprint("GET /customers/", waiting))) > 0, true)
	Equal(t, "events whose ids pass over the lost ones", w.Count("events WHERE id > 1000000"), 2)
}

func TestAKilledMigrationChangesNothingAndASecondWorks(t *testing.T) {
	w := leaveWork(t)
	w.old.Kill()
	release := w.Binary

	// The last thing that a migration does is to note its version.
	w.UseThisCode()
	migration, unlock := w.BeginUpTo("goose_db_version IN SHARE MODE", "serve")
	second := w.Begin("serve")
	migration.AwaitPrinted("still migrating the database")
	second.AwaitPrinted("waiting for another process")
	second.Kill()
	migration.Kill()
	unlock()

	w.Binary = release
	old := w.Serve()
	w.showsTheSame(old)
	old.Kill()
	w.UseThisCode()
	w.finish(w.Serve())
}

func TestANodeOfTheReleaseCanDoNothingAfterTheMigration(t *testing.T) {
	w := leaveWork(t)
	payments := w.payUntilRefused()
	w.Await("some payments", func() bool { return len(w.books.Calls("POST /payments")) > 20 })
	w.UseThisCode()
	w.Run("token create admin@example.com") // it migrates, and does no work
	paid := payments()

	// Nothing else holds the old node back now.
	const state = `SELECT concat((SELECT json_agg(lanes ORDER BY entity_key, system) FROM lanes WHERE system <> 'bank' AND due_at <= now()),
		(SELECT done + skipped + failed FROM bulk_actions))`
	w.books.fail(nil)
	w.passTime()
	calls, before := len(w.books.Calls("")), pgtest.Value(t, w.DB, state)
	w.Exec(`DELETE FROM pauses`)
	Equal(t, "its answer to a webhook", w.old.Post(Order("created", 99, 1)).Status, http.StatusServiceUnavailable)
	w.old.AwaitPrinted(`could not claim work for erp","error":"ERROR: column`)
	w.old.AwaitPrinted(`could not claim work for crm","error":"ERROR: column`)
	w.old.AwaitPrinted(`"task":"bulk-actions","error":"ERROR: column`)
	Equal(t, "calls", len(w.books.Calls("")), calls)
	Equal(t, "the lanes and the bulk action", pgtest.Value(t, w.DB, state), before)

	w.finish(w.Serve(), paid...)
}

// payUntilRefused keeps the old node busy, so that the migration has to get its locks from under it.
// The function that it gives waits for the refusals, and lists the records of what was accepted.
func (w *work) payUntilRefused() (accepted func() []string) {
	var (
		senders sync.WaitGroup
		last    atomic.Int64
		mu      sync.Mutex
		records []string
	)
	w.T.Cleanup(senders.Wait)
	for range 4 {
		senders.Go(func() {
			for order := 100 + last.Add(1); order < 5000 && w.old.Post(Order("paid", int(order), 1)).Status == http.StatusOK; order = 100 + last.Add(1) {
				mu.Lock()
				records = append(records, fmt.Sprint("/payments/", order))
				mu.Unlock()
			}
		})
	}
	return func() []string {
		senders.Wait()
		return records
	}
}
