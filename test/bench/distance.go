package main

import (
	"bytes"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"time"
)

// distant gives an address of the site's database through a proxy on loopback that holds all bytes back.
func (s *site) distant(roundTrip time.Duration) string {
	direct := check(url.Parse(s.url))
	socket := filepath.Join(direct.Query().Get("host"), ".s.PGSQL."+direct.Query().Get("port"))
	listener := check(new(net.ListenConfig).Listen(s, "tcp", "127.0.0.1:0"))
	drop := s.drop
	s.drop = func() {
		_ = listener.Close()
		drop()
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far := check(new(net.Dialer).DialContext(s, "unix", socket))
			go forward(near, far, 0)
			go forward(far, near, roundTrip)
		}
	}()
	return fmt.Sprintf("postgres://%s@%s%s?sslmode=disable", direct.Query().Get("user"), listener.Addr(), direct.Path)
}

func forward(from, to net.Conn, delay time.Duration) {
	type packet struct {
		due  time.Time
		data []byte
	}
	packets := make(chan packet, 1024)
	defer close(packets)
	go func() {
		defer to.Close()
		for p := range packets {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // a failure ends the other direction
		}
	}()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		packets <- packet{time.Now().Add(delay), bytes.Clone(buffer[:n])}
	}
}
