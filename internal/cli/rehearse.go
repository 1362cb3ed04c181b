package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/desk/rehearsal"
	"relevo/internal/desk/versions"
	"relevo/models"
	"relevo/views/i18n"
)

type rehearseCommand struct {
	Since span `default:"7d" placeholder:"SPAN" help:"How far back to go, such as 12h or 30d (default ${default})."`
	JSON  bool `name:"json" help:"Print the counts and the groups as JSON."`
}

// span is a duration as a config spells it.
type span time.Duration

// UnmarshalText is called by the parser.
func (s *span) UnmarshalText(text []byte) error {
	d, ok := config.ParseDuration(string(text))
	if *s = span(d); !ok || d == 0 {
		return fmt.Errorf("write a time above zero with its unit, such as 12h or 30d, not %q", text)
	}
	return nil
}

func (c rehearseCommand) Run(r *run) error {
	if err := r.needDatabase(); err != nil {
		return err
	}
	var report models.RehearsalReport
	err := r.withKey(func(db *gorm.DB, key *secret.Key) error {
		now, err := models.Now(db)
		plan := rehearsal.Plan{DB: db, Key: key, Since: now.Add(-time.Duration(c.Since)), Progress: r.drawProgress}
		if err == nil {
			plan.Running, plan.Draft, err = versions.BesideNewest(db, r.Config)
		}
		if err == nil {
			report, err = plan.Run()
		}
		return err
	})
	if r.onTerminal() {
		fmt.Fprint(r.err, clearLine)
	}
	if err != nil {
		return err
	}
	if c.JSON {
		err = r.printReportAsJSON(report)
	} else {
		r.printReport(report)
	}
	if err == nil && report.Failing > 0 {
		panic(exit(exitFailed)) // the report has said why, and nothing may follow its JSON
	}
	return err
}

const clearLine = "\r\x1b[K"

func (r *run) drawProgress(report models.RehearsalReport) error {
	const width = 30
	if r.onTerminal() && report.Total > 0 {
		full := int(width * min(report.Read, report.Total) / report.Total)
		fmt.Fprintf(r.err, "%s[%-*s] %d of %d events", clearLine, width, strings.Repeat("#", full), report.Read, report.Total)
	}
	return nil
}

func (r *run) printReport(report models.RehearsalReport) {
	l := i18n.English()
	r.printf("%s\n", l.RehearsalScope(report))
	for _, g := range report.Groups {
		title, where := l.Finding(g)
		r.printf("\n%s\n  %s\n", title, where)
		if g.Before != g.After && g.Why == nil {
			r.printf("  %s\n", change(g.Before, g.After))
		}
		for _, e := range g.Examples {
			r.printf("    %s\n", strings.TrimSpace(e.Entity+" ("+strings.TrimPrefix(e.Number+", "+e.Event, ", ")+")  "+change(e.Before, e.After)+l.Technical().Reason(e.Why)))
		}
	}
	r.printf("\nChanged: %d. Newly failing: %d. Risks of a second order: %d. Dead letters mended: %d. Nothing was sent.\n",
		report.Changed, report.Failing, report.Risks, report.Mended)
}

func change(before, after string) string {
	switch oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }; {
	case before == "" && after == "":
		return ""
	case before == "":
		return "+ " + oneLine(after)
	case after == "":
		return "- " + oneLine(before)
	default:
		return oneLine(before) + " -> " + oneLine(after)
	}
}

func (r *run) printReportAsJSON(report models.RehearsalReport) error {
	type group struct {
		*models.RehearsalGroup
		Text string `json:"text"`
	}
	groups := make([]group, len(report.Groups))
	for i, g := range report.Groups {
		groups[i].RehearsalGroup = g
		groups[i].Text, _ = i18n.English().Finding(g)
	}
	out := json.NewEncoder(r.out)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(struct {
		Version int64   `json:"version,string"`
		Events  int64   `json:"events"`
		LeftOut int64   `json:"left_out"`
		Changed int64   `json:"changed"`
		Failing int64   `json:"failing"`
		Risks   int64   `json:"risks"`
		Mended  int64   `json:"mended"`
		Groups  []group `json:"groups"`
	}{report.Version, report.Events, report.LeftOut, report.Changed, report.Failing, report.Risks, report.Mended, groups})
}
