package deliver

import (
	"slices"

	"relevo/internal/config"
	"relevo/models"
)

// flowNews is what has become of a flow for an entity, for the flows that follow it by `after`.
type flowNews int

const (
	noNews flowNews = iota
	flowDone
	flowGivenUp
	flowReopened
)

// awaitsFlow holds the delivery aside until the flow that it follows is done for its
// entity. It is parked when that has taken too long, and skipped if that flow was given up.
func (j *job) awaitsFlow(first *config.Step) bool {
	after := j.flow.After
	if after == nil || j.delivery.CheckedUntil != nil { // a correction goes by what the systems hold
		return false
	}
	switch standing := j.standingOf(after.Flow, 0); {
	case standing.Done:
		return false
	case standing.GivenUp && !standing.Alive:
		j.skipWithFlow(after.Flow)
	case j.delivery.Wait == models.WaitAfter:
		j.park(first, nil, models.OutOfOrder, models.Because(models.FlowNeverDone, "flow", after.Flow, "within", after.Within.String()))
		j.delivery.Wait = models.WaitAfter
	default:
		j.wait(models.WaitAfter, models.Because(models.AwaitsFlow, "flow", after.Flow), after.Within)
	}
	return true
}

// flowStanding is what an entity's deliveries through one flow add up to.
type flowStanding struct {
	Done    bool
	Alive   bool // one is under way, or is an open dead letter
	GivenUp bool // one was discarded, or skipped with the flow that it follows
}

// standingOf leaves out one delivery, to tell how things would stand without it.
func (j *job) standingOf(flow string, without int64) (standing flowStanding) {
	args := map[string]any{"entity": j.event.EntityKey, "flows": models.Array(j.names.Kin(models.FlowName, flow)), "without": without}
	j.check(j.tx.Raw(`SELECT EXISTS (SELECT FROM finished_flows WHERE entity_key = @entity AND flow = ANY(@flows))`, args).Scan(&standing.Done).Error)
	if standing.Done {
		return standing
	}
	// The deliveries also speak for what was done before the config had this `after`.
	j.check(j.tx.Raw(`
		SELECT count(*) FILTER (WHERE d.state = 'done' OR d.reason->>'code' = 'done_by') > 0 AS done,
		       count(*) FILTER (WHERE d.finished_at IS NULL OR letter.state = 'open') > 0 AS alive,
		       count(*) FILTER (WHERE d.state = 'skipped' AND d.wait = 'after' OR letter.state = 'discarded') > 0 AS given_up
		FROM events JOIN deliveries d ON d.event_id = events.id LEFT JOIN dead_letters letter ON letter.delivery_id = d.id
		WHERE events.entity_key = @entity AND d.flow = ANY(@flows) AND d.id <> @without`, args).Scan(&standing).Error)
	return standing
}

func (j *job) skipWithFlow(flow string) {
	j.close(models.Skipped, models.Because(models.FlowGivenUp, "flow", flow))
	j.delivery.Wait, j.flowNews = models.WaitAfter, flowGivenUp
}

// noteFlowDone remembers it for as long as the entity, if any flow follows this one.
func (j *job) noteFlowDone() {
	if j.flowNews = flowDone; len(j.followingFlows()) > 0 {
		j.finished = append(j.finished, &models.FinishedFlow{EntityKey: j.event.EntityKey, Flow: j.flow.Name})
	}
}

func (j *job) followingFlows() (names []string) {
	if j.flow == nil {
		return nil
	}
	for name, flow := range j.cfg.Flows {
		if flow.After != nil && flow.After.Flow == j.flow.Name {
			names = append(names, j.names.Kin(models.FlowName, name)...)
		}
	}
	return names
}

// followers are the entity's deliveries that are waiting, parked or skipped for want of this one's flow.
func (j *job) followers(states ...models.State) (deliveries []*models.Delivery) {
	if flows := j.followingFlows(); len(flows) > 0 {
		j.check(j.tx.Raw(`SELECT * FROM deliveries WHERE entity_key = ? AND wait = 'after' AND flow = ANY(?) ORDER BY id`,
			j.event.EntityKey, models.Array(flows)).Scan(&deliveries).Error)
	}
	return slices.DeleteFunc(deliveries, func(d *models.Delivery) bool { return !slices.Contains(states, d.State) })
}

// tellFollowers passes each job's news on. The batch has been saved.
func (b *batch) tellFollowers() {
	for _, j := range b.jobs {
		switch j.flowNews {
		case flowDone:
			j.amendFollowers(j.followers(models.Waiting, models.Dead, models.Skipped), (*job).goOn)
		case flowReopened:
			j.amendFollowers(j.followers(models.Skipped), (*job).goOn)
		case flowGivenUp:
			j.amendFollowers(j.lostWithIt(), func(follower *job) {
				follower.closeLetter(models.LetterResolved, closeAction)
				follower.queue(follower.delivery.System) // so that its lane is looked at again
				follower.skipWithFlow(j.flow.Name)
			})
		case noNews:
		}
	}
}

func (j *job) amendFollowers(followers []*models.Delivery, change func(*job)) {
	j.amend(j.cfg, models.Column(followers, func(d *models.Delivery) int64 { return d.ID }).Elements, func(follower *job) bool {
		change(follower)
		return true
	})
}

// goOn queues a follower again, to see for itself how its flow stands.
func (j *job) goOn() {
	if j.delivery.State == models.Skipped {
		j.flowNews = flowReopened
	}
	j.closeLetter(models.LetterReplayed, "dead_letter.replay")
	j.requeue(j.delivery.System)
}

// lostWithIt are the followers that have nothing left to wait for, if this delivery is given up.
func (j *job) lostWithIt() []*models.Delivery {
	followers := j.followers(models.Waiting, models.Dead)
	if len(followers) == 0 {
		return nil
	}
	if standing := j.standingOf(j.flow.Name, j.delivery.ID); standing.Done || standing.Alive {
		return nil
	}
	return followers
}

// Followers are the deliveries that a discard would skip.
func (p *Parked) Followers() ([]*models.Delivery, error) {
	followers := p.j.lostWithIt()
	return followers, p.j.err
}
