package web

import (
	"net"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
)

const shutdownTimeout = 10 * time.Second

// Server is an app that is serving on a listener.
type Server struct {
	app   *fiber.App
	ended chan error
}

// Serve returns once the app takes connections.
func Serve(app *fiber.App, listener net.Listener) *Server {
	s := &Server{app, make(chan error, 1)}
	serving := make(chan struct{})
	go func() { s.ended <- app.Listener(&announcing{Listener: listener, serving: serving}) }()
	<-serving // before that, Stop would not find the listener
	return s
}

// Stop answers the requests in flight, and stops.
func (s *Server) Stop() error {
	_ = s.app.ShutdownWithTimeout(shutdownTimeout) // a sender that is cut off tries again
	return <-s.ended
}

// announcing closes serving when the server first asks for a connection. Those that it gives can linger.
type announcing struct {
	net.Listener
	serving chan struct{}
	once    sync.Once
}

func (l *announcing) Accept() (net.Conn, error) {
	l.once.Do(func() { close(l.serving) })
	conn, err := l.Listener.Accept()
	if tcp, isTCP := conn.(*net.TCPConn); isTCP {
		return &lingeringConn{TCPConn: tcp}, err
	}
	return conn, err
}
