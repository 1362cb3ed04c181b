package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/gateway/receive/poll"
	"relevo/models"
	"relevo/views"
)

// PollNow has a source's poll look for changes at once.
func (h *Handlers) PollNow(c *fiber.Ctx) error {
	if _, err := h.Polls.Start(c.UserContext(), actor(c), c.Params("source"), poll.Order{Kind: models.PassChanges}); err != nil {
		return err
	}
	return seeOther(c, views.SourcePath(c.Params("source")))
}

// PreviewPast counts the records of an interval, and leads to what they would cause.
func (h *Handlers) PreviewPast(c *fiber.Ctx) error {
	pass, err := h.startInterval(c, c.Params("source"), models.PassPreview, c.FormValue("from"), c.FormValue("to"))
	if err == nil {
		return seeOther(c, views.PassPath(pass.ID))
	}
	if refused := formRefusal(c, err); refused != nil {
		return h.render(c, views.PastRefused(c.Params("source"), views.Returned{Refused: refused, Typed: postedForm(c)}))
	}
	return err
}

func (h *Handlers) startInterval(c *fiber.Ctx, source string, kind models.PassKind, from, to string) (*models.Pass, error) {
	interval, err := h.runOrder(from, to, "")
	if err != nil {
		return nil, err
	}
	return h.Polls.Start(c.UserContext(), actor(c), source, poll.Order{Kind: kind, From: interval.From, To: interval.To})
}

// Pass shows a pass's progress, and then what it found.
func (h *Handlers) Pass(c *fiber.Ctx) error {
	pass, err := h.passInPath(c)
	if err != nil {
		return err
	}
	return h.render(c, views.Pass(pass))
}

// ReadPast reads the interval of a preview, or of a reading that did not finish. An outdated preview is only made again, if that was asked for.
func (h *Handlers) ReadPast(c *fiber.Ctx) error {
	earlier, err := h.passInPath(c)
	if err != nil {
		return err
	}
	if earlier.Kind == models.PassChanges {
		return models.NotFound()
	}
	order := poll.Order{Kind: models.PassPast, From: *earlier.From, To: *earlier.To}
	if c.FormValue("count") != "" {
		order.Kind = models.PassPreview
	} else if earlier.Outdated {
		return seeOther(c, views.PassPath(earlier.ID))
	}
	pass, err := h.Polls.Start(c.UserContext(), actor(c), earlier.Source, order)
	if err != nil {
		return err
	}
	return seeOther(c, views.PassPath(pass.ID))
}

// CancelPass stops a pass.
func (h *Handlers) CancelPass(c *fiber.Ctx) error {
	id, err := h.cancelPass(c)
	if err != nil {
		return err
	}
	return seeOther(c, views.PassPath(id))
}

func (h *Handlers) cancelPass(c *fiber.Ctx) (id int64, err error) {
	if id, err = pathID(c); err != nil {
		return 0, err
	}
	return id, h.Polls.Cancel(c.UserContext(), actor(c), id)
}

func (h *Handlers) passInPath(c *fiber.Ctx) (poll.Pass, error) {
	id, err := pathID(c)
	if err != nil {
		return poll.Pass{}, err
	}
	return h.Polls.Pass(c.UserContext(), id)
}
