package remote

import (
	"net/http"
	"strconv"

	"relevo/internal/mapping"
	"relevo/models"
)

// Find is Judge for a request that looks for records. If the verdict is done,
// the records are all that there are: none means absent.
func Find(a Answer, q Question, v Verdict, found *mapping.Expr) ([]any, Verdict) {
	if v.Meaning == models.MeaningRefused && a.Status == http.StatusNotFound && !q.SOAP {
		v.Meaning, v.Reason = models.MeaningDone, nil
		return nil, v
	}
	if v.Meaning != models.MeaningDone || a.Status == http.StatusNoContent {
		return nil, v
	}
	if len(a.Body) == 0 {
		v.Meaning, v.Reason = models.MeaningUnknown, models.Because(models.AnswerUnreadable, "detail", "it is empty")
		return nil, v
	}
	results, why := found.All(v.Data, v.Vars)
	if why != nil {
		v.Meaning, v.Reason = models.MeaningDrift, why
		return nil, v
	}

	var records []any
	for _, result := range results {
		if list, isList := result.([]any); isList {
			records = append(records, list...)
		} else if !mapping.Empty(result) {
			records = append(records, result)
		}
	}
	// Absence lets a write go again, so an error that the config did not foresee must not pass for it.
	complains := !mapping.Empty(mapping.At(v.Data, "error")) || !mapping.Empty(mapping.At(v.Data, "errors"))
	if len(records) == 0 && complains && q.Expect.Error == nil {
		v.Meaning = models.MeaningUnknown
		v.Reason = models.Because(models.ServerFailed, "status", strconv.Itoa(a.Status), "detail", message(v.Data))
	}
	return records, v
}
