package overview

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/internal/desk/health"
	"relevo/internal/gateway/receive"
	"relevo/internal/gateway/receive/poll"
	"relevo/models"
)

// A rejection older than this is no longer news.
const rejectionsShown = 7 * 24 * time.Hour

// Receiver is how the receiver and its sources stand.
type Receiver struct {
	Stopped  *health.Stop // nil while it accepts
	Sources  []Source
	KeysKept time.Duration
}

// Source is one source, with none of its secrets.
type Source struct {
	Name       string
	Contract   receive.Contract
	Poll       *Poll // nil if it has none
	Paused     *models.Pause
	Refusing   bool // its last request was turned away
	LastEvent  *time.Time
	Traffic    Traffic
	Secrets    []Secret           // in the order of the config
	Rejections []models.Rejection // newest first
}

// Poll is how a source's poll is doing.
type Poll struct {
	poll.Standing
	Last *models.Pass // that read changes; nil until one has ended
	Past []*models.Pass
}

// Secret is what may be known of a secret.
type Secret struct {
	Until  time.Time // zero if it does not expire
	UsedAt time.Time // zero if it has verified nothing
	Latest bool      // it verified the source's last request
}

// ReadReceiver describes the receiver, with its traffic in a period.
func ReadReceiver(ctx context.Context, db *gorm.DB, cfg *config.Config, key *secret.Key, period paging.Period) (*Receiver, error) {
	db = db.WithContext(ctx)
	now, err := models.Now(db)
	if err != nil {
		return nil, err
	}
	traffic, err := readTraffic(db, period, now)
	if err != nil {
		return nil, err
	}
	refusals, err := readRefusals(db, cfg)
	if err != nil {
		return nil, err
	}
	polls, err := readPolls(db, cfg)
	if err != nil {
		return nil, err
	}
	receiver := &Receiver{KeysKept: cfg.Retention.Keys}
	for _, name := range slices.Sorted(maps.Keys(cfg.Sources)) {
		source := Source{Name: name, Contract: receive.ContractOf(cfg.Sources[name]), Poll: polls[name], Traffic: traffic.Of(name)}
		source.Refusing = slices.ContainsFunc(refusals, func(r models.Rejection) bool { return r.Source == name })
		if err := source.read(db, now); err != nil {
			return nil, err
		}
		if source.Secrets, err = readSecrets(db, key, cfg.Sources[name]); err != nil {
			return nil, err
		}
		receiver.Sources = append(receiver.Sources, source)
	}
	receiver.Stopped, err = health.Stopped(db)
	return receiver, err
}

func readPolls(db *gorm.DB, cfg *config.Config) (map[string]*Poll, error) {
	standings, err := poll.Standings(db, cfg)
	polls := map[string]*Poll{}
	for _, standing := range standings {
		last, past, err := standing.Recent(db)
		if err != nil {
			return nil, err
		}
		polls[standing.Of.Name] = &Poll{standing, last, past}
	}
	return polls, err
}

func (s *Source) read(db *gorm.DB, now time.Time) (err error) {
	if s.Paused, err = readPause(db, models.PauseSource, s.Name); err != nil {
		return err
	}
	var last struct{ At *time.Time }
	if err := models.WhereKin(db.Table("events").Select("max(received_at) AS at"), "source IN ?", models.SourceName, s.Name).Scan(&last).Error; err != nil {
		return err
	}
	s.LastEvent = last.At
	return db.Where("source = ? AND last_at > ?", s.Name, now.Add(-rejectionsShown)).Order("last_at DESC").Find(&s.Rejections).Error
}

func readPause(db *gorm.DB, kind models.PauseKind, name string) (*models.Pause, error) {
	var pauses []*models.Pause
	if err := db.Where("kind = ? AND name = ?", kind, name).Find(&pauses).Error; err != nil || len(pauses) == 0 {
		return nil, err
	}
	return pauses[0], nil
}

func readSecrets(db *gorm.DB, key *secret.Key, source *config.Source) ([]Secret, error) {
	var uses []models.SecretUse
	err := db.Where("source = ?", source.Name).Order("used_at DESC").Find(&uses).Error
	secrets := make([]Secret, len(source.Secrets))
	for i, s := range source.Secrets {
		secrets[i].Until = s.Until
		digest := key.Hash(s.Value)
		if at := slices.IndexFunc(uses, func(use models.SecretUse) bool { return bytes.Equal(use.Digest, digest) }); at >= 0 {
			secrets[i].UsedAt, secrets[i].Latest = uses[at].UsedAt, at == 0
		}
	}
	return secrets, err
}
