package budget

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// sweepEvery is how often those who wait look for slow senders.
const sweepEvery = 100 * time.Millisecond

// A pool holds bodies as they came. A signature covers the whole body, so here nothing tells a
// stranger from a sender but the address: the one that holds the least is served first.
type pool struct {
	mu       sync.Mutex
	free     int
	shares   map[*share]struct{}
	bySender map[netip.Prefix]int
	waiting  []*share // in order of arrival
	// overdrawn may take more than is free. Otherwise bodies that are half read could fill the pool, and none could end.
	overdrawn *share
	sweptAt   time.Time
}

// A share is what one body holds of a pool. The pool's lock guards it.
type share struct {
	pool      *pool
	sender    netip.Prefix
	interrupt func()

	held, wanted int
	granted      chan struct{}

	blockBegan time.Time     // zero unless it is waiting for its sender
	reading    time.Duration // that its earlier blocks took
	cutOff     bool
}

func newPool(size int) *pool {
	return &pool{free: size, shares: map[*share]struct{}{}, bySender: map[netip.Prefix]int{}}
}

func (p *pool) join(from netip.Addr, interrupt func()) *share {
	// One IPv6 host has a whole /64. Those with no address share the zero prefix.
	sender, _ := from.Prefix(min(from.BitLen(), 64))
	s := &share{pool: p, sender: sender, interrupt: interrupt}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.shares[s] = struct{}{}
	return s
}

// ask gives a channel that is closed once the share has grown to that size.
func (s *share) ask(size int) <-chan struct{} {
	p := s.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	s.wanted, s.granted = size, make(chan struct{})
	p.waiting = append(p.waiting, s)
	if s == p.overdrawn {
		p.grant(s)
	}
	p.serve()
	return s.granted
}

func (s *share) await(ctx context.Context, granted <-chan struct{}) error {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	for {
		select {
		case <-granted:
			return nil
		case <-ctx.Done():
			return ctx.Err() // release takes it out of the queue
		case <-ticker.C:
			s.pool.cutOffSlow()
		}
	}
}

func (s *share) release() {
	p := s.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.leaveQueue(s)
	delete(p.shares, s)
	p.free += s.held
	p.bySender[s.sender] -= s.held
	if p.bySender[s.sender] == 0 {
		delete(p.bySender, s.sender)
	}
	if p.overdrawn == s {
		p.overdrawn = nil
	}
	p.serve()
}

// serve grants what it can to those who wait.
func (p *pool) serve() {
	for len(p.waiting) > 0 {
		next := p.next()
		if next.wanted-next.held > p.free {
			if p.overdrawn != nil {
				return
			}
			p.overdrawn = next
		}
		p.grant(next)
	}
}

// next is of the sender that holds the least, and of its bodies the one that is furthest along.
func (p *pool) next() *share {
	return slices.MinFunc(p.waiting, func(a, b *share) int {
		if a.sender == b.sender {
			return b.held - a.held
		}
		return cmp.Or(p.bySender[a.sender]-p.bySender[b.sender], b.held-a.held)
	})
}

func (p *pool) grant(s *share) {
	p.leaveQueue(s)
	p.free -= s.wanted - s.held
	p.bySender[s.sender] += s.wanted - s.held
	s.held = s.wanted
	close(s.granted)
}

func (p *pool) leaveQueue(s *share) {
	if at := slices.Index(p.waiting, s); at >= 0 {
		p.waiting = slices.Delete(p.waiting, at, at+1)
	}
}

// cutOffSlow interrupts the slow bodies of those senders that hold no less than the one whose turn it is.
func (p *pool) cutOffSlow() {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if len(p.waiting) == 0 || now.Sub(p.sweptAt) < sweepEvery/2 {
		return
	}
	p.sweptAt = now
	least := p.bySender[p.next().sender]
	for s := range p.shares {
		// All wait for the one that is overdrawn, however little it holds.
		isInTheWay := p.bySender[s.sender] >= least || s == p.overdrawn && s.isStalled(now)
		if isInTheWay && !s.cutOff && s.isSlow(now) {
			s.cutOff = true
			s.interrupt()
		}
	}
}

func (s *share) isStalled(now time.Time) bool {
	return !s.blockBegan.IsZero() && now.Sub(s.blockBegan) > blockTime
}

func (s *share) isSlow(now time.Time) bool {
	return s.isStalled(now) || !s.blockBegan.IsZero() && s.reading+now.Sub(s.blockBegan) > bodyTime
}

func (s *share) startBlock() {
	if s == nil {
		return
	}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	s.blockBegan = time.Now()
}

func (s *share) endBlock() (wasCutOff bool) {
	if s == nil {
		return false
	}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	s.reading += time.Since(s.blockBegan)
	s.blockBegan = time.Time{}
	return s.cutOff
}
