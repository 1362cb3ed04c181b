package main

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"relevo/internal/db/postgres"
)

// floor is what the same PostgreSQL can do at all: 64 clients, each committing one
// 2 KB row under a unique key.
func (b *bench) floor() (perSecond float64) {
	address, drop := b.newDatabase()
	defer drop()
	db := check(postgres.Open(b, address, 1))
	must(db.Exec(`CREATE TABLE rows (key uuid PRIMARY KEY, body bytea NOT NULL)`).Error)
	postgres.Close(db)

	body := make([]byte, orderSize)
	_, _ = rand.Read(body)
	dir := check(os.MkdirTemp(b.dir, "floor"))
	must(os.WriteFile(filepath.Join(dir, "script"), fmt.Appendf(nil, `INSERT INTO rows VALUES (gen_random_uuid(), '\x%x');`, body), 0o600))
	parsed := check(url.Parse(address))
	args := []string{
		"--no-vacuum", "--client=64", "--jobs=2", "--protocol=prepared", "--file=script", fmt.Sprint("--time=", int(sample.Seconds())),
		"--host=" + parsed.Query().Get("host"), "--username=" + parsed.Query().Get("user"),
	}
	pgbench := exec.CommandContext(b, "pgbench", append(args, strings.TrimPrefix(parsed.Path, "/"))...)
	pgbench.Dir = dir
	printed, err := pgbench.CombinedOutput()
	if err != nil {
		panic(fmt.Sprintf("pgbench: %v\n%s", err, printed))
	}
	return check(strconv.ParseFloat(regexp.MustCompile(`tps = ([\d.]+)`).FindStringSubmatch(string(printed))[1], 64))
}
