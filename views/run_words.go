package views

import (
	"strconv"
	"time"

	"relevo/internal/desk/reconcile"
	"relevo/models"
	"relevo/views/i18n"
)

// RunPath is the address of a run's page.
func RunPath(id int64) string { return "/reconciliations/runs/" + strconv.FormatInt(id, 10) }

var runLooks = map[models.RunState]look{
	models.RunRunning:      {info, "running"},
	models.RunComplete:     {good, "done"},
	models.RunInconclusive: {bad, "doubt"},
	models.RunCancelled:    {quiet, "discarded"},
}

func tellRun(l *i18n.Locale, run models.Run, sides reconcile.Standing) Saying {
	s := Saying{Lead: l.T("run.now_" + string(run.State)), More: l.Reason(run.Reason), look: runLooks[run.State]}
	switch {
	case run.State == models.RunRunning:
		listed := run.Truth.Records
		if run.Phase == models.PhaseCopy {
			listed = run.Copy.Records
		}
		s.Lead = betweenSides(l, "run.phase_"+string(run.Phase), sides.Truth, sides.Copy,
			"records", l.Number(listed), "done", l.Number(run.Confirmed), "all", l.Number(run.Suspects))
	case run.State != models.RunComplete:
	case run.Differing > 0:
		s.Lead, s.look = l.N("run.differ", run.Differing), look{warn, "correction"}
	case run.Scope == models.ScopeKey && run.InTransit > 0:
		s.Lead, s.look = l.T("run.one_in_transit"), stateLooks[models.Waiting]
	default:
		s.Lead = betweenSides(l, "run.agree", sides.Truth, sides.Copy)
	}
	return s
}

func runCovers(l *i18n.Locale, run models.Run) string {
	if run.Scope == models.ScopeKey {
		return l.T("run.covers_key", "key", run.Key)
	}
	return interval(l, run.From, run.To)
}

func interval(l *i18n.Locale, from, to time.Time) string {
	end := l.Clock(to)
	if l.Date(to) != l.Date(from) {
		end = l.Date(to) + ", " + end
	}
	return l.Date(from) + ", " + l.Clock(from) + " – " + end
}
