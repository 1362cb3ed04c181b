package reconcile

import (
	"context"
	"time"

	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/models"
)

// summary is what a side says of itself.
type summary struct {
	count int64
	last  time.Time
}

// summarise spares the listings when both sides tell the same, and were compared in full not long ago.
func (r *runner) summarise(ctx context.Context) error {
	truthSide, copySide := compare.Sides(r.of)
	truth, err := r.summaryOf(ctx, truthSide, &r.run.Truth)
	if err != nil {
		return err
	}
	copied, err := r.summaryOf(ctx, copySide, &r.run.Copy)
	if err != nil {
		return err
	}
	var recent int64
	err = r.db.Model(&models.Run{}).Where("reconciliation = ? AND scope = 'window' AND state = 'complete' AND listed AND started_at > ?",
		r.of.Name, r.run.StartedAt.Add(-r.of.FullEvery)).Count(&recent).Error
	if err != nil {
		return err
	}
	r.run.Phase = models.PhaseTruth
	if recent > 0 && truth != nil && copied != nil && truth.count == copied.count && truth.last.Equal(copied.last) {
		// What earlier runs left open is still looked at.
		r.run.Phase, r.run.Reason = models.PhaseCompare, models.Because(models.SummariesMatch)
	}
	return r.commit(nil)
}

// summaryOf is nil for a side that can't tell, or fails to: the listings will.
func (r *runner) summaryOf(ctx context.Context, s compare.Side, progress *models.RunSide) (total *summary, err error) {
	for _, part := range s.Summaries {
		reply, err := r.reader.Asker(s).Ask(ctx, &part.Request, r.window(), "")
		if err != nil || reply.Meaning != models.MeaningDone {
			return nil, err
		}
		counted, _ := part.Count.One(reply.Data, reply.Vars)
		changed, _ := part.UpdatedAt.One(reply.Data, reply.Vars)
		count, unreadable := mapping.DecimalOf(counted)
		last, readable := mapping.RecordTimeOf(changed, r.of.Timezone)
		if unreadable != nil || part.UpdatedAt != nil && !readable && !count.IsZero() {
			return nil, nil //nolint:nilerr // an answer of no use is no answer
		}
		if total == nil {
			total = &summary{}
		}
		if total.count += count.IntPart(); last.After(total.last) {
			total.last = last
		}
	}
	if total != nil {
		progress.Summary = &total.count
	}
	return total, nil
}
