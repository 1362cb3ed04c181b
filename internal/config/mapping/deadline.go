package mapping

import (
	"context"
	"time"
)

// stepsPerLook is how many of jq's instructions run between two looks at the clock.
const stepsPerLook = 32

// runDeadline ends one run of an expression. jq asks for Done before each instruction, so this needs
// no timer, which would cost more than most expressions do. It serves one goroutine.
type runDeadline struct {
	context.Context
	steps   int
	began   time.Time
	expired bool
}

var closed = func() chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}()

func (d *runDeadline) Done() <-chan struct{} {
	d.steps++
	switch {
	case d.steps == 1:
		d.began = time.Now()
	case d.steps%stepsPerLook == 0 && time.Since(d.began) > timeLimit:
		d.expired = true
		return closed
	}
	return nil
}

func (d *runDeadline) Err() error {
	if d.expired {
		return context.DeadlineExceeded
	}
	return nil
}
