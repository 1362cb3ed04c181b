package remote

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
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
	case r.saysAbsent(get.Absent, v):
		done.Health = Answering
		return done
	case a.Status == http.StatusNotFound && r.fault == nil:
		if get.Absent != nil || !r.isOwnWord() {
			done.Unproven = r.unproven()
		}
		if get.Absent != nil || r.SOAP || r.isData() {
			return done.Proven() // not even a guess is left
		}
		return done
	case v.Reason.Has(models.AnswerComplains):
		if r.isReadBy(get.Found) {
			return done
		}
		return r.noAnswer(v, v.Reason.Args["detail"])
	case v.Meaning != models.MeaningDone || a.Status == http.StatusNoContent:
		return Finding{Verdict: v}
	case len(r.text) == 0:
		done.Unproven = r.unproven()
		return done.Proven()
	}

	var why *models.Reason
	if done.Records, why = recordsIn(r.data, r.vars, get.Found); why != nil {
		done.Meaning, done.Reason = models.MeaningDrift, why
	}
	if why != nil || len(done.Records) > 0 {
		return done
	}
	// With no record in it, nothing in its envelope can be a record's own data.
	if found := r.sign(false); found != nil && !strings.Contains(found.jq, "[]") {
		return r.noAnswer(v, found.words)
	}
	if !holdsFirstField(r.data, get.Found) {
		done.Unproven = r.unproven()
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
func (r *reading) noAnswer(v Verdict, words string) Finding {
	v.Meaning, v.Reason = models.MeaningUnknown, models.Because(models.SearchFailed, "detail", words)
	return Finding{Verdict: v}
}

func (r *reading) unproven() *models.Reason {
	condition := "$status == " + strconv.Itoa(r.Status)
	switch {
	case r.Status >= 400:
	case r.data == nil:
		condition += " and . == null"
	default:
		condition = "a condition that only this answer meets"
	}
	return models.Because(models.AbsenceUnproven, "detail", r.explanation(), "line", "absent: "+condition)
}

// saysAbsent runs `absent`. A condition such as `.items == null` holds for any failure
// too, so on one it counts only if it reads the status, or something that this answer says.
func (r *reading) saysAbsent(absent *mapping.Expr, v Verdict) bool {
	if absent == nil {
		return false
	}
	data := r.data
	if data == nil && len(r.text) > 0 && !r.isData() {
		data = string(r.text)
	}
	holds, _ := absent.Holds(data, r.vars)
	holdsForNothing, _ := absent.Holds(nil, r.vars)
	return holds && (v.Meaning == models.MeaningDone || absent.Uses("$status") || !holdsForNothing)
}

// isReadBy reports whether `found` knows this very error for "no such record": it
// gives nothing for it, and something else for an error in other words.
func (r *reading) isReadBy(found *mapping.Expr) bool {
	failure := r.sign(true)
	answer, isObject := r.data.(map[string]any)
	if failure == nil || !isObject || !found.Uses("."+failure.member) {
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

// firstField is .name, ."name" or .["name"], where it is not a member of something else.
var firstField = regexp.MustCompile(`(?:^|[^\w$.)\]"])\.(?:([A-Za-z_]\w*)|\[?"([^"]+)")`)

// holdsFirstField reports whether an answer in which `found` found nothing has the shape that it was written for.
func holdsFirstField(data any, found *mapping.Expr) bool {
	field := firstField.FindStringSubmatch(found.Source)
	switch data := data.(type) {
	case []any:
		return len(data) == 0 || field == nil || strings.Contains(found.Source, ".[") || strings.Contains(found.Source, "map(")
	case map[string]any:
		if len(data) == 0 || field == nil {
			return len(data) == 0 || strings.Contains(found.Source, ".[]")
		}
		_, holds := data[cmp.Or(field[1], field[2])]
		return holds
	}
	return false
}
