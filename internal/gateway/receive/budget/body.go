package budget

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"time"
)

const (
	// freeBytes of a body need no share: its connection has buffers as large.
	freeBytes = 16 << 10
	// A share grows by this factor as the body comes, so a sender can't hold much by only announcing it.
	growth = 4

	// While others wait, a sender is cut off if a block takes longer than blockTime, or the body longer than bodyTime.
	block     = 64 << 10
	blockTime = 500 * time.Millisecond
	bodyTime  = 3 * time.Second
)

// ErrTooLong means that a body is over its limit.
var ErrTooLong = errors.New("the body is over its limit")

// Stream is a body that has not been read yet.
type Stream struct {
	Reader io.Reader
	Length int // negative if the sender has not said
	// Interrupt makes a Read that is under way fail. It is called from another goroutine, and never once ReadBody has returned.
	Interrupt func()
}

// ReadBody reads a body into memory that the claim then holds. The error is ErrTooLong, ErrBusy or the stream's own.
func (c *Claim) ReadBody(stream Stream, from netip.Addr, limit int) ([]byte, error) {
	if stream.Length > limit {
		return nil, ErrTooLong
	}
	most := stream.Length
	if most < 0 {
		most = limit + 1
	}
	body, err := fill(stream.Reader, make([]byte, 0, min(most, freeBytes)), nil)
	for err == nil && len(body) < most {
		size := cap(body) * growth
		if size*2 > most {
			size = most
		}
		if err = c.growBody(stream, from, size); err == nil {
			body, err = fill(stream.Reader, append(make([]byte, 0, size), body...), c.body)
		}
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(body) > limit:
		return nil, ErrTooLong
	case len(body) < stream.Length:
		return nil, io.ErrUnexpectedEOF
	}
	return body, nil
}

func (c *Claim) growBody(stream Stream, from netip.Addr, size int) error {
	if c.body == nil {
		pool := c.budget.large
		if stream.Length >= 0 && stream.Length <= largestSmallBody {
			pool = c.budget.small
		}
		c.body = pool.join(from, stream.Interrupt)
	}
	granted := c.body.ask(size)
	select {
	case <-granted:
		return nil
	default:
		return c.wait(func(ctx context.Context) error { return c.body.await(ctx, granted) })
	}
}

// fill reads until body is full. It reads under the eye of the share's pool, if there is a share.
func fill(reader io.Reader, body []byte, share *share) (_ []byte, err error) {
	for err == nil && len(body) < cap(body) {
		end := min(len(body)+block, cap(body))
		share.startBlock()
		for err == nil && len(body) < end {
			var count int
			count, err = reader.Read(body[len(body):end])
			body = body[:len(body)+count]
		}
		if wasCutOff := share.endBlock(); wasCutOff {
			return body, ErrBusy
		}
	}
	return body, err
}
