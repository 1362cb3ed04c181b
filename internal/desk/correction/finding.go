package correction

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/internal/gateway/receive"
	"relevo/models"
)

// For is the correction that a pair calls for, or nil.
func For(p compare.Pair) *models.Correction {
	kind := p.Kind()
	if kind == "" {
		return nil
	}
	c := &models.Correction{
		Kind: kind, State: models.Pending, Reconciliation: p.Of.Name, Key: p.Key, KeyHash: models.Hash(p.Key),
		Entity: p.Entity(), Differences: p.Differences(), Copies: len(p.Copies), FromUpload: p.Of.Copy.Upload != nil,
		Obstacle: models.Because(models.NoFix),
	}
	var copies []any
	facts := [][]byte{[]byte(kind)}
	for _, copied := range p.Copies {
		copies = append(copies, copied.Data)
		facts = append(facts, copied.Facts(p.Of.Facts))
	}
	slices.SortFunc(facts[1:], bytes.Compare)
	c.CopyRecord = mapping.Encode(copies)
	if len(p.Truths) > 0 {
		c.Record = mapping.Encode(p.Truths[0].Data)
		facts = append(facts, p.Truths[0].Facts(p.Of.Facts))
	}
	c.Facts = models.Hash(string(bytes.Join(facts, []byte{1})))
	c.Seen = c.Facts

	if fix := p.Of.Fixes[kind]; fix != nil {
		addFix(p, c, fix)
	}
	c.EntityKey = models.EntityKey(c.Entity)
	addStake(p, c)
	return c
}

func addFix(p compare.Pair, c *models.Correction, fix *config.Fix) {
	data, vars := p.Subject()
	event, why := fix.Event.One(data, vars)
	if why == nil && event == nil {
		why = models.Because(models.ValueMissing, "expression", fix.Event.Source)
	}
	if why == nil {
		var arrival *receive.Arrival
		arrival, why = receive.AsCorrection(fix.Flow, event, c.Entity)
		if why == nil {
			c.Entity, c.Labels, c.Body = arrival.Event.Entity, arrival.Event.Labels, arrival.Body.Body
			c.Seen = models.Hash(string(c.Facts) + fix.Flow.Name + string(arrival.Fingerprint()))
		}
		if why == nil && c.Kind == models.Missing {
			_, why = stepsToFree(p.Of, fix, c, arrival)
			why = cmp.Or(weighCancellation(p, c, fix, arrival), why)
		}
	}
	masker := new(mask.Masker)
	masker.Value(data)
	c.Flow, c.Obstacle = fix.Flow.Name, masker.Reason(why)
}

// addStake notes how much money the copy is off by.
func addStake(p compare.Pair, c *models.Correction) {
	var off decimal.Decimal
	sides := slices.Concat(p.Truths[:min(1, len(p.Truths))], p.Copies)
	for i, r := range sides {
		amount, found := r.Money(p.Of.Facts)
		if !found {
			continue
		}
		if c.Stake.Valid && amount.Currency != "" && c.Currency != "" && amount.Currency != c.Currency {
			break // two currencies can't be subtracted: all of the truth's amount is at stake
		}
		c.Stake.Valid, c.Currency = true, cmp.Or(c.Currency, amount.Currency)
		if i < len(p.Truths) {
			off = off.Sub(amount.Number)
		} else {
			off = off.Add(amount.Number)
		}
	}
	c.Stake.Decimal, c.Currency = off.Abs(), cmp.Or(c.Currency, c.Labels["currency"])
}

// ApprovedByRule reports whether the config approves the finding. It never does for an
// upload, whose author would then be approving their own.
func ApprovedByRule(p compare.Pair, c *models.Correction) bool {
	fix := p.Of.Fixes[c.Kind]
	if fix == nil || !fix.Auto || c.Obstacle != nil || c.FromUpload {
		return false
	}
	holds, _ := fix.AutoWhen.Holds(p.Subject())
	return holds
}

// whyStale says why the pair is no longer what a correction showed, if it isn't.
func whyStale(p compare.Pair, c *models.Correction) *models.Reason {
	switch fresh := For(p); {
	case fresh == nil:
		return models.Because(models.NowAgrees)
	case !bytes.Equal(fresh.Seen, c.Seen):
		return models.Because(models.ChangedMeantime)
	}
	return nil
}
