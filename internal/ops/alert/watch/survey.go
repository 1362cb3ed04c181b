package watch

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/desk/health"
	"relevo/internal/gateway/names"
	"relevo/internal/gateway/receive/poll"
	"relevo/internal/ops/alert"
	"relevo/models"
)

// What was measured. A count or a length of time is in `value`, and never any of an event's data.
const (
	keysConflict     models.Code = "alert_key_conflict"         // value
	answersDrift     models.Code = "alert_contract_drift"       // value
	lettersOpen      models.Code = "alert_dead_letters"         // value
	waitingLong      models.Code = "alert_oldest_waiting"       // value, over
	queueDeep        models.Code = "alert_queue_depth"          // value, over
	retryingOften    models.Code = "alert_retry_rate"           // value, over
	breakerOpen      models.Code = "alert_breaker_open"         // value
	rejectingOften   models.Code = "alert_rejected_requests"    // value, over
	sourceSilent     models.Code = "alert_silence"              // value, over
	entityLoops      models.Code = "alert_loop"                 // value, over, trace
	secretExpires    models.Code = "alert_secret_expiring"      // value
	secretExpired    models.Code = "alert_secret_expired"       // value
	taskFails        models.Code = "alert_job_failed"           // value
	runsInconclusive models.Code = "alert_run_inconclusive"     // value
	approvalsAwaited models.Code = "alert_approval_awaited"     // value, over
	correctionsWait  models.Code = "alert_corrections_waiting"  // value, over
	systemsPaused    models.Code = "alert_database_behind"      // value
	breakerUntried   models.Code = "alert_breaker_untried"      // value
	entitiesLate     models.Code = "alert_deadline_missed"      // value
	manyLate         models.Code = "alert_deadline_missed_many" // value
	receiverStopped  models.Code = "alert_receiver_stopped"     // count, since, value
	pollFails        models.Code = "alert_poll_failing"         // value; its cause has the system's words
	pollLags         models.Code = "alert_poll_behind"          // value
)

const (
	// window is how far back rates and loops are measured.
	window = 5 * time.Minute
	// fewestAttempts keeps one unlucky order of a quiet system from being a rate.
	fewestAttempts = 20
	// loopSample is how many of the newest events are searched for a loop.
	loopSample = 20_000
	// lateCounted keeps a check as cheap with a million late orders as with a thousand.
	lateCounted = 1000
	// editsSubject stands for the corrections that no reconciliation proposed.
	editsSubject = "edits"
)

// A survey is one round of readings, and the conditions that they found.
type survey struct {
	db         *gorm.DB
	cfg        *config.Config
	key        *secret.Key
	thresholds []threshold
	found      map[topic]*models.Reason
}

func (s *survey) take() error {
	for _, read := range []func() error{
		s.systems, s.letters, s.rates, s.silences, s.loops, s.secrets, s.tasks, s.runs, s.corrections, s.approvals, s.names, s.gaps, s.deadlines, s.receiver,
		s.polls,
	} {
		if err := read(); err != nil {
			return err
		}
	}
	return nil
}

// checkThreshold notes a reading that is over its rule's threshold.
func (s *survey) checkThreshold(kind models.AlertKind, subject string, value float64, code models.Code, pairs ...string) {
	if rule := s.cfg.Rule(kind, subject); !rule.Off && value > rule.Over {
		s.found[topic{kind, subject}] = models.Because(code, append(pairs, "value", wholeNumber(value), "over", wholeNumber(rule.Over))...)
	}
}

func wholeNumber(value float64) string { return strconv.FormatFloat(value, 'f', 0, 64) }

func (s *survey) systems() error {
	systems, err := health.Systems(s.db, s.cfg)
	for _, system := range systems {
		s.checkThreshold(models.AlertOldestWaiting, system.Name, system.Oldest, waitingLong)
		s.checkThreshold(models.AlertQueueDepth, system.Name, float64(system.Depth), queueDeep)
		switch failedFor := max(system.FailedFor, 0.001); {
		case system.Open && system.Depth == 0:
			s.checkThreshold(models.AlertBreakerOpen, system.Name, failedFor, breakerUntried)
		case system.Open:
			s.checkThreshold(models.AlertBreakerOpen, system.Name, failedFor, breakerOpen)
		}
	}
	return err
}

