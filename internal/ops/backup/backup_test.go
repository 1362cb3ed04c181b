package backup_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/queue"
	"relevo/internal/ops/backup"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// The ERP can be searched. The CRM only honours keys.
const shop = Shop + `
systems:
  erp: {url: '${ERP}', timeout: 3s, settle: 0s, concurrency: 2, retry: {first: 10ms, budget: 1000%}}
  crm: {url: '${CRM}', timeout: 3s, settle: 0s, idempotency: {kept: 1h}, retry: {first: 10ms, max: 10ms}, breaker: {failures: 1000}}
flows:
  orders:
    source: shop
    types: [created]
    steps:
      - {name: order, system: erp, path: '/orders/\(.order.id)', once: 'order:\(.order.id)', lookup: {path: '/orders/\(.order.id)', found: .}}
      - {name: invoice, system: erp, path: '/invoices/\(.order.id)', lookup: {path: '/invoices/\(.order.id)', found: .}}
  sales: {source: shop, types: [sold], steps: [{name: sale, system: crm, path: '/sales/\(.order.id)'}]}
`

// books is a system that makes a record for each POST with a new key, and so would double one.
type books struct {
	mu   sync.Mutex
	made map[string]int
	keys map[string]bool
}

func (b *books) answer(honoursKeys bool) func(Call) Reply {
	return func(c Call) Reply {
		b.mu.Lock()
		defer b.mu.Unlock()
		if c.Method == "POST" && (!honoursKeys || !b.keys[c.Key()]) {
			b.made[c.URL.Path]++
			b.keys[c.Key()] = true
		}
		if b.made[c.URL.Path] == 0 {
			return Reply{Status: 404, Body: `{"error": "no such order"}`}
		}
		return JSON(`{"id": 1}`)
	}
}

func (b *books) hasEachOnce(t *testing.T, records int) {
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	for path, times := range b.made {
		Equal(t, "times that "+path+" was made", times, 1)
	}
	Equal(t, "records", len(b.made), records)
}

type world struct {
	*Rig
	*books
	crm  *System
	file string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{Rig: New(t), books: &books{made: map[string]int{}, keys: map[string]bool{}}, file: filepath.Join(t.TempDir(), "backup.zip")}
	w.Lease = 2 * time.Second
	w.System("ERP", w.answer(false))
	w.crm = w.System("CRM", w.answer(true))
	w.Start(shop)
	w.Token(models.Admin) // so that the backup has them
	w.Token(models.Manager)
	w.Token(models.Support)
	return w
}

func (w *world) backUp() { w.Must(backup.WriteFile(w.T.Context(), w.DB, w.file, "")) }

func (w *world) restoreInto(url string) (*gorm.DB, error) {
	db, err := postgres.Open(w.T.Context(), url, 4)
	w.Must(err)
	w.T.Cleanup(func() { postgres.Close(db) })
	archive, err := backup.Open(w.file)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	return db, archive.Restore(w.T.Context(), db, func(tx *gorm.DB) error {
		_, err := queue.OpenGap(tx, models.Actor{Name: "test", Role: models.Admin}, nil, time.Now(), "restored")
		return err
	})
}

// restore loses the database, and goes on from the backup.
func (w *world) restore() {
	w.T.Helper()
	w.Must(w.Node.Stop())
	w.URL, w.Node = pgtest.EmptyURL(w.T), nil
	db, err := w.restoreInto(w.URL)
	w.Must(err)
	w.DB = db
	w.Exec("UPDATE gaps SET stopped_at = now()")
	w.Start(shop)
	Equal(w.T, "paused systems", w.Count("pauses WHERE kind = 'system'"), 2)
}

func (w *world) resume() {
	w.API(models.Admin, "POST /systems/erp/resume", "")
	w.API(models.Admin, "POST /systems/crm/resume", "")
}

