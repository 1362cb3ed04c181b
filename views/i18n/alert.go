package i18n

import (
	"slices"
	"strconv"
	"time"

	"relevo/internal/config"
	"relevo/models"
)

// Their subject is a job or a reconciliation, and not a source or a system.
var notAboutSystems = []models.AlertKind{models.AlertJobFailed, models.AlertRunInconclusive, models.AlertCorrectionsWaiting, models.AlertNameMissing}

// Alert puts an alert in words: a title, and a sentence on what was last measured.
func (l *Locale) Alert(a models.Alert) (title, detail string) {
	subject := a.Subject
	if !slices.Contains(notAboutSystems, a.Kind) {
		subject = SystemName(subject)
	}
	title = l.About([]string{subject}, "alert."+string(a.Kind)+".title", "name", a.Subject)
	if a.Detail == nil {
		return title, l.T("alert." + string(a.Kind) + ".meaning")
	}
	if a.Kind == models.AlertNameMissing { // it measures nothing
		return title, l.Reason(a.Detail)
	}
	unit := new(config.Config).Rule(a.Kind, "").Unit
	value, _ := strconv.ParseFloat(a.Detail.Args["value"], 64) // we wrote them
	over, _ := strconv.ParseFloat(a.Detail.Args["over"], 64)
	return title, l.Reason(models.Because(a.Detail.Code, "value", l.Measure(unit, value), "over", l.Measure(unit, over)))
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
