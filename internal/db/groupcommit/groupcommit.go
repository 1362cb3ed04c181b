// Package groupcommit lets concurrent callers share one transaction, and so one
// wait for the disk.
package groupcommit

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"relevo/internal/db/postgres"

	"gorm.io/gorm"
)

const (
	maxGroup      = 128
	commitTimeout = 30 * time.Second
	pingTimeout   = 2 * time.Second
	// A transaction costs as much as some dozens of items, so a second starts only for a full group, or when the first seems to be held up.
	patience = 25 * time.Millisecond
)

// Committer commits items in groups. A lone item commits at once: a group is whatever
// has gathered while the ones before it were being committed.
type Committer[T any] struct {
	db       *gorm.DB
	transact Transact
	work     func(p *postgres.Pipe, items []T) error

	mu            sync.Mutex
	waiting       []*ticket[T]
	open, maxOpen int // transactions
	impatient     *time.Timer
}

// Transact runs work in a transaction on db.
type Transact func(db *gorm.DB, work func(*postgres.Pipe) error) error

type ticket[T any] struct {
	item  T
	since time.Time
	done  chan error
}

// New makes a committer that has up to maxOpen transactions open at a time. work
// may be given an item again, if its group fails.
func New[T any](db *gorm.DB, transact Transact, maxOpen int, work func(p *postgres.Pipe, items []T) error) *Committer[T] {
	c := &Committer[T]{db: db, transact: transact, work: work, maxOpen: maxOpen}
	c.impatient = time.AfterFunc(commitTimeout, func() { c.change(func() {}) })
	c.impatient.Stop()
	return c
}

// Commit returns once item is committed, or has failed. ctx bounds only the wait
// for a place in a group.
func (c *Committer[T]) Commit(ctx context.Context, item T) error {
	own := &ticket[T]{item, time.Now(), make(chan error, 1)}
	c.change(func() { c.waiting = append(c.waiting, own) })
	select {
	case err := <-own.done:
		return err
	case <-ctx.Done():
	}
	if c.withdraw(own) {
		return ctx.Err()
	}
	return <-own.done
}

// change makes a change, and then starts a transaction if one is called for.
func (c *Committer[T]) change(apply func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if apply(); len(c.waiting) == 0 || c.open == c.maxOpen {
		return
	}
	if left := patience - time.Since(c.waiting[0].since); c.open > 0 && len(c.waiting) < maxGroup && left > 0 {
		c.impatient.Reset(left)
		return
	}
	size := min(len(c.waiting), maxGroup)
	group := slices.Clone(c.waiting[:size])
	c.waiting, c.open = slices.Delete(c.waiting, 0, size), c.open+1
	go func() {
		c.commit(context.Background(), group)
		c.change(func() { c.open-- })
	}()
}

func (c *Committer[T]) withdraw(own *ticket[T]) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(c.waiting)
	c.waiting = slices.DeleteFunc(c.waiting, func(t *ticket[T]) bool { return t == own })
	return len(c.waiting) < before
}

// commit falls back on one transaction each, so that a bad item harms no other.
func (c *Committer[T]) commit(ctx context.Context, group []*ticket[T]) {
	items := make([]T, len(group))
	for i, t := range group {
		items[i] = t.item
	}
	err := c.try(ctx, items)
	for _, t := range group {
		if err != nil && len(group) > 1 && !errors.Is(err, ErrDatabaseDown) {
			alone := c.try(ctx, []T{t.item})
			if t.done <- alone; errors.Is(alone, ErrDatabaseDown) {
				err = alone
			}
		} else {
			t.done <- err
		}
	}
}

// ErrDatabaseDown marks a failure that was not the item's fault.
var ErrDatabaseDown = errors.New("the database is down")

func (c *Committer[T]) try(ctx context.Context, items []T) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	limited, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	err = c.transact(c.db.WithContext(limited), func(p *postgres.Pipe) error { return c.work(p, items) })
	if err == nil {
		return nil
	}
	limited, cancel = context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if postgres.RefusesWrites(err) || c.db.WithContext(limited).Exec("SELECT").Error != nil {
		return fmt.Errorf("%w: %w", ErrDatabaseDown, err)
	}
	return err
}
