package handlers

import (
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/config/mapping"
	"relevo/internal/db/paging"
	"relevo/internal/desk/entity"
	"relevo/internal/desk/entity/trace"
	"relevo/models"
	"relevo/views"
	"relevo/views/i18n"
)

type storyJSON struct {
	Entity   string            `json:"entity"`
	Aliases  []string          `json:"aliases"`
	State    models.State      `json:"state"`
	Summary  string            `json:"summary"`
	Labels   map[string]string `json:"labels,omitempty"`
	Linked   []string          `json:"linked"`
	Systems  []cardJSON        `json:"systems"`
	Timeline []entryJSON       `json:"timeline"`
	Partial  bool              `json:"partial"`
}

type cardJSON struct {
	System      string          `json:"system"`
	Reference   string          `json:"reference,omitempty"`
	State       models.State    `json:"state,omitempty"`
	Presence    models.Presence `json:"presence"`
	LastContact time.Time       `json:"last_contact,omitzero"`
}

type entryJSON struct {
	At           time.Time       `json:"at"`
	Kind         trace.EntryKind `json:"kind"`
	Text         string          `json:"text"`
	Entity       string          `json:"entity,omitempty"`
	EventID      models.EventID  `json:"event_id,omitzero"`
	Flow         string          `json:"flow,omitempty"`
	Step         string          `json:"step,omitempty"`
	System       string          `json:"system,omitempty"`
	Reason       *reasonJSON     `json:"reason,omitempty"`
	Repeats      int             `json:"repeats,omitempty"`
	Purpose      models.Purpose  `json:"purpose,omitempty"`
	Meaning      models.Meaning  `json:"meaning,omitempty"`
	Status       int             `json:"status,omitempty"`
	DurationMS   *int64          `json:"duration_ms,omitempty"`
	LetterID     int64           `json:"dead_letter_id,string,omitempty"`
	CorrectionID int64           `json:"correction_id,string,omitempty"`
	Cause        models.Cause    `json:"cause,omitempty"`
	Actor        string          `json:"actor,omitempty"`
	Action       string          `json:"action,omitempty"`
	WaitingFor   trace.WaitKind  `json:"waiting_for,omitempty"`
	Version      int64           `json:"config_version,string,omitempty"`
	Rows         []usedRowJSON   `json:"rows,omitempty"`
}

type usedRowJSON struct {
	Table  string      `json:"table"`
	Column string      `json:"column"`
	Value  string      `json:"value"`
	Row    mapping.Row `json:"row,omitempty"`
}

// APITrace tells the story of each entity that a search finds.
func (h *Handlers) APITrace(c *fiber.Ctx) error {
	if err := onlyFilters(c, "q"); err != nil {
		return err
	}
	p := h.parameters(c)
	text, request := p.text("q"), p.page()
	if p.err != nil {
		return p.err
	}
	if strings.TrimSpace(text) == "" {
		return paging.Invalid("q")
	}
	page, err := h.tracer(c).Stories(text, request)
	if err != nil {
		return err
	}
	english := i18n.For(h.Config().Timezone)
	return c.JSON(listOf(page, func(story *trace.Story) storyJSON { return storyOf(english, story) }))
}

func storyOf(l *i18n.Locale, s *trace.Story) storyJSON {
	story := storyJSON{
		Entity: s.Record.Name, Aliases: append([]string{}, s.Latest.Aliases...), State: s.Latest.State,
		Summary: views.Standing(l, s).String(), Labels: s.Record.Labels, Partial: s.Partial || s.MoreLinked, Systems: []cardJSON{},
		Linked:   each(s.Linked, func(linked *entity.Record) string { return linked.Name }),
		Timeline: each(s.Timeline, func(entry trace.Entry) entryJSON { return entryOf(l, entry) }),
	}
	for _, h := range s.Record.Systems {
		if h.Involved {
			story.Systems = append(story.Systems, cardJSON{h.System, h.Reference, h.Work, h.State, s.LastContact[h.System]})
		}
	}
	return story
}

func entryOf(l *i18n.Locale, e trace.Entry) entryJSON {
	entry := entryJSON{
		At: e.At, Kind: e.Kind, Text: views.Tell(l, e).String(), Entity: e.Event.Entity, EventID: e.Event.ID,
		Flow: e.Flow, Step: e.Step, System: e.System, Reason: reasonOf(e.Reason), Repeats: e.Repeats,
	}
	switch {
	case e.Attempt != nil:
		entry.Purpose, entry.Meaning, entry.Status, entry.Version = e.Attempt.Purpose, e.Attempt.Meaning, e.Attempt.Status, e.Attempt.Version
		entry.Rows = each(e.Attempt.Rows, func(u mapping.UsedRow) usedRowJSON { return usedRowJSON{u.Table, u.Column, u.Value, u.Row} })
		if e.Attempt.Took > 0 {
			entry.DurationMS = new(e.Attempt.Took.Milliseconds())
		}
	case e.Letter != nil:
		entry.LetterID, entry.Cause = e.Letter.ID, e.Letter.Cause
	case e.Correction != nil:
		entry.CorrectionID = e.Correction.ID
	case e.Action != nil:
		entry.Actor, entry.Action = e.Action.Actor, e.Action.Action
	case e.Wait != nil:
		entry.WaitingFor = e.Wait.Kind
	}
	return entry
}
