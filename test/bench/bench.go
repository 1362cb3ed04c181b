package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/embedded"
	"relevo/internal/db/postgres"
	"relevo/test/released"
)

const (
	signing  = "the benchmark's secret"
	email    = "admin@example.com"
	password = "the benchmark's password"
)

const source = `
owner: ops@example.com
sources:
  shop:
    provider: hmac
    secrets: [{value: "the benchmark's secret"}]
    event:
      entity: order:\(.order.id)
      aliases: [.order.number]
      show: {number: .order.number, customer: .order.name, amount: .order.total, currency: .order.currency}
`

// Every setting is the default, but for concurrency.
const settings = source + `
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

// bench is the PostgreSQL that all measures share, and the programs to measure.
type bench struct {
	context.Context
	dir       string
	server    *embedded.Server
	admin     *gorm.DB
	databases int

	current        product
	released, peer func() product // built when they are first needed
}

type product struct{ name, binary string }

func (b *bench) build(name, folder string) product {
	p := product{name, filepath.Join(b.dir, filepath.Base(name))}
	build := exec.CommandContext(b, "go", "build", "-C", folder, "-o", p.binary, ".")
	build.Stderr = os.Stderr
	must(build.Run())
	return p
}

func newBench(ctx context.Context) *bench {
	b := &bench{Context: ctx, dir: check(os.MkdirTemp("", "relevo-bench-")), current: product{"Relevo", *binary}}
	if *binary == "" {
		b.current = b.build("Relevo", ".")
	}
	b.peer = sync.OnceValue(func() product { return b.build("DBOS", "test/bench/dbos") })
	b.released = sync.OnceValue(func() product { return product{"the release", check(released.Build(ctx, b.dir))} })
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
