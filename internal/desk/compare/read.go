package compare

import (
	"context"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/deliver"
	"relevo/internal/gateway/listing"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// Reader reads from the systems. An error that is a *models.Reason is the
// system's doing; any other is the database's.
type Reader struct {
	DB          *gorm.DB
	Calls       deliver.Reader
	Correlation string
}

// Asker asks a side's system.
func (rd Reader) Asker(s Side) listing.Asker {
	return listing.Asker{Calls: rd.Calls, System: s.System, Correlation: rd.Correlation}
}

// Failed is why a read is of no use. page is 0 for a get.
func (s Side) Failed(page int, cause *models.Reason, about any) *models.Reason {
	return listing.Failed(s.Name(), page, cause, about)
}

// Get reads a side's records for one key, or else the one that has been linked to it.
func (rd Reader) Get(ctx context.Context, s Side, key string, known, knownCopy any) ([]Record, error) {
	records, err := rd.getByKey(ctx, s, key, known, knownCopy)
	if err != nil || s.Reference == nil {
		return records, err
	}
	if records, err = rd.withoutOthers(ctx, s, key, records); err != nil || len(records) > 0 {
		return records, err
	}
	return rd.getLinked(ctx, s, key, known, knownCopy)
}

// getByKey takes only records that have the very key, since searches often give near misses too.
func (rd Reader) getByKey(ctx context.Context, s Side, key string, known, knownCopy any) (records []Record, err error) {
	vars := s.Of.Vars(key)
	vars["$record"], vars["$copy"] = known, knownCopy
	if known == nil {
		vars["$record"] = knownCopy
	}
	for _, get := range s.Gets {
		r, err := rd.Asker(s).Ask(ctx, &get.Request, vars, "")
		if err != nil {
			return nil, err
		}
		found := remote.Find(r.Answer, r.Question, r.Verdict, &get).Proven()
		if found.Meaning != models.MeaningDone {
			_, wiped := r.Call.Wipe(r.Answer, found.Verdict)
			return nil, s.Failed(0, wiped.Reason, []any{vars["$record"], found.Data})
		}
		for _, data := range found.Records {
			record, why := s.Read(data)
			if why != nil {
				return nil, s.Failed(0, why, data)
			}
			if record.Key == key && (record.Counts || s.IsTruth()) {
				records = append(records, record)
			}
		}
		if len(records) > 0 {
			break
		}
	}
	return records, nil
}

// GetPair reads both sides. For a copy that was uploaded, knownCopies is all there is.
func (rd Reader) GetPair(ctx context.Context, of *config.Reconciliation, key string, known any, knownCopies []any) (p Pair, err error) {
	p = Pair{Of: of, Key: key}
	truth, copied := Sides(of)
	var knownCopy any
	if len(knownCopies) > 0 {
		knownCopy = knownCopies[0]
	}
	if p.Truths, err = rd.Get(ctx, truth, key, known, knownCopy); err != nil {
		return p, err
	}
	if len(p.Truths) > 0 {
		known = p.Truths[0].Data
	}
	if copied.Upload == nil {
		p.Copies, err = rd.Get(ctx, copied, key, known, knownCopy)
		return p, err
	}
	for _, data := range knownCopies {
		record, why := copied.Read(data)
		if why != nil {
			return p, copied.Failed(0, why, data)
		}
		p.Copies = append(p.Copies, record)
	}
	return p, nil
}

// Decode reads JSON that Relevo has stored.
func Decode(stored []byte) any {
	value, _ := mapping.DecodeJSON(stored) // nothing is null
	return value
}

// DecodeList is Decode for a list.
func DecodeList(stored []byte) []any {
	list, _ := Decode(stored).([]any)
	return list
}
