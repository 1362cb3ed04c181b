// Package embedded runs a private PostgreSQL, for those who have none of their own.
package embedded

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"syscall"
	"time"
)

const (
	// startTimeout leaves room for a download, or for recovery after a crash.
	startTimeout = 5 * time.Minute

	// arrivalGrace is how long a stopping owner waits for a process that has just
	// joined: enough for a short command to end, or a long one to finish starting.
	arrivalGrace = 3 * time.Second
)

// A Server is one process's share in the private PostgreSQL of a data
// directory. One process, the owner, runs it and restarts it if it dies. The
// others use it, and one of them takes over when the owner goes away.
type Server struct {
	cluster *cluster
	log     *slog.Logger
	durable bool

	arrived  func()        // gives up this process's share of arrivals.lock
	owning   chan struct{} // closed once this process is the owner
	failed   chan error    // tells Start that waiting is pointless
	cancel   context.CancelFunc
	done     chan struct{} // closed when supervise has returned
	shutdown error         // how PostgreSQL ended; read after done
	stop     func() error
}

// Start runs or joins the private server of dataDir, creating it the first
// time, and returns when it takes connections. ctx bounds only that wait: the
// server stays until Stop, or until the process ends.
func Start(ctx context.Context, dataDir string, log *slog.Logger) (*Server, error) {
	return start(ctx, dataDir, log, true)
}

// StartThrowaway is Start for tests: it takes many more connections, and never
// waits for the disk, so a power cut would corrupt its data.
func StartThrowaway(ctx context.Context, dataDir string, log *slog.Logger) (*Server, error) {
	return start(ctx, dataDir, log, false)
}

func start(ctx context.Context, dataDir string, log *slog.Logger, durable bool) (*Server, error) {
	cluster, err := openCluster(dataDir)
	if err != nil {
		return nil, fmt.Errorf("prepare the data directory: %w", err)
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	s := &Server{
		cluster: cluster,
		log:     log,
		durable: durable,
		arrived: func() {},
		owning:  make(chan struct{}),
		failed:  make(chan error, 1),
		cancel:  cancel,
		done:    make(chan struct{}),
	}
	s.stop = sync.OnceValue(s.leave)
	go s.supervise(life)

	if err := s.arrive(ctx); err != nil {
		_ = s.Stop()
		return nil, fmt.Errorf("start PostgreSQL in %s: %w", dataDir, err)
	}
	return s, nil
}

// URL is the address to give Open. It is valid until Stop.
func (s *Server) URL() string { return s.cluster.url() }

// Stop ends this process's share. The owner shuts PostgreSQL down cleanly, and
// any process that is left starts it again. Calling Stop twice is harmless.
func (s *Server) Stop() error { return s.stop() }

// arrive waits for the server, and keeps its owner from stopping it at once.
func (s *Server) arrive(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()

	unlock, err := waitForLock(ctx, s.cluster.path("arrivals.lock"), syscall.LOCK_SH)
	if err != nil {
		return err
	}
	s.arrived = unlock
	if err := s.waitUntilReady(ctx); err != nil {
		return err
	}
	time.AfterFunc(arrivalGrace, unlock)
	return nil
}

func (s *Server) waitUntilReady(ctx context.Context) error {
	for {
		refusal := s.cluster.ping(ctx)
		if refusal == nil {
			return nil
		}
		select {
		case err := <-s.failed:
			return err
		case <-ctx.Done():
			return fmt.Errorf("%w while waiting: %w", ctx.Err(), refusal)
		case <-time.After(pollInterval):
		}
	}
}

func (s *Server) leave() error {
	s.arrived()
	select {
	case <-s.owning:
		// Holding the lock also keeps newcomers from joining a server about to stop.
		ctx, cancel := context.WithTimeout(context.Background(), 2*arrivalGrace)
		defer cancel()
		if unlock, err := waitForLock(ctx, s.cluster.path("arrivals.lock"), syscall.LOCK_EX); err == nil {
			defer unlock()
		}
	default:
	}
	s.cancel()
	<-s.done
	s.cluster.close()
	return s.shutdown
}
