package handlers

import (
	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"relevo/internal/alert"
	"relevo/internal/deadletter"
	"relevo/internal/overview"
	"relevo/internal/reconcile"
	"relevo/views"
)

// render answers with a page, and the side bar's counts if it has a side bar.
func (h *Handlers) render(c *fiber.Ctx, page templ.Component) (err error) {
	frame := h.frame(c)
	if frame.Actor.Name != "" {
		if frame.Counts.DeadLetters, err = deadletter.CountOpen(c.UserContext(), h.DB); err != nil {
			return err
		}
		if frame.Counts.Corrections, err = reconcile.CountPending(c.UserContext(), h.DB); err != nil {
			return err
		}
		if frame.Counts.FailingSystems, err = overview.CountFailing(c.UserContext(), h.DB, h.Config()); err != nil {
			return err
		}
		if frame.Counts.Alerts, err = alert.CountFiring(c.UserContext(), h.DB); err != nil {
			return err
		}
	}
	return draw(c, frame, page)
}

func (h *Handlers) frame(c *fiber.Ctx) *views.Frame {
	return &views.Frame{
		Locale:  h.locale(c),
		Actor:   actor(c),
		CSRF:    session(c).CSRF(),
		Path:    localPath(c.Path()),
		Query:   query(c),
		Version: h.Version,
	}
}

func draw(c *fiber.Ctx, frame *views.Frame, page templ.Component) error {
	c.Response().ResetBody()
	c.Type("html", "utf-8")
	return page.Render(views.WithFrame(c.UserContext(), frame), c)
}
