package cli

import (
	"relevo/internal/access/secret"
	"relevo/internal/app"
	"relevo/internal/config"
	"relevo/internal/ops/retention"
)

type eraseCommand struct {
	Entity string `arg:"" help:"Its whole name, such as order:1001."`
	Reason string `required:"" placeholder:"TEXT" help:"Why, for the audit log: the request's number, say."`
}

func (c eraseCommand) Run(r *run) error {
	key, err := r.key()
	if err != nil {
		return err
	}
	cfg, err := config.Load(r.Config)
	if err != nil {
		cfg = &config.Config{} // it only adds to what is known to be personal
	}
	return r.withDatabase(func(d *app.Database) error {
		if err := key.Claim(d.DB.WithContext(r)); err != nil {
			return err
		}
		events, err := retention.Erase(r, d.DB, cfg, key, operator, c.Entity, c.Reason)
		if err == nil {
			r.printf("Erased the personal data of %s.\n", counted(events, "event"))
		}
		return err
	})
}

// key is the secret key, which must exist already.
func (r *run) key() (*secret.Key, error) {
	text := r.SecretKey
	storage, err := r.storage()
	if err == nil && text == "" {
		text, err = secret.Read(storage.DataDir)
	}
	if err != nil {
		return nil, err
	}
	return secret.NewKey(text)
}
