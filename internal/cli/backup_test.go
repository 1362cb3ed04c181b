package cli

import (
	"strings"
	"syscall"
	"testing"

	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestFromThePrivateDatabaseToAnExternalOne(t *testing.T) {
	f := newFolder(t)
	erp := f.System("ERP", nil)
	f.write("relevo.yaml", keyedERP)
	Contains(t, "with no database", f.run("backup none.zip", "", 1), "there is no database")
	server := f.start("serve")
	f.run("send shop -"+server.listen(), Order("created", 1, 1), 0)
	erp.AwaitCalls(1)
	Contains(t, "a backup while it runs", f.run("backup live.zip", "", 0), "with the secret key")
	Contains(t, "onto a file", f.run("backup live.zip", "", 1), "exists")
	f.Must(server.end(syscall.SIGTERM))
	f.run("backup last.zip", "", 0)

	external := " --database-url " + f.URL + " --data-dir elsewhere"
	Contains(t, "a move from a live backup", f.run("restore live.zip --move"+external, "", 1), "every node stopped")
	Contains(t, "another key", f.run("restore last.zip --secret-key another-key-altogether"+external, "", 1), "another secret key")
	f.run("restore last.zip --move"+external, "", 0)
	Equal(t, "the key", f.read("elsewhere/secret.key"), f.read("data/secret.key"))

	server = f.start("serve" + external)
	Contains(t, "a repeat", f.run("send shop -"+server.listen(), Order("created", 1, 1), 0), "duplicate")
	f.run("send shop -"+server.listen(), Order("created", 2, 1), 0)
	f.Settle()
	Equal(t, "calls", len(erp.Calls("")), 2)

	Contains(t, "an erasure", f.run("erase order:1 --reason asked"+external, "", 0), "1 event")
	f.write("relevo.yaml", strings.NewReplacer("erp: {", "sage: {was: erp, ", "system: erp", "system: sage").Replace(f.read("relevo.yaml")))
	Contains(t, "a failover", f.run("failover"+external, "", 0), "Paused: sage.")
	Contains(t, "a restore", f.run("restore live.zip --data-dir third --database-url "+pgtest.EmptyURL(t), "", 0), "Paused: sage.")
}

func TestAnOldBinaryRefusesANewerSchema(t *testing.T) {
	f := newFolder(t)
	f.System("ERP", nil)
	f.write("relevo.yaml", keyedERP)
	f.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
	printed := f.run("serve --database-url "+f.URL, "", 1)
	Contains(t, "the message", printed, "upgraded by a newer Relevo", "version 9999")
	Equal(t, "lines", strings.Count(printed, "\n"), 1)
}
