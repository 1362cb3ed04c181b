package trace

import (
	"relevo/internal/access/mask"
	"relevo/internal/config"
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
	Awaits             []string // earlier steps, whose answers it may use
}

// Try tells what a draft would cause, for the first events in it. It stores and sends nothing.
func (r Reader) Try(source *config.Source, base string, draft receive.Draft) ([]Trial, error) {
	request, err := receive.SignDraft(source, base, draft)
	if err != nil {
		return nil, err
	}
	tried, rejection := receive.Try(source, request, nil)
	if rejection != nil {
		return nil, models.Invalid(rejection.Reason)
	}
	trials := make([]Trial, min(len(tried), maxTrials))
	for i := range trials {
		trials[i] = maskTrial(tried[i])
		err := r.DB.Model(&models.IdempotencyRecord{}).Select("event_id").
			Where("source = ? AND key_hash = ?", source.Name, tried[i].Event.KeyHash).Scan(&trials[i].Taken).Error
		if err != nil {
			return nil, err
		}
	}
	return trials, nil
}

func maskTrial(tried receive.Trial) Trial {
	trial, masker := Trial{Event: tried.Event, Cause: tried.Cause}, mask.ForEvent(tried.Source, tried.Body)
	maskEvent(&trial.Event)
	for _, rehearsal := range tried.Rehearsals {
		for _, rehearsed := range rehearsal.Calls {
			call := TrialCall{
				Flow: rehearsal.Flow.Name, Step: rehearsed.Step.Name, System: rehearsed.Step.System.Name,
				Why: masker.Reason(rehearsed.Why), Fails: rehearsed.Failed, Awaits: rehearsed.Awaits,
			}
			call.setRequest(masker, rehearsed.Message.Request, rehearsed.Message.Body)
			trial.Calls = append(trial.Calls, call)
		}
	}
	return trial
}
