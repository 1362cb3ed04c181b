package views

import (
	"fmt"
	"regexp"
	"strings"

	"relevo/internal/demo/drill"
	"relevo/views/i18n"
)

var drillLooks = map[drill.State]look{
	drill.Waiting: {quiet, "waiting"},
	drill.Running: {info, "running"},
	drill.Passed:  {good, "done"},
	drill.Failed:  {bad, "dead"},
}

// DrillTitle says what goes wrong in a drill.
func DrillTitle(l *i18n.Locale, name string) string { return l.T("drill." + name) }

// DrillStep is a line of a drill's story.
func DrillStep(l *i18n.Locale, step drill.Step) string {
	return inEuros(l, l.T("drill_step."+step.Says, step.Args...))
}

var (
	drillWord   = regexp.MustCompile(`[a-z_]+`)
	drillAmount = regexp.MustCompile(`\d+\.\d\d\b`)
)

// inEuros writes the amounts in a text as the reader does. The pretend shop has one currency.
func inEuros(l *i18n.Locale, text string) string {
	return drillAmount.ReplaceAllStringFunc(text, func(amount string) string { return l.Amount(amount, "EUR") })
}

// drillValue translates the words of ours in what was expected or found.
func drillValue(l *i18n.Locale, value string) string {
	return drillWord.ReplaceAllStringFunc(inEuros(l, value), func(word string) string {
		if id := "drill_word." + word; l.Has(id) {
			return l.T(id)
		}
		return word
	})
}

// DrillText is a drill's whole story, for a terminal.
func DrillText(l *i18n.Locale, report drill.Report) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s (%s, %.1f s)\n", strings.ToUpper(l.T("drill_state."+string(report.State))),
		DrillTitle(l, report.Name), report.Name, report.Took.Seconds())
	for _, step := range report.Steps {
		if step.Aspect == "" {
			fmt.Fprintf(&text, "  %s\n", DrillStep(l, step))
			continue
		}
		verdict := "ok"
		if step.Failed() {
			verdict = "FAIL"
		}
		fmt.Fprintf(&text, "    %-4s %-48s %s\n", verdict, DrillStep(l, step),
			l.T("drills.compared", "expected", drillValue(l, step.Expected), "found", drillValue(l, step.Found)))
	}
	if report.Trouble != "" {
		fmt.Fprintf(&text, "  %s\n", l.T("drills.cut_short", "detail", report.Trouble))
	}
	return text.String()
}

func tellSet(l *i18n.Locale, set drill.Set) Saying {
	total, failed := int64(len(set.Reports)), int64(drill.Count(set.Reports, drill.Failed))
	more := l.T("drills.started_by", "who", set.StartedBy, "when", l.Full(set.StartedAt))
	switch ended := int64(drill.Count(set.Reports, drill.Passed, drill.Failed)); {
	case set.Running:
		return Saying{l.T("drills.progress", "ended", l.Number(ended), "total", l.Number(total)), more, drillLooks[drill.Running]}
	case set.Trouble != "":
		return Saying{l.T("drills.not_run"), set.Trouble, drillLooks[drill.Failed]}
	case failed > 0:
		return Saying{l.N("drills.some_failed", failed), l.T("drills.failed_advice") + " " + more, drillLooks[drill.Failed]}
	}
	return Saying{l.N("drills.all_passed", total), more + " " + l.T("run.took", "span", l.Took(set.Took)), drillLooks[drill.Passed]}
}

// reportOn is empty for a drill that is not in the set.
func reportOn(set drill.Set, name string) drill.Report {
	for _, report := range set.Reports {
		if report.Name == name {
			return report
		}
	}
	return drill.Report{}
}

func verdictLook(holds bool) look {
	if holds {
		return drillLooks[drill.Passed]
	}
	return drillLooks[drill.Failed]
}

func faultMeans(l *i18n.Locale, system string, fault drill.Fault) string {
	if id := "fault." + string(fault) + "_" + system; l.Has(id) {
		return l.T(id)
	}
	return l.T("fault." + string(fault) + "_means")
}

// lastDeed is what a running drill is in the middle of. Every story opens with one.
func lastDeed(report drill.Report) (deed drill.Step) {
	for _, step := range report.Steps {
		if step.Aspect == "" {
			deed = step
		}
	}
	return deed
}
