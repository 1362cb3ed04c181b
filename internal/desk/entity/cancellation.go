package entity

import (
	"slices"

	"relevo/internal/config"
	"relevo/models"
)

// Several events may tell of one cancellation. The one that has got furthest speaks for all.
var cancellationProgress = []models.Presence{"", models.NotTaken, models.OnItsWay, models.NotSure, models.There}

func (w *weighing) weighCancellation() {
	if !w.Entity.Reached(models.Cancelled) {
		return
	}
	for _, d := range w.Deliveries {
		f := w.cfg.Flow(d.Flow)
		if f == nil || !slices.ContainsFunc(w.Cancelling, func(e *models.Event) bool { return e.ID == d.EventID }) {
			continue
		}
		got := map[*evidence]models.Presence{} // by its first write to each system that is not done
		for _, step := range f.Steps {
			if step.Read {
				continue
			}
			if e, state := w.of(step.System.Name), w.progressOf(d, step); state != "" && (got[e] == "" || got[e] == models.There) {
				got[e] = state
			}
		}
		for e, state := range got {
			if slices.Index(cancellationProgress, state) > slices.Index(cancellationProgress, e.Cancellation) {
				e.Cancellation = state
			}
		}
	}
}

// progressOf is empty for a write that had nothing to send.
func (w *weighing) progressOf(d *models.Delivery, step *config.Step) models.Presence {
	has := func(test func(*models.Step) bool) bool {
		return slices.ContainsFunc(w.Steps, func(row *models.Step) bool {
			return row.DeliveryID == d.ID && row.Name == step.Name && !row.Undo && !row.Replaced && test(row)
		})
	}
	failed := has(func(row *models.Step) bool { return row.State == models.StepFailed || row.State == models.StepUndone })
	switch ended := w.hasEnded(d, step); {
	case has((*models.Step).InDoubt):
		return models.NotSure
	case failed:
		return models.NotTaken
	case ended && has(func(row *models.Step) bool { return row.State == models.StepDone || row.Reason.Has(models.Unchanged) }):
		return models.There
	case ended, d.State == models.Done, d.State == models.Skipped:
		return ""
	case underWay(d):
		return models.OnItsWay
	}
	return models.NotTaken
}
