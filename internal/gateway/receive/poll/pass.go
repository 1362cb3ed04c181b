package poll

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/listing"
	"relevo/internal/gateway/receive"
	"relevo/models"
)

const (
	// saveEvery is how often a pass that finds nothing new saves its progress.
	saveEvery = time.Second
	// quietRepeats is how many repeats in a row must find nothing, in a list that is moving, before
	// the place passes records that no earlier pass has covered. Two may skip the same one by chance.
	quietRepeats = 4
	maxSweeps    = 30
	// retryAfter is the longest that a poll with a timing waits after a failure.
	retryAfter = time.Minute
	// passesKept is how many are kept of the passes that nobody asked for.
	passesKept = 20
)

// Restless is why a pass gave up.
const Restless models.Code = "poll_restless" // side, sweeps

// begin puts the pass at its start.
func (w *worker) begin() {
	pass := w.pass
	pass.Progress, pass.Read = models.PassProgress{Rules: w.rules.Rules, BeganAt: w.Now}, 0
	switch pass.Kind {
	case models.PassChanges:
		pass.From, pass.To = new(w.from()), new(w.Now.Add(clockSlack))
	case models.PassPreview:
		pass.New, pass.Forecast = 0, models.Forecast{}
	case models.PassPast:
	}
}

// from is where the changes begin that may not have been read.
func (w *worker) from() time.Time {
	switch {
	case w.rules.UpdatedAt == nil && w.rules.Since.IsZero():
		return time.Unix(0, 0)
	case w.rules.UpdatedAt == nil, w.poll.Place == nil:
		return w.poll.Floor
	}
	// A second at least, for a system that leaves out what is dated $from itself.
	from := w.poll.Place.Add(-max(w.rules.Overlap, time.Second))
	if from.Before(w.poll.Floor) {
		return w.poll.Floor
	}
	return from
}

func (w *worker) correlation() string { return "poll-" + strconv.FormatInt(w.pass.ID, 10) }

func (w *worker) listing() listing.Listing {
	zone := w.source.Timezone
	return listing.Listing{
		Asker: listing.Asker{Calls: w.Calls, System: w.rules.System, Correlation: w.correlation()},
		List:  &w.rules.List, Key: w.rules.Key, Lively: true,
		Interval: listing.Between(
			listing.ClearOfClockChange(*w.pass.From, zone, -2*time.Hour),
			listing.ClearOfClockChange(w.pass.To.Add(time.Second-1), zone, 2*time.Hour)),
	}
}

// read takes the pass through pages until it has something to commit.
func (w *worker) read(ctx context.Context) error {
	for began := time.Now(); ; {
		bookmark := w.pass.Progress.Bookmark
		items, more, err := w.readPage(ctx, &bookmark)
		failure, isSystems := errors.AsType[*models.Reason](err)
		if err != nil && !isSystems {
			return err
		}
		if failure != nil && failure.Cause.Has(models.SystemResting) {
			if now, err := readMoment(w.db, w.source); err != nil || now.Held { // a pause is no failure
				return err
			}
		}

		// A page that is too long for one commit moves the bookmark with its last.
		records := w.recordsOf(items)
		for ; len(records) > receive.MaxBatch; records = records[receive.MaxBatch:] {
			changes, err := w.changesIn(records[:receive.MaxBatch])
			if err == nil && len(changes) > 0 {
				err = w.store(ctx, changes, func(*postgres.Pipe) {})
			}
			if err != nil {
				return err
			}
		}
		changes, err := w.changesIn(records)
		if err != nil {
			return err
		}
		w.pass.Progress.Bookmark = bookmark
		if len(changes) == 0 && more && time.Since(began) < saveEvery {
			continue
		}
		err = w.store(ctx, changes, func(p *postgres.Pipe) {
			if failure != nil {
				w.end(p, failure)
			} else if !more {
				w.endSweep(p)
			}
		})
		if err == nil {
			w.logEnd()
		}
		return err
	}
}

func (w *worker) readPage(ctx context.Context, at *models.Bookmark) (items []any, more bool, err error) {
	if at.Back == 0 {
		return w.listing().Next(ctx, &at.Listing)
	}
	items, err = w.listing().Page(ctx, at.Back)
	at.Back--
	return items, at.Back > 0 && err == nil, err
}

