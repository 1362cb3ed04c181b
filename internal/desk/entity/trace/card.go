package trace

import (
	"time"

	"github.com/google/uuid"

	"relevo/internal/config"
	"relevo/models"
)

// Card is where an entity stands in a system that it is written to, or waits for.
type Card struct {
	System      string
	Reference   string       // its id there
	State       models.State // empty while an earlier step keeps it from the system
	LastContact time.Time
}

// cards keeps the systems in the order in which they were first met.
type cards []*Card

func (cs *cards) of(system string) *Card {
	card := first(*cs, func(c *Card) bool { return c.System == system })
	if card == nil {
		card = &Card{System: system}
		*cs = append(*cs, card)
	}
	return card
}

func (w *work) cards(entity uuid.UUID, refs []models.Ref, cfg *config.Config) []*Card {
	var all cards
	stepCards := map[int64]*Card{}
	for _, step := range w.steps {
		if step.Writes && w.deliveryOf(step).EntityKey == entity {
			stepCards[step.ID] = all.of(step.System)
			stepCards[step.ID].note(step)
		}
	}
	for _, attempt := range w.attempts {
		if card := stepCards[attempt.StepID]; card != nil {
			card.LastContact = attempt.StartedAt
		}
	}
	for _, ref := range refs {
		card := all.of(ref.System)
		card.Reference = maskText(ref.Value)
		if card.State == "" {
			card.State = models.Done // by an event too old to be loaded
		}
	}

	// What is unfinished overrides the past, and a dead letter overrides that.
	for _, d := range w.deliveries {
		if d.EntityKey != entity {
			continue
		}
		if underWay(d) && d.System != "" && all.of(d.System).State != models.Running {
			all.of(d.System).State = d.State
		}
		if flow := cfg.Flow(d.Flow); flow != nil && (underWay(d) || d.State == models.Dead) {
			for _, step := range flow.Steps {
				if !step.Read {
					all.of(step.System.Name)
				}
			}
		}
	}
	for _, letter := range w.letters {
		if letter.EntityKey == entity && letter.State == models.LetterOpen && letter.System != "" {
			all.of(letter.System).State = models.Dead
		}
	}
	return all
}

// note takes a write's outcome as the latest. One that was left out changes
// nothing in the system, and so does not replace an earlier one.
func (c *Card) note(step models.Step) {
	switch {
	case step.Replaced || step.State == models.StepPending:
	case step.State == models.StepUndone || step.Undo && step.State == models.StepDone:
		c.State = models.Compensated
	case step.State == models.StepFailed:
		c.State = models.Discarded
	case step.State == models.StepDone:
		c.State = models.Done
	case c.State == "":
		c.State = models.Skipped
	}
}
