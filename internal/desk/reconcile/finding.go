package reconcile

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive"
	"relevo/models"
)

// kind says how the sides differ. It is empty if they don't, or if the truth's
// `when` leaves the record out.
func (p pair) kind() models.CorrectionKind {
	switch {
	case len(p.truths) > 0 && !p.truths[0].counts:
		return ""
	case len(p.copies) > 1:
		return models.Duplicate
	case len(p.truths) == 0 && len(p.copies) == 0:
		return ""
	case len(p.truths) == 0:
		return models.Extra
	case len(p.copies) == 0:
		return models.Missing
	case slices.ContainsFunc(p.differences(), func(d models.Difference) bool { return d.Differs }):
		return models.Different
	}
	return ""
}

func (p pair) differences() []models.Difference {
	differences := make([]models.Difference, len(p.of.Facts))
	for i, fact := range p.of.Facts {
		truth, copied := valueAt(p.truths, i), valueAt(p.copies, i)
		differences[i] = models.Difference{Field: fact.Name, Truth: truth.shown(), Copy: copied.shown(), Differs: !equal(fact, truth, copied)}
	}
	return differences
}

func valueAt(records []record, fact int) value {
	if len(records) == 0 || !records[0].counts {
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

// subject is the record that expressions see as `.`: the truth's, if it has one.
func (p pair) subject() (data any, vars mapping.Vars) {
	vars = mapping.Vars{"$key": p.key}
	if len(p.copies) > 0 {
		data, vars["$copy"] = p.copies[0].data, p.copies[0].data
	}
	if len(p.truths) > 0 {
		data = p.truths[0].data
	}
	return data, vars
}

func (p pair) entity() string {
	if p.of.Entity != nil {
		if entity, why := p.of.Entity.Key(p.subject()); why == nil {
			return models.Clean(entity)
		}
	}
	return p.of.Name + ":" + p.key
}

// finding is the correction that the pair calls for, or nil.
func (p pair) finding() *models.Correction {
	kind := p.kind()
	if kind == "" {
		return nil
	}
	c := &models.Correction{
		Kind: kind, State: models.Pending, Reconciliation: p.of.Name, Key: p.key, KeyHash: models.Hash(p.key),
		Entity: p.entity(), Differences: p.differences(), Copies: len(p.copies), FromUpload: p.of.Copy.Upload != nil,
		Obstacle: models.Because(models.NoFix),
	}
	var copies []any
	facts := [][]byte{[]byte(kind)}
	for _, copied := range p.copies {
		copies, facts = append(copies, copied.data), append(facts, copied.facts(p.of.Facts))
	}
	slices.SortFunc(facts[1:], bytes.Compare)
	if c.CopyRecord = mapping.Encode(copies); len(p.truths) > 0 {
		c.Record, facts = mapping.Encode(p.truths[0].data), append(facts, p.truths[0].facts(p.of.Facts))
	}
	c.Facts = models.Hash(string(bytes.Join(facts, []byte{1})))
	c.Seen = c.Facts

	if fix := p.of.Fixes[kind]; fix != nil {
		p.addFix(c, fix)
	}
	c.EntityKey = models.EntityKey(c.Entity)
	p.addStake(c)
	return c
}

func (p pair) addFix(c *models.Correction, fix *config.Fix) {
	data, vars := p.subject()
	event, why := fix.Event.One(data, vars)
	if why == nil && event == nil {
		why = models.Because(models.ValueMissing, "expression", fix.Event.Source)
	}
	if why == nil {
		var arrival *receive.Arrival
		if arrival, why = receive.AsCorrection(fix.Flow, event, c.Entity); why == nil {
			c.Entity, c.Labels, c.Body = arrival.Event.Entity, arrival.Event.Labels, arrival.Body.Body
			c.Seen = models.Hash(string(c.Facts) + fix.Flow.Name + string(arrival.Fingerprint()))
		}
		if why == nil && c.Kind == models.Missing {
			_, why = stepsToFree(p.of, fix, c, arrival)
		}
	}
	masker := new(mask.Masker)
	masker.Value(data)
	c.Flow, c.Obstacle = fix.Flow.Name, masker.Reason(why)
}

// addStake notes how much money the copy is off by.
func (p pair) addStake(c *models.Correction) {
	var off decimal.Decimal
	sides := slices.Concat(p.truths[:min(1, len(p.truths))], p.copies)
	for i, r := range sides {
		amount, found := r.money(p.of.Facts)
		if !found {
			continue
		}
		if c.Stake.Valid && amount.currency != "" && c.Currency != "" && amount.currency != c.Currency {
			break // two currencies can't be subtracted: all of the truth's amount is at stake
		}
		if c.Stake.Valid, c.Currency = true, cmp.Or(c.Currency, amount.currency); i < len(p.truths) {
			off = off.Sub(amount.number)
		} else {
			off = off.Add(amount.number)
		}
	}
	c.Stake.Decimal, c.Currency = off.Abs(), cmp.Or(c.Currency, c.Labels["currency"])
}

// byRule reports whether the config approves the finding. It never does for an
// upload, whose author would then be approving their own.
func (p pair) byRule(c *models.Correction) bool {
	fix := p.of.Fixes[c.Kind]
	if fix == nil || !fix.Auto || c.Obstacle != nil || c.FromUpload {
		return false
	}
	holds, _ := fix.AutoWhen.Holds(p.subject())
	return holds
}

// against says why the pair is no longer what a correction showed, if it isn't.
func (p pair) against(c *models.Correction) *models.Reason {
	switch fresh := p.finding(); {
	case fresh == nil:
		return models.Because(models.NowAgrees)
	case !bytes.Equal(fresh.Seen, c.Seen):
		return models.Because(models.ChangedMeantime)
	}
	return nil
}

// withCopiesOf is the pair with the copy's side as a correction showed it.
func (p pair) withCopiesOf(c *models.Correction) pair {
	_, copied := sidesOf(p.of)
	p.copies = nil
	for _, data := range decodedList(c.CopyRecord) {
		if record, why := copied.read(data); why == nil {
			p.copies = append(p.copies, record)
		}
	}
	return p
}