func (s *survey) letters() error {
	groups, err := health.OpenLetters(s.db)
	all := map[string]float64{}
	for _, g := range groups {
		subject := cmp.Or(g.System, g.Source)
		all[subject] += float64(g.Count)
		if g.Cause == models.KeyConflict {
			s.checkThreshold(models.AlertKeyConflict, subject, float64(g.Count), keysConflict)
		}
		if g.Cause == models.ContractDrift {
			s.checkThreshold(models.AlertContractDrift, subject, float64(g.Count), answersDrift)
		}
	}
	for subject, count := range all {
		s.checkThreshold(models.AlertDeadLetters, subject, count, lettersOpen)
	}
	return err
}

func (s *survey) rates() error {
	sums, err := health.RecentSums(s.db, window)
	for name := range s.cfg.Systems {
		if attempts := sums.Of(models.TallyAttempted, name).Count; attempts >= fewestAttempts {
			s.checkThreshold(models.AlertRetryRate, name, min(100, float64(100*sums.Of(models.TallyRetried, name).Count)/float64(attempts)), retryingOften)
		}
	}
	for name := range s.cfg.Sources {
		rejected := sums.Of(models.TallyRejected, name).Count - sums.Of(models.TallyStopped, name).Count // a stop has its own alert
		s.checkThreshold(models.AlertRejectedRequests, name, float64(rejected), rejectingOften)
	}
	return err
}

type reading struct {
	Subject string
	Value   float64
}

func (s *survey) silences() error {
	watched := slices.DeleteFunc(slices.Clone(s.thresholds), func(t threshold) bool {
		return t.Kind != models.AlertSilence || s.cfg.Sources[t.Subject] == nil
	})
	if len(watched) == 0 {
		return nil
	}
	silences, err := health.Silences(s.db, s.cfg)
	for _, source := range watched {
		s.checkThreshold(models.AlertSilence, source.Subject, cmp.Or(silences[source.Subject], source.Age), sourceSilent)
	}
	return err
}

// loops finds each source's busiest entity. Only events that were delivered count:
// an echo that skip_unchanged drops has ended its loop.
func (s *survey) loops() error {
	var busiest []struct {
		Source    string
		EntityKey uuid.UUID
		Count     float64
	}
	strictest := slices.MinFunc(s.cfg.RulesOf(models.AlertLoop), func(a, b config.AlertRule) int { return cmp.Compare(a.Over, b.Over) })
	// An event's state takes a look at its deliveries, so only the entities with enough events are asked.
	err := s.db.Raw(`
		SELECT DISTINCT ON (source) source, entity_key, (
			SELECT count(*) FROM events WHERE (entity_key, source) = (busy.entity_key, busy.source) AND id >= first AND state = 'done')
		FROM (
			SELECT entity_key, source, min(id) AS first FROM (
				SELECT id, source, entity_key FROM stored_events WHERE received_at > now() - make_interval(secs => ?)
				ORDER BY received_at DESC LIMIT ?) AS newest
			GROUP BY entity_key, source HAVING count(*) > ?::float8) AS busy
		ORDER BY source, count DESC`,
		window.Seconds(), loopSample, max(strictest.Over, 1)).Scan(&busiest).Error
	for _, b := range busiest {
		s.checkThreshold(models.AlertLoop, b.Source, b.Count, entityLoops, "trace", b.EntityKey.String())
	}
	return err
}

// tasks takes a channel for a task, so that the other channel tells of its failure.
func (s *survey) tasks() error {
	var failing []reading
	err := s.db.Raw(`SELECT name AS subject, failures AS value FROM failing_tasks WHERE failed_at > now() - interval '1 day'`).Scan(&failing).Error
	if err != nil {
		return err
	}
	for _, task := range failing {
		s.checkThreshold(models.AlertJobFailed, task.Subject, task.Value, taskFails)
	}
	channels, err := Channels(s.db, s.cfg)
	for _, channel := range channels {
		if channel.Failing() {
			s.checkThreshold(models.AlertJobFailed, "alerts."+string(channel.Name), float64(channel.Last.Tries), taskFails)
		}
	}
	return err
}

