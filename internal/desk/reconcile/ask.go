package reconcile

import (
	"context"
	"strconv"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/deliver"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// asker reads from the systems. An error that is a *models.Reason is the
// system's doing; any other is the database's.
type asker struct {
	reader      deliver.Reader
	correlation string
}

// reply is an answer, and what it was asked and judged by.
type reply struct {
	call     remote.Call
	answer   remote.Answer
	question remote.Question
	remote.Verdict
}

func (a asker) ask(ctx context.Context, s side, recipe *config.Request, vars mapping.Vars, url string) (r reply, err error) {
	message, why := remote.Build(s.System, recipe, vars["$record"], vars, nil)
	if why != nil {
		r.Meaning, r.Reason = models.MeaningRefused, why
		return r, nil
	}
	r.question = remote.Ask(s.System, recipe, vars)
	r.question.Message, r.question.Reads, r.question.Needed = message, true, true
	r.call = remote.Call{System: s.System, Message: message, URL: url, Correlation: a.correlation}
	r.answer, r.Verdict, err = a.reader.Read(ctx, r.call, r.question)
	return r, err
}

// failed is why a read is of no use. page is 0 for a get.
func (s side) failed(page int, cause *models.Reason, about any) *models.Reason {
	masker, number := new(mask.Masker), ""
	masker.Value(about)
	if page > 0 {
		number = strconv.Itoa(page)
	}
	return models.Because(models.ReadFailed, "side", s.name(), "page", number).After(masker.Reason(cause))
}

// get reads a side's records for one key. Searches often give near misses too,
// so only those that have the very key count.
func (a asker) get(ctx context.Context, s side, key string, known, knownCopy any) (records []record, err error) {
	vars := mapping.Vars{"$key": key, "$record": known, "$copy": knownCopy}
	if known == nil {
		vars["$record"] = knownCopy
	}
	for _, get := range s.Gets {
		r, err := a.ask(ctx, s, &get.Request, vars, "")
		if err != nil {
			return nil, err
		}
		found := remote.Find(r.answer, r.question, r.Verdict, &get).Proven()
		if found.Meaning != models.MeaningDone {
			_, wiped := r.call.Wipe(r.answer, found.Verdict)
			return nil, s.failed(0, wiped.Reason, []any{vars["$record"], found.Data})
		}
		for _, data := range found.Records {
			record, why := s.read(data)
			if why != nil {
				return nil, s.failed(0, why, data)
			}
			if record.key == key && (record.counts || s.isTruth()) {
				records = append(records, record)
			}
		}
		if len(records) > 0 {
			break
		}
	}
	return records, nil
}

// pair is what both sides hold for one key.
type pair struct {
	of     *config.Reconciliation
	key    string
	truths []record
	copies []record
}

// getPair reads both sides. For a copy that was uploaded, knownCopies is all there is.
func (a asker) getPair(ctx context.Context, of *config.Reconciliation, key string, known any, knownCopies []any) (p pair, err error) {
	p = pair{of: of, key: key}
	truth, copied := sidesOf(of)
	var knownCopy any
	if len(knownCopies) > 0 {
		knownCopy = knownCopies[0]
	}
	if p.truths, err = a.get(ctx, truth, key, known, knownCopy); err != nil {
		return p, err
	}
	if len(p.truths) > 0 {
		known = p.truths[0].data
	}
	if copied.Upload == nil {
		p.copies, err = a.get(ctx, copied, key, known, knownCopy)
		return p, err
	}
	for _, data := range knownCopies {
		record, why := copied.read(data)
		if why != nil {
			return p, copied.failed(0, why, data)
		}
		p.copies = append(p.copies, record)
	}
	return p, nil
}

func decoded(stored []byte) any {
	value, _ := mapping.DecodeJSON(stored) // nothing is null
	return value
}

func decodedList(stored []byte) []any {
	list, _ := decoded(stored).([]any)
	return list
}
