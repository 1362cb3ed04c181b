// Package versions keeps every config that has run, and the secrets that configs name.
package versions

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/internal/desk"
	"relevo/internal/desk/table"
	"relevo/models"
)

// StoredName is what a stored config is called in a message about one of its lines.
const StoredName = "config"

// Desk acts for one person, or for a node.
type Desk struct {
	DB  *gorm.DB // carries the context
	Key *secret.Key
	By  models.Actor
}

// change runs do with no other change to the versions or the secrets beside it.
func (d Desk) change(do func(Desk) error) error {
	if err := d.By.Need(models.Admin); err != nil {
		return err
	}
	return d.DB.Transaction(func(tx *gorm.DB) error {
		d.DB = tx
		if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtext('config'), 0)`).Error; err != nil {
			return err
		}
		return do(d)
	})
}

// Newest has no ID if no config has run.
func Newest(db *gorm.DB) (v models.Version, err error) {
	err = db.Order("id DESC").Limit(1).Find(&v).Error
	return v, err
}

// List reads a page of versions, newest first and without their texts.
func (d Desk) List(request paging.Request) (paging.Page[models.Version], error) {
	if err := d.By.Need(models.Admin); err != nil {
		return paging.Page[models.Version]{}, err
	}
	return paging.ByID(d.DB.Omit("Text", "Included"), request, func(v models.Version) int64 { return v.ID })
}

// Get reads one.
func (d Desk) Get(id int64) (v models.Version, err error) {
	if err := d.By.Need(models.Admin); err != nil {
		return v, err
	}
	return desk.One[models.Version](d.DB.Where("id = ?", id))
}

// Before reads the version before one. It has no ID if that is the first.
func (d Desk) Before(v models.Version) (models.Version, error) {
	return Newest(d.DB.Where("id < ?", v.ID))
}

// Draft is a text that someone wants to run.
type Draft struct {
	Name   string // for messages about its lines
	Text   string
	Reason string
	Base   int64 // if set, the version that it was made from, which must still be the newest
	Forget bool  // its author accepts that it may make an order twice
}

// Publish makes a draft the stored config, which every node that has no file takes up. A draft with mistakes gives config.Mistakes.
func (d Desk) Publish(draft Draft) (v models.Version, err error) {
	return d.publish(draft, 0)
}

// Rollback publishes an earlier version again, whose text it gives to the draft.
func (d Desk) Rollback(id int64, draft Draft) (models.Version, error) {
	earlier, err := d.Get(id)
	if err != nil {
		return earlier, err
	}
	draft.Name, draft.Text = "version "+strconv.FormatInt(id, 10), earlier.Text
	return d.publish(draft, id)
}

func (d Desk) publish(draft Draft, restores int64) (v models.Version, err error) {
	err = d.change(func(d Desk) error {
		newest, err := Newest(d.DB)
		if err != nil {
			return err
		}
		if why := obstacle(newest, draft.Base, d.By.IsUser); why != nil {
			return models.Conflict(why)
		}
		cfg, vault, err := d.compile(draft)
		if err == nil {
			err = cmp.Or(table.Adopt(d.DB, cfg), vault.tie(d))
		}
		if err == nil && !draft.Forget {
			err = d.refuseForgetting(newest, cfg)
		}
		if v = newest; err != nil || newest.File == "" && newest.Text == cfg.Text {
			return err
		}
		v = models.Version{
			Digest: cfg.Digest, Text: cfg.Text, Uses: cfg.SecretUses, Restores: restores, Author: d.By.Name, Reason: models.Clip(strings.TrimSpace(draft.Reason), 2000),
		}
		if err := d.DB.Create(&v).Error; err != nil {
			return err
		}
		action := "config.publish"
		if restores != 0 {
			action = "config.rollback"
		}
		return audit.Record(d.DB, d.By, models.AuditRecord{Action: action, Subject: strconv.FormatInt(v.ID, 10), Reason: v.Reason})
	})
	return v, err
}

func (d Desk) refuseForgetting(newest models.Version, next *config.Config) error {
	if remembers, err := d.remembers(); !remembers {
		return err
	}
	if newest.File != "" {
		unset := unsetIn(newest)
		newest.Text, newest.Included = unset.Replace(newest.Text), unset.Replace(newest.Included)
	}
	last, err := WithStandIns(newest, config.Origin{Name: newest.File, Stored: newest.File == "", Env: os.LookupEnv, ReadFile: os.ReadFile})
	if err != nil && newest.File != "" {
		return models.Invalid(models.Because(models.LastUnreadable, "file", newest.File))
	}
	if rules := last.RespelledBy(next); len(rules) > 0 {
		return models.Invalid(models.Because(models.MayForget, "rules", strings.Join(rules, ", ")))
	}
	return nil
}

// remembers reports whether anything has been done that another config could do again.
func (d Desk) remembers() (some bool, err error) {
	err = d.DB.Raw(`SELECT EXISTS (SELECT FROM stored_events) OR EXISTS (SELECT FROM onces)`).Scan(&some).Error
	return some, err
}

// obstacle says why nothing that was made from base can follow the newest version. Only the command line takes over from a file.
func obstacle(newest models.Version, base int64, byUser bool) *models.Reason {
	switch {
	case byUser && newest.File != "":
		return models.Because(models.ConfigIsFile, "file", newest.File)
	case base != 0 && base != newest.ID:
		return models.Because(models.ConfigChanged, "author", newest.Author, "version", strconv.FormatInt(newest.ID, 10))
	}
	return nil
}

// Compile gives what a draft would be as the stored config, with its real secrets. It changes nothing.
func (d Desk) Compile(draft Draft) (*config.Config, error) {
	if err := d.By.Need(models.Admin); err != nil {
		return nil, err
	}
	cfg, _, err := d.compile(draft)
	return cfg, err
}

func (d Desk) compile(draft Draft) (*config.Config, *vault, error) {
	origin := config.Origin{Name: cmp.Or(draft.Name, StoredName), Stored: true}
	text, lifted, err := lift(origin, draft.Text)
	if err != nil {
		return nil, nil, err
	}
	if _, err := origin.Read([]byte(draft.Text)); err != nil { // as it was typed, since lifting may move its lines
		return nil, nil, err
	}
	vault, err := d.openVault()
	if err != nil {
		return nil, nil, err
	}
	vault.offer(d.By.Name, lifted)
	origin.Secret = vault.tiedTo
	cfg, err := origin.Read([]byte(text))
	return cfg, vault, err
}

// lift makes a text fit to be kept. If it can't, the text's own mistakes say best why.
func lift(origin config.Origin, typed string) (text string, secrets map[string]string, err error) {
	if len(typed) > config.MaxSize {
		return "", nil, models.Invalid(models.Because(models.ConfigTooLarge, "limit", config.Size(config.MaxSize)))
	}
	if text, secrets, err = config.Lift(typed); err == nil {
		return text, secrets, nil
	}
	if _, mistakes := origin.Read([]byte(typed)); mistakes != nil {
		return "", nil, mistakes
	}
	return "", nil, config.Mistakes{{File: origin.Name, Line: 1, Cause: err.Error()}}
}
