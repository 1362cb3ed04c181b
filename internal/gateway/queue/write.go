package queue

import (
	"slices"
	"strconv"

	"github.com/google/uuid"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/rows"
	"relevo/internal/ops/alert"
	"relevo/models"
)

// Itself is the actor of what Relevo does unasked.
var Itself = models.Actor{Name: "Relevo", Role: models.Admin}

// write stores the commits that still hold.
func (g *group) write(p *postgres.Pipe) error {
	if err := g.tellPeople(p); err != nil {
		return err
	}
	var changed changedRows
	var reviewed []uuid.UUID
	for i, c := range g.stored {
		c.firstID = g.firstIDs[i]
		changed.add(p, c)
		if d := &c.result.Work.Delivery; d.FinishedAt != nil || d.Wait == models.WaitAfter || len(c.result.Changes.Marks) > 0 || c.lease == nil {
			reviewed = append(reviewed, d.EntityKey)
		}
	}
	if len(g.stored) > 0 {
		changed.write(p, g.stored[0].env.Key)
	}
	g.writeEntities(p)
	g.writeLanes(p)
	g.writeLimits(p)
	callForReviews(p, reviewed, &g.reviews)
	return nil
}

// tellPeople raises the group's alerts and writes its audit records. Most groups have none.
func (g *group) tellPeople(p *postgres.Pipe) error {
	for _, change := range g.breakers {
		if err := change.tell(p.DB()); err != nil {
			return err
		}
	}
	for _, c := range g.stored {
		changes := &c.result.Changes
		if system := changes.Drifted; system != nil {
			if err := alert.Raise(p.DB(), models.AlertContractDrift, system.Name, c.env.Config.OwnerOf(system)); err != nil {
				return err
			}
		}
		if letter := changes.Letter; changes.LetterAction != "" {
			record := models.AuditRecord{Action: changes.LetterAction, Subject: strconv.FormatInt(letter.ID, 10), EntityKey: &letter.EntityKey}
			if err := audit.Record(p.DB(), Itself, record); err != nil {
				return err
			}
		}
	}
	return nil
}

// changesEntity reports whether a commit has anything for writeEntities.
func changesEntity(c *commit) bool { return c.result.Changes.Milestone != "" || c.result.Changes.Sent }

func (g *group) writeEntities(p *postgres.Pipe) {
	if g.entities == nil {
		return
	}
	for _, c := range g.stored {
		changes, payload := &c.result.Changes, c.work.Payload
		if changes.Milestone != "" {
			g.entities.Reach(payload.Event, changes.Milestone, c.env.Now)
		}
		if changes.Sent {
			g.entities.Relabel(payload.Event)
		}
		if changes.Sent && payload.IsEdited() {
			p.Queue(`UPDATE stored_events SET labels = $2 WHERE id = $1`, payload.Event.ID, postgres.JSON(payload.Event.Labels))
		}
	}
	g.entities.Write(p)
}

// writeLanes comes after the deliveries are written, since they say when a lane is next due.
func (g *group) writeLanes(p *postgres.Pipe) {
	var released []models.Lane
	for _, c := range g.commits {
		switch {
		case c.work == nil:
		case c.Outcome == Lost && c.lease != nil:
			completeLate(p, c)
			released = append(released, c.work.Lane) // if it is still this node's
		case c.Outcome != Stored:
		case c.result == nil:
			released = append(released, c.work.Lane)
		case g.moveOn(p, c):
			released = append(released, c.work.Lane)
		}
	}
	releaseLanes(p, released, &g.staying)
	g.opening.write(p)
	if g.q != nil {
		g.q.released.Add(int64(len(released)))
	}
}

// moveOn sees to the lanes of a stored delivery, and reports whether its lease ends.
func (g *group) moveOn(p *postgres.Pipe, c *commit) (release bool) {
	after, changes := &c.result.Work, &c.result.Changes
	d, lane := &after.Delivery, &after.Lane
	if changes.Hold {
		writeHold(p, lane, d.ID)
	}
	if c.lease == nil {
		if d.FinishedAt == nil || c.work.Delivery.FinishedAt == nil {
			g.opening.add(*after, 0, nil)
		}
		return false
	}
	if lane.Lapses > 0 && (c.heard != nil || changes.Letter != nil) {
		p.Queue(`UPDATE lanes SET lapses = 0 WHERE entity_key = $1 AND system = $2`, lane.EntityKey, lane.System)
		lane.Lapses = 0
	}
	switch {
	case c.starts:
		return false
	case c.result.Shelve:
		shelve(p, lane, d)
		return false
	case goesOn(c) && d.System == lane.System && !g.q.closed.Load():
		c.Next = c.lease
		return false
	case d.FinishedAt == nil && d.System != lane.System:
		var next *config.System
		if goesOn(c) {
			next = c.env.Config.Systems[d.System]
		}
		c.offer = g.opening.add(*after, c.lease.Size, next)
	}
	return true
}

