package handlers

import (
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/gateway/receive"
	"relevo/internal/ops/metrics"
	"relevo/models"
)

// Scrape answers Prometheus.
func (h *Handlers) Scrape(c *fiber.Ctx) error {
	if c.Path() != "/metrics" || !isRead(c) {
		return models.NotFound()
	}
	c.Set(fiber.HeaderContentType, metrics.ContentType)
	return h.Metrics.Write(c.UserContext(), c, h.DB, h.Config())
}

// TimeHook measures the answer to a webhook. A name that is not a source must not become a label.
func (h *Handlers) TimeHook(c *fiber.Ctx) error {
	began := time.Now()
	err := c.Next()
	if source := h.Config().Sources[c.Params("source")]; source != nil {
		h.Metrics.Received(source.Name, time.Since(began), errors.Is(err, receive.ErrNotStored))
	}
	return err
}
