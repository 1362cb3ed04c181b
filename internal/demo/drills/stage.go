package drills

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/internal/demo/drill"
	"relevo/internal/demo/pretend"
)

const (
	patience     = time.Minute // for a whole drill, on a busy machine
	pollInterval = 50 * time.Millisecond
)

// stage is one drill's own shop, ERP, CRM, database and nodes.
type stage struct {
	ctx  context.Context
	shop *pretend.Shop
	erp  *pretend.ERP
	crm  *pretend.CRM
	db   *gorm.DB
	node *node // the one that the shop and the manager call

	token    string
	settings settings
	ambush   atomic.Pointer[func()] // see loseNextOrder
	closers  []func()

	report  drill.Report
	tell    func(drill.Report)
	trouble error
}

// play runs one drill from an empty stage.
func play(ctx context.Context, databases *databases, name, config string, tell func(drill.Report)) drill.Report {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("what it was waiting for did not happen in time"))
	defer cancel()
	s := &stage{ctx: ctx, report: drill.Report{Name: name, State: drill.Running}, tell: tell}
	began, ended := time.Now(), make(chan struct{})
	tell(s.report)
	go func() { // of its own, for must to end
		defer close(ended)
		s.build(databases, config)
		stories[name](s)
	}()
	<-ended
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
	s.report.Took = time.Since(began)
	s.report.End(s.trouble)
	tell(s.report)
	return s.report
}

// must ends the drill on an error, as t.Fatal ends a test.
func (s *stage) must(err error) {
	if err == nil {
		return
	}
	if s.trouble = err; s.ctx.Err() != nil {
		s.trouble = context.Cause(s.ctx)
	}
	runtime.Goexit()
}

func (s *stage) build(databases *databases, config string) {
	address, err := databases.fresh(s.ctx)
	s.must(err)
	db, err := postgres.Open(s.ctx, address, 1)
	s.must(err)
	s.db, s.token = db.WithContext(s.ctx), databases.token
	s.closers = append(s.closers, func() { postgres.Close(db) })

	secret := rand.Text() + rand.Text()
	s.shop = pretend.NewShop(pretend.ShopOptions{Seed: 1, Secret: secret, Token: secret})
	s.erp = pretend.NewERP(pretend.ERPOptions{ClientID: "relevo", ClientSecret: secret})
	s.crm = pretend.NewCRM(pretend.CRMOptions{User: "relevo", Password: secret})
	s.closers = append(s.closers, s.erp.Heal) // it may be holding a request
	s.settings = settings{DatabaseURL: address, Config: config, Values: map[string]string{
		"SECRET": secret, "SHOP_URL": s.serve(s.shop), "ERP_URL": s.serve(http.HandlerFunc(s.reachERP)), "CRM_URL": s.serve(s.crm),
	}}
	s.node = s.startNode()
}

func (s *stage) serve(system http.Handler) (address string) {
	listener, err := new(net.ListenConfig).Listen(s.ctx, "tcp", "127.0.0.1:0")
	s.must(err)
	server := &http.Server{Handler: system, ReadHeaderTimeout: patience}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	s.closers = append(s.closers, func() { _ = server.Close() })
	return "http://" + listener.Addr().String()
}

func (s *stage) startNode() *node {
	n, err := startNode(s.ctx, s.settings)
	s.must(err)
	s.closers = append(s.closers, func() { n.kill() })
	return n
}

// loseNextOrder has the network lose the next order on its way to the ERP, and
// calls meanwhile before its sender can know.
func (s *stage) loseNextOrder(meanwhile func()) { s.ambush.Store(&meanwhile) }

func (s *stage) reachERP(w http.ResponseWriter, r *http.Request) {
	if r.Method+" "+r.URL.Path == pretend.RouteCreateOrder {
		if meanwhile := s.ambush.Swap(nil); meanwhile != nil {
			(*meanwhile)()
			panic(http.ErrAbortHandler)
		}
	}
	s.erp.ServeHTTP(w, r)
}

// say tells what is done next.
func (s *stage) say(message string, args ...string) { s.add(drill.Step{Says: message, Args: args}) }

// check sets what was found beside what was expected. The story goes on either way.
func (s *stage) check(aspect drill.Aspect, message, expected, found string, args ...string) {
	s.add(drill.Step{Says: message, Args: args, Aspect: aspect, Expected: expected, Found: found})
}

func (s *stage) add(step drill.Step) {
	s.report.Steps = append(s.report.Steps, step)
	s.tell(s.report)
}

// read gives the rows of a query on the drill's database, as one text.
func (s *stage) read(query string, args ...any) string {
	var rows []string
	s.must(s.db.Raw(query, args...).Scan(&rows).Error)
	return list(rows)
}

// await returns once a condition on the drill's database is true.
func (s *stage) await(condition string) {
	for s.read(fmt.Sprintf("SELECT (%s)::text", condition)) != "true" {
		time.Sleep(pollInterval)
	}
}

// awaitRest returns once Relevo has nothing left to do by itself, and the ERP holds no request.
func (s *stage) awaitRest() {
	s.await(`NOT EXISTS (SELECT FROM deliveries WHERE state IN ('waiting', 'running')
		UNION ALL SELECT FROM runs WHERE state = 'running' UNION ALL SELECT FROM corrections WHERE state = 'approved')`)
	s.must(s.erp.Await(s.ctx, func() bool {
		return !slices.ContainsFunc(s.erp.Requests(), func(r pretend.Request) bool { return r.Status == 0 })
	}))
}

// awaitOrderCalls returns once the ERP has been asked so many times to create an order.
func (s *stage) awaitOrderCalls(n int) {
	s.must(s.erp.Await(s.ctx, func() bool { return len(s.erp.Requests(pretend.RouteCreateOrder)) >= n }))
}
