package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/app"
	"relevo/internal/config"
	"relevo/internal/gateway/queue"
	"relevo/internal/ops/backup"
	"relevo/models"
)

// gapFlags describe the time that the database has lost.
type gapFlags struct {
	StoppedAt time.Time `placeholder:"TIME" help:"When the last node on the lost database stopped, as 2027-01-15T09:00:00Z (default now). What happened later is not doubted."`
}

// open also pauses the systems of the config, if there is one, since the database may not know them all.
// It gives each system once, by its present name.
func (g gapFlags) open(r *run, tx *gorm.DB, reason string) ([]string, error) {
	cfg, err := config.Load(r.Config)
	if err != nil {
		cfg = &config.Config{}
	}
	paused, err := queue.OpenGap(tx, operator, slices.AppendSeq([]string{}, maps.Keys(cfg.Systems)), cmp.Or(g.StoppedAt, time.Now()), reason)
	for i, name := range paused {
		paused[i] = cfg.Present(models.SystemName, name)
	}
	slices.Sort(paused)
	return slices.Compact(paused), err
}

func (r *run) tellOfGap(paused []string) {
	r.printf("Paused: %s.\n", cmp.Or(strings.Join(paused, ", "), "nothing, since no system is known"))
	r.printf("Relevo may have made writes that it no longer remembers, so each waiting write is looked up, or goes to a person.\n" +
		"Next: start Relevo, have the senders send the lost time again, resume each system at /systems, and run the reconciliations.\n")
}

type restoreCommand struct {
	gapFlags
	File string `arg:"" help:"A file that \"relevo backup\" wrote."`
	Move bool   `help:"Relevo was stopped before the backup, and has not run since. Nothing is forgotten, so nothing is paused or doubted."`
}

func (c restoreCommand) Run(r *run) error {
	archive, err := backup.Open(c.File)
	if err != nil {
		return err
	}
	defer archive.Close()
	if c.Move && archive.Running {
		return errors.New("--move needs a backup that was taken with every node stopped, and this one was not")
	}
	storage, err := r.storage()
	if err != nil {
		return err
	}
	key, err := r.keyFor(archive, storage)
	if err != nil {
		return err
	}
	d, err := app.Connect(r, storage, r.log(slog.LevelWarn))
	if err != nil {
		return err
	}

	var paused []string
	taken := archive.TakenAt.UTC().Format(time.RFC3339)
	err = archive.Restore(r, d.DB, func(tx *gorm.DB) (err error) {
		if err = key.Claim(tx); err == nil && !c.Move {
			paused, err = c.open(r, tx, archive.TakenAt.UTC().Format(models.PausedByRestore))
		}
		return err
	})
	if err := errors.Join(err, d.Close()); err != nil {
		return err
	}
	if r.printf("Restored the backup of %s.\n", taken); !c.Move {
		r.tellOfGap(paused)
	}
	return nil
}

// keyFor leaves the backup's key in the data directory, unless --secret-key gives one.
func (r *run) keyFor(archive *backup.Archive, storage app.Storage) (key *secret.Key, err error) {
	text := r.SecretKey
	switch {
	case text != "":
	case archive.SecretKey == "":
		if text, err = secret.Read(storage.DataDir); err != nil {
			return nil, errors.New("the backup lacks the secret key: give it with --secret-key")
		}
	default:
		if text, err = secret.Keep(storage.DataDir, archive.SecretKey); err != nil {
			return nil, err
		}
		if text != archive.SecretKey {
			return nil, fmt.Errorf("%s has another secret key: restore into a new --data-dir", storage.DataDir)
		}
	}
	return secret.NewKey(text)
}

type failoverCommand struct{ gapFlags }

func (failoverCommand) Help() string {
	return "Run it before any node uses a replica that was promoted without being synchronous, or a database that other tools restored."
}

func (c failoverCommand) Run(r *run) error {
	return r.withDatabase(func(d *app.Database) error {
		var paused []string
		err := d.DB.WithContext(r).Transaction(func(tx *gorm.DB) (err error) {
			paused, err = c.open(r, tx, models.PausedByFailover)
			return err
		})
		if err == nil {
			r.tellOfGap(paused)
		}
		return err
	})
}
