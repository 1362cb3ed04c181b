package operators

import (
	"flag"
	"net/http"
	"sync"
	"testing"
	"time"

	. "relevo/test/apptest"
)

// The default outlasts the tries that a fault of the work itself would get.
var full = flag.Duration("full", 2*time.Second, "how long the disk stays full")

// fullDisk has tables refuse writes while disk.is_full has a row, with the error that PostgreSQL gives when it
// can't extend a file.
const fullDisk = `
	CREATE SCHEMA disk;
	CREATE TABLE disk.is_full ();
	CREATE FUNCTION disk.extend() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
		IF EXISTS (SELECT FROM disk.is_full) THEN
			RAISE 'could not extend file: No space left on device' USING ERRCODE = '53100';
		END IF;
		RETURN NULL;
	END $$`

func TestAFullDiskLosesNothingAndDoubtsNothing(t *testing.T) {
	t.Parallel()
	for name, tables := range map[string]string{
		"every write fails":         ".",
		"only the tables that grow": "^(stored_.*|event_.*|deliveries|steps|attempts)$",
	} {
		t.Run(name, func(t *testing.T) { fillDisk(newSite(t), tables) })
	}
}

func fillDisk(s *site, tables string) {
	const inFlight, accepted, all = 16, 30, 40
	s.Exec(fullDisk)
	var triggers string
	s.Must(s.DB.Raw(`SELECT string_agg('CREATE TRIGGER disk BEFORE INSERT OR UPDATE ON ' || tablename || ' EXECUTE FUNCTION disk.extend()', ';')
		FROM pg_tables WHERE schemaname = 'public' AND tablename ~ ?`, tables).Scan(&triggers).Error)
	s.Exec(triggers)
	s.AddAdmin()
	node := s.Serve()

	// The answers to the calls in flight come when there is no room to record them.
	filled := make(chan struct{})
	answer := sync.OnceFunc(func() { close(filled) })
	defer answer()
	s.erp.Answer(func(Call) Reply { <-filled; return Reply{} })
	send(node, 1, accepted)
	s.erp.AwaitCalls(inFlight)
	s.Exec(`INSERT INTO disk.is_full DEFAULT VALUES`)
	answer()
	for order := accepted + 1; order <= all; order++ {
		refused := node.Post(Order("created", order, 1))
		Equal(s.T, "the answer to a webhook", refused.Status, http.StatusServiceUnavailable)
		Equal(s.T, "it asks for a retry", refused.Header.Get("Retry-After") != "", true)
	}
	node.AwaitPrinted("No space left on device")
	time.Sleep(*full)
	Equal(s.T, "calls while nothing could be written down", len(s.erp.Calls("")), inFlight)
	Contains(s.T, "the API meanwhile", node.API("GET /events", ""), "order:1")

	s.Exec(`DELETE FROM disk.is_full`)
	send(node, accepted+1, all)
	s.holdsEachOnce(node, all)
	Equal(s.T, "the node's rows of witnesses are few", s.Count("witnesses") < 16, true)
}
