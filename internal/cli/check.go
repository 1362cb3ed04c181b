package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

type checkCommand struct{}

func (checkCommand) Run(r *run) error {
	cfg, err := r.load()
	if err != nil {
		return err
	}
	r.printf("%s is valid: %s, %s, %s.\n", cfg.Origin.Name,
		counted(len(cfg.Sources), "source"), counted(len(cfg.Systems), "system"), counted(len(cfg.Flows), "flow"))
	if len(cfg.SecretUses) > 0 && !cfg.Confined {
		r.printf("The database must have %s: %s.\n", counted(len(cfg.SecretUses), "secret"), strings.Join(slices.Sorted(maps.Keys(cfg.SecretUses)), ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Sources)) {
		if len(cfg.Sources[name].Flows) == 0 {
			r.printf("No flow takes the events of %s, so they will only be stored.\n", name)
		}
	}
	for _, source := range cfg.Polled() {
		if source.Poll.Timing == "" {
			r.printf("The poll of %s has neither `every` nor `schedule`, so it runs only when asked.\n", source.Name)
		}
		if source.Poll.UpdatedAt == nil || !source.Poll.List.SendsFrom {
			r.printf("The poll of %s reads the whole list at each pass. With `updated_at`, and $from in its `list`, it would read only what changed.\n", source.Name)
		}
	}
	return nil
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
