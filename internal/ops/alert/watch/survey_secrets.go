package watch

import (
	"slices"
	"time"

	"relevo/internal/config"
	"relevo/models"
)

func (s *survey) secrets() error {
	var uses []models.SecretUse
	now, err := models.Now(s.db)
	if err != nil {
		return err
	}
	if err := s.db.Find(&uses).Error; err != nil {
		return err
	}
	expires := func(subject string, at time.Time) {
		switch rule, left := s.cfg.Rule(models.AlertSecretExpiring, subject), at.Sub(now).Seconds(); {
		case at.IsZero() || rule.Off || left > rule.Over:
		case left > 0:
			s.found[topic{rule.Kind, subject}] = models.Because(secretExpires, "value", wholeNumber(left))
		default:
			s.found[topic{rule.Kind, subject}] = models.Because(secretExpired, "value", wholeNumber(-left))
		}
	}
	for name, source := range s.cfg.Sources {
		expires(name, s.secretEnds(source, uses, now))
	}
	for name, system := range s.cfg.Systems {
		if system.TLS != nil && len(system.TLS.Certificates) > 0 && system.TLS.Certificates[0].Leaf != nil {
			expires(name, system.TLS.Certificates[0].Leaf.NotAfter)
		}
	}
	return nil
}

// secretEnds is when the secret that the sender signs with stops counting. That
// is the one that verified last, or else the first of the live ones to end.
func (s *survey) secretEnds(source *config.Source, uses []models.SecretUse, now time.Time) time.Time {
	var inUse, soonest, last time.Time
	var usedAt time.Time
	anyLive := false
	for _, secret := range source.Secrets {
		digest := s.key.Hash(secret.Value)
		for _, use := range uses {
			if use.Source == source.Name && slices.Equal(use.Digest, digest) && use.UsedAt.After(usedAt) {
				inUse, usedAt = secret.Until, use.UsedAt
			}
		}
		anyLive = anyLive || secret.Live(now)
		if secret.Until.After(now) && (soonest.IsZero() || secret.Until.Before(soonest)) {
			soonest = secret.Until
		}
		if secret.Until.After(last) {
			last = secret.Until
		}
	}
	switch {
	case !usedAt.IsZero():
		return inUse
	case anyLive:
		return soonest
	}
	return last
}
