// Package jobs is Relevo's background work, as River jobs.
//
// A job only names a row, and the row holds the progress. So every job must be
// harmless when it runs twice at once, and one that is lost can be made again.
package jobs

import (
	"fmt"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"relevo/models"
)

// The kinds of job. A kind, up to any colon, is the subject of job_failed.
type (
	// Run takes a run to its end, and removes its working rows.
	Run struct {
		ID             int64  `json:"id"`
		Reconciliation string `json:"reconciliation"`
	}
	// Correction follows a correction for as long as its delivery is under way.
	Correction struct {
		ID             int64  `json:"id"`
		Reconciliation string `json:"reconciliation"`
	}
	// BulkAction does a bulk action's items.
	BulkAction struct {
		ID int64 `json:"id"`
	}
	// Rehearsal runs a draft over the stored events.
	Rehearsal struct {
		ID int64 `json:"id"`
	}
	// Notification sends one notification.
	Notification struct {
		ID      int64          `json:"id"`
		Channel models.Channel `json:"channel"`
	}
	// Poll does a source's passes, for as long as it has a poll.
	Poll struct {
		Source string `json:"source"`
	}
	// Schedules starts the runs whose time has come.
	Schedules struct{}
	// Unshelve frees the lanes that a pause held.
	Unshelve struct{}
	// Reread reads stored events into their entities again.
	Reread struct{}
	// ReplayAwaiting replays the dead letters whose tables now have the rows that they wait for.
	ReplayAwaiting struct{}
	// CheckAlerts fires and resolves alerts.
	CheckAlerts struct{}
	// Purge removes what retention no longer keeps.
	Purge struct{}
	// ForgetBulkActions removes old bulk actions.
	ForgetBulkActions struct{}
	// Recover inserts the jobs that unfinished work lacks, as after a restore.
	Recover struct{}
)

func (Run) Kind() string               { return "runs" }
func (Correction) Kind() string        { return "corrections" }
func (BulkAction) Kind() string        { return "bulk-actions" }
func (Rehearsal) Kind() string         { return "rehearsals" }
func (Notification) Kind() string      { return "alerts.send" }
func (Poll) Kind() string              { return "polls" }
func (Schedules) Kind() string         { return "runs:schedules" }
func (Unshelve) Kind() string          { return "resume" }
func (Reread) Kind() string            { return "entities" }
func (ReplayAwaiting) Kind() string    { return "tables" }
func (CheckAlerts) Kind() string       { return "alerts.check" }
func (Purge) Kind() string             { return "retention" }
func (ForgetBulkActions) Kind() string { return "forget-bulk-actions" }
func (Recover) Kind() string           { return "recovery" }

// Each queue has workers of its own. Whatever waits for a system or a channel has
// its own queue, so that one that hangs holds up nothing else.
const (
	alertsQueue  = "alerts"
	bulkQueue    = "bulk"
	pollsQueue   = "polls" // with a worker for each source
	webhookQueue = "alerts-" + string(models.ChannelWebhook)
	teamsQueue   = "alerts-" + string(models.ChannelTeams)
	emailQueue   = "alerts-" + string(models.ChannelEmail)
)

// River allows few characters in a queue's name, hence the hashes.
func runsQueue(reconciliation string) string {
	return fmt.Sprintf("runs-%.8x", models.Hash(reconciliation))
}

func correctionsQueue(reconciliation string) string {
	return fmt.Sprintf("corrections-%.8x", models.Hash(reconciliation))
}

func (j Run) InsertOpts() river.InsertOpts          { return unique(runsQueue(j.Reconciliation)) }
func (j Correction) InsertOpts() river.InsertOpts   { return unique(correctionsQueue(j.Reconciliation)) }
func (BulkAction) InsertOpts() river.InsertOpts     { return unique(bulkQueue) }
func (Rehearsal) InsertOpts() river.InsertOpts      { return unique(bulkQueue) }
func (j Notification) InsertOpts() river.InsertOpts { return unique("alerts-" + string(j.Channel)) }
func (Poll) InsertOpts() river.InsertOpts           { return unique(pollsQueue) }
func (Schedules) InsertOpts() river.InsertOpts      { return unique(river.QueueDefault) }
func (Purge) InsertOpts() river.InsertOpts          { return unique(river.QueueDefault) }
func (Reread) InsertOpts() river.InsertOpts         { return unique(river.QueueDefault) }
func (ReplayAwaiting) InsertOpts() river.InsertOpts { return unique(bulkQueue) }
func (Recover) InsertOpts() river.InsertOpts        { return unique(river.QueueDefault) }

// InsertOpts is not unique, so that a check that died with its node delays no other.
func (CheckAlerts) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: alertsQueue, MaxAttempts: 1}
}

// unique allows one unfinished job with the same arguments.
func unique(queue string) river.InsertOpts {
	return river.InsertOpts{Queue: queue, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}}
}
