package compare

import (
	"context"
	"strconv"

	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/deliver"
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

// Reply is an answer, and what it was asked and judged by.
type Reply struct {
	call     remote.Call
	answer   remote.Answer
	question remote.Question
	remote.Verdict
}

// Page is what the reply says of its listing.
func (r Reply) Page() models.Page { return remote.PageOf(r.answer, r.Verdict) }

// NoSuchPage reports whether the reply may mean that its listing has ended, and whether it says so plainly.
func (r Reply) NoSuchPage() (may, plain bool) {
	return remote.NoSuchPage(r.answer, r.question, r.Verdict)
}

// Ask makes one read. url, if set, is a next page's address.
func (rd Reader) Ask(ctx context.Context, s Side, recipe *config.Request, vars mapping.Vars, url string) (r Reply, err error) {
	message, why := remote.Build(s.System, recipe, vars["$record"], vars, nil)
	if why != nil {
		r.Meaning, r.Reason = models.MeaningRefused, why
		return r, nil
	}
	r.question = remote.Ask(s.System, recipe, vars)
	r.question.Message, r.question.Reads, r.question.Needed = message, true, true
	r.call = remote.Call{System: s.System, Message: message, URL: url, Correlation: rd.Correlation}
	r.answer, r.Verdict, err = rd.Calls.Read(ctx, r.call, r.question)
	return r, err
}

// Failed is why a read is of no use. page is 0 for a get.
func (s Side) Failed(page int, cause *models.Reason, about any) *models.Reason {
	masker, number := new(mask.Masker), ""
	masker.Value(about)
	if page > 0 {
		number = strconv.Itoa(page)
	}
	return models.Because(models.ReadFailed, "side", s.Name(), "page", number).After(masker.Reason(cause))
}

// Get reads a side's records for one key, or else the one that has been linked to it.
func (rd Reader) Get(ctx context.Context, s Side, key string, known, knownCopy any) ([]Record, error) {
	records, err := rd.getByKey(ctx, s, key, known, knownCopy)
	if err != nil || len(records) > 0 || s.Reference == nil {
		return records, err
	}
	return rd.getLinked(ctx, s, key, known, knownCopy)
}

// getByKey takes only records that have the very key, since searches often give near misses too.
func (rd Reader) getByKey(ctx context.Context, s Side, key string, known, knownCopy any) (records []Record, err error) {
	vars := mapping.Vars{"$key": key, "$record": known, "$copy": knownCopy}
	if known == nil {
		vars["$record"] = knownCopy
	}
	for _, get := range s.Gets {
		r, err := rd.Ask(ctx, s, &get.Request, vars, "")
		if err != nil {
			return nil, err
		}
		found := remote.Find(r.answer, r.question, r.Verdict, &get).Proven()
		if found.Meaning != models.MeaningDone {
			_, wiped := r.call.Wipe(r.answer, found.Verdict)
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
