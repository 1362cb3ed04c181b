package remote

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// Why an answer proves no absence.
const (
	ProxyAnswered    models.Code = "proxy_answered"
	RecordsElsewhere models.Code = "records_elsewhere" // expression: the `found` that misses them
)

// Finding is what the answer to a request for records shows. If its verdict is
// done, Records are all that there are: none means absent.
type Finding struct {
	Verdict
	Records []any
	// Unproven is set for an absence that is not the system's own word, and says what would prove it.
	Unproven *models.Reason
}

// Proven is the finding for a reader who must not go by a guess: an unproven absence is no answer.
func (f Finding) Proven() Finding {
	if f.Unproven != nil {
		f.Meaning, f.Reason = models.MeaningUnknown, f.Unproven
	}
	return f
}

// Find reads an answer that has been judged as v, for the records that a get looks for.
func Find(a Answer, q Question, v Verdict, get *config.Get) Finding {
	if a.Failure != nil || v.Meaning == models.MeaningNotApplied || v.Meaning == models.MeaningStaleToken {
		return Finding{Verdict: v}
	}
	r := newReading(a, q)
	done := Finding{Verdict: v}
	done.Meaning, done.Reason = models.MeaningDone, nil
	switch {
	case r.saysAbsent(get, v):
		done.Health = Answering
		return done
	case a.Status == http.StatusNotFound && r.fault == nil:
		if get.Absent != nil || !r.isOwnWord() {
			done.Unproven = r.unproven404()
		}
		if get.Absent != nil || r.SOAP || r.isData() {
			return done.Proven() // not even a guess is left
		}
		return done
	case v.Reason.Has(models.AnswerComplains):
		if r.isReadBy(get.Found) {
			return done
		}
		return noAnswer(v, v.Reason.Args["detail"])
	case v.Meaning != models.MeaningDone || a.Status == http.StatusNoContent:
		return Finding{Verdict: v}
	case len(r.text) == 0:
		done.Unproven = r.unproven(r.explanation(), "")
		return done.Proven()
	}

	var why *models.Reason
	if done.Records, why = recordsIn(r.data, r.vars, get.Found); why != nil {
		done.Meaning, done.Reason = models.MeaningDrift, why
	}
	if why != nil || len(done.Records) > 0 {
		return done
	}
	return r.weighNothing(done, get.Found)
}

// weighNothing says whether a good answer in which `found` found nothing shows that there is nothing.
func (r *reading) weighNothing(done Finding, found *mapping.Expr) Finding {
	// With no record in it, nothing in its envelope can be a record's own data.
	if sign := r.sign(false); sign != nil && !slices.Contains(sign.path, anyItem) && !r.excuses() {
		return noAnswer(done.Verdict, sign.words)
	}
	path := leadingPath(found)
	remark := r.remarkOnNothing(path)
	switch {
	case !holdsFirstField(r.data, found):
		done.Unproven = r.unproven(r.explanation(), "")
	case remark.tone == troubled:
		return noAnswer(done.Verdict, remark.words)
	case missesRecords(r.data, path):
		done.Unproven = models.Because(models.AbsenceUnproven).After(models.Because(RecordsElsewhere, "expression", found.Source))
	case remark.tone == unclear:
		done.Unproven = r.unproven(remark.words, remark.condition)
	}
	return done
}

func recordsIn(data any, vars mapping.Vars, found *mapping.Expr) (records []any, why *models.Reason) {
	results, why := found.All(data, vars)
	for _, result := range results {
		if list, isList := result.([]any); isList {
			records = append(records, list...)
		} else if !mapping.Empty(result) {
			records = append(records, result)
		}
	}
	return records, why
}

// noAnswer is the finding of an answer with a sign of failure, which shows neither a record nor its absence.
func noAnswer(v Verdict, words string) Finding {
	v.Meaning, v.Reason = models.MeaningUnknown, models.Because(models.SearchFailed, "detail", words)
	return Finding{Verdict: v}
}

// unproven offers the `absent` that would prove it. condition may be empty.
func (r *reading) unproven(words, condition string) *models.Reason {
	if condition == "" && r.data == nil {
		condition = "$status == " + strconv.Itoa(r.Status) + " and . == null"
	} else if condition != "" {
		condition = inYAML(condition)
	}
	return models.Because(models.AbsenceUnproven, "detail", words, "line", "absent: "+cmp.Or(condition, "a condition that only this answer meets"))
}

// unproven404 offers no line for a gateway's answer, since following it would double a write.
func (r *reading) unproven404() *models.Reason {
	if r.fromGateway() {
		return models.Because(models.AbsenceUnproven, "detail", r.explanation()).After(models.Because(ProxyAnswered))
	}
	return models.Because(models.AbsenceUnproven, "detail", r.explanation(), "line", "absent: $status == 404")
}

// saysAbsent runs `absent`. A condition such as `.items == null` holds for any failure
// too, so on one it counts only if it reads the status, or something that this answer says.
func (r *reading) saysAbsent(get *config.Get, v Verdict) bool {
	absent := get.Absent
	if absent == nil || (r.Status >= 300 || r.isPage) && r.fromGateway() {
		return false
	}
	data := r.data
	if data == nil && len(r.text) > 0 && !r.isData() {
		data = string(r.text)
	}
	if holds, _ := absent.Holds(data, r.vars); !holds {
		return false
	}
	holdsForNothing, _ := absent.Holds(nil, r.vars)
	if absent.Uses("$status") || !holdsForNothing {
		return true
	}
	return v.Meaning == models.MeaningDone && r.remarkOnNothing(leadingPath(get.Found)).tone != troubled
}

// isReadBy reports whether `found` knows this very error for "no such record": it
// gives nothing for it, and something else for an error in other words.
func (r *reading) isReadBy(found *mapping.Expr) bool {
	failure := r.unforeseenSign(true)
	answer, isObject := r.data.(map[string]any)
	if failure == nil || !isObject || len(failure.path) == 0 || !found.Uses("."+failure.path[len(failure.path)-1]) {
		return false
	}
	if records, why := recordsIn(answer, r.vars, found); why != nil || len(records) > 0 {
		return false
	}
	records, why := recordsIn(reworded(answer), r.vars, found)
	return why != nil || len(records) > 0
}

// reworded has the shape of data, and none of its texts or numbers.
func reworded(data any) any {
	switch data := data.(type) {
	case nil, bool:
		return data
	case []any:
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = reworded(item)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(data))
		for name, member := range data {
			object[name] = reworded(member)
		}
		return object
	}
	return "?"
}
