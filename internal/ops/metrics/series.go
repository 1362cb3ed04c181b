package metrics

import (
	"maps"
	"slices"

	"relevo/internal/config"
	"relevo/internal/desk/health"
	"relevo/internal/gateway/receive/poll"
	"relevo/internal/ops/alert/watch"
	"relevo/models"
)

func (s *scrape) take() error {
	for _, read := range []func() error{s.systems, s.totals, s.silences, s.letters, s.corrections, s.deadlines, s.receiver, s.polls, s.alerts, s.nodes} {
		if err := read(); err != nil {
			return err
		}
	}
	return nil
}

func (s *scrape) systems() error {
	systems, err := health.Systems(s.db, s.cfg)
	for _, system := range systems {
		of := []string{"system", system.Name}
		s.gauge("relevo_queue_depth", "Deliveries that are waiting or running; counting stops at 100001.", float64(system.Depth), of...)
		s.gauge("relevo_oldest_waiting_seconds", "Age of the oldest delivery that is waiting or running.", system.Oldest, of...)
		s.flag("relevo_breaker_open", "Whether the system's breaker is open.", system.Open, of...)
		s.flag("relevo_paused", "Whether the system is paused.", system.Paused, of...)
	}
	return err
}

func (s *scrape) totals() error {
	sums, err := health.Totals(s.db)
	for name := range s.cfg.Sources {
		count := func(kind models.TallyKind) int64 { return sums.Of(kind, name).Count }
		s.counter("relevo_accepted_total", "New events that were stored.", count(models.TallyAccepted), "source", name)
		s.counter("relevo_duplicates_total", "Repeats of an event, which caused nothing.", count(models.TallyDuplicate), "source", name)
		s.counter("relevo_conflicts_total", "Events that reused a key with other data.", count(models.TallyConflict), "source", name)
		s.counter("relevo_invalid_total", "Authentic events that broke their contract.", count(models.TallyInvalid), "source", name)
		s.counter("relevo_rejected_total", "Requests that were turned away.", count(models.TallyRejected), "source", name)
	}
	for name := range s.cfg.Systems {
		attempts, delivered := sums.Of(models.TallyAttempted, name), sums.Of(models.TallyDelivered, name)
		s.summary("relevo_attempt_seconds", "Time that the system took to answer.", attempts.Count, attempts.Millis, "system", name)
		s.summary("relevo_delivery_latency_seconds", "Time from an event's arrival to the end of its delivery, by the last step's system.",
			delivered.Count, delivered.Millis, "system", name)
		s.counter("relevo_failed_attempts_total", "Attempts that did not end as done.", sums.Of(models.TallyFailed, name).Count, "system", name)
		s.counter("relevo_retries_total", "Attempts after a step's first.", sums.Of(models.TallyRetried, name).Count, "system", name)
		s.counter("relevo_dead_letters_total", "Deliveries that became dead letters.", sums.Of(models.TallyDead, name).Count, "system", name)
	}
	return err
}

func (s *scrape) silences() error {
	silences, err := health.Silences(s.db, s.cfg)
	for name := range s.cfg.Sources {
		s.gauge("relevo_silence_seconds", "Time since the source's last event; 0 if it has sent none.", silences[name], "source", name)
	}
	return err
}

func (s *scrape) letters() error {
	groups, err := health.OpenLetters(s.db)
	// Those of the receiver, and of systems that have left the config, go under no system.
	open := map[string]map[models.Cause]float64{"": {}}
	for name := range s.cfg.Systems {
		open[name] = map[models.Cause]float64{}
	}
	for _, g := range groups {
		if open[g.System] == nil {
			g.System = ""
		}
		open[g.System][g.Cause] += float64(g.Count)
	}
	for system, counts := range open {
		for _, cause := range models.Causes {
			s.gauge("relevo_dead_letters_open", "Dead letters that wait for a person.", counts[cause], "system", system, "cause", string(cause))
		}
	}
	return err
}

func (s *scrape) corrections() error {
	groups, err := health.PendingCorrections(s.db)
	pending := map[string]float64{}
	for _, g := range groups {
		if s.cfg.Reconciliations[g.Reconciliation] == nil {
			g.Reconciliation = ""
		}
		pending[g.Reconciliation] += float64(g.Count)
	}
	for _, name := range slices.AppendSeq([]string{""}, maps.Keys(s.cfg.Reconciliations)) {
		s.gauge("relevo_corrections_pending", "Corrections that wait for a manager; edits have no reconciliation.", pending[name], "reconciliation", name)
	}
	return err
}

func (s *scrape) deadlines() error {
	all, err := health.CountLate(s.db, s.cfg, config.MaxThreshold)
	for _, late := range all {
		s.gauge("relevo_late", "Entities that have missed the deadline; counting stops at 100001.", float64(late.Count), "deadline", late.Deadline)
	}
	return err
}

func (s *scrape) receiver() error {
	stop, err := health.Stopped(s.db)
	s.flag("relevo_receiver_stopped", "Whether someone has stopped the receiver.", stop != nil)
	return err
}

func (s *scrape) polls() error {
	standings, err := poll.Standings(s.db, s.cfg)
	for _, standing := range standings {
		of, passed := []string{"source", standing.Of.Name}, 0.0
		if standing.PassedAt != nil {
			passed = float64(standing.PassedAt.Unix())
		}
		s.flag("relevo_poll_failing", "Whether the source's poll is failing, or has fallen behind.", standing.Trouble > 0, of...)
		s.gauge("relevo_poll_passed_timestamp_seconds", "When the poll's last whole pass began; 0 until one has ended.", passed, of...)
	}
	return err
}

func (s *scrape) alerts() error {
	var open []models.AlertKind
	err := s.db.Raw(`SELECT kind FROM alerts WHERE state <> 'resolved'`).Scan(&open).Error
	counts := map[models.AlertKind]float64{}
	for _, kind := range open {
		counts[kind]++
	}
	for _, kind := range models.AlertKinds {
		s.gauge("relevo_alerts", "Alerts that are firing or acknowledged.", counts[kind], "kind", string(kind))
	}

	if err != nil {
		return err
	}
	channels, err := watch.Channels(s.db, s.cfg)
	for _, name := range models.Channels {
		failing := slices.ContainsFunc(channels, func(c watch.Channel) bool { return c.Name == name && c.Failing() })
		s.flag("relevo_alert_channel_failing", "Whether the last notification through the channel failed.", failing, "channel", string(name))
	}
	return err
}

func (s *scrape) nodes() error {
	nodes, err := health.Nodes(s.db)
	live := slices.DeleteFunc(nodes, func(n health.Node) bool { return !n.Live })
	s.gauge("relevo_nodes", "Nodes that are running.", float64(len(live)))
	return err
}
