package compare

import (
	"context"
	"slices"
	"strconv"
	"time"

	"relevo/models"
)

// linkedPages bounds the search for one record in a listing.
const linkedPages = 500

// withoutOthers leaves out the records that a person has linked to another key than the one that they were typed with.
func (rd Reader) withoutOthers(ctx context.Context, s Side, key string, records []Record) (own []Record, err error) {
	var others []string
	if len(records) > 0 {
		err = rd.DB.WithContext(ctx).Raw(`SELECT reference FROM matches WHERE reconciliation = ? AND reference = ANY(?) AND key <> ? AND `+models.MatchHolds,
			s.Of.Name, models.Column(records, func(r Record) string { return r.Reference }), key).Scan(&others).Error
	}
	return slices.DeleteFunc(records, func(r Record) bool { return slices.Contains(others, r.Reference) }), err
}

// getLinked reads the record that a person has said is a key's. It is asked for by the key that it was typed
// with. If it has none, only the listing can show it: where it was then, or else among what has changed since.
func (rd Reader) getLinked(ctx context.Context, s Side, key string, known, knownCopy any) (records []Record, err error) {
	var m models.Match
	err = rd.DB.WithContext(ctx).Where("reconciliation = ? AND key = ? AND "+models.MatchHolds, s.Of.Name, key).Limit(1).Find(&m).Error
	if err != nil || m.ID == 0 {
		return nil, err
	}
	if m.CopyKey != "" {
		records, err = rd.getByKey(ctx, s, m.CopyKey, known, knownCopy)
		if records = slices.DeleteFunc(records, func(r Record) bool { return r.Reference != m.Reference }); err != nil || len(records) > 0 {
			return records, err
		}
	}
	from, ends := time.Unix(0, 0), []time.Time{time.Now().Add(time.Minute)}
	if m.CopyChangedAt != nil {
		from = m.CopyChangedAt.Add(-time.Second)
		if s.List.SendsTo {
			ends = slices.Insert(ends, 0, m.CopyChangedAt.Add(time.Second))
		}
	}
	for _, to := range ends {
		ended, err := rd.Scan(ctx, s, from, to, linkedPages, func(r Record) bool {
			if r.Reference == m.Reference && r.Counts {
				records = append(records, r)
			}
			return len(records) > 0
		})
		if err != nil || len(records) > 0 {
			return records, err
		}
		if !ended {
			return nil, models.Because(models.ListingEndless, "side", s.Name(), "page", strconv.Itoa(linkedPages))
		}
	}
	return nil, nil
}
