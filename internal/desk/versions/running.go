package versions

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/table"
	"relevo/models"
)

// This file gives a node the config to run.

// empty is what a new database runs until an admin has set it up.
const empty = `# Who answers for dead letters and alerts.
owner: admin
`

// ErrRanFromFile refuses to run nothing where there is work to do.
var ErrRanFromFile = errors.New("this database last ran from a file")

// IsRefusal tells a config that can't run from a database that can't be read.
func IsRefusal(err error) bool {
	_, mistaken := errors.AsType[config.Mistakes](err)
	return mistaken || errors.Is(err, ErrRanFromFile)
}

// Stored gives the newest version, and on a new database an empty one.
func (d Desk) Stored() (cfg *config.Config, err error) {
	err = d.change(func(d Desk) error {
		newest, err := Newest(d.DB)
		used := newest.File != ""
		if err == nil && newest.ID == 0 { // versions were not always kept
			err = d.DB.Raw(`SELECT EXISTS (SELECT FROM names) OR EXISTS (SELECT FROM nodes)`).Scan(&used).Error
		}
		if used {
			return ErrRanFromFile
		}
		if err == nil && newest.ID == 0 {
			newest, err = d.Publish(Draft{Text: empty})
		}
		if err == nil {
			cfg, err = d.asStored(newest)
		}
		return err
	})
	return cfg, err
}

func (d Desk) asStored(v models.Version) (*config.Config, error) {
	vault, err := d.openVault()
	if err != nil {
		return nil, err
	}
	cfg, err := config.Origin{Name: StoredName, Stored: true, Secret: vault.tiedTo}.Read([]byte(v.Text))
	if err == nil {
		cfg.Version = v.ID
	}
	return cfg, err
}

// WithSecrets gives a file's config with its secrets as they now are. It reads no file again.
func (d Desk) WithSecrets(file *config.Config) (*config.Config, error) {
	if len(file.SecretUses) == 0 {
		return file, nil
	}
	vault, err := d.openVault()
	if err != nil {
		return nil, err
	}
	origin := file.Origin
	origin.Secret = vault.newest
	cfg, err := origin.Read([]byte(file.Text))
	if err == nil {
		cfg.Version, cfg.Digest = file.Version, file.Digest
	}
	return cfg, err
}

// FromFile makes a file's config a version, unless it is the newest already, and gives it with its secrets.
func (d Desk) FromFile(file *config.Config) (cfg *config.Config, err error) {
	if cfg, err = d.WithSecrets(file); err != nil {
		return nil, err
	}
	return cfg, d.change(func(d Desk) error {
		if err := table.Adopt(d.DB, cfg); err != nil {
			return err
		}
		v, err := Newest(d.DB)
		if err == nil && (v.Digest != cfg.Digest || v.File == "") {
			v = Of(cfg)
			err = d.DB.Create(&v).Error
		}
		cfg.Version = v.ID
		return err
	})
}

// Of is a config as its version keeps it.
func Of(cfg *config.Config) models.Version {
	host, _ := os.Hostname() // only a label
	name := filepath.Base(cfg.Origin.Name)
	v := models.Version{Digest: cfg.Digest, File: name, Author: name + "@" + host}
	var err error
	v.Text, _, err = config.Lift(cfg.Text)
	for _, included := range cfg.Included {
		text := included.Text
		if !included.IsSchema && err == nil {
			text, _, err = config.Lift(text)
		}
		v.Included += includedMark + included.Name + "\n" + strings.TrimSuffix(text, "\n") + "\n"
	}
	if err != nil {
		v.Text, v.Included = cfg.Shown, ""
	}
	return v
}

// Stamp changes whenever a config is published or a secret is entered.
func Stamp(db *gorm.DB) (stamp string, err error) {
	err = db.Raw(`SELECT concat((SELECT max(id) FROM config_versions), ' ', (SELECT max(entered_at) FROM secrets))`).Scan(&stamp).Error
	return stamp, err
}
