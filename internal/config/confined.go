package config

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"
)

// ErrLinkLocal refuses an address at which a cloud tells a machine its own credentials.
var ErrLinkLocal = errors.New("a stored config can't call a link-local address")

var (
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// Amazon's and Alibaba's, which serve the same from outside the link-local ranges.
	otherMetadata = []netip.Addr{netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("100.100.100.200")}
)

// CheckAddress says whether a stored config may call an address.
func CheckAddress(address netip.Addr) error {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if address.IsLinkLocalUnicast() || address.IsLinkLocalMulticast() || slices.Contains(otherMetadata, address) {
		return ErrLinkLocal
	}
	return nil
}

// checkHost finds such an address where a text spells it out. A name is checked when it is dialled.
func checkHost(text string) error {
	if u, err := url.Parse(text); err == nil {
		if address, err := netip.ParseAddr(u.Hostname()); err == nil {
			return CheckAddress(address)
		}
	}
	return nil
}

// Dialer checks, if it is confined, the address that a name has led to, just before it connects.
func Dialer(confined bool, timeout time.Duration) *net.Dialer {
	dialer := &net.Dialer{Timeout: timeout}
	if confined {
		dialer.Control = func(_, address string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(address)
			return errors.Join(err, CheckAddress(to.Addr()))
		}
	}
	return dialer
}

// Transport is for the odd call to an address of the config's that is no system's.
func (c *Config) Transport() *http.Transport {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: Dialer(c.Confined, 30*time.Second).DialContext, DisableKeepAlives: true}
}
