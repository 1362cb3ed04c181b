package correction

import (
	"strconv"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// managersFor is how many managers a correction's amount calls for. With 0, one will do, and so will a rule.
func managersFor(cfg *config.Config, c *models.Correction) int {
	if c.Stake.Valid {
		return cfg.ManagersFor(c.Stake.Decimal, c.Currency)
	}
	amount, _ := mapping.DecimalOf(c.Labels["amount"]) // its reconciliation compares no money; zero if it shows none either
	return cfg.ManagersFor(amount, c.Currency)
}

// Needed is how many more managers must approve a correction.
func Needed(cfg *config.Config, c *models.Correction) int {
	if c.State != models.Pending {
		return 0
	}
	return max(managersFor(cfg, c)-len(c.Signatures), 1)
}

// signingObstacle says why an actor's approval would not be one more manager's.
func signingObstacle(cfg *config.Config, by models.Actor, c *models.Correction) error {
	managers := managersFor(cfg, c)
	if managers > 0 && !by.IsUser {
		return models.Forbidden(models.Because(models.ManagersNeeded))
	}
	if len(c.Signatures) >= managers { // the config now asks for no more than have signed
		return nil
	}
	for _, signature := range c.Signatures {
		if strings.EqualFold(signature.Name, by.Name) {
			return models.Conflict(models.Because(models.AlreadySigned))
		}
		if shared := by.SharedWith(signature.Signer()); shared != "" {
			return models.Forbidden(models.Because(models.SharedSignature, "who", shared))
		}
	}
	return nil
}

// sign records an approval that is not the last one needed.
func sign(tx *gorm.DB, by models.Actor, c *models.Correction, reason string) error {
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	c.Signatures, c.SignatureTold = append(c.Signatures, models.Signature{Name: by.Name, Makers: by.Makers, At: now}), false
	c.AddDecision(reason)
	if err := tx.Model(c).Select("Signatures", "SignatureTold", "Decision").Updates(c).Error; err != nil {
		return err
	}
	return audit.Record(tx, by, models.AuditRecord{Action: "correction.sign", Subject: strconv.FormatInt(c.ID, 10), EntityKey: &c.EntityKey, Reason: reason})
}

// Signers are the users who are able to approve anything.
type Signers []models.User

// ReadSigners reads them, by address.
func ReadSigners(db *gorm.DB) (signers Signers, err error) {
	err = db.Select("email", "role").Where("NOT disabled AND NOT invited").Order("email").Find(&signers).Error
	return signers, err
}

// Awaited lists those whose approval of a correction would count.
func (signers Signers) Awaited(cfg *config.Config, c *models.Correction) (names []string) {
	for _, user := range signers {
		if ApprovalObstacle(cfg, user.Actor(), c) == nil {
			names = append(names, user.Email)
		}
	}
	return names
}
