package reconcile

import (
	"relevo/internal/config"
	"relevo/internal/desk/compare"
	"relevo/models"
)

const (
	// A field that is null in this many records, and in all, has probably been renamed,
	vanishedFrom = 10
	// unless the other side has fewer values than this: one is somebody's edit.
	vanishedValues = 2
	keyField       = "key"
)

func (r *runner) countFields(progress *models.RunSide, record compare.Record) {
	if progress.Filled == nil {
		progress.Filled = map[string]int64{}
	}
	if record.Key != "" {
		progress.Filled[keyField]++
	}
	for i, fact := range r.of.Facts {
		if record.Has(i) {
			progress.Filled[fact.Name]++
		}
	}
}

// checkFields stops a run in which a side has lost a field, since every record would be corrected to nothing.
func (r *runner) checkFields() error {
	truth, copied := compare.Sides(r.of)
	for _, fact := range r.of.Facts {
		lacks := func(side, other models.RunSide) bool {
			counted := side.Filled != nil // it is not by a run that listed before an upgrade
			return counted && side.Records+side.Unlisted >= vanishedFrom && side.Filled[fact.Name] == 0 && other.Filled[fact.Name] >= vanishedValues
		}
		if lacks(r.run.Truth, r.run.Copy) {
			return models.Because(models.FieldVanished, "side", truth.Name(), "field", fact.Name)
		}
		if err := r.checkFewRecords(fact); err != nil {
			return err
		}
		if lacks(r.run.Copy, r.run.Truth) {
			if err := r.unlessNeverHad(copied, fact.Name); err != nil {
				return err
			}
		}
	}
	if r.run.Copy.Records >= vanishedFrom && r.run.Copy.Filled[keyField] == 0 && r.run.Truth.Records >= vanishedFrom && r.run.Scope == models.ScopeWindow {
		return r.unlessNeverHad(copied, keyField)
	}
	return nil
}

// checkFewRecords is for a run that has read too few of the truth's to tell. It goes by the last one that has read enough:
// either that has missed the field too, or it is an amount that every record had.
func (r *runner) checkFewRecords(fact config.Fact) error {
	read := r.run.Truth.Records + r.run.Truth.Unlisted
	if read == 0 || read >= vanishedFrom || r.run.Truth.Filled[fact.Name] > 0 || r.run.Copy.Filled[fact.Name] == 0 {
		return nil
	}
	var last models.Run
	err := r.db.Where(`reconciliation = ? AND id < ? AND (truth->>'records')::bigint >= ?`, r.of.Name, r.run.ID, vanishedFrom).Order("id DESC").Limit(1).Find(&last).Error
	missed := last.Reason.Has(models.FieldVanished) && last.Reason.Args["field"] == fact.Name
	if missed || fact.As == config.AsMoney && last.ID != 0 && last.Truth.Filled[fact.Name] >= last.Truth.Records {
		return models.Because(models.FieldVanished, "side", r.of.Truth.System.Name, "field", fact.Name)
	}
	return err
}

// unlessNeverHad lets a copy be filled with a field that is new to it.
func (r *runner) unlessNeverHad(copied compare.Side, field string) error {
	var had bool
	err := r.db.Raw(`SELECT EXISTS (SELECT FROM runs WHERE reconciliation = ? AND state = 'complete' AND copy->'filled'->>CAST(? AS text) IS NOT NULL)`,
		r.of.Name, field).Scan(&had).Error
	if err != nil || !had {
		return err
	}
	return models.Because(models.FieldVanished, "side", copied.Name(), "field", field)
}
