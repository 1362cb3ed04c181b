package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/auth"
	"relevo/internal/db/embedded"
	"relevo/internal/db/postgres"
	"relevo/models"
)

const (
	signing  = "the benchmark's secret"
	email    = "admin@example.com"
	password = "the benchmark's password"
)

// Every setting is the default, but for concurrency.
const settings = `
owner: ops@example.com
sources:
  shop:
    provider: hmac
    secrets: [{value: "the benchmark's secret"}]
    event:
      entity: order:\(.order.id)
      aliases: [.order.number]
      show: {number: .order.number, customer: .order.name, amount: .order.total, currency: .order.currency}
systems:
  erp: {url: '${ERP}', concurrency: 256, idempotency: {kept: 24h}}
  stuck: {url: '${ERP}/never', idempotency: {kept: 24h}}
flows:
  orders:
    source: shop
    types: [order.confirmed]
    steps:
      - {name: create, system: erp, path: /orders, once: 'create-order:\(.order.id)'}
  stuck:
    source: shop
    types: [order.stuck]
    steps:
      - {name: create, system: stuck, path: /orders}
`

// bench is the PostgreSQL that all measures share.
type bench struct {
	context.Context
	dir       string
	server    *embedded.Server
	admin     *gorm.DB
	databases int
}

func newBench(ctx context.Context) *bench {
	b := &bench{Context: ctx, dir: check(os.MkdirTemp("", "relevo-bench-"))}
	if *binary == "" {
		*binary = filepath.Join(b.dir, "relevo")
		build := exec.CommandContext(ctx, "go", "build", "-o", *binary, ".")
		build.Stderr = os.Stderr
		must(build.Run())
	}
	b.server = check(embedded.Start(ctx, b.dir, slog.Default()))
	b.admin = check(postgres.Open(ctx, b.server.URL(), 2))
	return b
}

func (b *bench) close() {
	postgres.Close(b.admin)
	must(b.server.Stop())
	must(os.RemoveAll(b.dir))
}

// newDatabase gives the address of an empty database, and the way to drop it.
func (b *bench) newDatabase() (url string, drop func()) {
	b.databases++
	name := fmt.Sprint("bench_", b.databases)
	must(b.admin.Exec("CREATE DATABASE " + name + " TEMPLATE template0").Error)
	_, query, _ := strings.Cut(b.server.URL(), "?")
	return "postgres:///" + name + "?" + query, func() { must(b.admin.Exec("DROP DATABASE " + name + " WITH (FORCE)").Error) }
}

// site is a relevo process, with a database and a destination of its own.
type site struct {
	*bench
	url     string
	db      *gorm.DB
	erp     *destination
	process *exec.Cmd
	address string
	token   string
	orders  int64 // the last id that was sent
	drop    func()
}

func (b *bench) newSite(moreSettings string) *site {
	s := &site{bench: b, erp: newDestination(b)}
	s.url, s.drop = b.newDatabase()
	s.db = check(postgres.Open(b, s.url, 4))
	must(postgres.Migrate(b, s.db))
	admin := models.Actor{Name: email, Role: models.Admin}
	must(auth.AddUser(b, s.db, admin, email, password, admin.Role))
	s.token = check(auth.CreateToken(b, s.db, admin, email))
	must(os.WriteFile(filepath.Join(b.dir, "relevo.yaml"), []byte(settings+moreSettings), 0o600))
	s.start()
	return s
}

func (s *site) start() {
	s.process = exec.CommandContext(s, *binary, "serve", "--listen", "127.0.0.1:0", "--database-url", s.url, "--data-dir", s.dir)
	s.process.Dir, s.process.Env = s.dir, append(os.Environ(), "ERP="+s.erp.address)
	logs := check(os.Create(filepath.Join(s.dir, "relevo.log")))
	defer logs.Close()
	s.process.Stderr = logs
	lines := bufio.NewScanner(check(s.process.StdoutPipe()))
	must(s.process.Start())
	if !lines.Scan() {
		panic("relevo did not start: " + string(check(os.ReadFile(logs.Name()))))
	}
	s.address = regexp.MustCompile(`http://\S+`).FindString(lines.Text())
}

func (s *site) stop() {
	_ = s.process.Process.Signal(syscall.SIGKILL) // calls to the stuck system would never end
	_ = s.process.Wait()
}

func (s *site) close() {
	s.stop()
	s.erp.close()
	postgres.Close(s.db)
	s.drop()
}

func (s *site) exec(sql string, args ...any) { must(s.db.WithContext(s).Exec(sql, args...).Error) }

func (s *site) count(from string) (count int64) {
	must(s.db.WithContext(s).Raw("SELECT count(*) FROM " + from).Scan(&count).Error)
	return count
}

// api calls the API, which must agree.
func (s *site) api(route string) string {
	method, path, _ := strings.Cut(route, " ")
	request := check(http.NewRequestWithContext(s, method, s.address+"/api/v1"+path, nil))
	request.Header.Set("Authorization", "Bearer "+s.token)
	response := check(http.DefaultClient.Do(request)) //nolint:bodyclose // on the next line
	defer response.Body.Close()
	body := string(check(io.ReadAll(response.Body)))
	if response.StatusCode >= http.StatusMultipleChoices {
		panic(route + ": " + body)
	}
	return body
}

// memory reads a line of the process's status, such as VmRSS, in megabytes.
func (s *site) memory(line string) float64 {
	status := check(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid)))
	return check(strconv.ParseFloat(regexp.MustCompile(line + `:\s*(\d+)`).FindStringSubmatch(string(status))[1], 64)) * 1024 / 1e6
}

func (b *bench) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-b.Done():
		must(b.Err())
	}
}

// await gives up on what has not happened within ten minutes.
func (b *bench) await(done func() bool) {
	for giveUp := time.Now().Add(10 * time.Minute); !done(); b.sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			panic("gave up waiting")
		}
	}
}
