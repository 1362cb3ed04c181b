package cli

import (
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/ops/retention"
)

type eraseCommand struct {
	Entity string `arg:"" help:"Its whole name, such as order:1001."`
	Reason string `required:"" placeholder:"TEXT" help:"Why, for the audit log: the request's number, say."`
}

func (c eraseCommand) Run(r *run) error {
	if err := r.needDatabase(); err != nil {
		return err
	}
	cfg, err := r.load()
	if err != nil {
		cfg = &config.Config{} // it only adds to what is known to be personal
	}
	return r.withKey(func(db *gorm.DB, key *secret.Key) error {
		events, err := retention.Erase(r, db, cfg, key, operator, c.Entity, c.Reason)
		if err == nil {
			r.printf("Erased the personal data of %s.\n", counted(events, "event"))
		}
		return err
	})
}
