package trace

import (
	"cmp"
	"slices"
	"time"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/receive"
	"relevo/internal/gateway/rows"
	"relevo/models"
)

// searchedForPreview is how many of a source's newest events are looked through for one that a flow takes.
const searchedForPreview = 500

// Preview is an event, and what a draft's flow would send for it.
type Preview struct {
	Trial     // its event has no ID if it is the provider's sample
	Data  any // nil if there is no event to show
	// Results are what the systems answered to that event's steps, by step.
	Results map[string]any
}

// Preview runs a draft's flow on the newest stored event that it takes, or else on its provider's sample.
func (r Reader) Preview(through *config.Flow) (Preview, error) {
	arrival, err := r.newestFor(through)
	if arrival == nil && err == nil {
		arrival = sampleOf(through.Source)
	}
	if arrival == nil {
		return Preview{}, err
	}
	steps, err := r.doneSteps(arrival.Event.ID, through)
	masker := mask.ForEvent(arrival.Source, arrival.Body)
	preview := Preview{Data: masker.Event(), Results: map[string]any{}}
	script := flow.Script{Answers: map[string][]byte{}, Rows: rows.Loader(r.DB, through.Source.Config)}
	for _, step := range steps {
		masker.Learn(nil, models.EventBody{Body: step.Result})
		if result, unread := mapping.DecodeJSON(step.Result); unread == nil {
			preview.Results[step.Name] = masker.Value(result)
		}
		if len(step.Answer) > 0 {
			script.Answers[step.Name] = step.Answer
		}
	}
	tried := receive.Trial{Arrival: arrival}
	if len(through.Steps) > 0 {
		tried.FlowTrials = []flow.Trial{flow.Try(through, arrival.Payload(), script)}
	}
	preview.Trial = maskTrial(masker, tried)
	return preview, err
}

type doneStep struct {
	Name           string
	Result, Answer []byte // it has no answer if it was not sent
}

// doneSteps reads those of an event in a flow. Of a step with `each`, the first item comes last.
func (r Reader) doneSteps(event models.EventID, through *config.Flow) (steps []doneStep, err error) {
	err = r.DB.Raw(`
		SELECT name, result, (SELECT answer FROM attempts WHERE step_id = steps.id AND purpose = 'send' AND meaning = 'done' LIMIT 1)
		FROM steps WHERE delivery_id IN (SELECT id FROM deliveries WHERE event_id = ? AND flow = ?) AND state = 'done' AND NOT undo
		ORDER BY item DESC, id`, event, through.Name).Scan(&steps).Error
	return steps, err
}

func (r Reader) newestFor(through *config.Flow) (*receive.Arrival, error) {
	var events []models.Event
	err := r.EventQuery(EventFilter{Source: through.Source.Name, OnlyAccepted: true}).Order("received_at DESC, id DESC").Limit(searchedForPreview).Find(&events).Error
	if err != nil {
		return nil, err
	}
	taken := map[models.EventID]models.Event{}
	ids := []models.EventID{}
	for _, event := range slices.DeleteFunc(events, func(e models.Event) bool { return !through.Takes(e.Type) }) {
		taken[event.ID], ids = event, append(ids, event.ID)
	}
	var body models.EventBody
	query := r.DB.Where("event_id IN ?", ids)
	if through.Source.Fetch != nil { // whose flows get the records, and not the notices
		query = query.Where("notice IS NOT NULL")
	}
	if err := query.Order("event_id DESC").Limit(1).Find(&body).Error; err != nil || body.EventID == 0 {
		return nil, err
	}
	// It is masked by the running source, so that a draft can't unmask it.
	return &receive.Arrival{Source: cmp.Or(r.Config.Source(through.Source.Name), through.Source), Event: taken[body.EventID], Body: body}, nil
}

func sampleOf(source *config.Source) *receive.Arrival {
	if !source.TakesWebhooks() || source.Fetch != nil {
		return nil
	}
	now := time.Now()
	request, err := receive.SignPasted(source, "http://localhost", receive.Pasted{Body: []byte(source.Provider.FreshSample(now))})
	if err != nil {
		return nil
	}
	reading, _ := receive.Read(source, request, now) // one that is turned away has no arrivals
	if len(reading.Arrivals) == 0 {
		return nil
	}
	reading.Arrivals[0].Event.ReceivedAt = now
	return reading.Arrivals[0]
}
