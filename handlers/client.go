package handlers

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/auth"
)

// CorrelationHeader ties together all that one request causes.
const CorrelationHeader = "X-Correlation-Id"

// CorrelationID is the id that the request came with, or was given.
func CorrelationID(c *fiber.Ctx) string { return c.GetRespHeader(CorrelationHeader) }

// ClientAddr is the address that the request came from. X-Forwarded-For is read
// from the right, and only as far as trusted proxies wrote it: the client can
// put anything further left.
func (h *Handlers) ClientAddr(c *fiber.Ctx) netip.Addr {
	var hops []string
	for _, line := range c.Request().Header.PeekAll(fiber.HeaderXForwardedFor) {
		hops = append(hops, strings.Split(string(line), ",")...)
	}
	return clientAddr(peerAddr(c), hops, h.Config().TrustedProxies)
}

func peerAddr(c *fiber.Ctx) netip.Addr {
	peer, _ := netip.AddrFromSlice(c.Context().RemoteIP())
	return peer.Unmap()
}

// throttle limits the passwords that the request's client may try. An address seems
// to be a proxy's if it is local or says that it forwards, and no trusted one named the client.
func (h *Handlers) throttle(c *fiber.Ctx) auth.Throttle {
	from, peer := h.ClientAddr(c), peerAddr(c)
	forwards := slices.ContainsFunc(forwardingHeaders, func(name string) bool { return c.Get(name) != "" })
	local := peer.IsLoopback() || peer.IsPrivate() || auth.IsProxy(peer, h.Config().TrustedProxies)
	return auth.Throttle{Key: h.Key, Log: h.Log, From: from, Shared: from == peer && (forwards || local)}
}

var forwardingHeaders = []string{fiber.HeaderXForwardedFor, fiber.HeaderForwarded, "X-Real-Ip", fiber.HeaderVia}

// clientAddr is the zero address, which no range holds, if a proxy wrote nonsense.
func clientAddr(peer netip.Addr, hops []string, proxies []netip.Prefix) netip.Addr {
	for _, hop := range slices.Backward(hops) {
		if !auth.IsProxy(peer, proxies) {
			break
		}
		peer = parseHop(strings.TrimSpace(hop))
	}
	return peer
}

func parseHop(hop string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		return withPort.Addr().Unmap()
	}
	addr, _ := netip.ParseAddr(hop)
	return addr.Unmap()
}
