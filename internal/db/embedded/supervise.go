package embedded

import (
	"context"
	"syscall"
	"time"
)

const (
	firstRestartPause = 100 * time.Millisecond
	maxRestartPause   = 2 * time.Second

	// predecessorTimeout is how long Start bears with launches that fail while
	// an earlier server may still be stopping.
	predecessorTimeout = 30 * time.Second
)

// supervise waits to become the owner, then keeps PostgreSQL running until ctx ends.
func (s *Server) supervise(ctx context.Context) {
	defer close(s.done)

	unlock, err := waitForLock(ctx, s.cluster.path("owner.lock"), syscall.LOCK_EX)
	if err != nil {
		s.fail(err)
		return
	}
	defer unlock()
	close(s.owning)

	began := time.Now()
	for wait := firstRestartPause; ; wait = min(2*wait, maxRestartPause) {
		launched := time.Now()
		hasPredecessor := s.cluster.lastPID() != 0
		err := s.launch(ctx)
		if ctx.Err() != nil {
			s.shutdown = err
			return
		}
		if !hasPredecessor || time.Since(began) > predecessorTimeout {
			s.fail(err)
		}
		if time.Since(launched) > maxRestartPause {
			wait = firstRestartPause
		}
		if !pause(ctx, wait) {
			return
		}
		s.log.Warn("starting PostgreSQL again", "cause", err)
	}
}

// launch runs PostgreSQL once, creating its data if there is none.
func (s *Server) launch(ctx context.Context) error {
	major, err := s.cluster.major()
	if err != nil {
		return err
	}
	bin, err := findBinaries(ctx, major, s.log)
	if err != nil {
		return err
	}
	if major == "" {
		s.log.Info("creating the database", "dir", s.cluster.path("data"))
		if err := s.cluster.create(ctx, bin, s.durable); err != nil {
			return err
		}
	}
	s.cluster.stopOrphan(ctx)
	return s.cluster.serve(ctx, bin, s.durable)
}

// fail hands err to Start, if it is still waiting.
func (s *Server) fail(err error) {
	select {
	case s.failed <- err:
	default:
	}
}
