package deliver

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"relevo/internal/gateway/queue"
)

const (
	// Work above largeWork is decoded by one worker at a time, and kept as bytes in between.
	// Smaller work stays decoded, which takes about decodedTimes its size.
	largeWork    = 1 << 20
	decodedTimes = 10

	// One system gets half of each pool at most, so that one that hangs leaves room for the others.
	workPool   = 40 << 20
	answerPool = 32 << 20
)

// budget bounds the memory that deliveries and answers above queue.SmallWork take. They have
// a pool each, since a delivery that holds one waits for the other.
type budget struct {
	large   sync.Mutex
	mu      sync.Mutex
	node    pools
	systems map[string]pools
}

type pools struct{ work, answers *semaphore.Weighted }

// share is what one lease holds of the budget.
type share struct {
	node, system  pools
	covered       int // the size of the work that it has reserved for
	work, answers int64
}

func (b *budget) share(system string) share {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.systems == nil {
		b.node, b.systems = pools{semaphore.NewWeighted(workPool), semaphore.NewWeighted(answerPool)}, map[string]pools{}
	}
	if _, known := b.systems[system]; !known {
		b.systems[system] = pools{semaphore.NewWeighted(workPool / 2), semaphore.NewWeighted(answerPool / 2)}
	}
	return share{node: b.node, system: b.systems[system], covered: -1}
}

func (b *budget) decodeLarge() (done func()) {
	b.large.Lock()
	return b.large.Unlock
}

func (s *share) reserveWork(ctx context.Context, size int) (err error) {
	s.covered = size
	weight := size
	if size <= largeWork {
		weight *= decodedTimes
	}
	if size > queue.SmallWork {
		s.work, err = acquire(ctx, s.system.work, s.node.work, min(int64(weight), workPool/2))
	}
	return err
}

// isOutgrown reports whether answers have made the work so much larger that it must be reserved for anew.
func (s *share) isOutgrown(size int) bool {
	if s.covered < 0 {
		s.covered = size
	}
	return size > s.covered+largeWork
}

func (s *share) reserveAnswer(ctx context.Context, size int64) (err error) {
	s.answers, err = acquire(ctx, s.system.answers, s.node.answers, size)
	return err
}

func (s *share) releaseAnswer() {
	s.system.answers.Release(s.answers)
	s.node.answers.Release(s.answers)
	s.answers = 0
}

func (s *share) release() {
	s.system.work.Release(s.work)
	s.node.work.Release(s.work)
	s.work = 0
}

func acquire(ctx context.Context, system, node *semaphore.Weighted, size int64) (held int64, err error) {
	if err := system.Acquire(ctx, size); err != nil {
		return 0, err
	}
	if err := node.Acquire(ctx, size); err != nil {
		system.Release(size)
		return 0, err
	}
	return size, nil
}
