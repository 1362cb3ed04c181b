package groupcommit

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// table commits numbers into a table that refuses negative ones. Its first transaction waits until it is let go.
type table struct {
	*Committer[int]
	db           *gorm.DB
	entered, let chan struct{}
	transactions atomic.Int64
	largest      atomic.Int64
}

const panics = -13

func newTable(t *testing.T, flights int) *table {
	t.Helper()
	t.Parallel()
	tb := &table{db: pgtest.DB(t), entered: make(chan struct{}), let: make(chan struct{})}
	if err := tb.db.Exec(`CREATE TABLE numbers (n integer PRIMARY KEY CHECK (n >= 0))`).Error; err != nil {
		t.Fatal(err)
	}
	tb.Committer = New(tb.db, postgres.Pipeline, flights, func(p *postgres.Pipe, numbers []int) error {
		if tb.transactions.Add(1) == 1 {
			close(tb.entered)
			<-tb.let
		}
		tb.largest.Store(max(tb.largest.Load(), int64(len(numbers))))
		if slices.Contains(numbers, panics) {
			panic("an unlucky number")
		}
		for _, n := range numbers {
			p.Queue(`INSERT INTO numbers VALUES ($1)`, n)
		}
		return nil
	})
	return tb
}

// hold starts the first transaction, which commits 0 when the function that it gives is called.
func (tb *table) hold(t *testing.T) (release func()) {
	var holder sync.WaitGroup
	holder.Go(func() { _ = tb.Commit(t.Context(), 0) }) // the tests judge by what is stored
	<-tb.entered
	return func() {
		close(tb.let)
		holder.Wait()
	}
}

// gather has numbers wait behind the held transaction, lets that go, and gives each one's error.
func (tb *table) gather(t *testing.T, beforeRelease func(), numbers ...int) []error {
	release := tb.hold(t)
	errs := make([]error, len(numbers))
	var callers sync.WaitGroup
	for i, n := range numbers {
		callers.Go(func() { errs[i] = tb.Commit(t.Context(), n) })
	}
	for waiting := 0; waiting < len(numbers); {
		tb.mu.Lock()
		waiting = len(tb.waiting)
		tb.mu.Unlock()
	}
	beforeRelease()
	release()
	callers.Wait()
	return errs
}

func (tb *table) stored(t *testing.T) (numbers []int) {
	t.Helper()
	if err := tb.db.Raw(`SELECT n FROM numbers ORDER BY n`).Scan(&numbers).Error; err != nil {
		t.Fatal(err)
	}
	return numbers
}

func TestCallersThatWaitShareTransactionsOfBoundedSize(t *testing.T) {
	tb := newTable(t, 1)
	numbers := make([]int, 2*maxGroup+1)
	for i := range numbers {
		numbers[i] = i + 1
	}
	if err := errors.Join(tb.gather(t, func() {}, numbers...)...); err != nil {
		t.Fatal(err)
	}
	if got := tb.stored(t); !slices.Equal(got[1:], numbers) || tb.transactions.Load() != 4 || tb.largest.Load() != maxGroup {
		t.Errorf("%d numbers were stored in %d transactions, the largest of %d", len(got), tb.transactions.Load(), tb.largest.Load())
	}
}

func TestABadItemHarmsNoOther(t *testing.T) {
	tb := newTable(t, 1)
	errs := tb.gather(t, func() {}, 1, -1, 2, panics, 3)
	if errors.Join(errs[0], errs[2], errs[4]) != nil || errs[1] == nil || errors.Is(errs[1], ErrDatabaseDown) {
		t.Errorf("the errors are %v", errs)
	}
	if errs[3] == nil || !strings.Contains(errs[3].Error(), "an unlucky number") {
		t.Errorf("the panic came back as %v", errs[3])
	}
	if got := tb.stored(t); !slices.Equal(got, []int{0, 1, 2, 3}) {
		t.Errorf("stored %v", got)
	}
}

func TestADatabaseThatIsDownIsNoItemsFault(t *testing.T) {
	tb := newTable(t, 1)
	for _, err := range tb.gather(t, func() { postgres.Close(tb.db) }, 1, 2, 3) {
		if !errors.Is(err, ErrDatabaseDown) {
			t.Errorf("got %v", err)
		}
	}
}

func TestACallerThatGivesUpIsNeverCommitted(t *testing.T) {
	tb := newTable(t, 1)
	release := tb.hold(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := tb.Commit(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	release()
	if err := tb.Commit(t.Context(), 2); err != nil || !slices.Equal(tb.stored(t), []int{0, 2}) {
		t.Errorf("stored %v: %v", tb.stored(t), err)
	}
}

func TestATransactionThatIsHeldUpHoldsUpNoOther(t *testing.T) {
	tb := newTable(t, 2)
	defer tb.hold(t)()
	if err := tb.Commit(t.Context(), 1); err != nil || !slices.Equal(tb.stored(t), []int{1}) {
		t.Errorf("stored %v: %v", tb.stored(t), err)
	}
}

func TestEachOfManyCallersIsCommittedOnceBeforeItReturns(t *testing.T) {
	tb := newTable(t, 3)
	tb.hold(t)()
	var callers sync.WaitGroup
	for caller := range 16 {
		callers.Go(func() {
			for n := 1 + caller*25; n <= (caller+1)*25; n++ {
				var stored int
				err := tb.Commit(t.Context(), n)
				if tb.db.Raw(`SELECT count(*) FROM numbers WHERE n = ?`, n).Scan(&stored); err != nil || stored != 1 {
					t.Errorf("%d is stored %d times: %v", n, stored, err)
				}
			}
		})
	}
	callers.Wait()
}
