package trace

import (
	"cmp"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/receive"
	"relevo/models"
)

const maxTrials = 20

// Trial is what would become of an event that a person has pasted.
type Trial struct {
	Event models.Event
	Cause models.Cause   // set if the receiver would set it aside
	Taken models.EventID // the event that already has its key, if one has
	Calls []TrialCall
}

// TrialCall is a request that would be made, or why it would not.
type TrialCall struct {
	Flow, Step, System string
	Exchange           // with no answer
	Why                *models.Reason
	Fails              bool
	Sends              bool
	Awaits             []string // earlier steps, whose answers it may use
}

// Try tells what a pasted request would cause, for its first events. It stores and sends nothing.
func (r Reader) Try(source *config.Source, base string, pasted receive.Pasted) ([]Trial, error) {
	request, err := receive.SignPasted(source, base, pasted)
	if err != nil {
		return nil, err
	}
	tried, rejection := receive.Try(source, request, flow.Script{})
	if rejection != nil {
		return nil, models.Invalid(rejection.Reason)
	}
	trials := make([]Trial, min(len(tried), maxTrials))
	for i := range trials {
		var taken models.EventID
		err := r.DB.Model(&models.IdempotencyRecord{}).Select("event_id").
			Where("source = ? AND key_hash = ?", source.Name, tried[i].Event.KeyHash).Scan(&taken).Error
		if taken != 0 {
			tried[i].FlowTrials = nil
		} else if err == nil {
			err = r.tryAsItStands(&tried[i])
		}
		if err != nil {
			return nil, err
		}
		trials[i] = maskTrial(mask.ForEvent(tried[i].Source, tried[i].Body), tried[i])
		trials[i].Taken = taken
	}
	return trials, nil
}

// tryAsItStands runs a trial's flows again, on what Relevo knows of its entity.
func (r Reader) tryAsItStands(trial *receive.Trial) (err error) {
	// It would be the latest to arrive, which decides between equal sequences.
	if err := r.DB.Raw(`SELECT coalesce(max(id), 0) + 1 FROM stored_events`).Scan(&trial.Event.ID).Error; err != nil {
		return err
	}
	deliveries := queue.Deliveries{DB: r.DB, Config: r.Config, Key: r.Key}
	for i, through := range trial.Flows {
		script := flow.Script{AsItStands: true, Alongside: trial.Flows}
		if trial.FlowTrials[i], err = deliveries.Try(flow.NewDelivery(&trial.Event, through), trial.Payload(), script); err != nil {
			return err
		}
	}
	return nil
}

func maskTrial(masker *mask.Masker, tried receive.Trial) Trial {
	trial := Trial{Event: tried.Event, Cause: tried.Cause}
	maskEvent(&trial.Event)
	for _, flowTrial := range tried.FlowTrials {
		for _, made := range flowTrial.Calls {
			call := TrialCall{
				Flow: flowTrial.Flow.Name, Step: made.Step.Name, System: made.Step.System.Name,
				Why: masker.Reason(cmp.Or(made.Why, made.Ending)), Fails: made.Failed, Awaits: made.Awaits,
			}
			if call.Sends = call.Why == nil || len(call.Awaits) > 0 && !made.Spent; call.Sends {
				call.setRequest(masker, made.Message.Request, made.Message.Body)
			} else {
				call.Awaits = nil
			}
			trial.Calls = append(trial.Calls, call)
		}
	}
	return trial
}
