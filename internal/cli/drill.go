package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"relevo/internal/demo/drill"
	"relevo/internal/demo/drills"
	"relevo/models"
	"relevo/views"
	"relevo/views/i18n"
)

type drillCommand struct {
	Name string `arg:"" optional:"" help:"One drill. By default, all of them."`
	JSON bool   `help:"Print a list with each drill's name, whether it passed, and its steps."`
}

func (drillCommand) Help() string {
	return "The drills are " + strings.Join(drill.Names, ", ") + ". They have their own database and pretend systems: " +
		"they read no config and touch no real data. Exits with 1 if one fails."
}

func (c drillCommand) Validate() error {
	if c.Name != "" && !slices.Contains(drill.Names, c.Name) {
		return fmt.Errorf("there is no drill %q; choose among %s", c.Name, strings.Join(drill.Names, ", "))
	}
	return nil
}

func (c drillCommand) Run(r *run) error {
	if why := drills.Obstacle(r.DatabaseURL); why != nil {
		return models.Conflict(why)
	}
	names := drill.Names
	if c.Name != "" {
		names = []string{c.Name}
	}
	fmt.Fprintln(r.err, "Running drills against a pretend shop, ERP and CRM…")

	var printing sync.Mutex
	reports := make([]drill.Report, len(names))
	err := drills.Run(r, names, func(report drill.Report) {
		printing.Lock()
		defer printing.Unlock()
		reports[slices.Index(names, report.Name)] = report
		if report.Ended() && !c.JSON && r.Err() == nil {
			r.printf("\n%s", views.DrillText(i18n.English(), report))
		}
	})
	if err != nil {
		return err
	}

	passed := drill.Count(reports, drill.Passed)
	if !c.JSON {
		r.printf("\n%d of %d passed.\n", passed, len(reports))
	} else if err := printDrills(r, reports); err != nil {
		return err
	}
	if passed < len(reports) {
		return fmt.Errorf("%d of %d drills failed", len(reports)-passed, len(reports))
	}
	return nil
}

type drillJSON struct {
	Name    string     `json:"name"`
	Passed  bool       `json:"passed"`
	Title   string     `json:"title"`
	Seconds float64    `json:"seconds"`
	Error   string     `json:"error,omitempty"`
	Steps   []stepJSON `json:"steps"`
}

type stepJSON struct {
	Text     string       `json:"text"`
	Checks   drill.Aspect `json:"checks,omitempty"`
	Expected string       `json:"expected,omitempty"`
	Found    string       `json:"found,omitempty"`
}

func printDrills(r *run, reports []drill.Report) error {
	l, list := i18n.English(), make([]drillJSON, len(reports))
	for i, report := range reports {
		steps := make([]stepJSON, len(report.Steps))
		for j, step := range report.Steps {
			steps[j] = stepJSON{views.DrillStep(l, step), step.Aspect, step.Expected, step.Found}
		}
		seconds := float64(report.Took.Milliseconds()) / 1000
		list[i] = drillJSON{report.Name, report.State == drill.Passed, views.DrillTitle(l, report.Name), seconds, report.Trouble, steps}
	}
	encoder := json.NewEncoder(r.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(list)
}
