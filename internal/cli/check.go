package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/gateway/remote"
	"relevo/views/i18n"
)

type checkCommand struct {
	Connect bool `help:"Also sign in to each system, and make its test."`
}

func (c checkCommand) Run(r *run) error {
	load := r.load
	if c.Connect {
		load = r.loadWithSecrets
	}
	cfg, err := load()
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
	if !c.Connect {
		return nil
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(cfg.Systems)), remote.HasRefreshToken) && r.needDatabase() == nil {
		return r.withKey(func(db *gorm.DB, key *secret.Key) error { return r.testSystems(cfg, remote.NewClient(db, key)) })
	}
	return r.testSystems(cfg, remote.NewClient(nil, nil))
}

func (r *run) testSystems(cfg *config.Config, client *remote.Client) error {
	failed := 0
	for _, name := range slices.Sorted(maps.Keys(cfg.Systems)) {
		ok, detail, err := client.Test(r, cfg.Systems[name])
		if err != nil {
			return err
		}
		if r.printf("%s: %s\n", name, i18n.English().Reason(detail)); !ok {
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%s failed the test", counted(failed, "system"))
	}
	return nil
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