// goesOn reports whether a delivery could take another turn at once.
func goesOn(c *commit) bool {
	d := &c.result.Work.Delivery
	return d.FinishedAt == nil && d.Wait == models.WaitTurn && !d.DueAt.After(c.env.Now)
}

func writeHold(p *postgres.Pipe, lane *models.Lane, delivery int64) {
	p.Queue(`UPDATE lanes SET held_until = $3, held_by = $4 WHERE entity_key = $1 AND system = $2 AND ($4::bigint IS NOT NULL OR held_by = $5)`,
		lane.EntityKey, lane.System, lane.HeldUntil, lane.HeldBy, delivery)
	if lane.HeldUntil == nil {
		p.Queue(`UPDATE deliveries SET wait = '', due_at = now() WHERE entity_key = $1 AND system = $2 AND state = 'waiting' AND wait = 'lane'`,
			lane.EntityKey, lane.System)
	}
}

// completeLate stores the answer to an attempt, which is all that a worker may do once it has lost its lease.
func completeLate(p *postgres.Pipe, c *commit) {
	if c.heard == nil {
		return
	}
	a := c.result.Changes.Attempts[0]
	p.Queue(`UPDATE attempts SET (finished_at, meaning, reason, status, headers, answer) = ($2, $3, $4, $5, $6, $7)
		WHERE id = $1 AND step_id = $8 AND status = 0`,
		a.ID, a.FinishedAt, a.Meaning, postgres.JSON(a.Reason), a.Status, postgres.JSON(a.Headers), a.Answer, a.StepID)
}

// changedRows are the rows of a group that go in one statement for each table.
type changedRows struct {
	deliveries []*models.Delivery
	steps      written[*models.Step]
	built      []*models.Step // stored before their present requests were
	attempts   written[*models.Attempt]
	onces      written[*models.Once]
	marks      []models.Mark
	refs       []*models.Ref
	finished   []finishedFlow
	ended      []endedDelivery
	tallies    models.Tallies
}

// add takes a commit's changes. Those that are rare go into the pipe at once, one statement each.
func (r *changedRows) add(p *postgres.Pipe, c *commit) {
	changes, d := &c.result.Changes, &c.result.Work.Delivery
	r.deliveries, r.marks = append(r.deliveries, d), append(r.marks, changes.Marks...)
	isNew := func(id int64) bool { return id >= c.env.FirstID && id < c.env.FirstID+flow.IDsPerTurn }
	for _, step := range changes.Steps {
		r.steps.add(step, isNew(step.ID))
		if !isNew(step.ID) && !slices.ContainsFunc(c.work.Steps, func(was *models.Step) bool { return was.ID == step.ID && was.Request == step.Request }) {
			r.built = append(r.built, step)
		}
	}
	for _, attempt := range changes.Attempts {
		r.attempts.add(attempt, isNew(attempt.ID))
	}
	for _, change := range changes.Onces {
		r.addOnce(p, change)
	}
	for _, ref := range changes.Refs {
		if ref.Value == "" {
			DropRef(p, ref)
		} else {
			r.refs = append(r.refs, &ref)
		}
	}
	if changes.FinishedFor != "" {
		r.finished = append(r.finished, finishedFlow{d.EntityKey, changes.FinishedFor})
	}
	for _, doubt := range changes.Doubted {
		p.Queue(`INSERT INTO gap_doubts VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, d.ID, doubt.Name, doubt.Item, doubt.Undo)
	}
	if changes.Letter != nil {
		WriteLetter(p, changes.Letter)
		rows.Await(p, d.ID, changes.Awaited)
	}
	if hadEnded := c.work.Delivery.FinishedAt != nil; hadEnded || d.FinishedAt != nil {
		r.ended = append(r.ended, endedDelivery{d, !hadEnded && d.State == models.Done})
	}
	for _, tally := range changes.Tallies {
		r.tallies.Add(tally)
	}
}

func (r *changedRows) addOnce(p *postgres.Pipe, change flow.OnceChange) {
	if change.After == change.Before {
		return
	}
	if once := change.Before; change.After == nil {
		p.Queue(`DELETE FROM onces WHERE (source, system, hash) = ($1, $2, $3)`, once.Source, once.System, once.Hash)
	} else {
		r.onces.add(change.After, once == nil)
	}
}
