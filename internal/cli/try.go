package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/internal/deliver"
	"relevo/internal/mapping"
	"relevo/internal/receive"
	"relevo/internal/remote"
	"relevo/models"
	"relevo/views/i18n"
)

type tryCommand struct {
	draft
	Answer []string `sep:"none" placeholder:"STEP=FILE" help:"What a step's system would answer, for the steps after it. May be repeated."`
}

func (c tryCommand) Run(r *run) error {
	source, request, err := c.sign(r)
	if err != nil {
		return err
	}
	answers, err := c.readAnswers(r, source)
	if err != nil {
		return err
	}
	trials, rejection := receive.Try(source, request, answers)
	if rejection != nil {
		return fmt.Errorf("the receiver would answer %d: %s", rejection.Status, english(rejection.Reason))
	}
	if len(trials) == 0 {
		r.printf("This holds no event: it is a greeting, or an empty batch.\n")
	}
	failed := false
	for _, trial := range trials {
		r.printEvent(trial)
		failed = failed || trial.Cause != ""
		for _, rehearsal := range trial.Rehearsals {
			for _, call := range rehearsal.Calls {
				r.printCall(rehearsal.Flow, call)
				failed = failed || call.Failed()
			}
		}
		r.printf("\n")
	}
	if failed {
		return errors.New("this would end as a dead letter")
	}
	r.printf("Nothing was sent.\n")
	return nil
}

func (c tryCommand) readAnswers(r *run, source *config.Source) (map[string]any, error) {
	answers := map[string]any{}
	for _, answer := range c.Answer {
		step, path, ok := strings.Cut(answer, "=")
		if !ok {
			return nil, fmt.Errorf("write --answer as STEP=FILE, not %q", answer)
		}
		if !slices.ContainsFunc(append([]*config.Flow{source.Fetch}, source.Flows...), func(f *config.Flow) bool { return f.Step(step) != nil }) {
			return nil, fmt.Errorf("no flow of %s has a step %q", source.Name, step)
		}
		text, err := r.readFile(path)
		if err != nil {
			return nil, err
		}
		data, err := mapping.Decode("", text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if answers[step] = data; mapping.At(data, "Envelope", "Body") != nil {
			answers[step] = mapping.At(data, "Envelope", "Body")
		}
	}
	return answers, nil
}

func english(why *models.Reason) string { return i18n.English().Reason(why) }

func (r *run) printEvent(trial receive.Trial) {
	e := trial.Event
	r.printf("Event from %s\n", e.Source)
	field := func(name, value string) {
		if value != "" {
			r.printf("  %-12s %s\n", name, value)
		}
	}
	field("key", e.Key)
	field("type", e.Type)
	field("version", e.Version)
	field("entity", e.Entity)
	if e.OccurredAt != nil {
		field("occurred_at", e.OccurredAt.Format(time.RFC3339Nano))
	}
	if e.Sequence.Valid {
		field("sequence", e.Sequence.Decimal.String())
	}
	field("aliases", strings.Join(e.Aliases, ", "))
	field("links", strings.Join(e.Links, ", "))
	for _, name := range slices.Sorted(maps.Keys(e.Labels)) {
		field(name, e.Labels[name])
	}
	if trial.Cause != "" {
		r.printf("\nIt would be kept as a dead letter (%s): %s\n", trial.Cause, english(e.Reason))
	} else if e.Reason != nil {
		r.printf("\nIt would be stored and skipped: %s\n", english(e.Reason))
	}
}

func (r *run) printCall(flow *config.Flow, call deliver.RehearsedCall) {
	system := call.Step.System
	r.printf("\nFlow %s, step %s, to %s\n", flow.Name, call.Step.Name, system.Name)
	if call.Once != "" {
		r.printf("  once: %s\n", call.Once)
	}
	if call.Lookup.Request != nil {
		r.printf("  lookup: %s %s%s\n", call.Lookup.Method, system.URL, call.Lookup.Show(call.Lookup.Target))
	}
	if call.Message.Request != nil {
		r.printMessage(system, call.Message)
	}
	if call.Failed() {
		r.printf("  It would fail: %s\n", english(call.Why))
	} else if call.Why != nil {
		r.printf("  Not built: %s\n", english(call.Why))
	}
	for _, step := range call.Awaits {
		r.printf("  It may use the answer to %[1]s: give one with --answer %[1]s=FILE.\n", step)
	}
}

func (r *run) printMessage(system *config.System, m remote.Message) {
	r.printf("  %s %s%s\n", m.Method, system.URL, m.Show(m.Target))
	for _, name := range slices.Sorted(maps.Keys(m.Headers)) {
		r.printf("  %s: %s\n", name, m.Show(m.Headers[name]))
	}
	body := m.Show(string(m.Body))
	if laidOut := new(bytes.Buffer); json.Indent(laidOut, []byte(body), "", "  ") == nil {
		body = laidOut.String()
	}
	if body = strings.TrimSpace(models.Clean(body)); body != "" {
		r.printf("\n  %s\n", strings.ReplaceAll(body, "\n", "\n  "))
	}
}
