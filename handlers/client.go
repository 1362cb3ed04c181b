package handlers

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
)

// CorrelationHeader ties together all that one request causes.
const CorrelationHeader = "X-Correlation-Id"

// CorrelationID is the id that the request came with, or was given.
func CorrelationID(c *fiber.Ctx) string { return c.GetRespHeader(CorrelationHeader) }

// ClientAddr is the address that the request came from. X-Forwarded-For is read
// from the right, and only as far as trusted proxies wrote it: the client can
// put anything further left.
func (h *Handlers) ClientAddr(c *fiber.Ctx) netip.Addr {
	peer, _ := netip.AddrFromSlice(c.Context().RemoteIP())
	var hops []string
	for _, line := range c.Request().Header.PeekAll(fiber.HeaderXForwardedFor) {
		hops = append(hops, strings.Split(string(line), ",")...)
	}
	return clientAddr(peer.Unmap(), hops, h.Config().TrustedProxies)
}

// clientAddr is the zero address, which no range holds, if a proxy wrote nonsense.
func clientAddr(peer netip.Addr, hops []string, proxies []netip.Prefix) netip.Addr {
	for _, hop := range slices.Backward(hops) {
		if !slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer) }) {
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
