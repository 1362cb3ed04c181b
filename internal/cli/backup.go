package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"

	"relevo/internal/access/secret"
	"relevo/internal/app"
	"relevo/internal/ops/backup"
)

type backupCommand struct {
	File       string `arg:"" help:"The file to write, or - for standard output. Never overwrites."`
	WithoutKey bool   `help:"Leave the secret key out, if it is kept elsewhere."`
}

func (backupCommand) Help() string {
	return "The file holds personal data and, unless the key comes from --secret-key, the secret key: keep it as safe as the database."
}

func (c backupCommand) Run(r *run) error {
	if _, err := os.Lstat(c.File); err == nil {
		return fmt.Errorf("%s exists: choose another name", c.File)
	}
	storage, err := r.storage()
	if err != nil {
		return err
	}
	if err := r.needDatabase(); err != nil {
		return err
	}
	var key string
	if r.SecretKey == "" && !c.WithoutKey {
		if key, err = secret.Read(storage.DataDir); err != nil {
			return fmt.Errorf("%w; name its directory with --data-dir, or use --without-key", err)
		}
	}
	// With no migration, so that a new binary can back up what it is about to upgrade.
	d, err := app.Connect(r, storage, r.log(slog.LevelWarn))
	if err != nil {
		return err
	}
	if err := errors.Join(c.write(r, d, storage.DataDir, key), d.Close()); err != nil || c.File == "-" {
		return err
	}
	if key == "" {
		r.printf("Wrote %s. It lacks the secret key, which a restore needs too.\n", c.File)
	} else {
		r.printf("Wrote %s, with the secret key in it.\n", c.File)
	}
	return nil
}

func (c backupCommand) write(r *run, d *app.Database, dir, keyText string) (err error) {
	if keyText != "" { // or a backup with the wrong key would be found out only by its restore
		if _, err := r.claimKey(d); err != nil {
			return err
		}
		if keyText, err = secret.Read(dir); err != nil { // claiming it may have finished a rotation
			return err
		}
	}
	if c.File == "-" {
		return backup.Write(r, d.DB, r.out, keyText)
	}
	return backup.WriteFile(r, d.DB, c.File, keyText)
}
