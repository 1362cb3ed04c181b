package deliver

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/db/groupcommit"
	"relevo/internal/gateway/names"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// A turn is one lease on a lane, and the one request, at most, that it allows.
type turn struct {
	cfg     *config.Config
	blocked names.Blocked
	system  *config.System
	lease   *lease

	sent *call // once it has an answer to record
	// What the last commit left:
	job   *job     // nil if the lane was empty, or is no longer ours
	woken []string // the systems that it gave work to
}

// call is an attempt, from when it is written down until its answer is.
type call struct {
	remote.Call
	cargo    *cargo
	attempt  models.Attempt
	question remote.Question
	get      *config.Get // of a lookup
	deadline time.Time   // by this node's clock

	answer  remote.Answer
	verdict remote.Verdict
}

// take runs a turn. If it fails, the lease runs out and the lane is claimed anew.
func (d *dispatcher) take(ctx context.Context, t *turn) {
	defer d.wake()
	defer d.inFlight.Add(-1)
	defer d.leases.drop(t.lease)
	defer func() {
		if cause := recover(); cause != nil {
			d.Log.Error("a worker crashed", "system", d.system, "panic", cause, "stack", string(debug.Stack()))
		}
	}()

	// A login comes first, so that it takes none of the attempt's time.
	credential, err := d.Client.Credential(ctx, t.system)
	if err == nil {
		err = d.commit(ctx, t)
	}
	if err == nil && t.job != nil && t.job.call != nil {
		t.sent = t.job.call
		d.send(ctx, t, credential)
		err = d.commit(ctx, t)
	}
	if err != nil {
		d.Log.Warn("a turn was cut short, and its lane will be claimed again", "system", d.system, "error", err)
	}
}

func (d *dispatcher) send(ctx context.Context, t *turn, credential remote.Credential) {
	c := t.sent
	ctx, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	if !d.leases.live(t.lease) {
		cancel()
	}
	c.Credential = credential
	c.answer = d.Client.Send(ctx, c.Call)
	c.answer, c.verdict = c.Wipe(c.answer, remote.Judge(c.answer, c.question, time.Now()))
	c.verdict.Reason = t.job.masked(c.verdict.Reason, c.verdict.Data)
	if c.verdict.Meaning == models.MeaningStaleToken {
		d.Client.Refused(t.system, credential)
	}
}

// commit waits for a database that is down, since an answer that is not recorded
// becomes doubt.
func (d *dispatcher) commit(ctx context.Context, t *turn) error {
	err := d.committer.Commit(context.WithoutCancel(ctx), t)
	for spare := 2; err != nil && t.sent != nil && spare > 0 && ctx.Err() == nil; {
		if !errors.Is(err, groupcommit.ErrDatabaseDown) {
			spare--
		}
		pause(ctx, pollInterval)
		err = d.committer.Commit(context.WithoutCancel(ctx), t)
	}
	if err != nil {
		return err
	}
	for _, system := range t.woken {
		d.Wake(system)
	}
	d.report(ctx, t)
	return nil
}

// commitTurns prepares some turns and records others, in one transaction.
func (d *dispatcher) commitTurns(tx *gorm.DB, turns []*turn) error {
	b := &batch{tx: tx, key: d.Key, node: d.Witness.Node, fetched: d.Fetched}
	lanes := b.lockLanes(d.system, turns)
	b.loadNames()
	jobs := b.loadHeads(d.system, lanes, turns)
	b.loadPauses()
	for _, t := range turns {
		t.job = nil
		if lane := lanes[t.lease.fence]; lane == nil {
			b.completeLate(t.sent)
		} else if j := jobs[lane.EntityKey]; j != nil && (t.sent == nil || j.awaits(t.sent)) {
			t.job = j
			j.startTurn(t, lane)
		}
	}
	b.jobs = slices.DeleteFunc(b.jobs, func(j *job) bool { return j.cfg == nil }) // those that no turn has started
	b.advance()

	var released []*models.Lane
	var shelved []*job
	for _, lane := range lanes {
		if j := jobs[lane.EntityKey]; j != nil && j.shelved {
			shelved = append(shelved, j)
		} else if j == nil || j.call == nil {
			released = append(released, lane)
		}
	}
	b.save()
	b.releaseLanes(d.system, released)
	b.shelveLanes(d.system, shelved)
	b.updateLimits(turns)
	for _, t := range turns {
		t.woken = b.opened.systems()
	}
	return b.err
}

func (d *dispatcher) report(ctx context.Context, t *turn) {
	j := t.job
	if j == nil || j.call != nil || t.sent == nil && j.delivery.State == models.Waiting {
		return
	}
	level, e := slog.LevelInfo, j.event
	key, entity := mask.LogAttrs(e)
	fields := []slog.Attr{
		slog.String("event", e.ID.String()), key, entity,
		slog.String("version", e.Version), slog.String("source", e.Source), slog.String("flow", j.delivery.Flow),
		slog.String("system", d.system), slog.String("state", string(j.delivery.State)), slog.Int("attempt", j.delivery.Attempts),
	}
	if c := t.sent; c != nil {
		fields = append(fields, slog.String("purpose", string(c.attempt.Purpose)), slog.String("meaning", string(c.verdict.Meaning)),
			slog.Int("status", c.answer.Status), slog.Int64("duration_ms", c.answer.Took.Milliseconds()))
	}
	if j.letter != nil {
		level, fields = slog.LevelWarn, append(fields, slog.String("cause", string(j.letter.Cause)))
	}
	d.Log.LogAttrs(ctx, level, "delivery", append(fields, slog.String("correlation_id", e.CorrelationID))...)
}
