package handlers

import (
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/config"
	"relevo/internal/gateway/receive"
	"relevo/models"
	"relevo/views"
)

// TryForm asks for an event to try, and offers the provider's sample.
func (h *Handlers) TryForm(c *fiber.Ctx) error {
	source := h.Config().Sources[c.Params("source")]
	if source == nil {
		return models.NotFound()
	}
	return h.render(c, views.Try(views.PastedEvent{Source: source.Name, Body: source.Provider.FreshSample(time.Now())}))
}

// Try shows what a pasted event would cause.
func (h *Handlers) Try(c *fiber.Ctx) error {
	return h.onPasted(c, func(source *config.Source, pasted receive.Pasted, form *views.PastedEvent) (err error) {
		form.Trials, err = h.tracer(c).Try(source, h.receiverAddress(), pasted)
		form.Tried = err == nil
		return err
	})
}

// SendByHand sends a pasted event for real.
func (h *Handlers) SendByHand(c *fiber.Ctx) error {
	return h.onPasted(c, func(source *config.Source, pasted receive.Pasted, form *views.PastedEvent) (err error) {
		form.Sent, err = h.Receiver.SendByHand(c.UserContext(), h.DB, actor(c), source, h.receiverAddress(), pasted, form.Reason)
		form.Tried = err == nil && len(form.Sent) == 0
		return err
	})
}

func (h *Handlers) onPasted(c *fiber.Ctx, do func(*config.Source, receive.Pasted, *views.PastedEvent) error) error {
	source := h.Config().Sources[c.Params("source")]
	if source == nil {
		return models.NotFound()
	}
	form := views.PastedEvent{
		Source: source.Name, Type: strings.TrimSpace(c.FormValue("type")), Reason: c.FormValue("reason"),
		Body: strings.ReplaceAll(c.FormValue("body"), "\r\n", "\n"), // as it was before the browser posted it
	}
	if err := do(source, receive.Pasted{Body: []byte(form.Body), Type: form.Type}, &form); err != nil {
		if form.Refused = formRefusal(c, err); form.Refused == nil {
			return err
		}
	}
	return h.render(c, views.Try(form))
}