func TestABackupUnderTrafficRestoresAndDoublesNothing(t *testing.T) {
	w := newWorld(t)
	const orders = 40
	var traffic sync.WaitGroup
	traffic.Go(func() {
		for order := range orders {
			w.Post("shop", Order("created", order, 1))
		}
	})
	w.Await("some deliveries", func() bool { return w.Count("steps WHERE state = 'done'") > 0 })
	w.backUp()
	traffic.Wait()
	w.Settle()
	w.API(models.Admin, "POST /systems/erp/pause", "")
	lost := w.Send(Order("created", orders, 1)) // accepted, and then lost before it was sent

	w.restore()
	Equal(t, "the backup has unfinished work", w.Count("deliveries WHERE state IN ('waiting', 'running')") > 0, true)
	for order := range orders + 1 { // the shop sends everything again
		answer := w.Post("shop", Order("created", order, 1))
		Equal(t, "a lost id is used again", answer.Events[0].ID == lost, false)
	}
	w.resume()
	w.Settle()
	w.Ends(w.Send(Order("created", 100, 1)), models.Done)
	w.hasEachOnce(t, 2*(orders+2))
	Equal(t, "events that are not done", w.Count("events WHERE state <> 'done'"), 0)
}

func TestAfterARestoreOnlyAKeyThatWasInUseProtects(t *testing.T) {
	w := newWorld(t)
	w.crm.Answer(func(c Call) Reply { return Reply{Status: map[string]int{"/sales/1": 500, "/sales/2": 422}[c.URL.Path]} })
	keyed := w.Send(Order("sold", 1, 1))
	letter := w.Parks(w.Send(Order("sold", 2, 1)), models.Refused)
	w.Await("a first attempt", func() bool { return w.Delivery(keyed).Attempts > 0 })
	w.API(models.Admin, "POST /systems/crm/pause", "")
	unkeyed := w.Send(Order("sold", 3, 1))
	w.backUp()

	w.crm.Answer(w.answer(true))
	w.resume()
	w.Replay(letter)
	w.Send(Order("sold", 4, 1))
	w.Settle()
	w.restore()
	w.resume()

	w.Ends(keyed, models.Done)
	forgotten := w.Parks(unkeyed, models.OutcomeUnknown)
	Equal(t, "its reason", forgotten.Reason.Code, models.Forgotten)
	w.Act(models.Support, forgotten, "replay", "", 409)
	w.Replay(letter)
	w.Parks(letter.EventID.String(), models.OutcomeUnknown)

	// Sent again after the resume, it is known by its time. One that never went is sent on a manager's word.
	dated := func(order int, at time.Time) string {
		return w.Send(strings.Replace(Order("sold", order, 1), "{", fmt.Sprintf(`{"occurred_at": %q, `, at.Format(time.RFC3339)), 1))
	}
	w.Parks(dated(4, time.Now().Add(-time.Hour)), models.OutcomeUnknown)
	never := dated(5, time.Now().Add(-time.Hour))
	w.Act(models.Manager, w.Parks(never, models.OutcomeUnknown), "replay", `{"reason": "not there", "not_applied": true}`, 200)
	w.Ends(never, models.Done)
	w.Ends(dated(6, time.Now().Add(time.Minute)), models.Done)
	w.hasEachOnce(t, 6)
}

func TestARestoreOverwritesNothingAndTakesNoDamagedFile(t *testing.T) {
	w := newWorld(t)
	w.Ends(w.Send(Order("created", 1, 1)), models.Done)
	w.backUp()
	_, err := w.restoreInto(w.URL)
	Equal(t, "into a database in use", errors.Is(err, backup.ErrNotEmpty), true)

	whole, err := os.ReadFile(w.file)
	w.Must(err)
	damaged := []byte(string(whole))
	damaged[strings.Index(string(whole), "steps.copy")+30] ^= 0xff
	empty := pgtest.EmptyURL(t)
	for _, content := range [][]byte{whole[:len(whole)/2], damaged} {
		w.Must(os.WriteFile(w.file, content, 0o600))
		_, err := w.restoreInto(empty)
		Equal(t, "a damaged file is refused", err != nil, true)
	}
	w.Must(os.WriteFile(w.file, whole, 0o600))
	_, err = w.restoreInto(empty)
	w.Must(err)
}