// note counts a record into its sweep. unseen is set if the poll had not met it with this date.
func (w *worker) note(record *receive.Record, key int64, unseen bool) {
	progress := &w.pass.Progress
	first := progress.Sweeps == 0
	if first || unseen {
		w.pass.Read++
	}
	// A date in the future says nothing of how far the system's clock has come.
	if first && record.Earliest.After(progress.Horizon) && !record.Earliest.After(progress.BeganAt) {
		progress.Horizon = record.Earliest
	}
	if record.Dated() && !record.Earliest.After(progress.Horizon) {
		progress.Digest += uint64(key) * uint64(record.Earliest.UnixMicro()|1)
	}
	// No later pass comes back for what a reading of the past leaves.
	if !first && unseen && (!readsChanges(w.pass) || record.Dated() && record.Earliest.Before(progress.Horizon)) {
		progress.Unseen = true
	}
}

// endSweep ends the pass, or has it repeat. A record that leaves a page which has been read pulls another onto
// it, unseen. That can't happen to a reader who goes from the last page to the first, so every other sweep does.
func (w *worker) endSweep(p *postgres.Pipe) {
	progress := &w.pass.Progress
	if progress.Sweeps++; progress.Unseen {
		progress.Quiet = 0
	} else if progress.Sweeps > 1 {
		progress.Quiet++
	}
	switch {
	case w.settled():
		w.end(p, nil)
	case progress.Sweeps == maxSweeps:
		w.end(p, models.Because(Restless, "side", w.rules.System.Name, "sweeps", strconv.Itoa(maxSweeps)))
	default:
		pages := progress.Listing.Pages // none, after a sweep backwards
		progress.Bookmark, progress.Former, progress.Digest, progress.Unseen = models.Bookmark{}, progress.Digest, 0, false
		if w.rules.List.ByPage {
			progress.Back = pages
		}
	}
}

// settled reports whether the sweeps so far can have missed nothing that the next pass won't come back for.
func (w *worker) settled() bool {
	pass, progress, place := w.pass, &w.pass.Progress, w.poll.Place
	if pass.Kind == models.PassPreview {
		return true
	}
	if progress.Sweeps == 1 {
		onePage := progress.Listing.Pages == 0 || progress.Listing.Pages == 1 && !w.rules.List.ByPage
		moves := !progress.Horizon.IsZero() && (place == nil || progress.Horizon.After(*place))
		return onePage || readsChanges(pass) && pass.New == 0 && !moves
	}
	still := progress.Digest == progress.Former
	coveredBefore := readsChanges(pass) && place != nil && !progress.Horizon.Add(-w.rules.Overlap).After(*place)
	return progress.Quiet > 0 && (still || coveredBefore) || progress.Quiet >= quietRepeats
}

// end ends the pass. One that has read all the changes moves the poll's place on.
func (w *worker) end(p *postgres.Pipe, failure *models.Reason) {
	poll, pass, now := w.poll, w.pass, w.pass.SavedAt
	pass.State, pass.Reason, pass.FinishedAt = models.PassDone, failure, &now
	pass.Progress.Listing.Cursor = nil // the system may have put a record's data in it
	if failure != nil {
		pass.State = models.PassFailed
	}
	if !readsChanges(pass) {
		return
	}
	p.Queue(`DELETE FROM passes WHERE id = ANY(ARRAY(SELECT id FROM passes WHERE poll_id = $1 AND started_by = '' ORDER BY id DESC OFFSET $2))`,
		poll.ID, passesKept)
	poll.Failure, poll.DueAt = failure, w.rules.Next(now.In(w.source.Timezone))
	if failure != nil {
		poll.FailingSince = cmp.Or(poll.FailingSince, &now)
		if retry := now.Add(retryAfter); poll.DueAt != nil && retry.Before(*poll.DueAt) {
			poll.DueAt = &retry
		}
		return
	}
	poll.FailingSince, poll.PassedAt = nil, &pass.Progress.BeganAt
	place := pass.Progress.Horizon
	if postponed := pass.Progress.Postponed; !postponed.IsZero() && postponed.Before(place) {
		place = postponed
	}
	if !place.IsZero() && (poll.Place == nil || place.After(*poll.Place)) {
		poll.Place = &place
	}
}

// logEnd keeps quiet about the usual pass, which finds nothing.
func (w *worker) logEnd() {
	pass := w.pass
	switch {
	case pass.State == models.PassFailed:
		w.Log.Warn("a poll failed", "source", w.source.Name, "reason", pass.Reason.Error(), "correlation_id", w.correlation())
	case pass.State == models.PassDone && (pass.New > 0 || pass.StartedBy != ""):
		w.Log.Info("poll", "source", w.source.Name, "kind", pass.Kind, "read", pass.Read, "new", pass.New, "correlation_id", w.correlation())
	}
}
