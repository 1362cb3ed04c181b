package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

const pollInterval = 25 * time.Millisecond

// waitForLock takes a shared or exclusive flock, which the kernel frees however
// the process ends. It polls because a blocking flock can't be cancelled.
func waitForLock(ctx context.Context, path string, mode int) (unlock func(), err error) {
	// Readable by all, so that a lock made by root serves the directory's owner too.
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE|syscall.O_NOFOLLOW, 0o644)
	if err != nil {
		return nil, err
	}
	for {
		err := syscall.Flock(int(file.Fd()), mode|syscall.LOCK_NB)
		if err == nil {
			return func() { _ = file.Close() }, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) || !pause(ctx, pollInterval) {
			_ = file.Close()
			return nil, fmt.Errorf("lock %s: %w", path, errors.Join(ctx.Err(), err))
		}
	}
}

// pause waits for d, and reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
