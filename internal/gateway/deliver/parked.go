package deliver

import (
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// Parked is the delivery of a dead letter, for a person to act on. To change it,
// the transaction must have locked its entity.
type Parked struct {
	j      *job
	letter *models.DeadLetter
	row    *models.Step // the letter's; nil if it has none
}

// Waivers are the guards that a manager sets aside.
type Waivers struct {
	Order bool // send it although newer data has gone ahead
	Doubt bool // it was not applied
}

// LoadParked loads the delivery of a letter that has one.
func LoadParked(tx *gorm.DB, cfg *config.Config, key *secret.Key, letter *models.DeadLetter) (*Parked, error) {
	j, err := loadOne(tx, cfg, key, *letter.DeliveryID)
	if err != nil {
		return nil, err
	}
	return &Parked{j, letter, j.rowOf(letter)}, nil
}

// ResolveObstacle says why the letter cannot be resolved, if it cannot.
func (p *Parked) ResolveObstacle() *models.Reason {
	switch {
	case p.row == nil || p.j.compensated():
		return models.Because(models.NothingToResolve)
	case p.j.stepOf(p.row) == nil:
		return p.j.stepGone()
	case p.j.flow.Fetches:
		return models.Because(models.NothingToResolve)
	}
	return nil
}

// NeedsResult reports whether later steps use the result of the letter's step, or
// later events a reference that only it can give.
func (p *Parked) NeedsResult() bool {
	if p.ResolveObstacle() != nil {
		return false
	}
	t := task{p.j, p.j.stepOf(p.row), p.row}
	return t.step.ResultUsed || t.step.ReferenceUsed && t.ownRef() == nil
}

// Resolve takes a person's word that the step did happen, and goes on from there.
func (p *Parked) Resolve(result any, by models.Actor) error {
	if why := p.ResolveObstacle(); why != nil {
		return models.Conflict(why)
	}
	t := p.j.task(p.j.stepOf(p.row), p.row)
	needed := p.NeedsResult()
	if reference, _ := t.step.Reference.Text(result, t.vars()); t.step.Reference != nil && (needed || result != nil) && reference == "" {
		return models.Invalid(models.Because(models.ResultNeeded, "expression", t.step.Reference.Source))
	}
	if needed && mapping.Empty(result) {
		return models.Invalid(models.Because(models.ResultNeeded, "expression", "$steps."+t.step.Name))
	}
	if t.row.Request == nil { // it was made by hand, and its business key is taken all the same
		t.row.Request = &models.Request{Method: t.step.Request.Method}
		if t.step.Once != nil {
			if once, why := t.step.Once.Key(t.input(), t.vars()); why == nil {
				t.row.OnceHash = t.key.Hash(once)
			}
		}
	}
	t.releaseHold()
	t.succeedWith(result, t.vars(), models.Because(models.Resolved, "actor", by.Name))
	return p.resume()
}

func (p *Parked) resume() error {
	p.j.requeue(p.letter.System)
	p.j.save()
	return p.j.err
}

// requeue puts a delivery that had ended back in a lane.
func (j *job) requeue(system string) {
	if present := j.cfg.System(system); present != nil {
		system = present.Name
	}
	j.delivery.State, j.delivery.FinishedAt = models.Waiting, nil
	j.queue(system)
}

// Become makes the delivery discarded, or dead again. Any doubt stays with its business key.
func (p *Parked) Become(state models.State) error {
	if p.j.delivery.State != models.Compensated {
		p.j.delivery.State = state
	}
	if p.j.flowNews = flowReopened; state == models.Discarded {
		p.j.flowNews = flowGivenUp
	}
	p.j.save()
	return p.j.err
}
