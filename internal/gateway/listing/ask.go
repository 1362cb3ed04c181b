// Package listing reads a system's list a page at a time, for reconciliations and for polls.
//
// An error that is a *models.Reason is the system's doing. Any other is the database's.
package listing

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

// Asker makes reads from one system, within its limits.
type Asker struct {
	Calls       deliver.Reader
	System      *config.System
	Correlation string
}

// Reply is an answer, and what it was asked and judged by.
type Reply struct {
	Call     remote.Call
	Answer   remote.Answer
	Question remote.Question
	remote.Verdict
}

// Ask makes one read. url, if set, is a next page's address.
func (a Asker) Ask(ctx context.Context, recipe *config.Request, vars mapping.Vars, url string) (r Reply, err error) {
	message, why := remote.Build(a.System, recipe, vars["$record"], vars, nil)
	if why != nil {
		r.Meaning, r.Reason = models.MeaningRefused, why
		return r, nil
	}
	r.Question = remote.Ask(a.System, recipe, vars)
	r.Question.Message, r.Question.Reads, r.Question.Needed = message, true, true
	r.Call = remote.Call{System: a.System, Message: message, URL: url, Correlation: a.Correlation}
	r.Answer, r.Verdict, err = a.Calls.Read(ctx, r.Call, r.Question)
	return r, err
}

func (r Reply) noSuchPage() (may, plain bool) {
	return remote.NoSuchPage(r.Answer, r.Question, r.Verdict)
}

// Failed is why a read is of no use, with what is private in about masked. page is 0 for a get.
func Failed(system string, page int, cause *models.Reason, about any) *models.Reason {
	masker, number := new(mask.Masker), ""
	masker.Value(about)
	if page > 0 {
		number = strconv.Itoa(page)
	}
	return models.Because(models.ReadFailed, "side", system, "page", number).After(masker.Reason(cause))
}
