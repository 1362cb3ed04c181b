package handlers

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/desk/entity/trace"
	"relevo/models"
)

type eventJSON struct {
	ID            models.EventID    `json:"id"`
	Source        string            `json:"source"`
	Key           string            `json:"key"`
	Type          string            `json:"type"`
	Version       string            `json:"version,omitempty"`
	Entity        string            `json:"entity"`
	State         models.State      `json:"state"`
	Reason        *reasonJSON       `json:"reason,omitempty"`
	Labels        map[string]string `json:"labels,omitempty"`
	CorrelationID string            `json:"correlation_id"`
	OccurredAt    *time.Time        `json:"occurred_at,omitempty"`
	ReceivedAt    time.Time         `json:"received_at"`
}

type wholeEventJSON struct {
	eventJSON
	Body       any               `json:"body"`
	Repeats    int               `json:"repeats"`
	References map[string]string `json:"references,omitempty"`
	Deliveries []deliveryJSON    `json:"deliveries"`
}

type deliveryJSON struct {
	Flow       string       `json:"flow"`
	State      models.State `json:"state"`
	Attempts   int          `json:"attempts"`
	Step       string       `json:"step,omitempty"`
	System     string       `json:"system,omitempty"`
	Reason     *reasonJSON  `json:"reason,omitempty"`
	FinishedAt *time.Time   `json:"finished_at,omitempty"`
}

// APIEvents lists events.
func (h *Handlers) APIEvents(c *fiber.Ctx) error {
	if err := onlyFilters(c, "id", "source", "key", "type", "entity", "state", "waiting_for", "only", "period", "from", "to"); err != nil {
		return err
	}
	p := h.parameters(c)
	filter, request := p.eventFilter(), p.page()
	if p.err != nil {
		return p.err
	}
	page, err := h.tracer(c).Events(filter, request)
	if err != nil {
		return err
	}
	return c.JSON(listOf(page, eventOf))
}

// APIEvent gives one event, with its masked body and its deliveries.
func (h *Handlers) APIEvent(c *fiber.Ctx) error { return sendEvent(c, h.tracer(c)) }

// APIRevealEvent gives one event with nothing masked.
func (h *Handlers) APIRevealEvent(c *fiber.Ctx) error {
	var body reasonBody
	if err := readJSON(c, &body); err != nil {
		return err
	}
	reader, err := h.tracer(c).Reveal(actor(c), body.Reason)
	if err != nil {
		return err
	}
	return sendEvent(c, reader)
}

func sendEvent(c *fiber.Ctx, reader trace.Reader) error {
	event, err := readEvent(c, reader)
	if err != nil {
		return err
	}
	whole := wholeEventJSON{eventJSON: eventOf(event.Event), Deliveries: each(event.Deliveries, deliveryOf)}
	if event.Payload != nil {
		whole.Body = event.Payload.Body
	}
	if record := event.Record; record != nil && record.EventID == event.ID {
		whole.Repeats, whole.References = record.Repeats, record.Refs
	}
	return c.JSON(whole)
}

func eventOf(e models.Event) eventJSON {
	return eventJSON{
		ID: e.ID, Source: e.Source, Key: e.Key, Type: e.Type, Version: e.Version, Entity: e.Entity,
		State: e.State, Reason: reasonOf(e.Reason), Labels: e.Labels,
		CorrelationID: e.CorrelationID, OccurredAt: e.OccurredAt, ReceivedAt: e.ReceivedAt,
	}
}

func deliveryOf(d models.Delivery) deliveryJSON {
	return deliveryJSON{
		Flow: d.Flow, State: d.State, Attempts: d.Attempts, Step: d.Step, System: d.System,
		Reason: reasonOf(d.Reason), FinishedAt: d.FinishedAt,
	}
}
