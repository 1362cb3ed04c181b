package remote

import (
	"crypto/tls"
	"net/http"
	"sync"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
)

// idleTimeout is below the 5 s after which many servers hang up, since a request
// that meets the hang-up has an unknown outcome.
const idleTimeout = 4 * time.Second

// Client is a node's way to every system.
type Client struct {
	db  *gorm.DB
	key *secret.Key

	mu    sync.Mutex
	links map[string]*link
}

// link is what a node keeps about one system, for as long as its config stands.
type link struct {
	system *config.System
	pooled *http.Transport
	fresh  *http.Transport

	login   chan struct{} // held while the credential is read or renewed
	held    stored
	refused sync.Map // versions of the credential that got a 401
}

// NewClient makes a client. The database and the key hold its tokens.
func NewClient(db *gorm.DB, key *secret.Key) *Client {
	return &Client{db: db, key: key, links: map[string]*link{}}
}

func (c *Client) link(system *config.System) *link {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.links[system.Name]
	if l == nil || l.system != system {
		l = &link{system: system, pooled: newTransport(system), fresh: newTransport(system), login: make(chan struct{}, 1)}
		l.fresh.DisableKeepAlives = true
		c.links[system.Name] = l
	}
	return l
}

func newTransport(system *config.System) *http.Transport {
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            dialPunctual(config.Dialer(system.Confined, system.Timeout)),
		TLSClientConfig:        system.TLS.Clone(),
		TLSHandshakeTimeout:    system.Timeout,
		TLSNextProto:           map[string]func(string, *tls.Conn) http.RoundTripper{}, // HTTP/2 has resends of its own
		MaxIdleConnsPerHost:    system.Concurrency,
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: 64 << 10,
	}
}