// raisedElsewhere reports whether an alert is raised and resolved elsewhere, with no reading here.
func (s *survey) raisedElsewhere(about topic) bool {
	rule := s.cfg.Rule(about.kind, about.subject)
	return about.kind == models.AlertRunInconclusive && s.cfg.Reconciliations[about.subject] != nil && rule.Over == 0 && !rule.Off
}

func (s *survey) runs() error {
	for name := range s.cfg.Reconciliations {
		if s.cfg.Rule(models.AlertRunInconclusive, name).Over == 0 {
			continue
		}
		var inARow float64
		err := s.db.Raw(`
			SELECT count(*) FROM runs WHERE reconciliation = @name AND state = 'inconclusive'
			   AND id > coalesce((SELECT max(id) FROM runs WHERE reconciliation = @name AND state = 'complete'), 0)`,
			map[string]any{"name": name}).Scan(&inARow).Error
		if err != nil {
			return err
		}
		s.checkThreshold(models.AlertRunInconclusive, name, inARow, runsInconclusive)
	}
	return nil
}

func (s *survey) corrections() error {
	groups, err := health.PendingCorrections(s.db)
	for _, g := range groups {
		s.checkThreshold(models.AlertCorrectionsWaiting, cmp.Or(g.Reconciliation, editsSubject), g.Oldest, correctionsWait)
	}
	return err
}

func (s *survey) approvals() error {
	var groups []struct {
		Reconciliation string
		Count          float64
	}
	err := s.db.Raw(`SELECT reconciliation, count(*) FROM corrections WHERE state = 'pending' AND signatures IS NOT NULL GROUP BY 1`).Scan(&groups).Error
	for _, g := range groups {
		s.checkThreshold(models.AlertApprovalAwaited, cmp.Or(g.Reconciliation, editsSubject), g.Count, approvalsAwaited)
	}
	return err
}

// names makes one alert of each name that has left the config, for whose sake other names' writes wait.
func (s *survey) names() error {
	blocked, err := names.ReadBlocked(s.db, s.cfg)
	for _, reasons := range blocked {
		for _, name := range slices.Sorted(maps.Keys(reasons)) {
			subject := cmp.Or(reasons[name].Args["missing"], name)
			if !s.cfg.Rule(models.AlertNameMissing, subject).Off {
				s.found[topic{models.AlertNameMissing, subject}] = reasons[name]
			}
		}
	}
	return err
}

// gaps keeps database_behind, which a node raises, until every system has been resumed.
func (s *survey) gaps() error {
	var paused float64
	err := s.db.Raw(`SELECT count(*) FROM gaps WHERE resumed_at IS NULL AND system = ANY(?)
		AND EXISTS (SELECT FROM alerts WHERE kind = 'database_behind' AND state <> 'resolved')`,
		models.Array(s.cfg.Names[models.SystemName].Live)).Scan(&paused).Error
	s.checkThreshold(models.AlertDatabaseBehind, alert.DatabaseSubject, paused, systemsPaused)
	return err
}

func (s *survey) deadlines() error {
	most := lateCounted
	for _, rule := range s.cfg.RulesOf(models.AlertDeadlineMissed) {
		most = max(most, int(rule.Over))
	}
	all, err := health.CountLate(s.db, s.cfg, most)
	for _, late := range all {
		code := entitiesLate
		if late.Count > int64(most) {
			code = manyLate
		}
		s.checkThreshold(models.AlertDeadlineMissed, late.Deadline, float64(late.Count), code)
	}
	return err
}

func (s *survey) receiver() error {
	stop, err := health.Stopped(s.db)
	if stop != nil {
		s.checkThreshold(models.AlertReceiverStopped, alert.ReceiverSubject, max(stop.Seconds, 0.001), receiverStopped,
			"count", strconv.FormatInt(stop.TurnedAway, 10), "since", stop.CreatedAt.UTC().Format(time.RFC3339Nano))
	}
	return err
}

func (s *survey) polls() error {
	standings, err := poll.Standings(s.db, s.cfg)
	for _, standing := range standings {
		about, code := topic{models.AlertPollFailing, standing.Of.Name}, pollLags
		if standing.Failure != nil {
			code = pollFails
		}
		s.checkThreshold(about.kind, about.subject, standing.Trouble.Seconds(), code)
		if detail := s.found[about]; detail != nil {
			detail.Cause = standing.Failure
		}
	}
	return err
}
