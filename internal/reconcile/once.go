package reconcile

import (
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/deliver"
	"relevo/internal/mapping"
	"relevo/internal/receive"
	"relevo/models"
)

// oncesToFree gives the business keys that stand in the way of making a missing record again.
func oncesToFree(of *config.Reconciliation, fix *config.Fix, c *models.Correction) (onces []string) {
	arrival, _ := receive.AsCorrection(fix.Flow, decoded(c.Body), c.Entity) // it was read when it was approved
	calls := deliver.Rehearse(fix.Flow, &arrival.Event, &arrival.Body, arrival.Data, nil).Calls
	steps := stepsToFree(of, fix, c, arrival)
	vars := deliver.EventVars(&arrival.Event, &arrival.Body, arrival.Data)
	for _, step := range steps {
		// A call that needs an earlier step's answer can't be rehearsed, though its `once` can be told.
		if once, why := step.Once.Key(arrival.Data, vars); why == nil {
			onces = append(onces, once)
		}
	}
	for _, call := range calls {
		if call.Once != "" && slices.Contains(steps, call.Step) {
			onces = append(onces, call.Once)
		}
	}
	return onces
}

// stepsToFree picks the steps that make the record itself. The same flow may also
// make its customer, who is still there and must not be made twice.
func stepsToFree(of *config.Reconciliation, fix *config.Fix, c *models.Correction, a *receive.Arrival) []*config.Step {
	candidates := slices.DeleteFunc(slices.Clone(fix.Flow.Steps), func(s *config.Step) bool { return s.Once == nil || s.System != of.Copy.System })
	where := func(test func(*config.Step) bool) []*config.Step {
		return slices.DeleteFunc(slices.Clone(candidates), func(s *config.Step) bool { return !test(s) })
	}
	if fix.Frees != nil || len(candidates) == 0 {
		return where(func(s *config.Step) bool { return slices.Contains(fix.Frees, s.Name) })
	}

	// Those whose `once` takes the field that names the entity,
	if entity := a.Source.Event.Entity; entity != nil {
		if steps := where(func(s *config.Step) bool {
			return slices.ContainsFunc(s.Once.Holes(), func(hole string) bool { return slices.Contains(entity.Holes(), hole) })
		}); len(steps) > 0 {
			return steps
		}
	}
	// or else holds the record's key or the entity's id,
	names := []string{c.Key, c.Entity, c.Entity[strings.LastIndex(c.Entity, ":")+1:]}
	if steps := where(func(s *config.Step) bool {
		pieces, _ := s.Once.Pieces(a.Data, deliver.EventVars(&a.Event, &a.Body, a.Data))
		return slices.ContainsFunc(pieces, func(p mapping.Piece) bool { return p.Origin == mapping.Picked && slices.Contains(names, p.Text) })
	}); len(steps) > 0 {
		return steps
	}
	// or else the last, since what a record refers to is made before it.
	return candidates[len(candidates)-1:]
}
