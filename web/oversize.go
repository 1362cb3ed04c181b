package web

import (
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"relevo/internal/config"
	"relevo/internal/gateway/receive"
)

// The server waits for the start of a body before it hands a request over. So that one which is sure to
// be refused is refused at once, its length is put aside in this header meanwhile.
const lengthAside = "Relevo-Length-Aside"

// hideOversize runs as soon as the headers have come.
func hideOversize(cfg *config.Config, header *fasthttp.RequestHeader) {
	length := header.ContentLength()
	if length <= 0 || length <= limitOf(cfg, string(header.RequestURI())) {
		return
	}
	header.Set(lengthAside, strconv.Itoa(length))
	header.SetContentLength(0)
	header.Del(fiber.HeaderExpect)
	header.SetConnectionClose() // or the body would be taken for the next request
}

// showOversize puts the length back, for the route to refuse. A client that sends the header itself is only refused.
func showOversize(c *fiber.Ctx) error {
	if aside := c.Get(lengthAside); aside != "" && c.Request().Header.ContentLength() == 0 {
		length, _ := strconv.Atoi(aside) // nonsense is zero
		c.Request().Header.SetContentLength(max(length, 0))
	}
	return c.Next()
}

// limitOf is the most that any sender may post to an address.
func limitOf(cfg *config.Config, uri string) int {
	path, _, _ := strings.Cut(uri, "?")
	name, isHook := strings.CutPrefix(strings.TrimSuffix(path, "/"), "/hooks/")
	if source := cfg.Sources[name]; isHook && source != nil {
		return receive.BodyLimit(source)
	}
	return usersLimit(path)
}
