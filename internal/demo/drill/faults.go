package drill

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/models"
)

// Fault is a way in which a pretend system misbehaves until it is healed.
type Fault string

// Healthy is no fault.
const Healthy Fault = "healthy"

// Faults lists what the panel offers.
var Faults = []Fault{Healthy, "slow", "down", "throttled", "forgetful", "changed_contract"}

// System is one of the demo's pretend systems.
type System struct {
	Name     string
	Fault    func() Fault
	SetFault func(Fault)
}

// SetFault makes a pretend system misbehave, or heals it. Any role may.
func (b *Board) SetFault(ctx context.Context, db *gorm.DB, by models.Actor, system string, fault Fault) error {
	if err := by.Need(models.Support); err != nil {
		return err
	}
	systems := b.Status().Systems
	i := slices.IndexFunc(systems, func(s System) bool { return s.Name == system })
	if i < 0 || !slices.Contains(Faults, fault) {
		return models.NotFound()
	}
	record := models.AuditRecord{Action: "drill.fault", Subject: system + ": " + string(fault)}
	if fault == Healthy {
		record = models.AuditRecord{Action: "drill.heal", Subject: system}
	}
	if err := audit.Record(db.WithContext(ctx), by, record); err != nil {
		return err
	}
	systems[i].SetFault(fault)
	return nil
}
