package receive

import (
	"time"

	"relevo/internal/config"
	"relevo/internal/gateway/deliver"
)

// Trial is what would become of one event.
type Trial struct {
	*Arrival
	Rehearsals []deliver.Rehearsal // one for each of its flows
}

// Try shows what a request would cause. It stores and sends nothing. answers
// stand in for the systems', by step; "fetch" is the record of a notice.
func Try(source *config.Source, request Request, answers deliver.Answers) ([]Trial, *Rejection) {
	reading, rejection := Read(source, request, time.Now())
	var trials []Trial
	for queue := reading.Arrivals; len(queue) > 0; queue = queue[1:] {
		trial := Trial{Arrival: queue[0]}
		trial.Event.ReceivedAt = time.Now()
		for _, flow := range trial.Flows {
			rehearsal := deliver.Rehearse(flow, &trial.Event, &trial.Body, trial.Data, answers)
			trial.Rehearsals = append(trial.Rehearsals, rehearsal)
			if record, answered := rehearsal.Results["fetch"]; answered && flow.Fetches {
				queue = append(queue, ReadFetched(source, &trial.Event, &trial.Body, record)...)
			}
		}
		trials = append(trials, trial)
	}
	return trials, rejection
}
