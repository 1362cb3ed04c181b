package poll

import (
	"context"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/receive"
	"relevo/models"
)

func arrivalsOf(changes []*change) (arrivals []*receive.Arrival) {
	for _, c := range changes {
		if c.arrival != nil {
			arrivals = append(arrivals, c.arrival)
		}
	}
	return arrivals
}

// store commits some changes' events and rows, and whatever then makes of the pass.
func (w *worker) store(ctx context.Context, changes []*change, then func(*postgres.Pipe)) error {
	committed := func(context.Context) {}
	err := w.commit(func(p *postgres.Pipe) (err error) {
		if arrivals := arrivalsOf(changes); len(arrivals) > 0 {
			if committed, err = w.Receiver.StorePolled(p, arrivals); err != nil {
				return err
			}
		}
		var rows, rekeyed []*models.PolledRecord
		for _, c := range changes {
			if c.arrival != nil && !w.received(c) {
				continue
			}
			if c.last != nil && c.last.Key != c.row.Key {
				rekeyed = append(rekeyed, c.last)
			}
			rows = append(rows, &c.row)
		}
		writeRows(p, rekeyed, rows)
		then(p)
		return nil
	})
	if err == nil {
		committed(ctx)
	}
	return err
}

// received takes in what the receiver has made of a change, and reports whether its row is to be written.
func (w *worker) received(c *change) bool {
	result, progress := c.arrival.Result(), &w.pass.Progress
	if result.Outcome == receive.Postponed {
		if date := c.record.Earliest; c.record.Dated() && (progress.Postponed.IsZero() || date.Before(progress.Postponed)) {
			progress.Postponed = date
		}
		return false
	}
	if result.Outcome != receive.Duplicate {
		w.pass.New++
	}
	if c.stale {
		former := c.row.Digest
		c.row = *c.last
		c.row.Former = former
	} else {
		c.row.EventID, c.row.Sequence = result.ID, c.arrival.Event.Sequence
	}
	return true
}

func writeRows(p *postgres.Pipe, gone, rows []*models.PolledRecord) {
	postgres.Write(p, gone, `
		DELETE FROM polled_records USING @rows AS gone(old, poll) WHERE key = ANY(ARRAY[old]) AND poll_id = poll`,
		func(row *postgres.Row, r *models.PolledRecord) { row.Add(r.Key, int(r.PollID)) })
	// Records that have no key are told apart by their content, so a page may give one twice.
	postgres.Write(p, rows, `
		INSERT INTO polled_records
		SELECT DISTINCT ON (key) key, digest, former, shape, event_id, changed_at, read_at, poll_id, touched, sequence::numeric
		FROM @rows AS record(key, digest, former, shape, event_id, changed_at, read_at, poll_id, touched, sequence)
		ON CONFLICT (key, poll_id) DO UPDATE SET (digest, former, shape, event_id, changed_at, read_at, touched, sequence) = (
			excluded.digest, excluded.former, excluded.shape, excluded.event_id, excluded.changed_at, excluded.read_at, excluded.touched, excluded.sequence)`,
		func(row *postgres.Row, r *models.PolledRecord) {
			row.Add(r.Key, r.Digest, r.Former, r.Shape, int64(r.EventID), r.ChangedAt, r.ReadAt, int(r.PollID), r.Touched, models.DecimalText(r.Sequence))
		})
}

// forecast counts what a preview's changes would cause.
func (w *worker) forecast(changes []*change) error {
	arrivals, err := receive.Foresee(w.db, w.renamed, arrivalsOf(changes))
	forecast := &w.pass.Forecast
	if forecast.Flows == nil {
		forecast.Flows = map[string]int64{}
	}
	for _, a := range arrivals {
		w.pass.New++
		if a.Cause != "" {
			forecast.Invalid++
		} else if len(a.Flows) == 0 {
			forecast.Skipped++
		}
		for _, flow := range a.Flows {
			forecast.Flows[flow.Name]++
		}
	}
	return err
}
