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
// 2 KB row under a unique key. With a rate it also gives its p95, in milliseconds.
func (b *bench) floor(rate int) (perSecond, p95 float64) {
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
	if rate > 0 {
		args = append(args, fmt.Sprint("--rate=", rate), "--log")
	}
	pgbench := exec.CommandContext(b, "pgbench", append(args, strings.TrimPrefix(parsed.Path, "/"))...)
	pgbench.Dir = dir
	printed, err := pgbench.CombinedOutput()
	if err != nil {
		panic(fmt.Sprintf("pgbench: %v\n%s", err, printed))
	}
	perSecond = check(strconv.ParseFloat(regexp.MustCompile(`tps = ([\d.]+)`).FindStringSubmatch(string(printed))[1], 64))

	var latencies []float64
	for _, name := range check(filepath.Glob(filepath.Join(dir, "pgbench_log*"))) {
		for line := range strings.Lines(string(check(os.ReadFile(name)))) {
			// From when it was sent: the lag of pgbench's own schedule is left out, as it is for Relevo.
			fields := strings.Fields(line)
			latencies = append(latencies, (check(strconv.ParseFloat(fields[2], 64))-check(strconv.ParseFloat(fields[6], 64)))/1000)
		}
	}
	return perSecond, percentile(latencies, 0.95)
}
