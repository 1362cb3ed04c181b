package handlers

import (
	"context"
	"maps"
	"slices"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"relevo/internal/desk/correction"
	"relevo/internal/desk/deadletter"
	"relevo/internal/desk/entity"
	"relevo/internal/desk/health/overview"
	"relevo/internal/ops/alert"
	"relevo/views"
)

// render answers with a page, and the side bar's counts if it has a side bar.
func (h *Handlers) render(c *fiber.Ctx, page templ.Component) error {
	frame := h.frame(c)
	if err := h.countOpenWork(c.UserContext(), frame); err != nil {
		return err
	}
	return draw(c, frame, page)
}

func (h *Handlers) countOpenWork(ctx context.Context, frame *views.Frame) (err error) {
	if frame.Actor.Name == "" {
		return nil
	}
	if frame.Counts.DeadLetters, err = deadletter.CountOpen(ctx, h.DB); err != nil {
		return err
	}
	if frame.Counts.Corrections, err = correction.CountPending(ctx, h.DB, correction.Filter{}); err != nil {
		return err
	}
	if frame.Counts.FailingSystems, err = overview.CountFailing(ctx, h.DB, h.Config()); err != nil {
		return err
	}
	if cfg := h.Config(); len(cfg.Deadlines) > 0 {
		if frame.Counts.Late, err = (entity.Reader{DB: h.DB.WithContext(ctx), Config: cfg}).CountLate(); err != nil {
			return err
		}
	}
	frame.Counts.Alerts, err = alert.CountFiring(ctx, h.DB)
	return err
}

func (h *Handlers) frame(c *fiber.Ctx) *views.Frame {
	return &views.Frame{
		Locale:  h.locale(c),
		Config:  h.Config(),
		Posted:  postedForm(c),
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

func (h *Handlers) names() views.Names {
	cfg := h.Config()
	return views.Names{Sources: slices.Sorted(maps.Keys(cfg.Sources)), Systems: slices.Sorted(maps.Keys(cfg.Systems))}
}
