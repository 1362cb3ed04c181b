package remote

import (
	"context"
	"crypto/tls"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// punctualConn writes nothing past its request's deadline. A context is not
// enough: in a process that was frozen, the write may run before the timer does,
// and reach the system after a lookup has found the record absent.
type punctualConn struct {
	net.Conn
	deadline atomic.Pointer[time.Time]
}

func dialPunctual(dialer *net.Dialer) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &punctualConn{Conn: conn}, nil
	}
}

func (c *punctualConn) Write(data []byte) (int, error) {
	if deadline := c.deadline.Load(); deadline != nil && time.Now().After(*deadline) {
		return 0, os.ErrDeadlineExceeded
	}
	return c.Conn.Write(data)
}

// holdToDeadline gives a connection the deadline of the request that has just taken it.
func holdToDeadline(ctx context.Context, conn net.Conn) {
	for {
		switch inner := conn.(type) {
		case *tls.Conn:
			conn = inner.NetConn()
			continue
		case *punctualConn:
			inner.deadline.Store(nil)
			if deadline, limited := ctx.Deadline(); limited {
				inner.deadline.Store(&deadline)
			}
		}
		return
	}
}

// overdue goes by the clock, and does not wait for the context's timer.
func overdue(ctx context.Context) bool {
	deadline, limited := ctx.Deadline()
	return limited && !time.Now().Before(deadline)
}
