package i18n

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/models"
)

// AlertSubject is what people call the thing that an alert is about.
func (l *Locale) AlertSubject(kind models.AlertKind, subject string) string {
	switch kind {
	case models.AlertJobFailed, models.AlertNameMissing: // whoever mends these needs the very name
		return subject
	case models.AlertRunInconclusive, models.AlertCorrectionsWaiting, models.AlertApprovalAwaited:
		return l.Reconciliation(subject)
	case models.AlertDeadlineMissed:
		return l.Deadline(subject)
	case models.AlertKeyConflict, models.AlertRejectedRequests, models.AlertSilence, models.AlertLoop, models.AlertSecretExpiring, models.AlertPollFailing:
		return l.Source(subject)
	}
	return l.System(subject)
}

// Alert puts an alert in words: a title, and a sentence on what was last measured.
func (l *Locale) Alert(cfg *config.Config, a models.Alert) (title, detail string) {
	subject := l.AlertSubject(a.Kind, a.Subject)
	title = l.About([]string{subject}, "alert."+string(a.Kind)+".title", "name", subject)
	if a.Detail == nil {
		return title, l.T("alert." + string(a.Kind) + ".meaning")
	}
	if a.Kind == models.AlertNameMissing { // it measures nothing
		return title, l.Reason(a.Detail)
	}
	unit := cfg.Rule(a.Kind, "").Unit
	value, _ := strconv.ParseFloat(a.Detail.Args["value"], 64) // we wrote them
	over, _ := strconv.ParseFloat(a.Detail.Args["over"], 64)
	switch {
	case a.Kind == models.AlertReceiverStopped:
		count, _ := strconv.ParseInt(a.Detail.Args["count"], 10, 64)
		return title, l.StopCost(cfg, count, time.Duration(value)*time.Second)
	case a.Detail.Code == "alert_deadline_missed_many": // counting stopped at one more than it says
		value--
	}
	return title, l.Reason(models.Because(a.Detail.Code, "value", l.Measure(unit, value), "over", l.Measure(unit, over)).After(a.Detail.Cause))
}

// StopCost says how many requests a stop of the receiver has turned away, and which senders will not bring them again.
func (l *Locale) StopCost(cfg *config.Config, requests int64, stopped time.Duration) string {
	sentences := []string{l.Reason(models.Because("alert_receiver_stopped", "count", l.Number(requests)))}
	for _, name := range slices.Sorted(maps.Keys(cfg.Sources)) {
		id, window := "stop.retries", cfg.Sources[name].Provider.RetryWindow
		switch {
		case cfg.Sources[name].Poll != nil:
			id = "stop.polled"
		case window == 0:
			id = "stop.no_retries"
		case window < stopped:
			id = "stop.gave_up"
		}
		sentences = append(sentences, l.About([]string{l.Source(name)}, id, "span", l.Span(window)))
	}
	return strings.Join(sentences, " ")
}

// Measure writes a reading or a threshold.
func (l *Locale) Measure(unit config.Unit, value float64) string {
	switch {
	case unit == config.Seconds:
		return l.Span(time.Duration(value * float64(time.Second)))
	case unit == config.Percent:
		return l.Number(int64(value)) + "\u00a0%"
	case value > config.MaxThreshold:
		return l.Number(config.MaxThreshold) + "+"
	}
	return l.Number(int64(value))
}
