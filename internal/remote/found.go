package remote

import (
	"bytes"
	"net/http"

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
	// Absence lets a write go again and a match ends it, so an error must pass for
	// neither, unless `found` itself reads it.
	if v.Meaning == models.MeaningDone && complains(v.Data) || v.Reason.Has(models.AnswerComplains) {
		if v.Meaning, v.Reason = models.MeaningDone, nil; !found.Uses(".error") {
			v.Meaning, v.Reason = models.MeaningUnknown, models.Because(models.AnswerComplains, "detail", message(v.Data))
		}
	}
	if v.Meaning != models.MeaningDone || a.Status == http.StatusNoContent {
		return nil, v
	}
	if len(bytes.TrimSpace(a.Body)) == 0 {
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
	return records, v
}
