package compare

import (
	"slices"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// Pair is what both sides hold for one key.
type Pair struct {
	Of     *config.Reconciliation
	Key    string
	Truths []Record
	Copies []Record
}

// Kind says how the sides differ. It is empty if they don't, or if the truth's
// `when` leaves the record out.
func (p Pair) Kind() models.CorrectionKind {
	switch {
	case len(p.Truths) > 0 && !p.Truths[0].Counts:
		return ""
	case len(p.Copies) > 1:
		return models.Duplicate
	case len(p.Truths) == 0 && len(p.Copies) == 0:
		return ""
	case len(p.Truths) == 0:
		return models.Extra
	case len(p.Copies) == 0:
		return models.Missing
	case slices.ContainsFunc(p.Differences(), func(d models.Difference) bool { return d.Differs }):
		return models.Different
	}
	return ""
}

// Differences shows each compared field on both sides.
func (p Pair) Differences() []models.Difference {
	differences := make([]models.Difference, len(p.Of.Facts))
	for i, fact := range p.Of.Facts {
		truth, copied := valueAt(p.Truths, i), valueAt(p.Copies, i)
		differences[i] = models.Difference{Field: fact.Name, Truth: truth.shown(), Copy: copied.shown(), Differs: !equal(fact, truth, copied)}
	}
	return differences
}

func valueAt(records []Record, fact int) value {
	if len(records) == 0 || !records[0].Counts {
		return value{null: true}
	}
	return records[0].values[fact]
}

func (v value) shown() *string {
	if v.null {
		return nil
	}
	return new(models.Clip(v.text, 1000))
}

// Subject is the record that expressions see as `.`: the truth's, if it has one.
func (p Pair) Subject() (data any, vars mapping.Vars) {
	vars = p.Of.Vars(p.Key)
	if len(p.Copies) > 0 {
		data = p.Copies[0].Data
		vars["$copy"] = data
	}
	if len(p.Truths) > 0 {
		data = p.Truths[0].Data
	}
	return data, vars
}

// Entity names what the record is about.
func (p Pair) Entity() string {
	if p.Of.Entity != nil {
		if entity, why := p.Of.Entity.Key(p.Subject()); why == nil {
			return models.Clean(entity)
		}
	}
	return p.Of.Name + ":" + p.Key
}

// WithCopiesOf is the pair with the copy's Side as a correction showed it.
func (p Pair) WithCopiesOf(c *models.Correction) Pair {
	_, copied := Sides(p.Of)
	p.Copies = nil
	for _, data := range DecodeList(c.CopyRecord) {
		if record, why := copied.Read(data); why == nil {
			p.Copies = append(p.Copies, record)
		}
	}
	return p
}
