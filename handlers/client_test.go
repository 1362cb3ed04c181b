package handlers

import (
	"net/netip"
	"strings"
	"testing"
)

func TestClientAddrBelievesOnlyTrustedProxies(t *testing.T) {
	t.Parallel()
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range []struct{ name, peer, forwarded, want string }{
		{"a stranger's header", "203.0.113.9", "198.51.100.1", "203.0.113.9"},
		{"one proxy", "10.0.0.1", "198.51.100.1", "198.51.100.1"},
		{"two proxies", "10.0.0.1", "198.51.100.1, 10.0.0.2", "198.51.100.1"},
		{"a forged start", "10.0.0.1", "192.0.2.7, 10.0.0.5, 198.51.100.1", "198.51.100.1"},
		{"with a port", "10.0.0.1", "[2001:db8::1]:4711", "2001:db8::1"},
		{"nonsense", "10.0.0.1", "192.0.2.7, unknown", "invalid IP"},
	} {
		if got := clientAddr(netip.MustParseAddr(c.peer), strings.Split(c.forwarded, ","), proxies); got.String() != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
