package web

import (
	"io"
	"net"
	"sync/atomic"
	"time"

	"github.com/gofiber/fiber/v2"
)

// A connection that is closed with bytes unread is reset, and a sender that is still writing its body
// then never sees the 413 or the 503. So after such an answer, this much more is read and thrown away.
const (
	lingerTime  = 10 * time.Second
	lingerBytes = 128 << 20
	// prefetched is how much of a body the server reads before it hands the request over.
	prefetched = 8 << 10
)

type lingeringConn struct {
	*net.TCPConn
	lingers atomic.Bool
}

func (c *lingeringConn) Close() error {
	if !c.lingers.Swap(false) {
		return c.TCPConn.Close()
	}
	go func() {
		// Whatever fails here, the connection ends.
		_ = c.CloseWrite()
		_ = c.SetReadDeadline(time.Now().Add(lingerTime))
		_, _ = io.CopyN(io.Discard, c.TCPConn, lingerBytes)
		_ = c.TCPConn.Close()
	}()
	return nil
}

// lingerOnRefusal ends the connection of a request that was turned away, or sent elsewhere, while its body may still be coming.
func lingerOnRefusal(c *fiber.Ctx) error {
	length := c.Request().Header.ContentLength()
	err := c.Next()
	isChunked := length == -1
	isRead := length <= prefetched && !isChunked && c.Get(lengthAside) == ""
	if isRead || err == nil && c.Response().StatusCode() < fiber.StatusMultipleChoices {
		return err
	}
	c.Context().SetConnectionClose()
	if conn, canLinger := c.Context().Conn().(*lingeringConn); canLinger {
		conn.lingers.Store(true)
	}
	return err
}
